//! Keeps entities, and the components that queries read, in step with the system.

use std::ops::Deref;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use prowess::attribute::Attribute;
use prowess::tag::TagCounts;
use prowess::{AbilitySystem, ActorId};

use crate::events::announce;
use crate::{Actor, Prowess, Restored, synced};

/// An actor's tags, to read in a query. It is marked as changed only when a count changes.
#[derive(Component, Clone, Debug, Default)]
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
pub(crate) struct MirrorQuery(QueryState<Mirrors, Allow<Disabled>>);

impl FromWorld for MirrorQuery {
    fn from_world(world: &mut World) -> Self {
        Self(world.query_filtered())
    }
}

/// Costs what has changed in the system since the last call.
pub(crate) fn follow_system(world: &mut World) {
    let restored = world.resource::<Prowess>().is_restoring;
    if restored {
        for entity in std::mem::take(&mut world.resource_mut::<Prowess>().lost) {
            // The game may have despawned it, or a parent that went before it.
            world.try_despawn(entity).ok();
        }
    }
    let prowess = world.resource::<Prowess>();
    if prowess.system.changed_since(prowess.mirrored).next().is_some() {
        adopt_strays(world);
        synced::fetch(world);
        copy_changes(world);
    }
    if restored {
        world.resource_mut::<Prowess>().is_restoring = false;
        announce(world, Restored);
    }
}

/// Despawns the entities of those `actors` that the system no longer has.
pub(crate) fn despawn_lost(world: &mut World, actors: Vec<ActorId>) {
    for actor in actors {
        let prowess = world.resource::<Prowess>();
        if let Some(entity) = prowess.entity(actor).filter(|_| !prowess.system.contains(actor)) {
            world.despawn(entity);
        }
    }
}

/// Gives an entity to each actor that came into the system without one.
fn adopt_strays(world: &mut World) {
    let prowess = world.resource::<Prowess>();
    let changed = prowess.system.changed_since(prowess.mirrored);
    let mut strays: Vec<_> = changed.filter(|&actor| prowess.entity(actor).is_none()).collect();
    strays.sort_unstable();
    let entities: Vec<_> = strays.iter().map(|_| world.spawn_empty().id()).collect();
    for (&actor, &entity) in strays.iter().zip(&entities) {
        world.resource_mut::<Prowess>().actors_mut().tie(actor, entity);
    }
    // `Actor` comes last, so that its observers find all else in place.
    for (actor, entity) in strays.into_iter().zip(entities) {
        synced::fetch_actor(world, actor, entity);
        let system = &world.resource::<Prowess>().system;
        let tags = ActorTags(system.tags(actor).cloned().unwrap_or_default());
        let attributes = ActorAttributes(system.values(actor).collect());
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert((tags, attributes, Actor));
        }
    }
}

fn copy_changes(world: &mut World) {
    world.resource_scope(|world, mut prowess: Mut<Prowess>| {
        world.resource_scope(|world, mut mirrors: Mut<MirrorQuery>| {
            let Prowess { system, actors, mirrored, .. } = prowess.bypass_change_detection();
            let mut mirrors = mirrors.0.query_mut(world);
            let mut all_have_entities = true;
            for actor in system.changed_since(*mirrored) {
                let entity = actors.entity(actor);
                all_have_entities &= entity.is_some();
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
