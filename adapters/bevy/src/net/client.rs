//! A client's loop: news in, ticks and replays, commands out.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::ops::Deref;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use prowess::net::{Client, ClientEvent, PacketError, Tick};
use prowess::{AbilitySystem, ActorId};
use web_time::SystemTime;

use super::smoothing::{Smoother, Smoothing};
use super::tick_input::{self, TickInput};
use super::{ProwessServer, local, on_start};
use crate::app::plugin_part;
use crate::events::{announce, publish};
use crate::spawn::after_fixed_steps;
use crate::tick::{Driver, simulate};
use crate::{InputAxes, Prowess, ProwessSystems, ProwessWorld, mirror};

/// Datagrams that wait for a transport. Commands are resent, so the oldest can go.
const MAX_UNSENT: usize = 256;

/// Makes the app a client. Add it after [`ProwessPlugin`](crate::ProwessPlugin), at the server's
/// tick rate. Its actors all come from the server.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClientPlugin {
    is_on_demand: bool,
}

impl ClientPlugin {
    /// Leaves the app as it is until [`ProwessClient::start`], as for a game with a menu.
    #[must_use]
    pub fn on_demand(mut self) -> Self {
        self.is_on_demand = true;
        self
    }
}

impl Plugin for ClientPlugin {
    fn build(&self, app: &mut App) {
        plugin_part::<Prowess>(app);
        app.init_resource::<Smoothing>()
            .init_resource::<Smoother>()
            .add_systems(
                FixedFirst,
                (|world: &mut World| smooth(world, Smoother::before_fixed_step))
                    .before(ProwessSystems::Simulate),
            )
            .add_systems(
                RunFixedMainLoop,
                (|world: &mut World| smooth(world, Smoother::after_fixed_steps))
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop)
                    .after(after_fixed_steps),
            )
            .add_message::<ClientNotice>();
        if self.is_on_demand {
            return;
        }
        become_client(app.world_mut());
        // A client greets with the declarations that were registered when it was made.
        on_start(app, |world| {
            world.resource_scope(|world, mut client: Mut<ProwessClient>| {
                let system = &mut world.resource_mut::<Prowess>().into_inner().system;
                client.client = Client::new(system, client.epoch);
            });
        });
    }
}

fn become_client(world: &mut World) {
    world.resource_mut::<Driver>().0 = predict;
    let mut prowess = world.resource_mut::<Prowess>();
    prowess.is_client = true;
    // A restarted game must not pass for its last connection. In a browser, `RandomState` is the
    // same on every start.
    let epoch = RandomState::new().hash_one(SystemTime::now()) as u32;
    let client = Client::new(&mut prowess.system, epoch);
    let now = world.resource::<Time<Fixed>>().elapsed();
    let (unsent, has_own_clock) = Default::default();
    world.insert_resource(ProwessClient { client, epoch, now, unsent, has_own_clock });
}

/// What the app was before [`ProwessClient::start`].
#[derive(Resource)]
struct Former {
    system: AbilitySystem,
    server: Option<ProwessServer>,
    driver: fn(&mut World),
}

/// The connection to the server. The transport calls [`receive`](Self::receive) before
/// `FixedUpdate`, and [`poll_transmit`](Self::poll_transmit) after it.
#[derive(Resource, Debug)]
pub struct ProwessClient {
    client: Client,
    epoch: u32,
    /// Fixed time, which makes one tick due on each fixed step.
    now: Duration,
    unsent: VecDeque<Vec<u8>>,
    /// Whether the game says which tick is seen, and so smooths for itself.
    has_own_clock: bool,
}

impl ProwessClient {
    /// Makes an app with [`ClientPlugin::on_demand`] a client, unless it is one. Its actors are
    /// despawned, and this resource takes the place of any [`ProwessServer`].
    pub fn start(world: &mut World) {
        if world.contains_resource::<Self>() {
            return;
        }
        ProwessServer::end_tick(world);
        let system = &mut world.resource_mut::<Prowess>().into_inner().system;
        for actor in system.actors().collect::<Vec<_>>() {
            system.despawn(actor).ok();
        }
        publish(world);
        let system = world.resource::<Prowess>().system.clone();
        let (server, driver) = (world.remove_resource(), world.resource::<Driver>().0);
        world.insert_resource(Former { system, server, driver });
        become_client(world);
        world.resource_mut::<Prowess>().follow_replacement();
        mirror::follow_system(world);
    }

    /// Undoes [`start`](Self::start). The server's actors are despawned, and the app has its own
    /// tuning, packs and [`ProwessServer`] again.
    pub fn stop(world: &mut World) {
        let Some(Former { system, server, driver }) = world.remove_resource() else { return };
        world.resource_scope(|world, mut client: Mut<Self>| {
            client.reconnect(&mut world.resource_mut());
        });
        // The last events are sent while the app is still what their observers expect.
        publish(world);
        world.resource_scope(|world, mut smoother: Mut<Smoother>| smoother.restart(world));
        world.remove_resource::<Self>();
        server.into_iter().for_each(|server| world.insert_resource(server));
        world.resource_mut::<Driver>().0 = driver;
        let mut prowess = world.resource_mut::<Prowess>();
        (prowess.system, prowess.is_client) = (system, false);
        prowess.sharing = Default::default();
        prowess.follow_replacement();
        mirror::follow_system(world);
    }

