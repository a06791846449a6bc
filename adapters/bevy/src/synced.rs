//! Components that are kept in their actor's state, and so are saved, replicated and rolled back.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use prowess::init::Role;
use prowess::{ActorId, GameData, game_data};
#[cfg(feature = "net")]
use prowess::{attribute::Replication, net::ServerConfig};

use crate::{Actor, Prowess};

/// Keeps this actor's `Transform` in its state, as a [`Pose`]: it is saved, sent to clients and
/// rolled back with the actor. Move it in [`ProwessTick`](crate::ProwessTick).
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct SyncTransform;

/// The `Transform` of an actor with [`SyncTransform`]. A script moves its actor with
/// `cx.state_mut::<Pose>()`.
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
}

impl Default for Pose {
    fn default() -> Self {
        Self::from(Transform::IDENTITY)
    }
}

impl From<Transform> for Pose {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
}

impl From<Pose> for Transform {
    fn from(Pose { translation, rotation, scale }: Pose) -> Self {
        let rotation = Quat::from_array(rotation);
        Self { translation: Vec3::from(translation), rotation, scale: Vec3::from(scale) }
    }
}

/// How one component is kept.
pub(crate) trait Kept: 'static {
    type Component: Component<Mutability = Mutable> + Clone + Into<Self::State>;
    type State: GameData + Default + PartialEq + Into<Self::Component>;
    /// What an entity must have for the component to be kept.
    type Marker: Component;

    fn insert(entity: &mut EntityWorldMut, component: Self::Component);
}

impl Kept for SyncTransform {
    type Component = Transform;
    type State = Pose;
    type Marker = Self;

    fn insert(entity: &mut EntityWorldMut, transform: Transform) {
        entity.insert((transform, Self));
    }
}

/// A component that is its own state.
pub(crate) struct AsItself<C>(C);

impl<C> Kept for AsItself<C>
where
    C: Component<Mutability = Mutable> + GameData + Default + PartialEq,
{
    type Component = C;
    type State = C;
    type Marker = C;

    fn insert(entity: &mut EntityWorldMut, component: C) {
        entity.insert(component);
    }
}

#[derive(Clone, Copy)]
struct Keeper {
    store: fn(&mut World),
    store_entity: fn(&mut World, Entity),
    fetch: fn(&mut World, ActorId, Entity),
    #[cfg(feature = "net")]
    show: fn(ServerConfig, Replication) -> ServerConfig,
}

#[derive(Resource, Default)]
pub(crate) struct Keepers {
    all: Vec<Keeper>,
    changed: Vec<(ActorId, Entity)>,
}

#[cfg(feature = "net")]
impl Keepers {
    pub(crate) fn show_to_everyone(&self, config: ServerConfig) -> ServerConfig {
        self.all.iter().fold(config, |config, keeper| (keeper.show)(config, Replication::Everyone))
    }
}

/// The state that a component last agreed with, which tells whose change a difference is.
#[derive(Component)]
struct Agreed<S: Send + Sync + 'static>(S);

type Touched<K> = (With<Actor>, With<<K as Kept>::Marker>, Changed<<K as Kept>::Component>);

#[derive(Resource)]
struct Watch<K: Kept> {
    touched: SystemState<Query<'static, 'static, Entity, Touched<K>>>,
    entities: Vec<Entity>,
}

pub(crate) fn keep<K: Kept>(world: &mut World) {
    if world.contains_resource::<Watch<K>>() {
        return;
    }
    let touched = SystemState::new(world);
    world.insert_resource(Watch::<K> { touched, entities: Vec::new() });
    world.resource_mut::<Keepers>().all.push(Keeper {
        store: store_touched::<K>,
        store_entity: store_one::<K>,
        fetch: fetch_one::<K>,
        #[cfg(feature = "net")]
        show: ServerConfig::replicate_state::<K::State>,
    });
    world.add_observer(notice::<K>);
    world.add_observer(forget::<K>);
}

/// An entity may come to be kept long after its component last changed.
fn notice<K: Kept>(
    added: On<Add, (Actor, K::Marker)>,
    kept: Query<(), (With<Actor>, With<K::Marker>)>,
    mut watch: ResMut<Watch<K>>,
) {
    watch.entities.extend(kept.contains(added.entity).then_some(added.entity));
}

