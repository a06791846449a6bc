//! The world as one targeter sees it.

use std::any::Any;
use std::cell::Cell;

use smallvec::SmallVec;

use super::presence::{Presence, Roster, Survey};
use super::vector::{Vector, distance, is_finite, minus, unit};
use super::{ActorQuery, Attitude, Filter, Game, Hit, OverlapQuery, TargetError, TraceQuery, part};
use crate::id::{ActorId, Key};
use crate::random::draw;
use crate::tag::TagCounts;
use crate::time::{Elapsed, Moment, Now, Span};

/// The game and the system, as the owner of an ability sees them.
///
/// Its answers never hold a despawned actor or a number that is not finite, whatever the game
/// says. While a claim is validated, other actors stand where they were on the tick that the
/// claimant saw; the owner, and everyone's tags, are always as they are now.
pub struct Scene<'a> {
    pub(crate) game: &'a dyn Game,
    pub(crate) roster: &'a dyn Roster,
    pub(crate) actor: ActorId,
    pub(crate) now: Now,
    pub(crate) started: Moment,
    pub(crate) seen_at: Option<u64>,
    pub(crate) confirming: bool,
    pub(crate) targeted: &'a [ActorId],
    pub(crate) seed: u64,
    pub(crate) draws: Cell<u64>,
    pub(crate) run: Key,
    pub(crate) is_series: bool,
    /// Whether the same wait looked on the step before.
    pub(crate) has_looked: bool,
    /// What a flight makes of its owner's presence.
    pub(crate) moved: Cell<Option<Presence>>,
}

debug_fields!(Scene { actor, seen_at });

