//! Connections and ownership follow replicon's.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use prowess_replicon::{PlayedBy, client_entity};

use crate::rig::*;

fn clients(net: &Net) -> Vec<Entity> {
    net.server.world().resource::<ProwessServer>().clients().map(client_entity).collect()
}

#[test]
fn a_host_and_its_guest_hit_each_other_and_a_third_player_sees_it() {
    let mut net = Net::new(2);
    let host = spawn_hero(&mut net.server, 0);
    net.give_hero(1, 0);
    net.play(60);
    let guest = find(&mut net.clients[0], 1).unwrap();
    assert_eq!(all::<Predicted>(&mut net.clients[0]), [guest]);
    assert_eq!(all::<Predicted>(&mut net.clients[1]), []);

    tap(&mut net.clients[0], guest, tags::Input::Zap);
    net.play(30);
    assert_eq!(net.clients[0].world().resource::<ProwessClient>().stats().corrections, 0);
    for _ in 0..2 {
        tap(&mut net.server, host, tags::Input::Zap);
        net.play(30);
    }
    for app in net.clients.iter_mut().chain([&mut net.server]) {
        assert_eq!((health(app, 0), health(app, 1)), (90.0, 80.0));
    }
}

#[test]
fn a_hero_can_be_handed_to_another_player_and_taken_back() {
    let mut net = Net::new(2);
    let (hero, second) = (net.give_hero(0, 0), net.peer(1));
    let counts = |net: &mut Net| {
        net.play(30);
        [0, 1].map(|client| all::<Predicted>(&mut net.clients[client]).len())
    };
    assert_eq!(counts(&mut net), [1, 0]);
    net.edit(hero).insert(PlayedBy(second));
    assert_eq!(counts(&mut net), [0, 1]);
    net.edit(hero).remove::<PlayedBy>();
    assert_eq!(counts(&mut net), [0, 0]);
}

#[test]
fn a_client_that_leaves_loses_its_actors_and_can_come_back() {
    let mut net = Net::new(1);
    let hero = net.give_hero(0, 0);
    net.play(30);
    // This one has come by replicon alone.
    spawn_hero(&mut net.server, 1);
    net.loses_prowess = true;
    net.play(5);
    net.loses_prowess = false;
    net.server.disconnect_client(&mut net.clients[0]);
    assert_eq!((clients(&net), all::<Remote>(&mut net.clients[0])), (vec![], vec![]));
    assert!(!net.edit(hero).contains::<PlayedBy>() && !net.edit(hero).contains::<OwnedBy>());

    net.server.connect_client(&mut net.clients[0]);
    net.play(30);
    assert_eq!(clients(&net), [net.peer(0)]);
    assert_eq!([0, 1].map(|number| parts(&mut net.clients[0], number)), [(true, true); 2]);
    assert_eq!(all::<Predicted>(&mut net.clients[0]), []);
    let player = PlayedBy(net.peer(0));
    net.edit(hero).insert(player);
    net.play(30);
    assert_eq!(all::<Predicted>(&mut net.clients[0]).len(), 1);
}

#[test]
fn one_app_plays_alone_then_joins_then_hosts() {
    let mut app = game();
    spawn_hero(&mut app, 3);
    (0..700).for_each(|_| app.update());
    let mut net = Net::new(0);
    spawn_hero(&mut net.server, 2);
    net.join(app);
    net.play(30);
    let mut app = net.clients.remove(0);
    assert_eq!((parts(&mut app, 2), parts(&mut app, 3)), ((true, true), (false, false)));
    assert!(!app.world().contains_resource::<ProwessServer>());
    net.server.disconnect_client(&mut app);

    let Net { server: mut former_host, .. } = net;
    former_host.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Stopped);
    former_host.update();
    let mut net = Net::around(app);
    net.join(former_host);
    spawn_hero(&mut net.server, 0);
    net.give_hero(1, 0);
    net.play(60);
    let guest = find(&mut net.clients[0], 1).unwrap();
    tap(&mut net.clients[0], guest, tags::Input::Zap);
    net.play(30);
    assert_eq!((health(&mut net.server, 0), health(&mut net.clients[0], 0)), (90.0, 90.0));
    assert_eq!(all::<Actor>(&mut net.clients[0]).len(), 2);
}

#[test]
fn a_client_that_is_not_authorized_is_sent_nothing() {
    let mut net = Net::around(game());
    spawn_hero(&mut net.server, 0);
    net.join(game_with(60, |app| _ = app.replicate::<Novelty>()));
    net.play(60);
    assert_eq!(clients(&net), []);
    assert_eq!(net.clients[0].world().resource::<ProwessClient>().stats().traffic.received, 0);
}

#[test]
fn a_client_that_prowess_gives_up_on_is_disconnected() {
    #[derive(Resource, Default)]
    struct Requests(Vec<Entity>);

    let mut net = Net::new(1);
    net.server.init_resource::<Requests>().add_systems(
        Last,
        |mut read: MessageReader<DisconnectRequest>, mut requests: ResMut<Requests>| {
            requests.0.extend(read.read().map(|request| request.client));
        },
    );
    net.loses_prowess = true;
    net.play(11 * 60);
    assert_eq!(net.server.world().resource::<Requests>().0, [net.peer(0)]);
}

#[test]
fn datagrams_fit_each_clients_link() {
    let mut server = game();
    server.add_observer(
        |added: On<Add, ConnectedClient>, mut is_done: Local<bool>, mut commands: Commands| {
            if !std::mem::replace(&mut *is_done, true) {
                commands.entity(added.entity).insert(ConnectedClient { max_size: 300 });
            }
        },
    );
    (0..60).for_each(|number| _ = spawn_hero(&mut server, number));
    let mut net = Net::around(server);
    (0..2).for_each(|_| net.join(game()));
    net.give_hero(60, 0);
    net.play(90);
    let hero = find(&mut net.clients[0], 60).unwrap();
    // More commands than one datagram holds wait to be sent again.
    net.loses_prowess = true;
    for _ in 0..40 {
        tap(&mut net.clients[0], hero, tags::Input::Zap);
        net.play(1);
    }
    net.loses_prowess = false;
    net.play(60);
    assert!(matches!(net.longest[..], [200..=300, 1000..=1200]), "{:?}", net.longest);
    assert!(net.clients.iter_mut().all(|client| all::<Actor>(client).len() == 61));
    let stats = net
        .server
        .world()
        .resource::<ProwessServer>()
        .stats(prowess_replicon::client_id(net.peer(0)));
    assert!(stats.is_some_and(|stats| stats.commands >= 80 && stats.refused_commands == 0));
}
