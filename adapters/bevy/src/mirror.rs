//! Keeps entities, and the components that queries read, in step with the system.

use std::mem::replace;
use std::ops::Deref;

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use prowess::attribute::Attribute;
use prowess::tag::TagCounts;
use prowess::{AbilitySystem, ActorId};

use crate::disabled::including_disabled;
use crate::events::announce;
use crate::hierarchy::detach_in_place;
use crate::shared::Sharing;
use crate::{Actor, Prowess, Restored, SharedWith, shared, spawn, synced};

/// An actor's tags, to read in a query. It is marked as changed only when a count changes.
#[derive(Component, Clone, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Component, Debug, Default))]
#[cfg_attr(feature = "reflect", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", reflect(Serialize, Deserialize))]
pub struct ActorTags(TagCounts);

impl Deref for ActorTags {
    type Target = TagCounts;

    fn deref(&self) -> &TagCounts {
        &self.0
    }
}

/// An actor's current attribute values, to read in a query. It is marked as changed only when one
/// of them changes.
#[derive(Component, Clone, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Component, Debug, Default))]
#[cfg_attr(feature = "reflect", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", reflect(Serialize, Deserialize))]
pub struct ActorAttributes(Vec<(Attribute, f32)>);

impl ActorAttributes {
    /// An attribute's value, if the actor has it.
    pub fn get(&self, attribute: Attribute) -> Option<f32> {
        self.iter().find_map(|(known, value)| (known == attribute).then_some(value))
    }

    /// Each attribute with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Attribute, f32)> {
        self.0.iter().copied()
    }
}

type Mirrors = (&'static mut ActorTags, &'static mut ActorAttributes);

#[derive(Resource)]
pub(crate) struct MirrorQuery(QueryState<Mirrors>);

impl FromWorld for MirrorQuery {
    fn from_world(world: &mut World) -> Self {
        Self(including_disabled(world, World::query))
    }
}

/// Costs what has changed in the system since the last call, and a look at each spawn.
pub(crate) fn follow_system(world: &mut World) {
    let restored = world.resource::<Prowess>().is_restoring;
    if restored {
        for entity in std::mem::take(&mut world.resource_mut::<Prowess>().lost) {
            despawn(world, entity);
        }
    }
    shared::review_withdrawn(world);
    let prowess = world.resource::<Prowess>();
    let has_changed = prowess.system.changed_since(prowess.mirrored).next().is_some();
    if has_changed {
        despawn_miscast(world);
        spawn_missing_entities(world);
        synced::fetch(world);
        copy_changes(world);
    }
    spawn::follow_paths(world, has_changed);
    if restored {
        let mut prowess = world.resource_mut::<Prowess>();
        prowess.is_restoring = false;
        // A rollback mends the cues itself, and a replay follows it.
        if !prowess.is_clearing {
            announce(world, Restored);
        }
    }
}

/// Despawns the entities of those `actors` that the system no longer has.
pub(crate) fn despawn_lost(world: &mut World, actors: Vec<ActorId>) {
    for actor in actors {
        let prowess = world.resource::<Prowess>();
        if let Some(entity) = prowess.entity(actor).filter(|_| !prowess.system.contains(actor)) {
            despawn(world, entity);
        }
    }
}

/// Frees the actors whose entities were dressed as something else, or that have a shared entity
/// waiting, so that they get new ones.
fn despawn_miscast(world: &mut World) {
    let prowess = world.resource::<Prowess>();
    // Only a load and a server's word give an id a new meaning.
    if !prowess.is_restoring && !prowess.is_client {
        return;
    }
    let miscast = prowess.system.changed_since(prowess.mirrored).filter_map(|actor| {
        let now = prowess.system.spawned(actor);
        let reserved = prowess.sharing.reserved.get(&actor);
        prowess.entity(actor).filter(|&entity| {
            spawn::is_miscast(world, entity, now) || reserved.is_some_and(|&it| it != entity)
        })
    });
    for entity in miscast.collect::<Vec<_>>() {
        world.resource_mut::<Prowess>().actors_mut().unlink(entity);
        despawn(world, entity);
    }
}

/// Takes the actors among an entity's descendants from their parents, and leaves them where they
/// are in the world. Despawning the entity then spares them.
pub fn unparent_actors(world: &mut World, entity: Entity) {
    let prowess = world.resource::<Prowess>();
    let is_living = |entity| {
        prowess.actor(entity).is_ok_and(|it| prowess.system.contains(it))
            || world.get::<SharedWith>(entity).is_some()
    };
    let (mut doomed, mut spared) = (vec![entity], Vec::new());
    while let Some(parent) = doomed.pop() {
        let children = world.get::<Children>(parent).into_iter().flatten();
        // Only a cycle of parents leads back to the start.
        for &child in children.filter(|&&child| child != entity) {
            if is_living(child) { spared.push(child) } else { doomed.push(child) }
        }
    }
    spared.into_iter().for_each(|actor| detach_in_place(world, actor));
}

