//! Where a spawn is, and whose side it is on. The system knows both, and the game need not.

use serde::{Deserialize, Serialize};

use super::vector::{Vector, along, canonical, is_finite, scaled, unit};
use super::{ActorQuery, Attitude, Game, Team};
use crate::id::{ActorId, Key};
use crate::tag::TagCounts;
use crate::time::{Moment, Now, Span};

/// A spawn, as targeting sees it. The names of these fields, and of those below, are part of the
/// save format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub(crate) maker: ActorId,
    pub(crate) instigator: ActorId,
    pub(crate) team: Option<Team>,
    pub(crate) has_body: bool,
    /// `None` if it was made in a game with no places.
    pub(crate) path: Option<Path>,
    pub(crate) course: Option<Course>,
}

/// A place as a function of time, so that following it changes nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Path {
    pub(super) from: Vector,
    pub(super) since: Moment,
    /// At length 1, or 0 if it faces nowhere.
    pub(super) heading: Vector,
    pub(super) speed: f32,
    pub(super) acceleration: Vector,
    /// For how many seconds it moves.
    pub(super) lasts: f32,
}

/// How far the flight that steers a path has come.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Course {
    /// These two tell this flight from the next.
    pub(crate) run: Key,
    pub(super) motion: Motion,
    /// For how many seconds of the path its hits have been given. While a wait watches it, that is
    /// a step ago, and this stands still.
    pub(super) swept: f32,
    pub(super) is_watched: bool,
    pub(super) pierced: u32,
    pub(super) bounces: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Motion {
    Straight { speed: f32, range: f32 },
    Arc { speed: f32, gravity: f32, life: Span },
    Lob { to: Vector, gravity: f32, time: Span },
    Homing { target: ActorId, speed: f32, life: Span },
}

impl Path {
    pub(crate) fn at_rest(from: Vector, facing: Vector, since: Moment) -> Self {
        let (from, heading) = (canonical(from), canonical(unit(facing).unwrap_or_default()));
        Self { from, since, heading, speed: 0.0, acceleration: [0.0; 3], lasts: 0.0 }
    }

    /// The same path, with this velocity at its start.
    pub(super) fn launched(self, velocity: Vector) -> Self {
        let heading = unit(velocity).map_or(self.heading, canonical);
        Self { heading, speed: super::vector::length(velocity), ..self }
    }

    /// How many seconds along it the spawn is.
    pub(crate) fn time(&self, now: Now) -> f32 {
        now.since(self.since).secs().min(self.lasts)
    }

    /// How many seconds along it the spawn was a step ago.
    pub(super) fn time_before(&self, now: Now) -> f32 {
        (now.since(self.since).secs() - step(now)).min(self.lasts)
    }

    pub(crate) fn point(&self, time: f32) -> Vector {
        let time = time.max(0.0).min(self.lasts);
        let straight = along(self.from, self.heading, self.speed * time);
        along(straight, self.acceleration, 0.5 * time * time)
    }

    pub(crate) fn velocity(&self, time: f32) -> Vector {
        along(scaled(self.heading, self.speed), self.acceleration, time)
    }

    pub(crate) fn direction(&self, time: f32) -> Option<Vector> {
        unit(self.velocity(time)).or_else(|| unit(self.heading))
    }

    pub(crate) fn moves_at(&self, time: f32) -> bool {
        time < self.lasts
    }

    pub(super) fn stopped(&self, time: f32, now: Now) -> Self {
        Self::at_rest(self.point(time), self.direction(time).unwrap_or_default(), now.on(false))
    }

    pub(crate) fn is_sound(&self) -> bool {
        let vectors = [self.from, self.heading, self.acceleration, self.point(self.lasts)];
        let sizes = [self.speed, self.lasts];
        vectors.iter().all(is_finite)
            && sizes.into_iter().all(super::scene::is_size)
            && !self.since.is_turns()
    }
}

