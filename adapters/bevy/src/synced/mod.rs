//! Components that are kept in their actor's state, and so are saved, replicated and rolled back.

mod component;
mod pose;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_ecs::system::SystemState;
pub(crate) use component::keep_component;
pub(crate) use pose::keep_transforms;
pub use pose::{Pose, SyncTransform};
use prowess::init::Role;
use prowess::{ActorId, GameData};
#[cfg(feature = "net")]
use prowess::{attribute::Replication, net::ServerConfig};

use crate::disabled::including_disabled;
use crate::drawn::as_simulated;
use crate::plugin::register;
use crate::{Actor, Prowess};

/// How one component is kept.
trait SyncRule: 'static {
    type State: GameData + Default + PartialEq;
    /// What an entity must have for the component to be kept.
    type Marker: Component;
    /// Matches at least the entities whose state has changed.
    type Touched: QueryFilter;

    /// The state that an entity shows.
    fn read(world: &mut World, entity: Entity) -> Option<Self::State>;

    /// Makes a living entity show `state`. It is next stored when it reads otherwise than the
    /// result.
    fn write(world: &mut World, entity: Entity, state: &Self::State) -> Self::State;

    /// Whether an entity's change is left for a later store.
    fn waits(_: &World, _: Entity) -> bool {
        false
    }

    /// Entities are written in the order of this, lowest first.
    fn depth(_: &World, _: Entity) -> usize {
        0
    }

    /// The entities whose state names other entities.
    fn referrers(_: &World) -> Vec<Entity> {
        Vec::new()
    }

    /// Follows up that some actors have new entities.
    fn relink(_: &mut World) {}
}

#[derive(Clone, Copy)]
struct Syncer {
    store: fn(&mut World),
    store_entity: fn(&mut World, Entity),
    fetch: fn(&mut World, &mut [(ActorId, Entity)]),
    relink: fn(&mut World),
    clear: fn(&mut EntityWorldMut),
    #[cfg(feature = "net")]
    show: fn(ServerConfig, Replication) -> ServerConfig,
}

#[derive(Resource, Default)]
pub(crate) struct Syncers {
    all: Vec<Syncer>,
    changed: Vec<(ActorId, Entity)>,
}

#[cfg(feature = "net")]
impl Syncers {
    pub(crate) fn show_to_everyone(&self, config: ServerConfig) -> ServerConfig {
        self.all.iter().fold(config, |config, syncer| (syncer.show)(config, Replication::Everyone))
    }
}

/// The two sides as they last agreed, which tells whose change a difference is.
#[derive(Component)]
struct LastSynced<S: Send + Sync + 'static> {
    state: S,
    /// What the entity read as then. Rounding, or the lack of a parent, can make it differ.
    shown: S,
}

type Touched<K> = (With<Actor>, With<<K as SyncRule>::Marker>, <K as SyncRule>::Touched);

#[derive(Resource)]
struct ChangeTracker<K: SyncRule> {
    touched: SystemState<Query<'static, 'static, Entity, Touched<K>>>,
    entities: Vec<Entity>,
    /// Whether the [`Kept::referrers`] must all be read again.
    rereads_referrers: bool,
}

fn keep<K: SyncRule>(world: &mut World) {
    register::<K::State>();
    let touched = including_disabled(world, SystemState::new);
    world.insert_resource(ChangeTracker::<K> {
        touched,
        entities: Vec::new(),
        rereads_referrers: false,
    });
    world.resource_mut::<Syncers>().all.push(Syncer {
        store: store_touched::<K>,
        store_entity: store_one::<K>,
        fetch: fetch_all::<K>,
        relink: K::relink,
        clear: |entity| _ = entity.remove::<K::Marker>(),
        #[cfg(feature = "net")]
        show: ServerConfig::replicate_state::<K::State>,
    });
    world.add_observer(track_added::<K>);
    world.add_observer(forget::<K>);
}

/// An entity may come to be kept long after its component last changed.
fn track_added<K: SyncRule>(
    added: On<Add, (Actor, K::Marker)>,
    mut tracker: ResMut<ChangeTracker<K>>,
) {
    tracker.entities.push(added.entity);
}

/// A save made later in the frame must not hold a new actor without its components.
pub(crate) fn store_new_actor(added: On<Add, Actor>, mut commands: Commands) {
    let entity = added.entity;
    commands.queue(move |world: &mut World| store_entity(world, entity));
}

/// It waits until the removal is over, so that a despawned actor's runs end with their state whole.
fn forget<K: SyncRule>(removed: On<Remove, (Actor, K::Marker)>, mut commands: Commands) {
    let entity = removed.entity;
    commands.queue(move |world: &mut World| {
        let Ok(mut found) = world.get_entity_mut(entity) else { return };
        found.remove::<LastSynced<K::State>>();
        let mut prowess = world.resource_mut::<Prowess>();
        if let Ok(actor) = prowess.actor(entity) {
            _ = prowess.system.remove_state::<K::State>(actor);
        }
    });
}

