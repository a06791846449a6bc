//! The authority's loop.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use prowess::net::{ClientId, Server, ServerConfig, ServerEvent};
use prowess::tag::Tag;

use super::on_start;
use super::tick_input::{self, TickInput};
use crate::app::plugin_part;
use crate::disabled::including_disabled;
use crate::events::announce;
use crate::game::{TrailQuery, record_trails};
use crate::synced::Syncers;
use crate::tick::{Driver, simulate};
use crate::{Actor, InputAxes, Prowess, ProwessWorld};

/// Makes the app a server, which may also have a player of its own. Add it after
/// [`ProwessPlugin`](crate::ProwessPlugin). [`ProwessServer`] is there before any of the game's
/// systems runs.
#[derive(Clone, Default)]
pub struct ServerPlugin {
    configure: Option<Arc<dyn Fn(ServerConfig) -> ServerConfig + Send + Sync>>,
    axis_ranges: BTreeMap<Tag, f32>,
}

impl ServerPlugin {
    /// Changes the settings, which start with every synced component sent to everyone.
    #[must_use]
    pub fn with_config(
        self,
        configure: impl Fn(ServerConfig) -> ServerConfig + Send + Sync + 'static,
    ) -> Self {
        Self { configure: Some(Arc::new(configure)), ..self }
    }

    /// Lets clients put one of their [`InputAxes`] this far from zero, as for a cursor's point.
    /// Any other is cut to a length of 1, so that no client can outrun its stick.
    #[must_use]
    pub fn with_axis_range(mut self, input: Tag, range: f32) -> Self {
        self.axis_ranges.insert(input, range.max(0.0));
        self
    }

    fn start(&self, world: &mut World) {
        let config = world.resource::<Syncers>().show_to_everyone(ServerConfig::default());
        let config = self.configure.iter().fold(config, |config, configure| configure(config));
        let mut server = Server::new(&mut world.resource_mut::<Prowess>().system, config);
        server.accept_input(TickInput::is_sound);
        let query = including_disabled(world, World::query_filtered);
        let axis_ranges = self.axis_ranges.clone();
        world.insert_resource(ProwessServer { server, sends_late: false, is_tick_open: false });
        world.insert_resource(Players { query, axis_ranges, present: Vec::new() });
    }
}

impl fmt::Debug for ServerPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerPlugin")
            .field("axis_ranges", &self.axis_ranges)
            .finish_non_exhaustive()
    }
}

impl Plugin for ServerPlugin {
    fn build(&self, app: &mut App) {
        plugin_part::<Driver>(app).0 = serve;
        let plugin = self.clone();
        on_start(app, move |world| plugin.start(world));
        app.add_message::<ServerNotice>().init_resource::<TrailQuery>().add_observer(clear_owner);
    }
}

/// The server's connections. The transport calls [`connect`](Self::connect) when it lets a client
/// in, `receive` before `FixedUpdate` and `poll_transmit` after it.
#[derive(Resource, Debug)]
pub struct ProwessServer {
    server: Server,
    sends_late: bool,
    is_tick_open: bool,
}

impl ProwessServer {
    /// Expects a handshake from a client. One that is connected already starts afresh.
    pub fn connect(&mut self, prowess: &mut Prowess, client: ClientId) {
        self.server.connect(&mut prowess.system, client);
    }

    /// Forgets a client's connection and releases its input.
    pub fn disconnect(&mut self, prowess: &mut Prowess, client: ClientId) {
        self.server.disconnect(&mut prowess.system, client);
    }

    /// Leaves each tick open until [`end_tick`](Self::end_tick), or else until the next begins. A
    /// transport uses it so that what the game hides later in the frame is not sent.
    pub fn set_sends_late(&mut self, sends_late: bool) {
        self.sends_late = sends_late;
    }

    /// Whether a tick waits for [`end_tick`](Self::end_tick).
    pub fn is_tick_open(&self) -> bool {
        self.is_tick_open
    }

    /// If a tick is open, makes its datagrams and sends its [`ServerNotice`]s.
    pub fn end_tick(world: &mut World) {
        let server = world.get_resource_mut::<Self>();
        if !server.is_some_and(|mut server| std::mem::take(&mut server.is_tick_open)) {
            return;
        }
        world.resource_scope(|world, mut server: Mut<Self>| {
            let mut prowess = world.resource_mut::<Prowess>();
            prowess.unsent_since = None;
            server.after_step(&mut prowess.system);
        });
        while let Some(event) = world.resource_mut::<Self>().poll_event() {
            announce(world, ServerNotice(event));
        }
    }
}

impl Deref for ProwessServer {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl DerefMut for ProwessServer {
    fn deref_mut(&mut self) -> &mut Server {
        &mut self.server
    }
}

/// On the server: the client that commands and predicts this actor. The entity's [`InputAxes`] and
/// [`Aim`](crate::Aim) follow that client's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Component, Debug))]
#[cfg_attr(feature = "reflect", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", reflect(Serialize, Deserialize))]
#[require(InputAxes)]
pub struct OwnedBy(pub ClientId);

/// Something that happened to the server. Read it as a message, or observe it.
#[derive(Message, Event, Clone, Debug, PartialEq)]
pub struct ServerNotice(pub ServerEvent);

#[derive(Resource)]
struct Players {
    query: QueryState<(Entity, &'static OwnedBy), With<Actor>>,
    axis_ranges: BTreeMap<Tag, f32>,
    present: Vec<(Entity, ClientId)>,
}

fn clear_owner(
    removed: On<Remove, OwnedBy>,
    server: Option<ResMut<ProwessServer>>,
    mut prowess: ResMut<Prowess>,
    mut commands: Commands,
) {
    if let (Some(mut server), Ok(actor)) = (server, prowess.actor(removed.entity)) {
        server.set_owner(&mut prowess.system, actor, None).ok();
    }
    // A query would miss a disabled entity.
    commands.entity(removed.entity).queue_silenced(|mut entity: EntityWorldMut| {
        entity.get_mut::<InputAxes>().into_iter().for_each(|mut axes| axes.clear());
    });
}

fn serve(world: &mut World) {
    ProwessServer::end_tick(world);
    world.resource_scope(|world, mut players: Mut<Players>| {
        let Players { query, axis_ranges, present } = &mut *players;
        present.extend(query.iter(world).map(|(entity, owner)| (entity, owner.0)));
        world.resource_scope(|world, mut server: Mut<ProwessServer>| {
            world.with_game(|prowess, game| {
                for &(entity, client) in &*present {
                    if let Ok(actor) = prowess.actor(entity) {
                        server.set_owner(&mut prowess.system, actor, client).ok();
                    }
                }
                server.before_step(&mut prowess.system, game);
            });
        });
        for (entity, _) in present.drain(..) {
            tick_input::show(world, entity, |tag| *axis_ranges.get(&tag).unwrap_or(&1.0));
        }
    });
    simulate(world);
    record_trails(world);
    let now = world.change_tick();
    world.resource_mut::<Prowess>().unsent_since = Some(now);
    let mut server = world.resource_mut::<ProwessServer>();
    server.is_tick_open = true;
    if !server.sends_late {
        ProwessServer::end_tick(world);
    }
}