impl Presence {
    /// Ends the flight that `run` steers, if there is one. The spawn stays at the last place that was
    /// swept, so never beyond a wall.
    pub(crate) fn land(&mut self, run: Key, now: Now) {
        if let Some((course, path)) = self.course.take_if(|it| it.run == run).zip(self.path) {
            let time = if course.is_watched { path.time(now) } else { course.swept };
            self.path = Some(path.stopped(time, now));
        }
    }

    /// Notes how far a wait had swept when it lost a race: to the present, if it `has_looked`.
    pub(crate) fn look_away(&mut self, run: Key, now: Now, has_looked: bool) {
        let course = self.course.as_mut().filter(|it| it.run == run && it.is_watched);
        if let Some((course, path)) = course.zip(self.path) {
            let looked = if has_looked { path.time(now) } else { path.time_before(now) };
            (course.swept, course.is_watched) = (looked.max(course.swept), false);
        }
    }
}

/// How many of an actor's seconds pass in a step.
pub(super) fn step(now: Now) -> f32 {
    now.clock.scale() / now.rate as f32
}

/// The living actors, which `system` knows and this module does not.
pub(crate) trait Roster {
    /// An actor's tags, or `None` if its id is stale.
    fn tags_of(&self, actor: ActorId) -> Option<&TagCounts>;
    fn is_embodied(&self, actor: ActorId) -> bool;
    /// `None` for an actor that is no spawn.
    fn presence_of(&self, actor: ActorId) -> Option<&Presence>;
    fn now_of(&self, actor: ActorId) -> Now;
}

/// Answers for a spawn from its presence, and asks the game about any other actor.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub(crate) game: &'a dyn Game,
    pub(crate) roster: &'a dyn Roster,
}

impl Survey<'_> {
    /// The game has the say on a spawn with a body, except in flight.
    fn ask(
        self,
        actor: ActorId,
        of_game: impl Fn() -> Option<Vector>,
        of_path: impl Fn(&Path, f32) -> Option<Vector>,
    ) -> Option<Vector> {
        let Some(presence) = self.roster.presence_of(actor) else {
            return of_game().filter(is_finite);
        };
        let is_games = presence.has_body && presence.path.is_none_or(|path| path.lasts == 0.0);
        is_games.then(of_game).flatten().filter(is_finite).or_else(|| {
            let path = presence.path.as_ref()?;
            of_path(path, path.time(self.roster.now_of(actor)))
        })
    }

    pub(crate) fn position(self, query: &ActorQuery) -> Option<Vector> {
        self.roster.tags_of(query.actor)?;
        self.ask(query.actor, || self.game.position(query), |path, time| Some(path.point(time)))
    }

    pub(crate) fn eye(self, query: &ActorQuery) -> Option<Vector> {
        self.ask(query.actor, || self.game.eye(query), |path, time| Some(path.point(time)))
    }

    pub(crate) fn aim(self, query: &ActorQuery) -> Option<Vector> {
        self.ask(query.actor, || self.game.aim_direction(query).and_then(unit), Path::direction)
    }

    pub(crate) fn team(self, query: &ActorQuery) -> Option<Team> {
        self.roster.presence_of(query.actor).map_or_else(|| self.game.team(query), |it| it.team)
    }

    /// A spawn stands for its instigator. Once that is gone, the team that it had decides.
    pub(super) fn attitude(self, asker: ActorId, other: &ActorQuery) -> Attitude {
        let behind = |actor| self.roster.presence_of(actor).map(|presence| presence.instigator);
        let instigators = [asker, other.actor].map(behind);
        let (own, theirs) =
            (instigators[0].unwrap_or(asker), instigators[1].unwrap_or(other.actor));
        if instigators.into_iter().flatten().all(|it| self.roster.tags_of(it).is_some()) {
            return self.game.attitude(own, &ActorQuery { actor: theirs, ..*other });
        }
        Attitude::between((own, self.team(&ActorQuery::new(asker))), (theirs, self.team(other)))
    }
}