fn store_touched<K: SyncRule>(world: &mut World) {
    let mut entities = world.resource_scope(|world, mut tracker: Mut<ChangeTracker<K>>| {
        let ChangeTracker { touched, entities, rereads_referrers } = &mut *tracker;
        if std::mem::take(rereads_referrers) {
            entities.extend(K::referrers(world));
        }
        entities.extend(touched.get(world).iter().flatten());
        std::mem::take(entities)
    });
    entities.retain(|&entity| {
        let waits = K::waits(world, entity);
        if !waits {
            store_one::<K>(world, entity);
        }
        waits
    });
    let mut tracker = world.resource_mut::<ChangeTracker<K>>();
    entities.append(&mut tracker.entities);
    tracker.entities = entities;
}

fn store_one<K: SyncRule>(world: &mut World, entity: Entity) {
    let prowess = world.resource::<Prowess>();
    let Ok(actor) = prowess.actor(entity) else { return };
    // A proxy's state is the server's alone, so a client may change its components freely.
    if prowess.is_restoring
        || prowess.system.role(actor) == Ok(Role::Proxy)
        || world.get::<K::Marker>(entity).is_none()
    {
        return;
    }
    let Some(now) = K::read(world, entity) else { return };
    if world.get::<LastSynced<K::State>>(entity).is_some_and(|last_synced| last_synced.shown == now)
    {
        return;
    }
    if let Ok(state) = world.resource_mut::<Prowess>().system.state_mut::<K::State>(actor) {
        state.clone_from(&now);
    }
    mark_synced(world, entity, LastSynced { state: now.clone(), shown: now });
}

fn fetch_all<K: SyncRule>(world: &mut World, actors: &mut [(ActorId, Entity)]) {
    if actors.iter().any(|&(_, entity)| K::depth(world, entity) > 0) {
        actors.sort_by_cached_key(|&(_, entity)| K::depth(world, entity));
    }
    actors.iter().for_each(|&(actor, entity)| fetch_one::<K>(world, actor, entity));
}

fn fetch_one<K: SyncRule>(world: &mut World, actor: ActorId, entity: Entity) {
    let prowess = world.resource::<Prowess>();
    let state = prowess.system.state::<K::State>(actor);
    let last_synced =
        world.get::<LastSynced<K::State>>(entity).map(|last_synced| &last_synced.state);
    // A restore also undoes what the game has changed and not yet stored.
    if state == last_synced && !(prowess.is_restoring && state.is_some()) {
        return;
    }
    let state = state.cloned();
    let Ok(mut found) = world.get_entity_mut(entity) else { return };
    match state {
        Some(state) => show::<K>(world, entity, state),
        None => _ = found.remove::<(K::Marker, LastSynced<K::State>)>(),
    }
}

fn show<K: SyncRule>(world: &mut World, entity: Entity, state: K::State) {
    let shown = K::write(world, entity, &state);
    mark_synced(world, entity, LastSynced { state, shown });
}

fn mark_synced<S: Send + Sync>(world: &mut World, entity: Entity, last_synced: LastSynced<S>) {
    // An observer of the component may have despawned it.
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    match entity.get_mut::<LastSynced<S>>() {
        Some(mut old) => *old = last_synced,
        None => _ = entity.insert(last_synced),
    }
}

fn each_syncer(world: &mut World, mut visit: impl FnMut(&mut World, Syncer)) {
    for index in 0..world.resource::<Syncers>().all.len() {
        let syncer = world.resource::<Syncers>().all[index];
        visit(world, syncer);
    }
}

/// Copies the components that the game has changed into the system.
pub(crate) fn store(world: &mut World) {
    // Changes wait until a restore is over, as those to an actor spawned since then still count.
    if !world.resource::<Prowess>().is_restoring {
        as_simulated(world, |world| each_syncer(world, |world, syncer| (syncer.store)(world)));
    }
}

pub(crate) fn store_entity(world: &mut World, entity: Entity) {
    as_simulated(world, |world| {
        each_syncer(world, |world, syncer| (syncer.store_entity)(world, entity));
    });
}

/// Takes every synced component from an entity.
pub(crate) fn clear(world: &mut World, entity: Entity) {
    each_syncer(world, |world, syncer| {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            (syncer.clear)(&mut entity);
        }
    });
}

/// Gives new entities their actors' components, and mends the components that name those actors.
pub(crate) fn fetch_new(world: &mut World, actors: &mut [(ActorId, Entity)]) {
    each_syncer(world, |world, syncer| (syncer.fetch)(world, actors));
    each_syncer(world, |world, syncer| (syncer.relink)(world));
}

/// Copies the state that scripts, a load or the server have changed into components.
pub(crate) fn fetch(world: &mut World) {
    let mut changed = std::mem::take(&mut world.resource_mut::<Syncers>().changed);
    let mut prowess = world.resource_mut::<Prowess>();
    let Prowess { system, actors, fetched, .. } = prowess.bypass_change_detection();
    let tied = |actor| Some((actor, actors.entity(actor)?));
    changed.extend(system.changed_since(*fetched).filter_map(tied));
    *fetched = system.mark();
    each_syncer(world, |world, syncer| (syncer.fetch)(world, &mut changed));
    changed.clear();
    world.resource_mut::<Syncers>().changed = changed;
}
