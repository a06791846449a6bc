//! Who is sent each actor, and who commands it.

use std::collections::BTreeSet;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_prowess::{Actor, OwnedBy, Prowess, ProwessServer};
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use prowess::ActorId;

use crate::client_id;

/// On the server: the entity of replicon's client that commands and predicts this actor, for as
/// long as it may see it. It is removed when that client leaves. A host's own hero has none.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = Plays)]
pub struct PlayedBy(pub Entity);

/// On a client's entity on the server: the actors that are [`PlayedBy`] it.
#[derive(Component, Debug, Deref)]
#[relationship_target(relationship = PlayedBy)]
pub struct Plays(Vec<Entity>);

/// The bits of replicon's visibility that hide some components, and leave the actor in view.
///
/// Replicon does not tell what a bit hides, so any other bit hides the whole actor.
#[derive(Resource, Debug, Default)]
pub struct ComponentFilters(Vec<FilterBit>);

impl ComponentFilters {
    /// Adds a bit from `FilterRegistry::register_scope`.
    pub fn insert(&mut self, bit: FilterBit) {
        self.0.push(bit);
    }
}

mod sealed {
    #[allow(unreachable_pub, reason = "a public trait's supertrait must be `pub`")]
    pub trait Sealed {}

    impl Sealed for bevy::app::App {}
}

/// Set-up calls on `App`.
pub trait ProwessRepliconApp: sealed::Sealed {
    /// As replicon's `add_visibility_filter`, for a filter that hides the components of its scope
    /// and leaves the actor in view.
    fn add_component_filter<F: VisibilityFilter<Scope: ComponentsScope>>(&mut self) -> &mut Self;
}

impl ProwessRepliconApp for App {
    fn add_component_filter<F: VisibilityFilter<Scope: ComponentsScope>>(&mut self) -> &mut Self {
        let world = self.add_visibility_filter::<F>().world_mut();
        let bit = world.resource::<FilterRegistry>().get_bit::<F>();
        world.get_resource_or_init::<ComponentFilters>().0.extend(bit);
        self
    }
}

/// On the entity of each client that Prowess has: the actors that are hidden from it.
#[derive(Component, Default)]
pub(crate) struct Hidden(BTreeSet<ActorId>);

/// What has happened since replicon last sent. Until it does, the game may still hide a new entity,
/// or hide again one that it has shown.
#[derive(Resource, Default)]
pub(crate) struct Unsettled {
    newcomers: EntityHashSet,
    /// Whether replicon has just sent, so that what it shows can be shown.
    may_reveal: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ComponentFilters>()
        .init_resource::<Unsettled>()
        .add_observer(note_newcomer)
        .add_observer(disown);
}

fn note_newcomer(
    added: On<Add, Actor>,
    clients: Query<(), With<Hidden>>,
    mut unsettled: ResMut<Unsettled>,
) {
    if !clients.is_empty() {
        unsettled.newcomers.insert(added.entity);
    }
}

fn disown(discarded: On<Discard, PlayedBy>, mut commands: Commands) {
    commands.entity(discarded.entity).try_remove::<OwnedBy>();
}

pub(crate) fn reveal(mut unsettled: ResMut<Unsettled>) {
    unsettled.newcomers.clear();
    unsettled.may_reveal = true;
}

type Facts = (Entity, Has<Replicated>, Option<&'static PlayedBy>, Has<OwnedBy>);

/// Runs before each tick's datagrams are made.
pub(crate) fn follow(
    mut clients: Query<(Entity, &ClientVisibility, &mut Hidden)>,
    actors: Query<Facts, (With<Actor>, Allow<Disabled>)>,
    (prowess, partial): (Res<Prowess>, Res<ComponentFilters>),
    mut unsettled: ResMut<Unsettled>,
    mut server: If<ResMut<ProwessServer>>,
    mut commands: Commands,
) {
    let may_reveal = std::mem::take(&mut unsettled.may_reveal);
    for (client, visibility, mut hidden) in &mut clients {
        let id = client_id(client);
        hidden.0.retain(|&actor| prowess.system().contains(actor));
        for (entity, is_replicated, player, is_owned) in &actors {
            let Ok(actor) = prowess.actor(entity) else { continue };
            let was_hidden = hidden.0.contains(&actor);
            let is_hidden = visibility.get(entity).iter().any(|bit| !partial.0.contains(&bit))
                || is_replicated && unsettled.newcomers.contains(&entity)
                || was_hidden && !may_reveal;
            // It is said again each time, since the server forgets it for an actor that was gone.
            if is_hidden || was_hidden {
                server.set_hidden(actor, id, is_hidden);
                _ = if is_hidden { hidden.0.insert(actor) } else { hidden.0.remove(&actor) };
            }
            // An owner is always sent its actor.
            match (player == Some(&PlayedBy(client)), is_hidden, is_owned) {
                (true, true, true) => _ = commands.entity(entity).try_remove::<OwnedBy>(),
                (true, false, false) => _ = commands.entity(entity).try_insert(OwnedBy(id)),
                _ => {}
            }
        }
    }
}
