use std::time::Duration;

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimePlugin;
use bevy_prowess::prelude::*;
use prowess::net::{ClientEvent, ClientId, LinkConditions, PacketError, ServerEvent};
use prowess::target::ActorQuery;

use crate::game::*;
use crate::rig::*;

pub(crate) const HERO: Skin = Skin(1);
pub(crate) const FOE: Skin = Skin(2);

fn server(plugin: ServerPlugin) -> App {
    let mut server = App::new();
    server.add_plugins((TimePlugin, ProwessPlugin::new(60), plugin));
    server.sync_component::<Skin>().sync_component::<Quarry>();
    server.add_systems(ProwessTick, walk.in_set(TickSystems::BeforeStep));
    server.fighter((SyncTransform, HERO, OnTeam(1), OwnedBy(LocalServer::CLIENT)));
    server.fighter((SyncTransform, Transform::from_xyz(10.0, 0.0, 0.0), FOE, OnTeam(2)));
    server
}

fn client() -> App {
    let mut client = app_with(ClientPlugin::default());
    client.listen::<ClientNotice>();
    client.add_observer(|added: On<Add, Actor>, skins: Query<&Skin>, mut commands: Commands| {
        if let Ok(skin) = skins.get(added.entity) {
            commands.entity(added.entity).insert(OnTeam(skin.0.into()));
        }
    });
    client.add_observer(|added: On<Add, Predicted>, mut commands: Commands| {
        let bindings = InputBindings::new()
            .axis(AxisSource::WASD, tags::Input::Move)
            .button(KeyCode::KeyJ, tags::Input::Jab)
            .button(KeyCode::KeyB, tags::Input::Blink)
            .button(KeyCode::KeyG, tags::Input::Snipe)
            .confirm(KeyCode::Enter);
        commands.entity(added.entity).insert(bindings);
    });
    client
}

/// A client that has joined over a round trip of 200 ms.
pub(crate) fn joined(plugin: ServerPlugin, loss: f32) -> App {
    let lag = LinkConditions::default().round_trip(Duration::from_millis(200), Duration::ZERO);
    let mut client = client();
    client.insert_resource(LocalServer::new(server(plugin), lag.loss(loss)).unwrap());
    client.frames(120);
    client
}

pub(crate) fn remote(client: &mut App) -> &mut World {
    client.world_mut().resource_mut::<LocalServer>().into_inner().world_mut()
}

pub(crate) fn find(world: &mut World, wanted: Skin) -> Entity {
    let mut skins = world.query::<(Entity, &Skin)>();
    skins.iter(world).find(|(_, skin)| **skin == wanted).unwrap().0
}

pub(crate) fn part<C: Component + Clone>(world: &mut World, of: Skin) -> C {
    let entity = find(world, of);
    world.get::<C>(entity).unwrap().clone()
}

fn hero_on_both(client: &mut App) -> [Vec3; 2] {
    let own = part::<Transform>(client.world_mut(), HERO).translation;
    [own, part::<Transform>(remote(client), HERO).translation]
}

pub(crate) fn corrections(client: &App) -> u64 {
    client.world().resource::<ProwessClient>().stats().corrections
}

#[test]
fn the_servers_actors_come_and_go_as_entities() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    assert_eq!(client.heard::<ClientNotice>()[0].0, ClientEvent::Joined);
    let [hero, foe] = [HERO, FOE].map(|skin| find(client.world_mut(), skin));
    assert_eq!((client.place(foe), client.value(foe, Vitals::HEALTH)), (Vec3::X * 10.0, 100.0));
    let is_predicted = |client: &App, entity| client.world().get::<Predicted>(entity).is_some();
    assert!(is_predicted(&client, hero) && !is_predicted(&client, foe));

    let server = remote(&mut client);
    let [their_hero, their_foe] = [HERO, FOE].map(|skin| find(server, skin));
    server.despawn(their_foe);
    server.entity_mut(their_hero).remove::<OwnedBy>();
    client.frames(30);
    assert_eq!(client.actors(), [hero]);
    assert!(!is_predicted(&client, hero));
}

#[test]
fn movement_and_abilities_show_at_once_and_the_server_agrees() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let before = corrections(&client);
    client.key(KeyCode::KeyD, true);
    client.tap(KeyCode::KeyB);
    client.frames(4);
    assert_eq!(hero_on_both(&mut client), [Vec3::X * 0.5, Vec3::ZERO]);
    client.frames(12);
    client.key(KeyCode::KeyD, false);
    client.frames(60);
    assert_eq!(hero_on_both(&mut client), [vec3(2.0, 5.0, 0.0); 2]);
    assert_eq!(corrections(&client), before);
}

