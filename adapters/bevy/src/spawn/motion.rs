//! Keeps spawns' `Transform`s on their paths: exactly in a tick, and smoothly between ticks.

use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use prowess::init::Role;
use prowess::target::Team;
use prowess::{AbilitySystem, ActorId, SpawnView};

use super::{Spawned, show_team};
use crate::disabled::including_disabled;
use crate::hierarchy::{in_world, to_local};
use crate::{Prowess, SyncTransform, TargetSpace};

type SpawnData =
    (Entity, &'static mut Spawned, &'static mut Transform, Has<SyncTransform>, Has<ChildOf>);

#[derive(Resource)]
pub(crate) struct Motion {
    pub(super) spawns: QueryState<SpawnData>,
    /// How many seconds past the latest tick spawns are shown.
    ahead: f32,
    /// The tick and the `ahead` that they were last placed for.
    placed: Option<(u64, f32)>,
    /// Whether the latest fixed step ran no tick, as in a pause.
    pub(crate) is_halted: bool,
}

impl FromWorld for Motion {
    fn from_world(world: &mut World) -> Self {
        let spawns = including_disabled(world, World::query);
        Self { spawns, ahead: 0.0, placed: None, is_halted: false }
    }
}

/// What a query cannot do to an entity.
enum Chore {
    Sync(bool),
    Team(Option<Team>),
    PlaceChild(ActorId),
}

/// `place`, moved to where the spawn will be in `ahead` seconds, and turned as it faces.
pub(super) fn on_path(
    view: SpawnView<'_>,
    space: &TargetSpace,
    ahead: f32,
    place: Transform,
) -> Transform {
    let look = |direction: Dir3| Transform::IDENTITY.looking_to(direction, space.up).rotation;
    let facing = view.direction().and_then(|it| Dir3::new(space.place(it.into())).ok());
    Transform {
        translation: view.position_after(ahead).map_or(place.translation, Vec3::from),
        rotation: facing.map_or(place.rotation, |it| look(it) * look(space.forward).inverse()),
        scale: place.scale,
    }
}

/// Whether the spawn's place is the game's to say, and so must be kept as a pose. A path needs no
/// pose, which would be sent on every tick. For a proxy, the server decides.
pub(super) fn wants_sync(
    system: &AbilitySystem,
    actor: ActorId,
    view: SpawnView<'_>,
) -> Option<bool> {
    (system.role(actor) != Ok(Role::Proxy)).then(|| view.has_body() && !view.is_flying())
}

/// Does nothing unless time has passed or the system `has_changed`.
pub(crate) fn follow_paths(world: &mut World, has_changed: bool) {
    let (tick, space) = (world.resource::<Prowess>().system.tick(), *world.resource());
    let mut motion = world.resource_mut::<Motion>();
    let ahead = motion.ahead;
    if motion.placed.replace((tick, ahead)) == Some((tick, ahead)) && !has_changed {
        return;
    }
    let chores = world.resource_scope(|world, mut motion: Mut<Motion>| {
        if motion.spawns.query(world).is_empty() {
            return Vec::new();
        }
        world.resource_scope(|world, prowess: Mut<Prowess>| {
            place_all(motion.spawns.query_mut(world), &prowess, &space, ahead)
        })
    });
    for (entity, chore) in chores {
        // An observer of an earlier chore may have despawned it.
        let Ok(mut found) = world.get_entity_mut(entity) else { continue };
        match chore {
            Chore::Sync(true) => _ = found.insert(SyncTransform),
            Chore::Sync(false) => _ = found.remove::<SyncTransform>(),
            Chore::Team(team) => show_team(&mut found, team),
            Chore::PlaceChild(actor) => _ = place_child(world, (actor, entity), &space, ahead),
        }
    }
}

fn place_all(
    spawns: Query<SpawnData>,
    prowess: &Prowess,
    space: &TargetSpace,
    ahead: f32,
) -> Vec<(Entity, Chore)> {
    let mut chores = Vec::new();
    for (entity, mut spawned, mut transform, is_synced, is_child) in spawns {
        let actor = spawned.actor;
        let Some(view) = prowess.system.spawned(actor) else { continue };
        let instigator = prowess.entity(spawned.instigator);
        spawned.reborrow().map_unchanged(|it| &mut it.instigator_entity).set_if_neq(instigator);
        if spawned.team != view.team() {
            spawned.team = view.team();
            chores.push((entity, Chore::Team(view.team())));
        }
        // One that has just landed is not synced yet, and so is put at the end of its path.
        if !is_synced || !view.has_body() || view.is_flying() {
            if is_child {
                chores.push((entity, Chore::PlaceChild(actor)));
            } else {
                transform.set_if_neq(on_path(view, space, ahead, *transform));
            }
        }
        let wanted = wants_sync(&prowess.system, actor, view).filter(|&it| it != is_synced);
        chores.extend(wanted.map(|wanted| (entity, Chore::Sync(wanted))));
    }
    chores
}

fn place_child(
    world: &mut World,
    (actor, entity): (ActorId, Entity),
    space: &TargetSpace,
    ahead: f32,
) -> Option<bool> {
    let view = world.resource::<Prowess>().system.spawned(actor)?;
    let local = to_local(world, entity, on_path(view, space, ahead, in_world(world, entity)?))?;
    let mut transform = world.get_mut::<Transform>(entity)?;
    Some(transform.set_if_neq(Transform { scale: transform.scale, ..local }))
}

/// What a tick finds must not depend on the frame rate.
pub(crate) fn before_fixed_step(world: &mut World) {
    let mut motion = world.resource_mut::<Motion>();
    (motion.ahead, motion.is_halted) = (0.0, true);
    follow_paths(world, false);
}

pub(crate) fn after_fixed_steps(world: &mut World) {
    let time = *world.resource::<Time<Fixed>>();
    let mut motion = world.resource_mut::<Motion>();
    // With no tick to start from again, they wait where the next one will find them.
    let ahead = if motion.is_halted { time.timestep() } else { time.overstep() };
    motion.ahead = ahead.as_secs_f32();
    follow_paths(world, false);
}
