//! Keeps an actor's `Transform`.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use prowess::game_data;
use prowess::init::Role;

use super::{ChangeTracker, LastSynced, SyncRule, keep, show};
use crate::Prowess;
use crate::drawn::Drawn;
use crate::hierarchy::{ancestors, to_local, to_world};
use crate::plugin::register;

/// Keeps this actor's `Transform` in its state, as a [`Pose`]: it is saved, sent to clients and
/// rolled back with the actor. Move it in [`ProwessTick`](crate::ProwessTick).
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Default))]
#[require(Transform)]
pub struct SyncTransform;

/// Where an actor with [`SyncTransform`] is in the world, whatever its parents. A script moves its
/// actor with `cx.state_mut::<Pose>()`.
#[game_data(name = "BevyPose")]
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Where it is.
    pub translation: [f32; 3],
    /// A quaternion, as x, y, z and w.
    pub rotation: [f32; 4],
    /// Its size along each axis.
    pub scale: [f32; 3],
    /// Saves of format 1 lack it, and their poses are relative to the parent.
    frame: Option<Frame>,
}

/// How a pose relates to the `Transform` that it was taken from.
#[game_data(name = "BevyFrame")]
#[derive(Copy, Debug, PartialEq)]
enum Frame {
    /// They are equal.
    World,
    /// It was this one. Working it out again would round, and a replay must have the same bits.
    Parent([f32; 3], [f32; 4], [f32; 3]),
}

impl Default for Pose {
    fn default() -> Self {
        Self::from(Transform::IDENTITY)
    }
}

impl From<Transform> for Pose {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self {
            translation: translation.into(),
            rotation: rotation.into(),
            scale: scale.into(),
            frame: Some(Frame::World),
        }
    }
}

impl From<Pose> for Transform {
    fn from(Pose { translation, rotation, scale, .. }: Pose) -> Self {
        transform(translation, rotation, scale)
    }
}

fn transform(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Transform {
    let rotation = Quat::from_array(rotation);
    Transform { translation: Vec3::from(translation), rotation, scale: Vec3::from(scale) }
}

impl Pose {
    fn of(world: &World, entity: Entity, local: Transform) -> Self {
        let place = to_world(world, entity, local);
        let Self { translation, rotation, scale, .. } = local.into();
        let frame =
            if place == local { Frame::World } else { Frame::Parent(translation, rotation, scale) };
        Self { frame: Some(frame), ..place.into() }
    }

    /// The `Transform` that gives an entity this pose.
    pub(crate) fn local(&self, world: &World, entity: Entity) -> Option<Transform> {
        let place = Transform::from(self.clone());
        let taken_from = match self.frame {
            None => return Some(place),
            Some(Frame::World) => place,
            Some(Frame::Parent(translation, rotation, scale)) => {
                transform(translation, rotation, scale)
            }
        };
        let still_fits = to_world(world, entity, taken_from) == place;
        still_fits.then_some(taken_from).or_else(|| to_local(world, entity, place))
    }
}

impl SyncRule for SyncTransform {
    type State = Pose;
    type Marker = Self;
    /// A child moves with its parent, and its own `Transform` does not say so.
    type Touched = Or<(Changed<Transform>, With<ChildOf>)>;

    fn read(world: &mut World, entity: Entity) -> Option<Pose> {
        Some(Pose::of(world, entity, *world.get(entity)?))
    }

    fn write(world: &mut World, entity: Entity, pose: &Pose) -> Pose {
        let local = pose.local(world, entity).or_else(|| world.get(entity).copied());
        let local = local.unwrap_or_default();
        // A relative pose differs from any that is read, so the next store replaces it.
        let shown = pose.frame.map_or_else(|| pose.clone(), |_| Pose::of(world, entity, local));
        let mut entity = world.entity_mut(entity);
        if entity.contains::<Self>()
            && let Some(mut present) = entity.get_mut::<Transform>()
        {
            *present = local;
        } else {
            entity.insert((local, Self));
        }
        shown
    }

    /// A tick that is sent late must still have its own poses, by which shots are checked and
    /// predictions judged, whatever physics or easing has done since. A new actor has none yet.
    fn waits(world: &World, entity: Entity) -> bool {
        let Some(since) = world.resource::<Prowess>().unsent_since else { return false };
        let kept = world.get_entity(entity).ok().and_then(|it| it.get_change_ticks::<Self>());
        kept.is_some_and(|kept| !kept.is_added(since, world.read_change_tick()))
    }

    fn depth(world: &World, entity: Entity) -> usize {
        ancestors(world, entity).count()
    }
}

pub(crate) fn keep_transforms(world: &mut World) {
    world.init_resource::<Drawn>();
    keep::<SyncTransform>(world);
    register::<Frame>();
    world.add_observer(reparented::<Insert>);
    world.add_observer(reparented::<Remove>);
}

fn reparented<E: EntityEvent>(change: On<E, ChildOf>, world: &World, mut commands: Commands) {
    let entity = change.event().event_target();
    if world.get::<SyncTransform>(entity).is_some() {
        commands.queue(move |world: &mut World| follow_parent(world, entity));
    }
}

/// A change of parent moves an entity, as ever in Bevy, unless its place is not the game's to say.
fn follow_parent(world: &mut World, entity: Entity) {
    let Some(LastSynced { state, shown }) = world.get::<LastSynced<Pose>>(entity) else { return };
    let prowess = world.resource::<Prowess>();
    let is_proxy = prowess.actor(entity).is_ok_and(|it| prowess.system.role(it) == Ok(Role::Proxy));
    // A load or a server gave it a child's pose, and only now does it get a parent.
    let was_waiting = matches!(state.frame, Some(Frame::Parent(..)))
        && shown.frame == Some(Frame::World)
        && world.get::<Transform>(entity) == Some(&shown.clone().into());
    if is_proxy || was_waiting {
        let state = state.clone();
        show::<SyncTransform>(world, entity, state);
    }
    world.resource_mut::<ChangeTracker<SyncTransform>>().entities.push(entity);
}
