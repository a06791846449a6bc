//! Flies a spawn, and gives what it meets.

use serde::{Deserialize, Serialize};

use crate::id::ActorId;
use crate::target::claim::require;
use crate::target::presence::{Course, Motion, Path, Presence, step};
use crate::target::scene::is_size;
use crate::target::vector::{Vector, along, cross, distance, dot, length, minus, scaled, unit};
use crate::target::{
    Filter, Hit, Producer, Scene, SeriesKind, TargetData, TargetError, Targeter, Verdict,
};
use crate::time::{Span, secs};

/// How far from a surface a flight rests or rebounds, so that it is not behind it.
const SKIN: f32 = 0.01;
/// The most pieces into which one look cuts an arc.
const MAX_CHORDS: f32 = 256.0;

/// Moves the spawn that runs it, from where that is, and gives each hit in order. Use it in a loop,
/// under [`CustomMulti`](crate::target::Confirmation::CustomMulti).
///
/// It is swept, so it passes through nothing however fast it is. It strikes each actor once, and
/// never its maker or its instigator unless it homes on that one. A hit on scenery is a result too. Once it has
/// stopped, the next wait gives [`TargetError::NoTarget`], and the spawn stays there.
/// A wait for a flight with another speed, range or target sets out afresh from where the spawn is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Flight {
    motion: Motion,
    radius: f32,
    pierce: u32,
    bounces: u32,
    restitution: f32,
    /// In degrees a second.
    turn_rate: Option<f32>,
    only_target: bool,
    filter: Filter,
}

impl Flight {
    const fn new(motion: Motion) -> Self {
        Self {
            motion,
            radius: 0.0,
            pierce: 0,
            bounces: 0,
            restitution: 1.0,
            turn_rate: None,
            only_target: false,
            filter: Filter::others(),
        }
    }

    /// Along the spawn's aim, at `speed` units a second, until it has gone `range`.
    pub const fn straight(speed: f32, range: f32) -> Self {
        Self::new(Motion::Straight { speed, range })
    }

    /// Sets out along the spawn's aim and falls, for at most `life`.
    pub const fn arc(speed: f32, gravity: f32, life: Span) -> Self {
        Self::new(Motion::Arc { speed, gravity, life })
    }

    /// The arc that comes down on `to` after `time`.
    pub const fn lob(to: [f32; 3], gravity: f32, time: Span) -> Self {
        Self::new(Motion::Lob { to, gravity, time })
    }

    /// Steers towards `target`, for at most `life`. If that is gone, loses its avatar or fails the
    /// filter, it flies straight on.
    pub const fn homing(target: ActorId, speed: f32, life: Span) -> Self {
        Self::new(Motion::Homing { target, speed, life })
    }

    /// Has a homing flight set out along the spawn's aim, and turn by at most this many degrees a
    /// second. By default it turns at once.
    pub fn turn_rate(self, degrees: f32) -> Self {
        Self { turn_rate: Some(degrees), ..self }
    }

    /// Has it pass through every actor but the one that it homes on.
    pub fn only_target(self) -> Self {
        Self { only_target: true, ..self }
    }

    /// Strikes actors this far from its path. Scenery meets only its middle.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Goes on through this many actors, and stops at the next.
    pub fn pierce(self, actors: u32) -> Self {
        Self { pierce: actors, ..self }
    }

    /// Rebounds from scenery this many times, and keeps the share `restitution` of its speed.
    pub fn bounces(self, count: u32, restitution: f32) -> Self {
        Self { bounces: count, restitution, ..self }
    }

