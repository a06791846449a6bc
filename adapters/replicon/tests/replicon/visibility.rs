//! What replicon hides, Prowess does not send.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::prelude::*;
use bevy_replicon::prelude::*;
use prowess_replicon::client_id;

use crate::rig::*;

const SECRET: u32 = 99;

fn has_seen(net: &Net, client: usize, number: u32) -> bool {
    net.clients[client].world().resource::<Seen>().0.contains(&number)
}

/// Hides whatever has the secret number from the first client, as late in the frame as can be.
fn hide_secrets(net: &mut Net) {
    let peer = net.peer(0);
    let hide = move |numbers: Query<(Entity, &Number)>, mut commands: Commands| {
        for (entity, _) in numbers.iter().filter(|(_, number)| number.0 == SECRET) {
            commands.entity(entity).insert_if_new(HiddenFrom(peer));
        }
    };
    net.server.add_systems(PostUpdate, hide.before(ServerSystems::Send));
}

#[test]
fn a_change_that_comes_with_the_hiding_is_not_sent() {
    // Datagrams are made on every third tick.
    for wait in 30..33 {
        let mut net = Net::new(2);
        hide_secrets(&mut net);
        let hero = net.give_hero(0, 0);
        net.play(wait);
        net.holds_replicon = true;
        net.edit(hero).insert(Number(SECRET));
        net.play(30);
        assert_eq!((has_seen(&net, 0, SECRET), has_seen(&net, 1, SECRET)), (false, true));
        assert_eq!(all::<Actor>(&mut net.clients[0]), []);
    }
}

#[test]
fn an_actor_that_is_hidden_in_its_first_frame_is_never_sent_however_long_that_frame() {
    let mut net = Net::new(2);
    hide_secrets(&mut net);
    net.server.insert_resource(TimeUpdateStrategy::FixedTimesteps(7));
    spawn_hero(&mut net.server, SECRET);
    net.play(1);
    net.server.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    for _ in 0..30 {
        assert_eq!(net.clients[0].world().resource::<Prowess>().system().actors().count(), 0);
        net.play(1);
    }
    assert_eq!((has_seen(&net, 0, SECRET), has_seen(&net, 1, SECRET)), (false, true));
}

#[test]
fn a_hidden_actors_spawns_are_hidden_though_replicon_knows_nothing_of_them() {
    let mut net = Net::new(2);
    let (hero, peer) = (spawn_hero(&mut net.server, 0), net.peer(0));
    net.edit(hero).remove::<Replicated>().insert(HiddenFrom(peer));
    tap(&mut net.server, hero, tags::Input::Throw);
    for _ in 0..30 {
        net.play(1);
        assert_eq!(all::<Actor>(&mut net.clients[0]), []);
    }
    assert_eq!(all::<Spawned>(&mut net.clients[1]).len(), 1);
    net.edit(hero).remove::<HiddenFrom>();
    net.play(20);
    assert_eq!(all::<Spawned>(&mut net.clients[0]).len(), 1);
}

#[test]
fn a_filter_of_components_leaves_the_actor_in_view() {
    let mut net = Net::new(1);
    let hero = spawn_hero(&mut net.server, 0);
    net.edit(hero).insert(Incognito);
    net.play(30);
    assert_eq!(parts(&mut net.clients[0], 0), (false, true));
}

#[test]
fn relevance_and_visibility_must_both_allow_it() {
    let mut net = Net::new(1);
    let (hero, peer) = (spawn_hero(&mut net.server, 0), net.peer(0));
    let actor = net.server.world().resource::<Prowess>().actor(hero).unwrap();
    let set_relevant = |net: &mut Net, relevant| {
        let mut server = net.server.world_mut().resource_mut::<ProwessServer>();
        server.set_relevant(actor, client_id(peer), relevant);
    };
    set_relevant(&mut net, false);
    net.play(30);
    assert_eq!(parts(&mut net.clients[0], 0), (true, false));
    net.edit(hero).insert(HiddenFrom(peer));
    net.play(1);
    set_relevant(&mut net, true);
    net.play(30);
    assert!(!has_seen(&net, 0, 0));
    net.edit(hero).remove::<HiddenFrom>();
    net.play(30);
    assert_eq!(parts(&mut net.clients[0], 0), (true, true));
}

#[test]
fn an_actor_that_died_hidden_is_seen_when_a_load_brings_it_back_in_view() {
    let mut net = Net::new(1);
    let (hero, peer) = (spawn_hero(&mut net.server, 0), net.peer(0));
    net.edit(hero).insert(HiddenFrom(peer));
    net.play(10);
    let mut snapshot = Snapshot::default();
    net.server.world().resource::<Prowess>().system().snapshot(&mut snapshot);
    net.edit(hero).despawn();
    net.play(10);
    net.server.world_mut().resource_mut::<Prowess>().restore(&snapshot).unwrap();
    net.play(40);
    assert_eq!(parts(&mut net.clients[0], 0), (false, true));
}
