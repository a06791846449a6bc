//! An avatar's init features and facts.

mod advance;

use super::AbilitySystem;
use crate::id::{ActorId, FeatureRef, StaleActor};
use crate::init::{InitError, InitFeature, InitGroup, InitProgress, InitState};
use crate::tag::Tag;

impl AbilitySystem {
    /// Gives the avatar a group of features, or one. They begin to move in the next `step` or
    /// `settle`. A feature that it has already keeps its state and its place.
    ///
    /// # Errors
    /// If the actor is gone, a new feature waits for an absent one or has another's name, or the
    /// features would form a wait cycle. None is added.
    pub fn add_features<G: InitGroup>(
        &mut self,
        actor: ActorId,
        _group: G,
    ) -> Result<(), InitError> {
        self.world.actors.edit(actor)?.init.edit().add(G::PLANS)?;
        self.wake_init(actor);
        Ok(())
    }

    /// Takes a group of features away, or one, and counts those that were there.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn remove_features<G: InitGroup>(
        &mut self,
        actor: ActorId,
        _group: G,
    ) -> Result<usize, StaleActor> {
        let progress = self.world.actors.edit(actor)?.init.edit();
        let removed = G::features().filter(|&feature| progress.remove(feature)).count();
        self.wake_init(actor);
        Ok(removed)
    }

    /// Tells the avatar's features that `fact` holds, such as that its controller has arrived.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn provide(&mut self, actor: ActorId, fact: Tag) -> Result<(), StaleActor> {
        self.set_fact(actor, fact, true)
    }

    /// Takes a fact back. No feature moves back, but those that still need it wait again.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn withdraw(&mut self, actor: ActorId, fact: Tag) -> Result<(), StaleActor> {
        self.set_fact(actor, fact, false)
    }

    fn set_fact(&mut self, actor: ActorId, fact: Tag, provided: bool) -> Result<(), StaleActor> {
        if self.world.actors.edit(actor)?.init.edit().set_fact(fact, provided) {
            self.wake_init(actor);
        }
        Ok(())
    }

    /// Has the avatar's features tried again in the next `step` or `settle`, faulted ones too. Call
    /// it when something that a guard reads has changed.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn retry_init(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.world.actors.edit(actor)?.init.edit().clear_faults();
        self.wake_init(actor);
        Ok(())
    }

    /// Whether `fact`, or one under it, has been provided for the avatar.
    pub fn has_fact(&self, actor: ActorId, fact: Tag) -> bool {
        self.progress_of(actor).is_some_and(|progress| progress.has_fact(fact))
    }

    /// A feature's state; `None` if the avatar lacks it, or it has entered none yet.
    pub fn init_state<F: InitFeature>(&self, actor: ActorId, feature: F) -> Option<F::State> {
        F::State::from_tag(self.progress_of(actor)?.member(FeatureRef::of(feature))?.state?)
    }

    /// The avatar's features in the order in which they advance, each with its state's tag.
    pub fn init_states(&self, actor: ActorId) -> impl Iterator<Item = (FeatureRef, Option<Tag>)> {
        let members = self.progress_of(actor).into_iter().flat_map(InitProgress::members);
        members.map(|member| (member.feature, member.state))
    }

    /// Whether a feature is in `state` or a later one.
    pub fn has_reached<F: InitFeature>(&self, actor: ActorId, feature: F, state: F::State) -> bool {
        self.init_state(actor, feature) >= Some(state)
    }

    /// Whether the actor exists, and none of its features on the chain of `state` is short of it.
    pub fn all_reached(&self, actor: ActorId, state: impl InitState) -> bool {
        self.short_of(actor, state).is_some_and(|mut short| short.next().is_none())
    }

    /// As [`all_reached`](Self::all_reached), leaving one feature out.
    pub fn all_reached_except(
        &self,
        actor: ActorId,
        state: impl InitState,
        except: impl Into<FeatureRef>,
    ) -> bool {
        let except = except.into();
        self.short_of(actor, state).is_some_and(|mut short| short.all(|feature| feature == except))
    }

    fn short_of<S: InitState>(
        &self,
        actor: ActorId,
        state: S,
    ) -> Option<impl Iterator<Item = FeatureRef>> {
        Some(self.progress_of(actor)?.short_of(S::CHAIN, state.index()))
    }

    fn progress_of(&self, actor: ActorId) -> Option<&InitProgress> {
        Some(&self.world.actors.get(actor).ok()?.init)
    }

    fn progress_mut(&mut self, actor: ActorId) -> Option<&mut InitProgress> {
        self.world.actors.edit(actor).ok()?.init.used_mut()
    }
}
