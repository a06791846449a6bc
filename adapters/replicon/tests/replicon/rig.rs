//! A small game, and a network whose two kinds of traffic can be held back or lost apart.

use std::collections::BTreeSet;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_prowess::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use prowess_replicon::{PlayedBy, ProwessRepliconApp, ProwessRepliconPlugin};
use serde::{Deserialize, Serialize};

#[gameplay_tags]
pub(crate) mod tags {
    enum Input {
        Zap,
        Throw,
    }
}

#[attributes]
pub(crate) struct Vitals {
    #[attribute(default = 100.0)]
    pub(crate) health: f32,
}

#[effect(modifiers = [add(Vitals::HEALTH, -10.0)])]
pub(crate) struct Shock;

#[ability(input = tags::Input::Zap)]
struct Zap;

#[script]
impl Ability for Zap {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(LineTrace::new(30.0), Confirmation::Instant).await?;
        cx.apply(&targets, Shock);
        Ok(())
    }
}

#[ability(input = tags::Input::Throw)]
struct Throw;

#[script]
impl Ability for Throw {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.spawn(SpawnSpec::of(Stone));
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Stone;

#[script]
impl Ability for Stone {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

/// Sent by replicon.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Badge(pub(crate) u32);

/// Replicated only by another build.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Novelty;

/// Sent by Prowess.
#[game_data]
#[derive(Component, Copy, Debug, Default, PartialEq)]
pub(crate) struct Number(pub(crate) u32);

/// Hides its entity from one client.
#[derive(Component)]
#[component(immutable)]
pub(crate) struct HiddenFrom(pub(crate) Entity);

impl VisibilityFilter for HiddenFrom {
    type ClientComponent = AuthorizedClient;
    type Scope = Entity;

    fn is_visible(&self, client: Entity, _: Option<&AuthorizedClient>) -> bool {
        client != self.0
    }
}

/// Hides its entity's badge from all.
#[derive(Component)]
#[component(immutable)]
pub(crate) struct Incognito;

impl VisibilityFilter for Incognito {
    type ClientComponent = AuthorizedClient;
    type Scope = SingleComponent<Badge>;

    fn is_visible(&self, _: Entity, _: Option<&AuthorizedClient>) -> bool {
        false
    }
}

/// Every number that an entity has had here.
#[derive(Resource, Default)]
pub(crate) struct Seen(pub(crate) Vec<u32>);

type Hero = AnyOf<(&'static Badge, &'static Number)>;

fn number_of((badge, number): (Option<&Badge>, Option<&Number>)) -> Option<u32> {
    badge.map(|it| it.0).or(number.map(|it| it.0))
}

/// No frame of any test may show a hero twice.
fn forbid_doubles(heroes: Query<Hero>) {
    let mut numbers = BTreeSet::new();
    for number in heroes.iter().filter_map(number_of) {
        assert!(numbers.insert(number), "hero {number} is two entities");
    }
}

pub(crate) fn game_with(tick_rate: u32, more: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, RepliconPlugins, ProwessPlugin::new(tick_rate)))
        .add_plugins(ProwessRepliconPlugin)
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .replicate::<Badge>()
        .sync_component::<Number>()
        .add_visibility_filter::<HiddenFrom>()
        .add_component_filter::<Incognito>()
        .init_resource::<Seen>()
        .add_systems(Last, |numbers: Query<&Number, Changed<Number>>, mut seen: ResMut<Seen>| {
            seen.0.extend(numbers.iter().map(|number| number.0));
        })
        .add_systems(Last, forbid_doubles)
        .add_observer(|event: On<FaultEvent>| panic!("{}", event.fault));
    more(&mut app);
    app.finish();
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.update();
    app
}

pub(crate) fn game() -> App {
    game_with(60, |_| {})
}

/// Heroes 0 and 1 face each other.
pub(crate) fn spawn_hero(app: &mut App, number: u32) -> Entity {
    let place =
        Transform::from_xyz(0.0, 0.0, 5.0 - 10.0 * number as f32).looking_at(Vec3::ZERO, Vec3::Y);
    let world = app.world_mut();
    let hero = (Actor, Replicated, Badge(number), Number(number), SyncTransform, place);
    let hero =
        world.commands().spawn(hero).add_attributes(Vitals::default()).grant(Zap).grant(Throw).id();
    world.flush();
    hero
}