impl<'a> Scene<'a> {
    /// The owner of the ability.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// The part of type `T` that the game lends.
    pub fn game<T: Any>(&self) -> Option<&'a T> {
        part(self.game)
    }

    /// An actor's tags, or `None` if it was despawned.
    pub fn tags(&self, actor: ActorId) -> Option<&'a TagCounts> {
        self.roster.tags_of(actor)
    }

    /// How the owner regards `other`.
    pub fn attitude(&self, other: ActorId) -> Attitude {
        self.survey().attitude(self.actor, &self.about(other))
    }

    /// The past tick that is being looked at, or `None` for the present.
    pub fn seen_at(&self) -> Option<u64> {
        self.seen_at
    }

    /// Whether a result is wanted now, rather than a preview.
    pub fn is_confirming(&self) -> bool {
        self.confirming
    }

    /// How long targeting has gone on.
    pub fn elapsed(&self) -> Elapsed {
        self.now.since(self.started)
    }

    /// Whether targeting has gone on for `span`.
    ///
    /// # Errors
    /// [`TargetError::InvalidNumber`] if the span is invalid or counts turns.
    pub fn has_lasted(&self, span: Span) -> Result<bool, TargetError> {
        let length = self.now.length(span).ok().filter(|length| !length.is_turns());
        Ok(self.now.has_reached(self.started.plus(length.ok_or(TargetError::InvalidNumber)?)))
    }

    /// Whether an earlier result of the same [series](super::Confirmation::CustomMulti) held
    /// `actor`.
    pub fn was_targeted(&self, actor: ActorId) -> bool {
        self.targeted.binary_search(&actor).is_ok()
    }

    /// A number that is at least 0 and below 1. The draws for one result are the same on every
    /// machine, however long the aiming took.
    pub fn random(&self) -> f32 {
        draw(self.seed, self.draws.replace(self.draws.get() + 1))
    }

    /// Where an actor is.
    pub fn position_of(&self, actor: ActorId) -> Option<[f32; 3]> {
        self.survey().position(&self.about(actor))
    }

    /// Where the owner is.
    ///
    /// # Errors
    /// [`TargetError::Unplaced`] if the game does not know.
    pub fn position(&self) -> Result<[f32; 3], TargetError> {
        self.position_of(self.actor).ok_or(TargetError::Unplaced)
    }

    /// Where the owner aims from.
    ///
    /// # Errors
    /// [`TargetError::Unplaced`] if the game does not know.
    pub fn eye(&self) -> Result<[f32; 3], TargetError> {
        self.survey().eye(&self.about(self.actor)).ok_or(TargetError::Unplaced)
    }

    /// The direction in which the owner aims, at length 1.
    ///
    /// # Errors
    /// [`TargetError::Unplaced`] if the game does not know.
    pub fn aim(&self) -> Result<[f32; 3], TargetError> {
        self.survey().aim(&self.about(self.actor)).ok_or(TargetError::Unplaced)
    }

    /// The direction away from the ground.
    pub fn up(&self) -> [f32; 3] {
        self.game.up()
    }

    /// The first scenery, or actor that passes `filter`, along a ray. It never hits the owner.
    pub fn trace(
        &self,
        origin: [f32; 3],
        direction: [f32; 3],
        range: f32,
        filter: &Filter,
    ) -> Option<Hit> {
        self.cast(origin, direction, (range, 0.0), Some(&|actor| filter.accepts(self, actor)))
    }

    /// The first scenery along a ray, through every actor.
    pub fn trace_scenery(&self, origin: [f32; 3], direction: [f32; 3], range: f32) -> Option<Hit> {
        self.cast(origin, direction, (range, 0.0), None)
    }

    /// Whether no scenery lies between two points. Either may lie on a surface.
    pub fn in_sight(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        const SKIN: f32 = 0.01;
        let range = distance(from, to) - SKIN;
        range <= 0.0
            || range.is_finite() && self.trace_scenery(from, minus(to, from), range).is_none()
    }

    /// The actors that touch a ball and pass `filter`, with their positions: nearest first, and
    /// by id among equals.
    pub fn overlap(
        &self,
        center: [f32; 3],
        radius: f32,
        filter: &Filter,
    ) -> impl Iterator<Item = (ActorId, [f32; 3])> + use<> {
        let mut found = Nearby::new();
        self.find_nearby(center, radius, filter, &mut found);
        found.into_iter().map(|(_, actor, position)| (actor, position))
    }

    /// Fills the caller's list, which is too large to move cheaply.
    pub(super) fn find_nearby(
        &self,
        center: Vector,
        radius: f32,
        filter: &Filter,
        found: &mut Nearby,
    ) {
        self.touching(center, radius, &mut |actor| {
            if filter.accepts(self, actor)
                && let Some(position) = self.position_of(actor)
            {
                found.push((distance(center, position), actor, position));
            }
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.dedup_by_key(|(_, actor, _)| *actor);
    }

    pub(super) fn touching(&self, center: Vector, radius: f32, found: &mut dyn FnMut(ActorId)) {
        if is_finite(&center) && is_size(radius) {
            let query = OverlapQuery { asker: self.actor, center, radius, seen_at: self.seen_at };
            self.game.overlap(&query, found);
        }
    }

    pub(super) fn cast(
        &self,
        origin: Vector,
        direction: Vector,
        (range, radius): (f32, f32),
        solid: Option<&dyn Fn(ActorId) -> bool>,
    ) -> Option<Hit> {
        let direction = unit(direction).filter(|_| is_finite(&origin) && is_size(range))?;
        let (asker, seen_at) = (self.actor, self.seen_at);
        let query = TraceQuery { asker, origin, direction, range, radius, seen_at, solid };
        let hit = self.game.trace(&query)?;
        (hit.is_finite() && hit.actor.is_none_or(|actor| query.stops_at(actor))).then_some(hit)
    }

    /// A spawn that has no body is nothing's target.
    pub(super) fn is_tangible(&self, actor: ActorId) -> bool {
        self.roster.presence_of(actor).is_none_or(|presence| presence.has_body)
    }

    fn survey(&self) -> Survey<'a> {
        Survey { game: self.game, roster: self.roster }
    }

    fn about(&self, actor: ActorId) -> ActorQuery {
        ActorQuery { actor, seen_at: self.seen_at.filter(|_| actor != self.actor) }
    }
}

/// Actors, each after its distance and before its position.
pub(super) type Nearby = SmallVec<[(f32, ActorId, Vector); 32]>;

/// Whether `value` can be a range, a radius or an angle.
pub(super) fn is_size(value: f32) -> bool {
    value.is_finite() && value >= 0.0
}
