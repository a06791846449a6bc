//! Draws others' actors between the server's updates, and eases corrections.
//!
//! The rule is that of spawns: fixed schedules see the place of a whole tick, and the rest of the
//! frame sees the place that is drawn.

mod clock;
mod ease;
mod track;

use std::time::Duration;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use bevy_transform::components::Transform;
use clock::{Clock, Reading};
use ease::Ease;
use prowess::init::Role;
use prowess::net::Client;
use prowess::{ActorId, ChangeMark};
use track::{Track, is_teleport};

use crate::hierarchy::{ancestors, in_world, to_local};
use crate::{Hurtbox, Pose, Prowess, SyncTransform, drawn};

/// How a client draws the actors that have [`SyncTransform`]. It is on by default.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Resource, Default))]
#[non_exhaustive]
pub struct Smoothing {
    /// Without it, a `Transform` changes when the server's state arrives.
    pub enabled: bool,
    /// How long a correction takes to fade. The default is 150 ms.
    pub ease: Duration,
    /// A move that is this much longer than the actor's speed explains is shown at once. By
    /// default it is eight times the radius of the actor's [`Hurtbox`].
    pub teleport_distance: Option<f32>,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { enabled: true, ease: Duration::from_millis(150), teleport_distance: None }
    }
}

/// One of the client's own actors, as it was before the latest news.
struct Own {
    place: Transform,
    /// How far it went in each of the last two fixed steps.
    strides: [f32; 2],
}

#[derive(Resource, Default)]
pub(super) struct Smoother {
    clock: Clock,
    /// The tick at which others stand during fixed steps: the whole one nearest to that drawn.
    seen: Option<f64>,
    /// What the tracks have caught up with, and after how many replacements of the system.
    followed: (ChangeMark, u32),
    tracks: EntityHashMap<Track>,
    /// Those whose tracks have not been shown to their ends. The rest cost nothing.
    moving: EntityHashSet,
    own: EntityHashMap<Own>,
    /// Whether `own` has yet to be compared with what the news made of it.
    awaits_replay: bool,
    eases: EntityHashMap<Ease>,
}

impl Smoother {
    /// Puts every actor at its latest pose and forgets the past. Says whether there was any.
    pub(super) fn restart(&mut self, world: &mut World) -> bool {
        let Self { clock, moving, .. } = std::mem::take(self);
        drawn::undraw(world);
        for entity in parents_first(world, moving) {
            show_latest(world, entity);
        }
        clock.drawn().is_some()
    }

    /// Shots are aimed at what the last frame showed, so that is where the ticks find others.
    pub(super) fn before_fixed_step(&mut self, world: &mut World, client: &mut Client) {
        drawn::undraw(world);
        self.seen = self.clock.drawn().map(f64::round);
        client.set_seen_tick(self.seen.map(|seen| seen as u64));
        let is_kept = |entity: &Entity| world.get::<SyncTransform>(*entity).is_some();
        self.tracks.retain(|entity, _| is_kept(entity));
        self.own.retain(|entity, _| is_kept(entity));
        self.moving.retain(|entity| self.tracks.contains_key(entity));
        self.stand(world, self.moving.iter().copied().collect());
    }

    pub(super) fn before_news(&mut self, world: &mut World, _: &mut Client) {
        // The plugin may step in a schedule that is not fixed.
        drawn::undraw(world);
        self.awaits_replay = true;
        for (&entity, own) in &mut self.own {
            let place = in_world(world, entity).unwrap_or(own.place);
            let stride = place.translation.distance(own.place.translation);
            *own = Own { place, strides: [stride, own.strides[0]] };
        }
    }

    /// Follows each call of `next_tick`, once entities have the state that it brought.
    pub(super) fn after_news(&mut self, world: &mut World, client: &mut Client) {
        let mut prowess = world.resource_mut::<Prowess>();
        let Prowess { system, actors, restores, is_replaying, .. } =
            prowess.bypass_change_detection();
        let (since, then) = self.followed;
        let since = if then == *restores { since } else { ChangeMark::default() };
        let tied = |actor| Some((actor, actors.entity(actor)?));
        let changed: Vec<_> = system.changed_since(since).filter_map(tied).collect();
        self.followed = (system.mark(), *restores);
        let is_present = !*is_replaying;

        changed.iter().for_each(|&(actor, entity)| self.follow(world, client, actor, entity));
        let changed = changed.into_iter().map(|(_, entity)| entity);
        self.stand(world, changed.filter(|entity| self.moving.contains(entity)).collect());
        if is_present && std::mem::take(&mut self.awaits_replay) {
            self.ease_corrections(world, client.stats().lead);
        }
    }

    pub(super) fn after_fixed_steps(&mut self, world: &mut World, client: &mut Client) {
        drawn::undraw(world);
        if client.stats().checkpoints == 0 {
            self.clock = Clock::default();
            return;
        }
        let time = world.resource::<Time<Fixed>>();
        self.clock.advance(Reading {
            now: (time.elapsed() + time.overstep()).div_duration_f64(time.timestep()),
            heard: client.server_tick() as f64,
            interval: client.send_interval() as f64,
            rate: world.resource::<Prowess>().system.tick_rate().into(),
        });
        let passed = world.resource::<Time<Virtual>>().delta();
        let share = passed.div_duration_f32(world.resource::<Smoothing>().ease);
        self.eases.retain(|_, ease| ease.fade(share));

        let only_eased = self.eases.keys().filter(|&entity| !self.moving.contains(entity));
        for entity in parents_first(world, self.moving.iter().chain(only_eased).copied()) {
            if let Some(place) = self.place_to_draw(world, entity) {
                drawn::draw(world, entity, place);
            }
        }
    }

