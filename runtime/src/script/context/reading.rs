//! A run's view of itself and of its owner.

use std::ops::Range;

use crate::ability::{Abilities, AbilityDef, Caster, Granted, Run, RunExtras};
use crate::actor::{AbilityView, Actor};
use crate::attribute::Attribute;
use crate::event::MagnitudeError;
use crate::id::{ActorId, GameData, GrantId, Key, RunId};
use crate::random::Secret;
use crate::system::AbilitySystem;
use crate::tag::Tag;
use crate::time::{Elapsed, Now};
use crate::trigger::GameplayEvent;
use crate::tuning::{MissingRow, Row};

/// What a run can read and do without the game. An `end` hook gets this, and a script's
/// [`AbilityContext`](super::AbilityContext) has all of it too.
pub struct RunContext<'a> {
    pub(crate) system: &'a mut AbilitySystem,
    pub(crate) run: RunId,
    pub(crate) grant: Key,
    pub(crate) def: &'static AbilityDef,
    pub(crate) item: Option<ActorId>,
    pub(crate) level: f32,
}

debug_fields!(RunContext { run, item, level });

pub(super) const LIVES: &str = "a run and its actor outlive the run's code";

impl<'a> RunContext<'a> {
    /// `None` if the run has ended.
    pub(crate) fn new(system: &'a mut AbilitySystem, run: RunId) -> Option<Self> {
        let &Granted { key, def, item, level, .. } =
            system.world().abilities(run.actor).grant_of(run.key)?;
        Some(Self { system, run, grant: key, def, item, level })
    }

    /// The ability's owner.
    pub fn actor(&self) -> ActorId {
        self.run.actor
    }

    /// This run.
    pub fn run(&self) -> RunId {
        self.run
    }

    /// The grant that this is a run of. To give an ability, call
    /// [`grant_ability`](Self::grant_ability).
    pub fn grant(&self) -> GrantId {
        GrantId { actor: self.actor(), key: self.grant }
    }

    /// The item that the ability was granted with.
    pub fn item(&self) -> Option<ActorId> {
        self.item
    }

    /// The grant's level.
    pub fn level(&self) -> f32 {
        self.level
    }

    /// The event that started this run.
    pub fn event(&self) -> Option<&GameplayEvent> {
        self.record().extras.trigger.as_ref()
    }

    /// How long this run has lasted.
    pub fn elapsed(&self) -> Elapsed {
        self.present().since(self.record().started)
    }

    /// The whole system, for reading about any actor.
    pub fn system(&self) -> &AbilitySystem {
        self.system
    }

    /// Whether the owner has `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.system.has_tag(self.actor(), tag)
    }

    /// One of the owner's attributes, read for the ability's tags, or 0 if it lacks it.
    pub fn value(&self, attribute: Attribute) -> f32 {
        self.view().value(attribute)
    }

    /// The current value of one of the item's attributes, or 0 if there is none.
    pub fn item_value(&self, attribute: Attribute) -> f32 {
        self.item.and_then(|item| self.system.value(item, attribute).ok()).unwrap_or(0.0)
    }

    /// The ability's `range` with its modifiers, or 0 if it has none.
    pub fn range(&self) -> f32 {
        self.view().range().unwrap_or(0.0)
    }

    /// One of the ability's `numbers`, with its modifiers.
    ///
    /// # Errors
    /// If it has no such number, or that cannot be worked out. Passed on with `?`, that ends the run
    /// with a fault event.
    pub fn number(&self, name: Tag) -> Result<f32, MagnitudeError> {
        self.view().number(name)
    }

    /// A row of the tuning, at the grant's level.
    ///
    /// # Errors
    /// If the tuning lacks it. Passed on with `?`, that ends the run with a fault event.
    pub fn tuned(&self, row: Row) -> Result<f32, MissingRow> {
        self.system.tuning().value(row, self.level)
    }

    /// The owner's value of one of the game's own types, if it has one.
    pub fn state<T: GameData>(&self) -> Option<&T> {
        self.system.state(self.actor())
    }

    /// The owner's value of one of the game's own types, made from its default if need be.
    pub fn state_mut<T: GameData + Default>(&mut self) -> &mut T {
        self.system.state_mut(self.run.actor).expect(LIVES)
    }

    /// This run's next draw: at least 0 and below 1. A client that predicts the run draws the same
    /// numbers, and could work them out beforehand. In any other run on a server, they are secret.
    pub fn random(&self) -> f32 {
        self.record().draws.next(self.run.key.0, self.secret())
    }

    /// A draw from `range`.
    pub fn random_in(&self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.random()
    }

    /// True with the given probability.
    pub fn chance(&self, probability: f32) -> bool {
        self.random() < probability
    }

    /// A draw that no client can foresee, even in a predicted ability, whose owner then draws
    /// another number and is corrected.
    pub fn secret_random(&self) -> f32 {
        let seed = self.run.key.child(self.system.secret()).0;
        self.record().secret_draws.next(seed, self.system.world().secret)
    }

    /// The secret that keys this run's draws, unless a client predicts them.
    #[inline]
    pub(crate) fn secret(&self) -> Option<Secret> {
        let (system, actor) = (&*self.system, self.actor());
        system.world().secret.filter(|_| !system.client_predicts(actor, self.def, actor))
    }

    #[inline]
    pub(super) fn view(&self) -> AbilityView<'_> {
        let caster = self.system.world().caster(self.actor()).expect(LIVES);
        AbilityView { caster, grant: caster.own.grants.get(self.grant.0).expect(LIVES) }
    }

    #[inline]
    pub(crate) fn present(&self) -> Now {
        self.system.world().now(self.actor())
    }

    #[inline]
    pub(crate) fn record(&self) -> &Run {
        self.system.world().run(self.run).expect(LIVES)
    }

    #[inline]
    pub(crate) fn record_mut(&mut self) -> &mut Run {
        let key = self.run.key;
        self.abilities_mut().runs.get_mut(key.0).expect(LIVES)
    }

    #[inline]
    pub(crate) fn abilities_mut(&mut self) -> &mut Abilities {
        self.system.abilities_mut(self.run.actor).expect(LIVES)
    }

    /// Applies one of the owner's ability rules.
    pub(crate) fn cast<T>(&mut self, rule: impl FnOnce(&mut Caster<'_, Actor>) -> T) -> T {
        self.system.cast(self.run.actor, rule).expect(LIVES)
    }

    pub(crate) fn extras(&mut self) -> &mut RunExtras {
        self.system.run_extras(self.run).expect(LIVES)
    }

    /// The key of the next thing that this run causes.
    #[inline]
    pub(crate) fn next_key(&mut self) -> Key {
        self.record_mut().next_key()
    }
}
