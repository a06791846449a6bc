//! Spawning, avatars, per-actor state, and which actors have changed.

use super::AbilitySystem;
use crate::actor::Actor;
use crate::cue::{Cue, CuePhase};
use crate::effect::Body;
use crate::event::{EndReason, Event, Fault};
use crate::id::hash::mix;
use crate::id::{ActorId, GameData, Key, StaleActor};
use crate::init::{Controller, Role};

/// A point in a system's history of changes. The default is before everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChangeMark(pub(crate) u64);

impl AbilitySystem {
    /// Makes an actor, with an avatar attached. On a client, whose actors come from the server,
    /// it also reports [`Fault::SpawnedOnClient`].
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// assert!(system.actors().eq([hero]));
    ///
    /// system.despawn(hero)?;
    /// assert_ne!(system.spawn(), hero); // an id never names another actor
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn spawn(&mut self) -> ActorId {
        let actor = self.world.actors.next_id();
        let body =
            Body { seed: mix(self.seed, actor.to_bits()), has_avatar: true, ..Body::default() };
        self.world.actors.put(actor, Some(Actor { body, ..Actor::default() }));
        if self.predicting().is_some() {
            self.fault(actor, Fault::SpawnedOnClient);
        }
        actor
    }

    /// Ends the actor's runs and effects, and removes it. What it applied to others stays, and so do
    /// the spawns that its runs did not hold.
    ///
    /// # Errors
    /// If it is gone already.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.world.actors.get(actor)?;
        // Nothing should respond to the pieces coming off.
        self.batch(|system| {
            system.end_all_runs([actor], EndReason::Despawned);
            system.unlist(actor);
            system.end_leases(actor);
            system.world.despawn(actor);
        });
        Ok(())
    }

    /// A key for the thing of this `name` that the game gives the actor directly.
    #[inline(always)]
    pub(crate) fn next_key(&mut self, actor: ActorId, name: &str) -> Result<Key, StaleActor> {
        if self.remote.is_some() {
            self.hide_call_count(actor, name);
        }
        self.world.actors.edit(actor).map(Actor::next_key)
    }

    /// Whether the actor exists.
    pub fn contains(&self, actor: ActorId) -> bool {
        self.world.actors.get(actor).is_ok()
    }

    /// Every actor, in the order of their indexes.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.world.actors.ids()
    }

    /// Whether the actor exists and has an avatar.
    pub fn has_avatar(&self, actor: ActorId) -> bool {
        self.world.body(actor).is_ok_and(|body| body.has_avatar)
    }

    /// Takes the avatar away, as on death. Abilities are cancelled unless they `survives_death`,
    /// input is cleared, cues stop and init starts over. Grants, attributes and effects stay.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn detach(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        if !self.world.body(actor)?.has_avatar {
            return Ok(());
        }
        self.cancel_runs(
            self.world.abilities(actor).runs_where(actor, |run| !run.def.survives_death),
        );
        self.clear_input(actor);
        self.replay_cues(actor, CuePhase::Removed);
        let record = self.world.actors.edit(actor)?;
        record.body.has_avatar = false;
        record.deaths = record.deaths.wrapping_add(1);
        if let Some(init) = record.init.used_mut() {
            init.restart();
        }
        self.emit(Event::Detached { actor });
        Ok(())
    }

    /// Gives the actor a new avatar, unless it has one. Its init features start again, and so do
    /// its `OnSpawn` abilities and its lasting cues.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn attach(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        if std::mem::replace(&mut self.world.actors.edit(actor)?.body.has_avatar, true) {
            return Ok(());
        }
        self.replay_cues(actor, CuePhase::Active);
        self.wake_init(actor);
        if !self.world.abilities(actor).grants.is_empty() {
            self.lend(actor, |caster| caster.trigger_on_spawn())?;
        }
        self.emit(Event::Attached { actor });
        Ok(())
    }

    /// [`detach`](Self::detach), then [`attach`](Self::attach).
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn respawn(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.detach(actor)?;
        self.attach(actor)
    }

    /// The lasting cues that are on, for a viewer who has come late.
    pub fn active_cues(&self, actor: ActorId) -> impl Iterator<Item = Cue> {
        let foreign = self.predicting().and_then(|client| client.foreign_cues.get(&actor));
        let own =
            self.world.actors.get(actor).into_iter().flat_map(move |record| record.cues(actor));
        own.chain(foreign.into_iter().flatten().copied())
    }

    fn replay_cues(&mut self, actor: ActorId, phase: CuePhase) {
        if let Ok(record) = self.world.actors.get(actor) {
            record.cues(actor).for_each(|cue| cue.play(&[phase], &mut self.world.cues));
        }
    }

    /// What this machine is to the actor. The default is the authority.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn role(&self, actor: ActorId) -> Result<Role, StaleActor> {
        Ok(self.world.actors.get(actor)?.role)
    }

    /// Says what this machine is to the actor. The network layer does this by itself.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_role(&mut self, actor: ActorId, role: Role) -> Result<(), StaleActor> {
        self.world.actors.edit(actor)?.role = role;
        self.wake_init(actor);
        Ok(())
    }

    /// Who controls the actor.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn controller(&self, actor: ActorId) -> Result<Controller, StaleActor> {
        Ok(self.world.actors.get(actor)?.controller)
    }

    /// Says who controls the actor.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_controller(
        &mut self,
        actor: ActorId,
        controller: Controller,
    ) -> Result<(), StaleActor> {
        let was_served = self.serves(actor);
        self.world.actors.edit(actor)?.controller = controller;
        if was_served || self.serves(actor) {
            self.hand_over(actor);
        }
        self.wake_init(actor);
        Ok(())
    }

    pub(crate) fn wake_init(&mut self, actor: ActorId) {
        if let Some(init) =
            self.world.actors.edit(actor).ok().and_then(|record| record.init.used_mut())
        {
            init.wake();
            self.agenda.woken.add(actor.index());
        }
    }

    /// The actor's value of one of the game's own types, if it has one.
    pub fn state<T: GameData>(&self, actor: ActorId) -> Option<&T> {
        self.world.actors.get(actor).ok()?.state.get()
    }

    /// The actor's value of one of the game's own types, made from its default if need be. The
    /// system saves it, rolls it back and predicts it along with everything else.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn state_mut<T: GameData + Default>(
        &mut self,
        actor: ActorId,
    ) -> Result<&mut T, StaleActor> {
        Ok(self.world.actors.edit(actor)?.state.edit().get_or_insert_with(T::default))
    }

    /// Drops the actor's value of a type, and says whether it had one.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn remove_state<T: GameData>(&mut self, actor: ActorId) -> Result<bool, StaleActor> {
        Ok(self.world.actors.edit(actor)?.state.used_mut().is_some_and(|state| state.remove::<T>()))
    }

    /// Marks the present, for [`changed_since`](Self::changed_since). Any number of marks can be in use.
    pub fn mark(&mut self) -> ChangeMark {
        ChangeMark(self.world.actors.mark())
    }

    /// The living actors that may have changed since `mark`. It costs what has changed.
    pub fn changed_since(&self, mark: ChangeMark) -> impl Iterator<Item = ActorId> {
        self.world.actors.changed_since(mark.0).filter_map(|slot| self.world.actors.id_at(slot))
    }
}
