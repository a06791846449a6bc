//! The entities of the actors that scripts spawn.

mod motion;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
pub(crate) use motion::{Motion, after_fixed_steps, before_fixed_step, follow_paths};
use prowess::target::Team;
use prowess::{ActorId, SpawnView};

use crate::{Actor, OnTeam, Prowess, SyncTransform, TargetSpace};

/// Marks the entity of a projectile, a zone or a summon. Observe its `Add` to give it a look: the
/// entity's `Transform` and [`OnTeam`] are in place by then.
///
/// The plugin sets the `Transform`'s translation and rotation, except while a spawn with a body is
/// not flying. Such a one has [`SyncTransform`], and the game may move it.
#[derive(Component, Debug)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[cfg_attr(feature = "reflect", reflect(from_reflect = false))]
#[component(clone_behavior = Ignore)]
#[require(Transform)]
pub struct Spawned {
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    actor: ActorId,
    kind: String,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    instigator: ActorId,
    instigator_entity: Option<Entity>,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    team: Option<Team>,
    has_body: bool,
}

impl Spawned {
    /// Its actor, for [`AbilitySystem::spawned`](prowess::AbilitySystem::spawned).
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// The name of the set, or of the one ability, that it was made from.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The first of its makers that is no spawn, unless that is gone or this client cannot see it.
    pub fn instigator(&self) -> Option<Entity> {
        self.instigator_entity
    }

    /// Whether traces and overlaps find it.
    pub fn has_body(&self) -> bool {
        self.has_body
    }
}

/// Keeps a spawn out of the queries for bodies.
#[derive(Component)]
pub(crate) struct Bodiless;

/// The actors that targeting may find.
pub(crate) type IsBody = (With<Actor>, Without<Bodiless>);

/// Whether an entity was made for another thing than its actor now is. A load or a corrected
/// prediction can give the same id to another kind of spawn, or to an actor that is none.
pub(crate) fn is_miscast(world: &World, entity: Entity, now: Option<SpawnView<'_>>) -> bool {
    let was = world.get::<Spawned>(entity).map(|it| (it.kind(), it.instigator, it.has_body));
    was != now.map(|it| (it.kind(), it.instigator(), it.has_body()))
}

/// If the actor is a spawn, puts its new entity in place, and gives the component that says so.
pub(crate) fn prepare(world: &mut World, actor: ActorId, entity: Entity) -> Option<Spawned> {
    let prowess = world.resource::<Prowess>();
    let view = prowess.system.spawned(actor)?;
    let spawned = Spawned {
        actor,
        kind: view.kind().into(),
        instigator: view.instigator(),
        instigator_entity: prowess.entity(view.instigator()),
        team: view.team(),
        has_body: view.has_body(),
    };
    let place = motion::on_path(view, world.resource::<TargetSpace>(), 0.0, Transform::IDENTITY);
    let is_synced = motion::wants_sync(&prowess.system, actor, view);
    let mut entity = world.get_entity_mut(entity).ok()?;
    // One that the game has moved has its `Transform` from its pose.
    entity.insert_if_new(place);
    if is_synced == Some(true) {
        entity.insert(SyncTransform);
    }
    if !spawned.has_body {
        entity.insert(Bodiless);
    }
    show_team(&mut entity, spawned.team);
    Some(spawned)
}

fn show_team(entity: &mut EntityWorldMut, team: Option<Team>) {
    match team {
        Some(Team(team)) => entity.insert(OnTeam(team)),
        None => entity.remove::<OnTeam>(),
    };
}

/// The spawns that have an entity and are not in the system. A client's replay may make one and
/// lose it again with no event.
pub(crate) fn orphans(world: &mut World) -> Vec<ActorId> {
    world.resource_scope(|world, mut motion: Mut<Motion>| {
        let system = &world.resource::<Prowess>().system;
        let actors = motion.spawns.iter(world).map(|(_, spawned, ..)| spawned.actor);
        actors.filter(|&actor| !system.contains(actor)).collect()
    })
}