    /// Sets which actors it strikes. It passes through the rest.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    fn may_strike(&self, scene: &Scene<'_>, actor: ActorId) -> bool {
        !scene.was_targeted(actor)
            && scene.roster.is_embodied(actor)
            && self.filter.accepts(scene, actor)
    }

    /// The actor that it homes on, and where that is, unless it is lost.
    fn quarry(&self, scene: &Scene<'_>) -> Option<(ActorId, Vector)> {
        let Motion::Homing { target, .. } = self.motion else { return None };
        let is_returning = is_own(scene, target) && !scene.was_targeted(target);
        Some((
            target,
            scene.position_of(target).filter(|_| is_returning || self.may_strike(scene, target))?,
        ))
    }

    fn launch(&self, scene: &Scene<'_>) -> Result<Path, TargetError> {
        let seconds = |span: Span| {
            let length = scene.now.length(span).ok().filter(|length| !length.is_turns());
            length.map(|length| scene.now.elapsed(length).secs()).ok_or(TargetError::InvalidNumber)
        };
        let (from, down) = (scene.eye()?, scaled(scene.up(), -1.0));
        let (heading, speed, gravity, lasts) = match self.motion {
            Motion::Straight { speed, range } => (scene.aim()?, speed, 0.0, range / speed),
            Motion::Arc { speed, gravity, life } => (scene.aim()?, speed, gravity, seconds(life)?),
            Motion::Lob { to, gravity, time } => {
                let time = seconds(time)?;
                let velocity =
                    along(scaled(minus(to, from), 1.0 / time), down, -0.5 * gravity * time);
                (velocity, length(velocity), gravity, time)
            }
            Motion::Homing { speed, life, .. } => {
                let quarry = self.quarry(scene).filter(|_| self.turn_rate.is_none());
                let toward = quarry.and_then(|(_, at)| unit(minus(at, from)));
                (toward.map_or_else(|| scene.aim(), Ok)?, speed, 0.0, seconds(life)?)
            }
        };
        let acceleration = along([0.0; 3], down, gravity);
        let path = Path {
            speed,
            acceleration,
            lasts,
            ..Path::at_rest(from, heading, scene.now.on(false))
        };
        let sizes = [self.radius, self.restitution, self.turn_rate.unwrap_or(0.0)];
        require(path.is_sound() && sizes.into_iter().all(is_size), TargetError::InvalidNumber)?;
        Ok(path)
    }

    /// The first hit between two times along the path, with its time.
    fn sweep(&self, scene: &Scene<'_>, path: &Path, [start, end]: [f32; 2]) -> Option<(Hit, f32)> {
        let quarry = self.quarry(scene);
        let is_solid = |actor| {
            quarry.is_some_and(|(target, _)| target == actor)
                || !self.only_target && !is_own(scene, actor) && self.may_strike(scene, actor)
        };
        let steps = ((end - start) * scene.now.rate as f32).round().clamp(1.0, MAX_CHORDS);
        let chords = if path.acceleration == [0.0; 3] { 1.0 } else { steps };
        let time = |chord: u32| start + (end - start) * chord as f32 / chords;
        let struck = (0..chords as u32).find_map(|chord| {
            let (early, late) = (time(chord), time(chord + 1));
            let (from, to) = (path.point(early), path.point(late));
            let (direction, range) =
                (unit(minus(to, from)).or(path.direction(early))?, distance(from, to));
            let hit = scene.cast(from, direction, (range, self.radius), Some(&is_solid))?;
            let share =
                if range > 0.0 { (distance(from, hit.point) / range).min(1.0) } else { 0.0 };
            Some((hit, early + (late - early) * share))
        });
        // It would overshoot a target that is too small to meet.
        struck.or_else(|| {
            let ((target, at), here) = (quarry?, path.point(end));
            let is_there =
                distance(here, at) <= self.radius.max(path.speed * step(scene.now) / 2.0);
            let normal = scaled(path.heading, -1.0);
            (is_there && scene.in_sight(here, at))
                .then(|| (Hit::on_actor(target, here, normal), end))
        })
    }

    /// The path from a hit on.
    fn after(
        &self,
        scene: &Scene<'_>,
        path: Path,
        course: &mut Course,
        (hit, time): (Hit, f32),
    ) -> Path {
        (course.swept, course.is_watched) = (time, false);
        if hit.actor.is_some() {
            let goes_on = scene.is_series && course.pierced < self.pierce;
            course.pierced += u32::from(goes_on);
            return if goes_on { path } else { path.stopped(time, scene.now) };
        }
        let (from, velocity) = (along(hit.point, hit.normal, SKIN), path.velocity(time));
        let reflected = along(velocity, hit.normal, -2.0 * dot(velocity, hit.normal));
        let velocity = scaled(reflected, self.restitution);
        // One that would fall back within a step has come to rest.
        let lifts_off = dot(along(velocity, path.acceleration, step(scene.now)), hit.normal) > 0.0;
        let since = scene.now.length(secs(time)).map_or(path.since, |it| path.since.plus(it));
        let rebound = Path { from, since, lasts: path.lasts - time, ..path }.launched(velocity);
        course.swept = 0.0;
        if scene.is_series && course.bounces < self.bounces && lifts_off && rebound.is_sound() {
            course.bounces += 1;
            return rebound;
        }
        Path { from, ..path.stopped(time, scene.now) }
    }

    /// The path of a homing flight from now on.
    fn steer(&self, scene: &Scene<'_>, path: &Path, time: f32) -> Option<Path> {
        let from = path.point(time);
        let wanted = unit(minus(self.quarry(scene)?.1, from))?;
        let most =
            self.turn_rate.map_or(180.0, |rate| rate * step(scene.now)).min(180.0).to_radians();
        let ((sin, cos), ahead) = (libm::sincosf(most), dot(path.heading, wanted));
        let heading = if ahead >= cos {
            wanted
        } else {
            // A target that is dead astern gives no side to turn to.
            let sides = [along(wanted, path.heading, -ahead), cross(scene.up(), path.heading)];
            let side = sides.into_iter().filter(|&it| length(it) > 1e-4).find_map(unit);
            along(scaled(path.heading, cos), side.unwrap_or([1.0, 0.0, 0.0]), sin)
        };
        let turned = Path::at_rest(from, heading, scene.now.on(false));
        (time > 0.0).then_some(Path { speed: path.speed, lasts: path.lasts - time, ..turned })
    }
}

