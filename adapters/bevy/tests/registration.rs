//! A type that the linker has not registered, as on wasm. Registering changes the whole process,
//! so this has a binary of its own.

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_prowess::prelude::*;
use prowess::__private::{DataType, Declaration};
use prowess::net::LinkConditions;
use prowess::{DeclarationKind, Declared, GameData};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Unlinked(u8);

// What `#[game_data]` writes, less the registration.
impl Declared for Unlinked {
    const DECLARATION: &'static Declaration =
        &Declaration::new(DeclarationKind::Data, "Unlinked", module_path!(), &[], || {
            const { &DataType::of::<Unlinked>() }
        });
}

impl GameData for Unlinked {}

#[test]
fn a_component_synced_after_the_client_plugin_is_registered_and_in_the_greeting() {
    let mut client = App::new();
    client.add_plugins((TimePlugin, ProwessPlugin::new(60), ClientPlugin::default()));
    client.sync_component::<Unlinked>().insert_resource(TimeUpdateStrategy::FixedTimesteps(1));

    let mut server = App::new();
    server.add_plugins((ProwessPlugin::new(60), ServerPlugin::default()));
    server.sync_component::<Unlinked>().world_mut().spawn((Actor, Unlinked(7)));
    client.insert_resource(LocalServer::new(server, LinkConditions::default()).unwrap());
    (0..60).for_each(|_| client.update());

    let world = client.world_mut();
    assert!(world.resource::<ProwessClient>().is_connected());
    assert_eq!(world.query::<&Unlinked>().single(world).unwrap(), &Unlinked(7));
}