#[test]
fn a_correction_replays_the_games_movement_with_the_input_of_each_tick() {
    #[derive(Resource, Default)]
    struct Replayed(u64);
    let mut client = joined(ServerPlugin::default(), 0.0);
    let count = |mut replayed: ResMut<Replayed>| replayed.0 += 1;
    client.init_resource::<Replayed>().add_systems(ProwessTick, count.run_if(replaying));
    let before = corrections(&client);

    let hero = find(remote(&mut client), HERO);
    remote(&mut client).get_mut::<Transform>(hero).unwrap().translation.z = 3.0;
    // The news comes while the last key is still down, and the turn before it must be kept.
    client.key(KeyCode::KeyD, true);
    client.frames(4);
    client.key(KeyCode::KeyD, false);
    client.key(KeyCode::KeyW, true);
    client.frames(16);
    assert_eq!(hero_on_both(&mut client)[0], vec3(0.5, 2.0, 3.0));
    client.key(KeyCode::KeyW, false);
    client.frames(60);
    assert_eq!(hero_on_both(&mut client), [vec3(0.5, 2.0, 3.0); 2]);
    assert_eq!(corrections(&client), before + 1);
    assert!(client.world().resource::<Replayed>().0 >= 12);
}

#[test]
fn an_ability_that_the_server_refuses_is_undone() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let hero = find(remote(&mut client), HERO);
    remote(&mut client).resource_mut::<Prowess>().add_tag(hero, tags::Status::Stunned).unwrap();
    let hero = find(client.world_mut(), HERO);
    client.tap(KeyCode::KeyJ);
    client.frames(1);
    assert_eq!(client.value(hero, Vitals::JABS), 1.0);
    client.frames(60);
    assert_eq!(client.value(hero, Vitals::JABS), 0.0);
    let notices = client.heard::<ClientNotice>();
    assert!(notices.iter().any(|notice| matches!(notice.0, ClientEvent::Rejected { .. })));
}

#[test]
fn a_client_is_told_that_it_may_not_start_an_ability_without_an_input() {
    #[ability]
    struct Proc;

    #[script]
    impl Ability for Proc {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            cx.apply_to_self(Count);
            Ok(())
        }
    }

    let mut client = joined(ServerPlugin::default(), 0.0);
    client.listen::<CallFailed>();
    let hero = find(remote(&mut client), HERO);
    remote(&mut client).resource_mut::<Prowess>().grant(hero, Proc).unwrap();
    client.frames(40);
    let hero = find(client.world_mut(), HERO);
    client.command(hero, |hero| _ = hero.activate(Proc));
    client.frames(40);
    let failures = client.heard::<CallFailed>();
    assert!(matches!(failures[0].refusal(), Some(Refusal::ClosedToClients)));
    assert_eq!(client.value(hero, Vitals::JABS), 0.0);
}

#[test]
fn no_press_is_lost_or_doubled_on_a_lossy_link_with_uneven_frames() {
    let mut client = joined(ServerPlugin::default(), 0.1);
    client.add_ability_message::<Jabbed>().listen::<AbilityMessage<Jabbed>>();
    for steps in [0, 5, 1, 0, 0, 7].into_iter().cycle().take(30) {
        client.tap(KeyCode::KeyJ);
        client.frame(steps);
        client.frame(6);
    }
    client.frames(90);
    let jabs = |world: &mut World| part::<ActorAttributes>(world, HERO).get(Vitals::JABS);
    assert_eq!((jabs(client.world_mut()), jabs(remote(&mut client))), (Some(30.0), Some(30.0)));
    assert_eq!(client.heard::<AbilityMessage<Jabbed>>().len(), 30);
}

