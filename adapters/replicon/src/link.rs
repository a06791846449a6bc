//! Makes an actor and replicon's copy of its entity one entity on a client.
//!
//! If the actor comes first, its entity has a signature by which replicon finds it. If replicon's
//! entity comes first, it names the actor that it is waiting for.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_prowess::{Actor, Prowess, ProwessClient, ProwessSystems, SharedWith, unparent_actors};
use bevy_replicon::prelude::*;
use bevy_replicon::shared::replication::registry::{DespawnFn, ReplicationRegistry};
use prowess::ActorId;
use serde::{Deserialize, Serialize};

/// The bits of the actor that a replicated entity is, or none if it has ceased to be one.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[component(immutable, clone_behavior = Ignore)]
struct ActorLink(Option<u64>);

/// On the server: the [`ActorLink`] is up to date.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Linked;

/// The entity's `Signature` is this crate's, and not the game's.
#[derive(Component)]
struct Signed;

/// How replicon despawned entities before [`spare_actors`].
#[derive(Resource)]
struct Despawner(DespawnFn);

pub(crate) fn plugin(app: &mut App) {
    let link = link.after(ProwessSystems::Publish).before(ServerSystems::Send);
    let is_client = resource_exists::<ProwessClient>;
    app.replicate::<ActorLink>()
        .add_systems(PostUpdate, link.run_if(in_state(ServerState::Running)))
        .add_systems(PreUpdate, unsign_found.after(ClientSystems::Receive).run_if(is_client))
        .add_observer(unlink)
        .add_observer(sign_new_actor)
        .add_observer(share);
}

fn sign(actor: ActorId) -> impl EntityCommand {
    move |mut entity: EntityWorldMut| {
        if !entity.contains::<Signature>() && !entity.contains::<SharedWith>() {
            entity.insert((Signed, Signature::from(("prowess", actor.to_bits()))));
        }
    }
}

fn unsign(mut entity: EntityWorldMut) {
    if entity.contains::<Signed>() {
        entity.remove::<(Signed, Signature)>();
    }
}

type Unlinked = (With<Actor>, With<Replicated>, Without<Linked>, Allow<Disabled>);

fn link(entities: Query<Entity, Unlinked>, prowess: Res<Prowess>, mut commands: Commands) {
    for entity in &entities {
        if let Ok(actor) = prowess.actor(entity) {
            let link = (Linked, ActorLink(Some(actor.to_bits())));
            commands.entity(entity).try_insert(link).queue_silenced(sign(actor));
        }
    }
}

/// The link stays, since a client cannot tell one that is removed from one that is hidden.
fn unlink(
    removed: On<Remove, Actor>,
    linked: Query<(), (With<Linked>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if linked.contains(removed.entity) {
        let mut entity = commands.entity(removed.entity);
        entity.try_remove::<Linked>().try_insert(ActorLink(None)).queue_silenced(unsign);
    }
}

fn sign_new_actor(
    added: On<Add, Actor>,
    _: If<Res<ProwessClient>>,
    prowess: Res<Prowess>,
    mut commands: Commands,
) {
    if let Ok(actor) = prowess.actor(added.entity) {
        commands.entity(added.entity).queue_silenced(sign(actor));
    }
}

fn share(
    inserted: On<Insert, ActorLink>,
    _: If<Res<ProwessClient>>,
    links: Query<&ActorLink, Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok(ActorLink(bits)) = links.get(inserted.entity) {
        commands.entity(inserted.entity).try_insert(SharedWith(bits.and_then(ActorId::from_bits)));
    }
}

type Found = (With<Signed>, With<SharedWith>, Allow<Disabled>);

/// Replicon cannot forget a signature while it is receiving.
fn unsign_found(found: Query<Entity, Found>, mut commands: Commands) {
    found.iter().for_each(|entity| _ = commands.entity(entity).queue_silenced(unsign));
}

/// Replicon leaves its entities behind when it disconnects, and the next connection would double
/// them. Those that are actors go with their actors.
pub(crate) fn unshare(
    shared: Query<(Entity, &SharedWith, Has<Actor>), Allow<Disabled>>,
    mut commands: Commands,
) {
    for (entity, SharedWith(actor), is_actor) in &shared {
        if actor.is_some() && !is_actor {
            commands.queue(move |world: &mut World| unparent_actors(world, entity));
            commands.entity(entity).try_despawn();
        } else {
            commands.entity(entity).try_remove::<SharedWith>();
        }
    }
}

/// Keeps replicon from despawning an actor along with its parent. The server says when each goes.
pub(crate) fn spare_actors(world: &mut World) {
    let sparing: DespawnFn = |context, mut entity| {
        let id = entity.id();
        entity.world_scope(|world| unparent_actors(world, id));
        if entity.is_spawned() {
            (entity.resource::<Despawner>().0)(context, entity);
        }
    };
    let former =
        std::mem::replace(&mut world.resource_mut::<ReplicationRegistry>().despawn, sparing);
    world.insert_resource(Despawner(former));
}
