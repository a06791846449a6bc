//! What a HUD or an AI can read of abilities and their runs.

use std::fmt;

use super::code::{Ability, Instance};
use crate::ability::{AbilitySelector, Granted, Price, Quote};
use crate::effect::MagnitudeError;
use crate::id::{AbilityRef, ActorId, GrantId, RunId};
use crate::system::{AbilitySystem, Run, Wake};
use crate::tag::Tag;
use crate::time::{Elapsed, Progress};

/// One granted ability.
#[derive(Clone, Copy)]
pub struct AbilityView<'a> {
    system: &'a AbilitySystem,
    actor: ActorId,
    grant: &'a Granted<Instance>,
}

impl<'a> AbilityView<'a> {
    /// Its handle.
    pub fn id(self) -> GrantId {
        GrantId { actor: self.actor, key: self.grant.key }
    }

    /// Which ability it is.
    pub fn ability(self) -> AbilityRef {
        self.grant.def.ability
    }

    /// Its fields, if it is an `A`. A script reads its own through `self`.
    pub fn fields<A: Ability>(self) -> Option<&'a A> {
        self.grant.instance.as_ref()?.0.fields().downcast_ref()
    }

    /// Its level.
    pub fn level(self) -> f32 {
        self.grant.level
    }

    /// The item that it was granted with.
    pub fn item(self) -> Option<ActorId> {
        self.grant.item
    }

    /// The input that it is bound to.
    pub fn input(self) -> Option<Tag> {
        self.grant.input()
    }

    /// Whether `tag`, or a tag under it, describes it.
    pub fn is_tagged(self, tag: Tag) -> bool {
        self.grant.is_tagged(tag)
    }

    /// Whether it has a run.
    pub fn is_running(self) -> bool {
        self.grant.running > 0
    }

    /// How far its own cooldown has come towards the next charge, if one is missing.
    pub fn cooldown(self) -> Option<Progress> {
        Some(
            self.system
                .cooldown_of(self.actor, self.grant.cooldown())?
                .progress(self.system.world.now(self.actor)),
        )
    }

    /// How many charges it has left.
    pub fn charges(self) -> u32 {
        let spent = self
            .system
            .cooldown_of(self.actor, self.grant.cooldown())
            .map_or(0, |cooldown| cooldown.spent);
        self.max_charges().saturating_sub(spent)
    }

    /// How many charges it has when it is fully recovered.
    pub fn max_charges(self) -> u32 {
        self.grant.def.charges
    }

    /// Its declared `range`, if it has one that can be worked out.
    pub fn range(self) -> Option<f32> {
        let world = &self.system.world;
        let cx = world.for_ability(world.body(self.actor).ok()?, self.grant.item, self.grant.level);
        cx.evaluate(self.grant.def.range.as_ref()?).ok()
    }

    /// What it would cost now, summed by kind.
    ///
    /// # Errors
    /// If a cost or a cooldown cannot be worked out.
    pub fn cost(self) -> Result<Vec<(Price, f32)>, MagnitudeError> {
        let (world, mut quote) = (&self.system.world, Quote::default());
        if let Ok(owner) = world.body(self.actor) {
            world.quote(self.grant.payer(self.actor), self.grant.def, owner, &mut quote)?;
        }
        Ok(quote.bill.totals().map(|(cost, amount)| (cost.price, amount)).collect())
    }
}

impl fmt::Debug for AbilityView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AbilityView")
            .field("ability", &self.ability())
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}

/// One running ability.
#[derive(Clone, Copy)]
pub struct RunView<'a> {
    system: &'a AbilitySystem,
    actor: ActorId,
    run: &'a Run,
}

impl RunView<'_> {
    /// Its handle.
    pub fn id(self) -> RunId {
        RunId { actor: self.actor, key: self.run.key }
    }

    /// The grant that it is a run of.
    pub fn grant(self) -> GrantId {
        GrantId { actor: self.actor, key: self.run.grant }
    }

    /// Which ability it is.
    pub fn ability(self) -> AbilityRef {
        self.run.def.ability
    }

    /// How long it has run.
    pub fn elapsed(self) -> Elapsed {
        self.system.world.now(self.actor).since(self.run.started)
    }

    /// The label and progress of the labelled wait that it is in, for a cast bar.
    pub fn progress(self) -> Option<(Tag, Progress)> {
        self.run.wakes.iter().find_map(|wake| match *wake {
            Wake::Progress { label, length, end } => {
                Some((label, self.system.world.now(self.actor).progress(length, end)))
            }
            _ => None,
        })
    }

    /// The source file and line of the `.await` at which it waits. A run that has been loaded or
    /// sent over the network does not know until it next wakes.
    pub fn waiting_at(self) -> Option<(&'static str, u32)> {
        self.run.place
    }
}

impl fmt::Debug for RunView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunView")
            .field("ability", &self.ability())
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}

impl AbilitySystem {
    /// One of the actor's abilities: the oldest grant, if a kind of ability has several.
    pub fn ability(
        &self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
    ) -> Option<AbilityView<'_>> {
        let grant = self.granted(*self.select(actor, ability.into()).first()?)?;
        Some(AbilityView { system: self, actor, grant })
    }

    /// The actor's abilities, oldest first.
    pub fn abilities(&self, actor: ActorId) -> impl Iterator<Item = AbilityView<'_>> {
        let grants = self
            .world
            .actors
            .get(actor)
            .into_iter()
            .flat_map(|record| record.abilities.grants.iter());
        grants.map(move |grant| AbilityView { system: self, actor, grant })
    }

    /// The actor's runs, oldest first.
    pub fn runs(&self, actor: ActorId) -> impl Iterator<Item = RunView<'_>> {
        let runs = self
            .world
            .actors
            .get(actor)
            .into_iter()
            .flat_map(|record| record.abilities.runs.iter());
        runs.map(move |run| RunView { system: self, actor, run })
    }

    /// Whether the actor has a run of an ability.
    pub fn is_running(&self, actor: ActorId, ability: impl Into<AbilitySelector>) -> bool {
        let mut grants = self.select(actor, ability.into()).into_iter();
        grants.any(|grant| self.granted(grant).is_some_and(|grant| grant.running > 0))
    }
}