/// Whether the actor is the maker or the instigator of the spawn that flies.
fn is_own(scene: &Scene<'_>, actor: ActorId) -> bool {
    scene
        .roster
        .presence_of(scene.actor)
        .is_some_and(|it| [it.maker, it.instigator].contains(&actor))
}

impl Targeter for Flight {
    const __SERIES: SeriesKind = SeriesKind::Flight;

    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        let presence = *scene.roster.presence_of(scene.actor).ok_or(TargetError::NotASpawn)?;
        let (run, now, motion) = (scene.run, scene.now, self.motion);
        let own = presence.course.filter(|course| (course.run, course.motion) == (run, motion));
        let (mut path, mut course) = match presence.path.zip(own) {
            Some((path, _)) if path.lasts == 0.0 => return Err(TargetError::NoTarget),
            Some(under_way) => under_way,
            // Another flight of the same spawn has taken over.
            None if scene.has_looked => return Err(TargetError::NoTarget),
            None => (
                self.launch(scene)?,
                Course { run, motion, swept: 0.0, is_watched: false, pierced: 0, bounces: 0 },
            ),
        };
        // The step before is worked out and not kept, so that a flight changes nothing on its way.
        let looked = if course.is_watched { path.time_before(now) } else { 0.0 };
        let time = path.time(now);
        let start = looked.max(course.swept).min(time);
        course.is_watched = true;

        let verdict = match self.sweep(scene, &path, [start, time]) {
            Some(struck) => {
                targets.set_origin(path.from);
                targets.push_hit(struck.0);
                path = self.after(scene, path, &mut course, struck);
                Ok(Verdict::Confirm)
            }
            None if !path.moves_at(time) => Err(TargetError::NoTarget),
            None => {
                if let Some(turned) = self.steer(scene, &path, time) {
                    (path, course.swept) = (turned, 0.0);
                }
                Ok(Verdict::Searching)
            }
        };
        scene.moved.set(Some(Presence { path: Some(path), course: Some(course), ..presence }));
        verdict
    }

    fn range(&self) -> f32 {
        f32::MAX
    }

    fn producer(&self) -> Producer {
        Producer::Server
    }

    fn is_autonomous(&self) -> bool {
        true
    }
}