/// Despawns an entity and its descendants, apart from the actors that the system still has. A
/// shared entity only ceases to be an actor.
fn despawn(world: &mut World, entity: Entity) {
    let is_shared = world.get::<SharedWith>(entity).is_some();
    if !is_shared {
        unparent_actors(world, entity);
    }
    let mut prowess = world.resource_mut::<Prowess>();
    let is_clearing = prowess.is_restoring || prowess.is_client;
    let was_clearing = replace(&mut prowess.is_clearing, is_clearing);
    if is_shared {
        vacate(world, entity);
    } else {
        // The game may have despawned it, or a parent that went before it.
        world.try_despawn(entity).ok();
    }
    world.resource_mut::<Prowess>().is_clearing = was_clearing;
}

fn vacate(world: &mut World, entity: Entity) {
    #[cfg(feature = "net")]
    world.entity_mut(entity).remove::<crate::Predicted>();
    // An observer may despawn it at any point.
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.remove::<(Actor, spawn::Spawned, spawn::Bodiless)>();
    }
    synced::clear(world, entity);
}

/// Gives an entity to each actor that came into the system without one.
fn spawn_missing_entities(world: &mut World) {
    let prowess = world.resource::<Prowess>();
    let changed = prowess.system.changed_since(prowess.mirrored);
    // A replay makes spawns again that are over by now. It needs only the bodies among them.
    let can_wait = |actor| {
        let Sharing { reserved, withdrawn } = &prowess.sharing;
        prowess.is_replaying && prowess.system.spawned(actor).is_some_and(|it| !it.has_body())
            || withdrawn.contains_key(&actor)
            || reserved.get(&actor).is_some_and(|&entity| prowess.actor(entity).is_ok())
    };
    let mut strays: Vec<_> =
        changed.filter(|&actor| prowess.entity(actor).is_none() && !can_wait(actor)).collect();
    if strays.is_empty() {
        return;
    }
    strays.sort_unstable();
    let house = |actor| {
        let reserved = world.resource::<Prowess>().sharing.reserved.get(&actor).copied();
        (actor, reserved.unwrap_or_else(|| world.spawn_empty().id()))
    };
    let strays = strays.into_iter().map(house).collect();
    adopt(world, strays);
}

/// Makes each entity the one of its actor, which the system has already.
pub(crate) fn adopt(world: &mut World, mut strays: Vec<(ActorId, Entity)>) {
    for &(actor, entity) in &strays {
        world.resource_mut::<Prowess>().actors_mut().link(actor, entity);
    }
    synced::fetch_new(world, &mut strays);
    // `Actor` comes last, so that its observers find all else in place.
    for (actor, entity) in strays {
        let system = &world.resource::<Prowess>().system;
        let tags = ActorTags(system.tags(actor).cloned().unwrap_or_default());
        let attributes = ActorAttributes(system.values(actor).collect());
        let spawned = spawn::prepare(world, actor, entity);
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        match spawned {
            Some(spawned) => entity.insert((tags, attributes, spawned, Actor)),
            None => entity.insert((tags, attributes, Actor)),
        };
    }
}

fn copy_changes(world: &mut World) {
    world.resource_scope(|world, mut prowess: Mut<Prowess>| {
        world.resource_scope(|world, mut mirrors: Mut<MirrorQuery>| {
            let Prowess { system, actors, mirrored, sharing, .. } =
                prowess.bypass_change_detection();
            let mut mirrors = mirrors.0.query_mut(world);
            let mut all_have_entities = true;
            for actor in system.changed_since(*mirrored) {
                let entity = actors.entity(actor);
                all_have_entities &= entity.is_some() || sharing.withdrawn.contains_key(&actor);
                if let Some(Ok((tags, values))) = entity.map(|entity| mirrors.get_mut(entity)) {
                    copy(system, actor, tags, values);
                }
            }
            // An observer may have just made an actor, which the next call must still find.
            if all_have_entities {
                *mirrored = system.mark();
            }
        });
    });
}

fn copy(
    system: &AbilitySystem,
    actor: ActorId,
    mut tags: Mut<ActorTags>,
    mut values: Mut<ActorAttributes>,
) {
    if let Ok(now) = system.tags(actor)
        && *now != tags.0
    {
        tags.0.clone_from(now);
    }
    if !system.values(actor).eq(values.iter()) {
        values.0.clear();
        values.0.extend(system.values(actor));
    }
}
