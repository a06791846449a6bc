//! What a HUD or an AI can read of abilities, their runs and their timelines.

use std::fmt;
use std::marker::PhantomData;

use super::Actor;
use crate::ability::grant::Grant;
use crate::ability::{CasterRef, Granted, Playing, Price, Run, RunSummary, rate_of};
use crate::attribute::Attribute;
use crate::effect::breakdown::BreakdownPart;
use crate::effect::{EffectSpec, MagnitudeError, Stat};
use crate::id::{AbilityRef, ActorId, GrantId, RunId};
use crate::input::BLOCKED;
use crate::tag::Tag;
use crate::time::{Elapsed, Now, Progress};

/// One granted ability.
#[derive(Clone, Copy)]
pub struct AbilityView<'a> {
    pub(crate) caster: CasterRef<'a, Actor>,
    pub(crate) grant: &'a Granted,
}

impl<'a> AbilityView<'a> {
    /// Its handle.
    pub fn id(self) -> GrantId {
        GrantId { actor: self.caster.actor, key: self.grant.key }
    }

    /// Which ability it is.
    pub fn ability(self) -> AbilityRef {
        self.grant.def.ability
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
        self.caster.recharge(self.grant)
    }

    /// How long its own cooldown would be if it began now, with its modifiers and its recharge rate.
    /// It is `None` if it has none that can be worked out.
    pub fn cooldown_length(self) -> Option<Elapsed> {
        let CasterRef { body, world, .. } = self.caster;
        let length = self.caster.cooldown_length(self.grant).ok()??;
        let rate =
            Some(rate_of(self.grant.def.recharge_rate, &body.attributes)).filter(|&it| it > 0.0);
        Some(world.now_for(body).elapsed(length.times(1.0 / f64::from(rate.unwrap_or(1.0)))))
    }

    /// Whether a run of it waits for its input to be pressed, as for a recast, and would hear that.
    pub fn awaits_press(self) -> bool {
        let CasterRef { own, body, .. } = self.caster;
        let mut reported = body.summary().runs.iter().filter(|run| run.grant == self.grant.key);
        let waits = own.runs.in_group(self.grant.key.0).any(Run::awaits_press)
            || reported.any(|run| run.awaits_press);
        waits && self.input().is_some() && !body.tags.has(BLOCKED)
    }

    /// How many charges it has left.
    pub fn charges(self) -> u32 {
        let spent = self.caster.own.cooldown(self.grant.cooldown()).map_or(0, |it| it.spent);
        self.max_charges().saturating_sub(spent)
    }

    /// How many charges it has when it is fully recovered.
    pub fn max_charges(self) -> u32 {
        self.grant.max_charges(self.caster.body)
    }

    /// Its `range` with its modifiers, if it has one that can be worked out.
    pub fn range(self) -> Option<f32> {
        self.caster.range(self.grant)
    }

    /// One of its `numbers`, with its modifiers.
    ///
    /// # Errors
    /// If it has no such number, or that cannot be worked out.
    pub fn number(self, name: Tag) -> Result<f32, MagnitudeError> {
        self.caster.number(self.grant, name)
    }

    /// An attribute of its owner, read for the ability's tags as its script would. If the owner
    /// lacks it, it is the one that a spawn has captured, or else 0.
    pub fn value(self, attribute: Attribute) -> f32 {
        let own = self.caster.body.read_for(attribute, self.grant).map(|it| it.current);
        own.or_else(|| self.caster.world.inherited_value(self.caster.actor, attribute))
            .unwrap_or(0.0)
    }

    /// The owner's modifiers that change its cost, cooldown, range, charges or numbers, oldest first.
    pub fn modifiers(self) -> impl Iterator<Item = (Stat, BreakdownPart)> + 'a {
        let all = self.caster.body.scoped(self.grant);
        all.filter(move |&(_, stat, _)| self.grant.def.has(stat))
            .map(move |(effect, stat, modifier)| (stat, effect.part(self.caster.actor, modifier)))
    }

    /// A copy to give to another actor, with its fields, level, input and tags, but not its item.
    ///
    /// It is `None` within the grant's own script, and on a client for a server ability.
    pub fn to_grant(self) -> Option<Grant> {
        let mut grant = self.grant.to_grant()?;
        grant.0.item = None;
        Some(grant)
    }

    /// The spec that its script would apply now, for [`forecast`](crate::AbilitySystem::forecast).
    pub fn spec(self, effect: impl Into<EffectSpec>) -> EffectSpec {
        self.caster.spec(self.grant, effect.into())
    }

    /// What it would cost now, summed by kind.
    ///
    /// # Errors
    /// If a cost or a cooldown cannot be worked out.
    pub fn cost(self) -> Result<Vec<(Price, f32)>, MagnitudeError> {
        let quote = self.caster.quote(self.grant)?;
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
    pub(crate) actor: ActorId,
    pub(crate) run: RunSummary,
    pub(crate) place: Option<(&'static str, u32)>,
    pub(crate) now: Now,
    pub(crate) system: PhantomData<&'a ()>,
}

impl RunView<'_> {
    /// Its handle.
    pub fn id(self) -> RunId {
        RunId { actor: self.actor, key: self.run.key }
    }

    /// The grant that it is a run of. A client has no grants of others' actors, so there this names
    /// nothing.
    pub fn grant(self) -> GrantId {
        GrantId { actor: self.actor, key: self.run.grant }
    }

    /// Which ability it is.
    pub fn ability(self) -> AbilityRef {
        self.run.ability
    }

    /// How long it has run.
    pub fn elapsed(self) -> Elapsed {
        self.now.since(self.run.started)
    }

    /// The label and progress of the labelled wait that it is in, for a cast bar.
    pub fn progress(self) -> Option<(Tag, Progress)> {
        self.run.bar.map(|(label, length, end)| (label, self.now.progress(length, end)))
    }

    /// The source file and line of the `.await` at which it waits. A run that has been loaded or
    /// sent over the network does not know until it next wakes.
    pub fn waiting_at(self) -> Option<(&'static str, u32)> {
        self.place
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

/// A timeline that is playing.
#[derive(Clone, Copy)]
pub struct TimelineView {
    pub(crate) actor: ActorId,
    pub(crate) playing: Playing,
    pub(crate) now: Now,
}

impl TimelineView {
    /// The timeline's name.
    pub fn name(self) -> Tag {
        self.playing.name
    }

    /// The run that began it, which may have finished since.
    pub fn run(self) -> RunId {
        RunId { actor: self.actor, key: self.playing.run }
    }

    /// How fast it plays.
    pub fn rate(self) -> f32 {
        self.playing.rate
    }

    /// How far it is from the timeline's beginning, in the animation's own time.
    pub fn playhead(self) -> Elapsed {
        self.now.elapsed(self.playing.position(self.now))
    }

    /// How far it has come from where it started, in the game's time.
    pub fn progress(self) -> Progress {
        self.now.progress(self.playing.length, self.playing.end)
    }
}

impl fmt::Debug for TimelineView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimelineView")
            .field("name", &self.name())
            .field("playhead", &self.playhead())
            .finish_non_exhaustive()
    }
}
