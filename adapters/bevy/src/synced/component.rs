//! Keeps a component of the game's, with stand-ins for the entities that it names.

use std::marker::PhantomData;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity::{EntityHashMap, EntityMapper};
use bevy_ecs::prelude::*;
use prowess::{ActorId, GameData};

use super::{ChangeTracker, SyncRule, keep};
use crate::stand_in::StandIn;
use crate::{Actor, Prowess};

/// A component that is its own state.
pub(crate) trait Synced:
    Component<Mutability = Mutable> + GameData + Default + PartialEq
{
}

impl<C: Component<Mutability = Mutable> + GameData + Default + PartialEq> Synced for C {}

struct PlainComponent<C>(C);

/// On an entity that is no actor: this app has stored a stand-in for it, and so may resolve one.
#[derive(Component)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
struct Named;

/// The actors whose `C` has named entities, with the stand-in of each. An actor that goes out of a
/// client's view loses its entity, and this still knows whose it was.
#[derive(Resource)]
struct Referrers<C: Synced>(EntityHashMap<EntityHashMap<Entity>>, PhantomData<C>);

struct Mapper<F>(F);

impl<F: FnMut(Entity) -> Entity> EntityMapper for Mapper<F> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        if source == Entity::PLACEHOLDER { source } else { self.0(source) }
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

/// Replaces each id in `owner`'s component with what `choose` makes of its real entity, as far as
/// that is known, and of its stand-in.
fn map<C: Synced>(
    world: &mut World,
    owner: Entity,
    mut component: C,
    choose: fn(Entity, Entity) -> Entity,
) -> C {
    let mut named = EntityHashMap::new();
    let mut mapper = Mapper(|id| {
        let stand_in = stand_in_for::<C>(world, owner, id);
        let entity = resolve(world, stand_in).unwrap_or(id);
        named.insert(entity, stand_in.encode());
        choose(entity, stand_in.encode())
    });
    C::map_entities(&mut component, &mut mapper);
    if !named.is_empty() {
        world.resource_mut::<Referrers<C>>().0.insert(owner, named);
    }
    component
}

fn stand_in_for<C: Synced>(world: &mut World, owner: Entity, id: Entity) -> StandIn {
    if let Some(stand_in) = StandIn::decode(id) {
        stand_in
    } else if let Ok(actor) = world.resource::<Prowess>().actor(id) {
        StandIn::Actor(actor)
    } else if let Ok(mut entity) = world.get_entity_mut(id) {
        entity.insert_if_new(Named);
        StandIn::Local(id)
    } else {
        let last = world.resource::<Referrers<C>>().0.get(&owner).and_then(|named| named.get(&id));
        last.and_then(|&last| StandIn::decode(last)).unwrap_or(StandIn::Local(id))
    }
}

fn resolve(world: &World, stand_in: StandIn) -> Option<Entity> {
    match stand_in {
        StandIn::Actor(actor) => world.resource::<Prowess>().entity(actor),
        StandIn::Local(entity) => world.get::<Named>(entity).map(|_| entity),
    }
}

impl<C: Synced> SyncRule for PlainComponent<C> {
    type State = C;
    type Marker = C;
    type Touched = Changed<C>;

    fn read(world: &mut World, entity: Entity) -> Option<C> {
        let component = world.get::<C>(entity)?.clone();
        Some(map(world, entity, component, |_, stand_in| stand_in))
    }

    fn write(world: &mut World, entity: Entity, state: &C) -> C {
        let component = map(world, entity, state.clone(), |real, _| real);
        // In a save from another level the same id can be another creature, which observers of
        // `Insert` must then dress anew.
        let is_restoring = world.resource::<Prowess>().is_restoring;
        match world.get_mut::<C>(entity) {
            Some(mut present) if !is_restoring || *present == component => *present = component,
            _ => _ = world.entity_mut(entity).insert(component),
        }
        // A real entity that a script has put there differs from its stand-in, and so is stored.
        state.clone()
    }

    fn referrers(world: &World) -> Vec<Entity> {
        world.resource::<Referrers<C>>().0.keys().copied().collect()
    }

    fn relink(world: &mut World) {
        for entity in Self::referrers(world) {
            let Some(component) = world.get::<C>(entity).cloned() else { continue };
            let linked = map(world, entity, component, |real, _| real);
            world.get_mut::<C>(entity).map(|mut present| present.set_if_neq(linked));
        }
    }
}

pub(crate) fn keep_component<C: Synced>(world: &mut World) {
    if world.contains_resource::<Referrers<C>>() {
        return;
    }
    world.insert_resource(Referrers::<C>(EntityHashMap::new(), PhantomData));
    keep::<PlainComponent<C>>(world);
    prowess::register_packed_ids(renumber_stand_ins::<C>);
    world.add_observer(|removed: On<Remove, C>, mut referrers: ResMut<Referrers<C>>| {
        referrers.0.remove(&removed.entity);
    });
    world.add_observer(map_new_actor::<C>);
}

/// An actor that is loaded alone gets a new id, as do those that come with it.
fn renumber_stand_ins<C: Synced>(state: &mut C, renumber: &mut dyn FnMut(ActorId) -> ActorId) {
    let mut mapper = Mapper(|id| match StandIn::decode(id) {
        Some(StandIn::Actor(saved)) => StandIn::Actor(renumber(saved)).encode(),
        _ => id,
    });
    C::map_entities(state, &mut mapper);
}

/// An entity that was named has become an actor, so other apps can now be told which it is.
fn map_new_actor<C: Synced>(added: On<Add, Actor>, world: &World, mut commands: Commands) {
    if world.get::<Named>(added.entity).is_some() {
        commands.queue(|world: &mut World| {
            world.resource_mut::<ChangeTracker<PlainComponent<C>>>().rereads_referrers = true;
        });
    }
}
