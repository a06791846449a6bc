//! `--lag`: the window becomes a client of a headless server in the same process.

use std::time::Duration;

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::net::LinkConditions;

use crate::notice::Notice;
use crate::options::Options;
use crate::rules::fighter::Fighter;
use crate::{assets, host, rules};

/// The share of datagrams that are lost each way.
const LOSS: f32 = 0.02;

pub fn connect(client: &mut App, round_trip: Duration, options: &Options) {
    let mut server = App::new();
    server
        .add_plugins(assets::folder(options))
        .insert_resource(options.clone())
        // Not `add_message`, which would drop them before a slow frame has relayed them.
        .init_resource::<Messages<Notice>>()
        .add_plugins((rules::plugin, ServerPlugin::default(), host::plugin, assets::plugin))
        .add_observer(hand_over_hero);
    let link = LinkConditions::default().round_trip(round_trip, round_trip / 10).loss(LOSS);
    let server = LocalServer::new(server, link).expect("the loss is a share");
    client
        .add_plugins(ClientPlugin::default())
        .insert_resource(server)
        .add_systems(Update, relay_notices);
}

fn hand_over_hero(added: On<Add, Fighter>, fighters: Query<&Fighter>, mut commands: Commands) {
    if fighters.get(added.entity).is_ok_and(|fighter| *fighter == Fighter::default()) {
        commands.entity(added.entity).insert(OwnedBy(LocalServer::CLIENT));
    }
}

fn relay_notices(mut server: ResMut<LocalServer>, mut notices: MessageWriter<Notice>) {
    notices.write_batch(server.world_mut().resource_mut::<Messages<Notice>>().drain());
}

/// Lends the world that has the last word: the server's, if there is one.
pub fn on_authority<T>(world: &mut World, call: impl FnOnce(&mut World) -> T) -> T {
    match world.get_resource_mut::<LocalServer>() {
        Some(mut server) => call(server.world_mut()),
        None => call(world),
    }
}

/// Begins the connection anew, if there is one, since a load moves the server's clock.
pub fn rejoin(world: &mut World) {
    let Some(mut server) = world.get_resource_mut::<LocalServer>() else { return };
    server.world_mut().resource_scope(|world, mut server: Mut<ProwessServer>| {
        server.connect(&mut world.resource_mut(), LocalServer::CLIENT);
    });
    world.resource_scope(|world, mut client: Mut<ProwessClient>| {
        client.reconnect(&mut world.resource_mut());
    });
}