    /// Takes a datagram from the server.
    ///
    /// # Errors
    /// If it was dropped. A game can ignore this.
    pub fn receive(&mut self, datagram: &[u8]) -> Result<(), PacketError> {
        self.client.receive(self.now, datagram)
    }

    /// The next datagram to send to the server.
    pub fn poll_transmit(&mut self) -> Option<Vec<u8>> {
        self.unsent.pop_front()
    }

    /// Despawns every actor and begins a new connection, which the server must expect.
    pub fn reconnect(&mut self, prowess: &mut Prowess) {
        self.epoch = self.epoch.wrapping_add(1);
        self.client = Client::new(&mut prowess.system, self.epoch);
        self.unsent.clear();
        prowess.follow_replacement();
    }

    /// As [`Client::set_seen_tick`], for a game that smooths actors itself. The plugin's
    /// [`Smoothing`] stops until this is given `None`.
    pub fn set_seen_tick(&mut self, tick: impl Into<Option<u64>>) {
        let tick = tick.into();
        self.has_own_clock = tick.is_some();
        self.client.set_seen_tick(tick);
    }
}

impl Deref for ProwessClient {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

/// On a client: marks the actors that it commands and predicts. Give them
/// [`InputBindings`](crate::InputBindings) when this is added.
#[derive(Component, Clone, Copy, Debug)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[require(InputAxes)]
#[non_exhaustive]
pub struct Predicted;

/// Something that happened to the client. Read it as a message, or observe it.
#[derive(Message, Event, Clone, Debug, PartialEq)]
pub struct ClientNotice(pub ClientEvent);

fn predict(world: &mut World) {
    world.resource_mut::<ProwessClient>().now = world.resource::<Time<Fixed>>().elapsed();
    local::deliver(world);
    smooth(world, Smoother::before_news);

    // What the player steers with now, set aside while a replay shows the past.
    let mut live = Vec::new();
    while let Some(tick) = next_tick(world, &mut live) {
        if tick.is_replay() {
            show_past_input(world, &mut live);
        } else {
            send_input(world);
        }
        simulate(world);
    }

    let ProwessClient { client, now, unsent, .. } = &mut *world.resource_mut::<ProwessClient>();
    unsent.extend(std::iter::from_fn(|| client.poll_transmit(*now)));
    unsent.drain(..unsent.len().saturating_sub(MAX_UNSENT));
    local::run(world);
}

fn next_tick(world: &mut World, live: &mut Vec<(Entity, TickInput)>) -> Option<Tick> {
    let tick = world.resource_scope(|world, mut client: Mut<ProwessClient>| {
        let ProwessClient { client, now, .. } = &mut *client;
        world.with_game(|prowess, game| client.next_tick(*now, &mut prowess.system, game))
    });
    let is_replay = tick.is_some_and(Tick::is_replay);
    world.resource_mut::<Prowess>().is_replaying = is_replay;
    mirror::follow_system(world);
    smooth(world, Smoother::after_news);
    if !is_replay {
        for (entity, input) in live.drain(..) {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                input.write(&mut entity, |_| f32::INFINITY);
            }
        }
        // Observers wait for the present, where what they do is neither ignored nor undone.
        while let Some(event) = world.resource_mut::<ProwessClient>().client.poll_event() {
            follow_ownership(world, &event);
            announce(world, ClientNotice(event));
        }
        // An actor may have moved to a shared entity since it was gained.
        for (_, entity) in owned(world) {
            if let Ok(mut entity) = world.get_entity_mut(entity)
                && !entity.contains::<Predicted>()
            {
                entity.insert(Predicted);
            }
        }
    }
    tick
}

fn smooth(world: &mut World, stage: fn(&mut Smoother, &mut World, &mut Client)) {
    world.resource_scope(|world, mut smoother: Mut<Smoother>| {
        world.try_resource_scope(|world, mut client: Mut<ProwessClient>| {
            let ProwessClient { client, has_own_clock, .. } = client.bypass_change_detection();
            if world.resource::<Smoothing>().enabled && !*has_own_clock {
                stage(&mut smoother, world, client);
            } else if smoother.restart(world) && !*has_own_clock {
                client.set_seen_tick(None);
            }
        });
    });
}

fn follow_ownership(world: &mut World, event: &ClientEvent) {
    if let ClientEvent::Gained { actor, .. } | ClientEvent::Yielded { actor, .. } = *event
        && let Some(entity) = world.resource::<Prowess>().entity(actor)
        && let Ok(mut entity) = world.get_entity_mut(entity)
    {
        match event {
            ClientEvent::Gained { .. } => entity.insert(Predicted),
            _ => entity.remove::<Predicted>(),
        };
    }
}

fn owned(world: &World) -> Vec<(ActorId, Entity)> {
    let prowess = world.resource::<Prowess>();
    let actors = world.resource::<ProwessClient>().owned();
    actors.filter_map(|actor| Some((actor, prowess.entity(actor)?))).collect()
}

fn send_input(world: &mut World) {
    for (actor, entity) in owned(world) {
        let input = TickInput::of(world.entity(entity));
        world.resource_mut::<Prowess>().system.set_input(actor, input).ok();
    }
}

fn show_past_input(world: &mut World, live: &mut Vec<(Entity, TickInput)>) {
    for (_, entity) in owned(world) {
        if live.iter().all(|(set_aside, _)| *set_aside != entity) {
            live.push((entity, TickInput::of(world.entity(entity))));
        }
        tick_input::show(world, entity, |_| f32::INFINITY);
    }
}