/// It waits until the removal is over, so that a despawned actor's runs end with their state whole.
fn forget<K: Kept>(removed: On<Remove, (Actor, K::Marker)>, mut commands: Commands) {
    let entity = removed.entity;
    commands.queue(move |world: &mut World| {
        let Ok(mut found) = world.get_entity_mut(entity) else { return };
        found.remove::<Agreed<K::State>>();
        let mut prowess = world.resource_mut::<Prowess>();
        if let Ok(actor) = prowess.actor(entity) {
            _ = prowess.system.remove_state::<K::State>(actor);
        }
    });
}

fn store_touched<K: Kept>(world: &mut World) {
    let mut entities = world.resource_scope(|world, mut watch: Mut<Watch<K>>| {
        let Watch { touched, entities } = &mut *watch;
        entities.extend(touched.get(world).iter().flatten());
        std::mem::take(entities)
    });
    entities.drain(..).for_each(|entity| store_one::<K>(world, entity));
    let mut watch = world.resource_mut::<Watch<K>>();
    entities.append(&mut watch.entities);
    watch.entities = entities;
}

fn store_one<K: Kept>(world: &mut World, entity: Entity) {
    let Ok(found) = world.get_entity(entity) else { return };
    let Some(component) = found.get::<K::Component>().filter(|_| found.contains::<K::Marker>())
    else {
        return;
    };
    let now: K::State = component.clone().into();
    let prowess = world.resource::<Prowess>();
    let Ok(actor) = prowess.actor(entity) else { return };
    // A proxy's state is the server's alone, so a client may smooth its components freely.
    if prowess.is_restoring
        || prowess.system.role(actor) == Ok(Role::Proxy)
        || found.get::<Agreed<K::State>>().is_some_and(|agreed| agreed.0 == now)
    {
        return;
    }
    if let Ok(state) = world.resource_mut::<Prowess>().system.state_mut::<K::State>(actor) {
        state.clone_from(&now);
    }
    agree::<K>(&mut world.entity_mut(entity), now);
}

fn fetch_one<K: Kept>(world: &mut World, actor: ActorId, entity: Entity) {
    let prowess = world.resource::<Prowess>();
    let state = prowess.system.state::<K::State>(actor);
    let agreed = world.get::<Agreed<K::State>>(entity).map(|agreed| &agreed.0);
    // A restore also undoes what the game has changed and not yet stored.
    if state == agreed && !(prowess.is_restoring && state.is_some()) {
        return;
    }
    let state = state.cloned();
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    let Some(state) = state else {
        entity.remove::<(K::Marker, Agreed<K::State>)>();
        return;
    };
    let component = state.clone().into();
    agree::<K>(&mut entity, state);
    if entity.contains::<K::Marker>()
        && let Some(mut present) = entity.get_mut::<K::Component>()
    {
        *present = component;
    } else {
        K::insert(&mut entity, component);
    }
}

fn agree<K: Kept>(entity: &mut EntityWorldMut, state: K::State) {
    match entity.get_mut::<Agreed<K::State>>() {
        Some(mut agreed) => agreed.0 = state,
        None => _ = entity.insert(Agreed(state)),
    }
}

fn each_keeper(world: &mut World, mut visit: impl FnMut(&mut World, Keeper)) {
    for index in 0..world.resource::<Keepers>().all.len() {
        let keeper = world.resource::<Keepers>().all[index];
        visit(world, keeper);
    }
}

/// Copies the components that the game has changed into the system.
pub(crate) fn store(world: &mut World) {
    each_keeper(world, |world, keeper| (keeper.store)(world));
}

pub(crate) fn store_entity(world: &mut World, entity: Entity) {
    each_keeper(world, |world, keeper| (keeper.store_entity)(world, entity));
}

pub(crate) fn fetch_actor(world: &mut World, actor: ActorId, entity: Entity) {
    each_keeper(world, |world, keeper| (keeper.fetch)(world, actor, entity));
}

/// Copies the state that scripts, a load or the server have changed into components.
pub(crate) fn fetch(world: &mut World) {
    let mut changed = std::mem::take(&mut world.resource_mut::<Keepers>().changed);
    let mut prowess = world.resource_mut::<Prowess>();
    let Prowess { system, actors, fetched, .. } = prowess.bypass_change_detection();
    let tied = |actor| Some((actor, actors.entity(actor)?));
    changed.extend(system.changed_since(*fetched).filter_map(tied));
    *fetched = system.mark();
    changed.drain(..).for_each(|(actor, entity)| fetch_actor(world, actor, entity));
    world.resource_mut::<Keepers>().changed = changed;
}