    fn place_to_draw(&self, world: &World, entity: Entity) -> Option<Transform> {
        let place = match self.tracks.get(&entity).zip(self.clock.drawn()) {
            Some((track, drawn)) => track.at(drawn, reach(world, entity)).into(),
            None => in_world(world, entity)?,
        };
        to_local(world, entity, self.eases.get(&entity).map_or(place, |ease| ease.apply(place)))
    }

    /// Takes note of an actor whose state has changed.
    fn follow(&mut self, world: &mut World, client: &Client, actor: ActorId, entity: Entity) {
        let system = &world.resource::<Prowess>().system;
        let is_on_path = system.spawned(actor).is_some_and(|it| it.is_flying() || !it.has_body());
        let Some(pose) = system.state::<Pose>(actor).filter(|_| !is_on_path).cloned() else {
            self.tracks.remove(&entity);
            self.moving.remove(&entity);
            self.own.remove(&entity);
            return;
        };
        if system.role(actor) != Ok(Role::Proxy) {
            // Its prediction must start from the server's latest pose, not from an earlier one.
            if self.tracks.remove(&entity).is_some() {
                self.moving.remove(&entity);
                show_latest(world, entity);
            }
            self.own.entry(entity).or_insert(Own { place: pose.into(), strides: [0.0; 2] });
        } else if let Some(tick) = client.state_tick::<Pose>(actor).map(|tick| tick as f64) {
            self.own.remove(&entity);
            let track = self.tracks.entry(entity).or_insert_with(|| Track::new(tick, pose.clone()));
            if tick <= track.end() {
                // A load on the server can turn its clock back.
                if tick < track.end() || *track.latest() != pose {
                    *track = Track::new(tick, pose);
                }
                return;
            }
            let (drawn, reach) = (self.clock.drawn().unwrap_or(tick), reach(world, entity));
            let old = Transform::from(track.at(drawn, reach));
            track.push(tick, pose, drawn, client.send_interval() as f64);
            // A pose that comes late changes the past that is on the screen.
            let new = Transform::from(track.at(drawn, reach));
            self.moving.insert(entity);
            self.ease(entity, [old, new], |distance| is_teleport(distance, reach, 0.0, 0.0));
        }
    }

    /// Puts others' actors where they were on the tick that is seen.
    fn stand(&mut self, world: &mut World, entities: Vec<Entity>) {
        let Some(seen) = self.seen else { return };
        for entity in parents_first(world, entities) {
            let Some(track) = self.tracks.get_mut(&entity) else { continue };
            show(world, entity, &track.at(seen, reach(world, entity)));
            track.forget_before(seen - 1.0);
            if track.end() < seen {
                self.moving.remove(&entity);
            }
        }
    }

    /// A replay ends on the tick from which it went back, so any move since then is a correction.
    fn ease_corrections(&mut self, world: &World, lead: u64) {
        let mut all = std::mem::take(&mut self.own);
        for (&entity, own) in &mut all {
            let Some(new) = in_world(world, entity) else { continue };
            // One long stride is a blink, not a pace.
            let (reach, pace) = (reach(world, entity), own.strides[0].min(own.strides[1]));
            let old = std::mem::replace(&mut own.place, new);
            self.ease(entity, [old, new], |far| is_teleport(far, reach, pace, lead as f32));
        }
        self.own = all;
    }

    fn ease(&mut self, entity: Entity, [old, new]: [Transform; 2], is_far: impl Fn(f32) -> bool) {
        if (old.translation, old.rotation) != (new.translation, new.rotation) {
            let under_way = self.eases.remove(&entity);
            if !is_far(old.translation.distance(new.translation)) {
                self.eases.insert(entity, Ease::new(under_way, old, new));
            }
        }
    }
}

/// How far an actor may move at once without its being a teleport.
fn reach(world: &World, entity: Entity) -> f32 {
    let radius = || world.get::<Hurtbox>(entity).copied().unwrap_or_default().radius;
    world.resource::<Smoothing>().teleport_distance.unwrap_or_else(|| 8.0 * radius())
}

/// A child's `Transform` is worked out from its parents'.
fn parents_first(world: &World, entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut entities = Vec::from_iter(entities);
    entities.sort_by_cached_key(|&entity| ancestors(world, entity).count());
    entities
}

fn show(world: &mut World, entity: Entity, pose: &Pose) {
    let local = pose.local(world, entity);
    if let Some((local, mut present)) = local.zip(world.get_mut::<Transform>(entity)) {
        present.set_if_neq(Transform { scale: present.scale, ..local });
    }
}

fn show_latest(world: &mut World, entity: Entity) {
    if let Some(pose) = world.resource::<Prowess>().state::<Pose>(entity).cloned() {
        show(world, entity, &pose);
    }
}
