//! A server in the client's own process, behind simulated links.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use prowess::net::{ClientId, InvalidConditions, Link, LinkConditions};

use super::{ProwessClient, ProwessServer, ServerPlugin};
use crate::Prowess;

/// Insert it in an app with [`ClientPlugin`](super::ClientPlugin) to play under lag and loss with
/// no socket. The server runs one frame, with one tick, on each of the client's fixed steps.
#[derive(Resource, Debug)]
pub struct LocalServer {
    world: World,
    up: Link,
    down: Link,
}

impl LocalServer {
    /// What the server calls its one client.
    pub const CLIENT: ClientId = ClientId(0);

    /// Starts `server`, a headless app with [`ServerPlugin`], behind links that have `conditions`
    /// in each direction.
    ///
    /// # Errors
    /// If the conditions are invalid.
    ///
    /// # Panics
    /// If `server` lacks [`ServerPlugin`].
    pub fn new(mut server: App, conditions: LinkConditions) -> Result<Self, InvalidConditions> {
        assert!(server.is_plugin_added::<ServerPlugin>(), "the server needs `ServerPlugin`");
        let (up, down) = (Link::new(conditions, 1)?, Link::new(conditions, 2)?);
        if !server.is_plugin_added::<TimePlugin>() {
            server.add_plugins(TimePlugin);
        }
        server.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        server.finish();
        server.cleanup();
        server.update();
        let mut world = std::mem::take(server.world_mut());
        world.resource_scope(|world, mut server: Mut<ProwessServer>| {
            server.connect(&mut world.resource_mut::<Prowess>(), Self::CLIENT);
        });
        Ok(Self { world, up, down })
    }

    /// The server's world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The server's world, to change.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Changes both links.
    ///
    /// # Errors
    /// If the conditions are invalid. Nothing changes.
    pub fn set_conditions(&mut self, conditions: LinkConditions) -> Result<(), InvalidConditions> {
        self.up.set_conditions(conditions)?;
        self.down.set_conditions(conditions)
    }
}

fn visit(world: &mut World, call: impl FnOnce(&mut LocalServer, &mut ProwessClient, Duration)) {
    let now = world.resource::<Time<Fixed>>().elapsed();
    world.try_resource_scope(|world, mut local: Mut<LocalServer>| {
        call(&mut local, &mut world.resource_mut::<ProwessClient>(), now);
    });
}

/// Gives the client what has come from a local server, if there is one.
pub(super) fn deliver(world: &mut World) {
    visit(world, |local, client, now| {
        while let Some(datagram) = local.down.receive(now) {
            client.receive(&datagram).ok();
        }
    });
}

/// Sends what the client has to say, and runs a local server's tick.
pub(super) fn run(world: &mut World) {
    visit(world, |LocalServer { world, up, down }, client, now| {
        while let Some(datagram) = client.poll_transmit() {
            up.send(now, &datagram);
        }
        while let Some(datagram) = up.receive(now) {
            world.resource_mut::<ProwessServer>().receive(LocalServer::CLIENT, &datagram).ok();
        }
        world.run_schedule(Main);
        world.clear_trackers();
        while let Some((to, datagram)) = world.resource_mut::<ProwessServer>().poll_transmit() {
            if to == LocalServer::CLIENT {
                down.send(now, &datagram);
            }
        }
    });
}