#[test]
fn a_shot_at_a_runner_is_checked_where_the_shooter_saw_it() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let (mut running, foe) = (InputAxes::default(), find(remote(&mut client), FOE));
    running.set(tags::Input::Move, Vec2::Y * 4.0);
    remote(&mut client).entity_mut(foe).insert(running);
    client.tap(KeyCode::KeyG);
    client.frames(30);

    let [hero, seen] = [HERO, FOE].map(|skin| find(client.world_mut(), skin));
    // It waits for news, so that none comes between the aim and the shot.
    let old = client.place(seen);
    while client.place(seen) == old {
        client.frames(1);
    }
    let aim = Aim(client.place(seen));
    client.world_mut().entity_mut(hero).insert(aim);
    client.tap(KeyCode::Enter);
    client.frames(40);
    assert_eq!(client.value(seen, Vitals::HEALTH), 90.0);

    remote(&mut client).view_game(|prowess, game| {
        let mut query = ActorQuery::new(prowess.actor(foe).unwrap());
        let now = game.position(&query).unwrap()[1];
        query.seen_at = Some(prowess.system().tick() - 20);
        assert_eq!(game.position(&query).unwrap()[1], now - 10.0);
    });
}

#[test]
fn a_client_cannot_push_an_axis_past_its_range() {
    let wide = ServerPlugin::default().with_axis_range(tags::Input::Move, 2.0);
    for (plugin, distance) in [(ServerPlugin::default(), 1.0), (wide, 2.0)] {
        let mut client = joined(plugin, 0.0);
        let hero = find(client.world_mut(), HERO);
        for (push, frames) in [(Vec2::X * 100.0, 8), (Vec2::ZERO, 60)] {
            client.world_mut().get_mut::<InputAxes>(hero).unwrap().set(tags::Input::Move, push);
            client.frames(frames);
        }
        assert_eq!(hero_on_both(&mut client), [Vec3::X * distance; 2]);
    }
}

#[test]
fn any_transport_carries_the_bytes_and_a_client_can_come_back() {
    const ID: ClientId = LocalServer::CLIENT;
    fn play(server: &mut App, client: &mut App) {
        server.world_mut().resource_scope(|world, mut server: Mut<ProwessServer>| {
            server.connect(&mut world.resource_mut::<Prowess>(), ID);
        });
        for _ in 0..30 {
            server.frames(1);
            client.frames(1);
            let mut server = server.world_mut().resource_mut::<ProwessServer>();
            let mut client = client.world_mut().resource_mut::<ProwessClient>();
            while let Some(datagram) = client.poll_transmit() {
                // The greeting is repeated until it is answered.
                assert!(matches!(server.receive(ID, &datagram), Ok(()) | Err(PacketError::Stale)));
            }
            while let Some((_, datagram)) = server.poll_transmit() {
                client.receive(&datagram).unwrap();
            }
            assert!(client.receive(b"noise").is_err() && server.receive(ID, b"noise").is_err());
        }
    }
    let (mut server, mut client) = (server(ServerPlugin::default()), client());
    server.listen::<ServerNotice>();
    server.frame(0);
    play(&mut server, &mut client);
    let notices = server.heard::<ServerNotice>();
    assert!(matches!(notices[..], [ServerNotice(ServerEvent::Joined { client: ID, .. })]));
    let first = client.actors();

    client.world_mut().resource_scope(|world, mut client: Mut<ProwessClient>| {
        client.reconnect(&mut world.resource_mut::<Prowess>());
    });
    play(&mut server, &mut client);
    let second = client.actors();
    assert_eq!((first.len(), second.len()), (2, 2));
    assert!(first.iter().all(|entity| !second.contains(entity)));
}

#[test]
fn the_plugins_resources_are_there_in_the_first_state_transition() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct FirstTransition;
    #[derive(Resource)]
    struct Found;
    /// Where `StatesPlugin` puts the first `OnEnter`.
    fn states<R: Resource>(app: &mut App) {
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_startup_before(PreStartup, FirstTransition);
        app.add_systems(FirstTransition, |_: Res<R>, _: Res<Prowess>, mut commands: Commands| {
            commands.insert_resource(Found);
        });
    }
    for app in [
        app_with((states::<ProwessServer>, ServerPlugin::default())),
        app_with((ServerPlugin::default(), states::<ProwessServer>)),
        app_with((states::<ProwessClient>, ClientPlugin::default())),
    ] {
        assert!(app.world().contains_resource::<Found>());
    }
}

fn greeting(client: &mut App) -> Vec<u8> {
    client.frames(1);
    client.world_mut().resource_mut::<ProwessClient>().poll_transmit().unwrap()
}

#[test]
fn two_clients_of_one_build_greet_with_different_epochs() {
    assert_ne!(greeting(&mut client()), greeting(&mut client()));
}