pub(crate) fn all<C: Component>(app: &mut App) -> Vec<Entity> {
    let world = app.world_mut();
    world.query_filtered::<Entity, With<C>>().iter(world).collect()
}

/// The entity that either crate has made for a hero.
pub(crate) fn find(app: &mut App, number: u32) -> Option<Entity> {
    let world = app.world_mut();
    let mut heroes = world.query::<(Entity, Hero)>();
    heroes.iter(world).find(|&(_, hero)| number_of(hero) == Some(number)).map(|(entity, _)| entity)
}

/// Whether the hero has replicon's part, and whether it has Prowess's.
#[track_caller]
pub(crate) fn parts(app: &mut App, number: u32) -> (bool, bool) {
    let Some(entity) = find(app, number) else { return (false, false) };
    let entity = app.world().entity(entity);
    assert_eq!(entity.contains::<Actor>(), entity.contains::<Number>());
    (entity.contains::<Badge>(), entity.contains::<Actor>())
}

pub(crate) fn tap(app: &mut App, hero: Entity, input: Tag) {
    let mut prowess = app.world_mut().resource_mut::<Prowess>();
    prowess.press(hero, input).and_then(|()| prowess.release(hero, input)).unwrap();
}

pub(crate) fn health(app: &mut App, number: u32) -> f32 {
    let hero = find(app, number).unwrap();
    app.world().resource::<Prowess>().value(hero, Vitals::HEALTH).unwrap()
}

pub(crate) struct Net {
    pub(crate) server: App,
    pub(crate) clients: Vec<App>,
    /// Whether replicon's messages to clients wait, as after a loss.
    pub(crate) holds_replicon: bool,
    /// Whether Prowess's datagrams are lost, both ways.
    pub(crate) loses_prowess: bool,
    /// The most bytes that one of Prowess's datagrams has had, for each client.
    pub(crate) longest: Vec<usize>,
    held: Vec<(Entity, usize, Bytes)>,
}

impl Net {
    pub(crate) fn new(clients: usize) -> Self {
        let mut net = Self::around(game());
        (0..clients).for_each(|_| net.join(game()));
        net.play(30);
        net
    }

    pub(crate) fn around(server: App) -> Self {
        let (clients, longest, held) = Default::default();
        Self { server, clients, holds_replicon: false, loses_prowess: false, longest, held }
    }

    pub(crate) fn join(&mut self, mut client: App) {
        self.server.connect_client(&mut client);
        self.clients.push(client);
        self.longest.push(0);
    }

    /// The server's entity for a client.
    pub(crate) fn peer(&self, client: usize) -> Entity {
        **self.clients[client].world().resource::<TestClientEntity>()
    }

    pub(crate) fn give_hero(&mut self, number: u32, client: usize) -> Entity {
        let (hero, player) = (spawn_hero(&mut self.server, number), PlayedBy(self.peer(client)));
        self.edit(hero).insert(player).id()
    }

    pub(crate) fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.server.world_mut().entity_mut(entity)
    }

    pub(crate) fn play(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.frame());
    }

    fn frame(&mut self) {
        self.server.update();
        let channels = self.server.world().resource::<RepliconChannels>();
        // Nothing opens a channel after the plugin.
        let (up, down) =
            (channels.client_channels().len() - 1, channels.server_channels().len() - 1);
        let mut server = self.server.world_mut().resource_mut::<ServerMessages>();
        self.held.extend(server.drain_sent());
        for (client, longest) in self.clients.iter_mut().zip(&mut self.longest) {
            let Some(&peer) = client.world().get_resource::<TestClientEntity>().map(|it| &**it)
            else {
                client.update();
                continue;
            };
            let mut passes = |is_ours: bool, bytes: &Bytes| {
                *longest = if is_ours { bytes.len().max(*longest) } else { *longest };
                !(is_ours && self.loses_prowess)
            };
            let is_due = |it: &mut (Entity, usize, Bytes)| {
                it.0 == peer && (it.1 == down || !self.holds_replicon)
            };
            for (_, channel, bytes) in self.held.extract_if(.., is_due) {
                if passes(channel == down, &bytes) {
                    client
                        .world_mut()
                        .resource_mut::<ClientMessages>()
                        .insert_received(channel, bytes);
                }
            }
            client.update();
            for (channel, bytes) in client.world_mut().resource_mut::<ClientMessages>().drain_sent()
            {
                if passes(channel == up, &bytes) {
                    server.insert_received(peer, channel, bytes);
                }
            }
        }
    }
}
