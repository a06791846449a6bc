//! An actor that replicon replicates too is one entity on a client.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_replicon::prelude::*;

use crate::rig::*;

/// Holds back one crate's traffic, or lets both through.
fn delay(net: &mut Net, replicon: bool, prowess: bool) {
    (net.holds_replicon, net.loses_prowess) = (replicon, prowess);
    net.play(40);
}

#[test]
fn it_is_one_entity_whichever_comes_first_and_goes_whichever_goes_first() {
    for (comes_late, goes_late) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut net = Net::new(1);
        let hero = net.give_hero(0, 0);
        delay(&mut net, comes_late, !comes_late);
        assert_eq!(parts(&mut net.clients[0], 0), (!comes_late, comes_late));
        let first = find(&mut net.clients[0], 0);

        delay(&mut net, false, false);
        assert_eq!(parts(&mut net.clients[0], 0), (true, true));
        assert_eq!(all::<Predicted>(&mut net.clients[0]), Vec::from_iter(first));

        net.edit(hero).despawn();
        delay(&mut net, goes_late, !goes_late);
        assert_eq!(parts(&mut net.clients[0], 0), (goes_late, false));
        delay(&mut net, false, false);
        assert!(net.clients[0].world().get_entity(first.unwrap()).is_err());
        assert_eq!(net.clients[0].world().resource::<Prowess>().system().actors().count(), 0);
    }
}

#[test]
fn it_comes_back_when_only_one_crate_heard_that_it_was_hidden() {
    for replicon_is_late in [false, true] {
        let mut net = Net::new(1);
        let (hero, peer) = (net.give_hero(0, 0), net.peer(0));
        net.play(30);
        net.edit(hero).insert(HiddenFrom(peer));
        delay(&mut net, replicon_is_late, !replicon_is_late);
        net.edit(hero).remove::<HiddenFrom>();
        net.play(30);
        assert_eq!(parts(&mut net.clients[0], 0), (true, true));
        delay(&mut net, false, false);
        assert_eq!(parts(&mut net.clients[0], 0), (true, true));
        assert_eq!(all::<Predicted>(&mut net.clients[0]).len(), 1);
    }
}

#[test]
fn an_entity_that_ceases_to_be_an_actor_stays_and_can_be_one_again() {
    let mut net = Net::new(1);
    let hero = spawn_hero(&mut net.server, 0);
    net.play(30);
    let first = find(&mut net.clients[0], 0);
    net.edit(hero).remove::<Actor>();
    net.play(30);
    assert_eq!(parts(&mut net.clients[0], 0), (true, false));
    net.edit(hero).insert(Actor);
    net.play(30);
    assert_eq!(parts(&mut net.clients[0], 0), (true, true));
    assert_eq!(find(&mut net.clients[0], 0), first);
}

#[test]
fn an_actor_that_is_replicated_later_keeps_its_entity() {
    let mut net = Net::new(1);
    let hero = spawn_hero(&mut net.server, 0);
    net.edit(hero).remove::<Replicated>();
    net.play(30);
    assert_eq!(parts(&mut net.clients[0], 0), (false, true));
    let first = find(&mut net.clients[0], 0);
    net.edit(hero).insert(Replicated);
    net.play(30);
    assert_eq!(parts(&mut net.clients[0], 0), (true, true));
    assert_eq!(find(&mut net.clients[0], 0), first);
}

#[test]
fn a_predicted_spawn_keeps_its_entity_when_replicon_brings_it() {
    let mut net = Net::new(1);
    net.server.add_observer(|added: On<Add, Spawned>, mut commands: Commands| {
        commands.entity(added.entity).insert((Replicated, Badge(2)));
    });
    net.give_hero(0, 0);
    net.play(60);
    let hero = find(&mut net.clients[0], 0).unwrap();
    tap(&mut net.clients[0], hero, tags::Input::Throw);
    net.play(1);
    let predicted = all::<Spawned>(&mut net.clients[0]);
    assert_eq!((predicted.len(), find(&mut net.clients[0], 2)), (1, None));
    net.play(40);
    assert_eq!(all::<Spawned>(&mut net.clients[0]), predicted);
    assert_eq!(find(&mut net.clients[0], 2), Some(predicted[0]));
    net.play(120);
    assert!(net.clients[0].world().get_entity(predicted[0]).is_err());
}

#[test]
fn an_actor_moves_to_the_entity_of_the_games_own_signature() {
    let mut net = Net::new(1);
    let placed = net.clients[0].world_mut().spawn(Signature::from("door")).id();
    let hero = net.give_hero(0, 0);
    net.edit(hero).insert(Signature::from("door"));
    delay(&mut net, true, false);
    delay(&mut net, false, false);
    assert_eq!(all::<Actor>(&mut net.clients[0]), [placed]);
    assert_eq!(all::<Predicted>(&mut net.clients[0]), [placed]);
}

#[test]
fn an_actor_outlives_a_parent_that_replicon_despawns() {
    let mut net = Net::new(1);
    let cart = net.server.world_mut().spawn((Replicated, Badge(1))).id();
    spawn_hero(&mut net.server, 0);
    net.play(30);
    let [rider, mount] = [0, 1].map(|number| find(&mut net.clients[0], number));
    net.clients[0].world_mut().entity_mut(rider.unwrap()).insert(ChildOf(mount.unwrap()));
    net.edit(cart).despawn();
    net.play(30);
    assert_eq!(find(&mut net.clients[0], 1), None);
    assert_eq!(find(&mut net.clients[0], 0), rider);
}

#[test]
fn clients_end_up_with_the_servers_heroes_whatever_is_lost() {
    for seed in 1..=4_u64 {
        let mut state = seed;
        let mut draw = |below: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) % below
        };
        let mut net = Net::new(2);
        let peer = net.peer(0);
        let mut heroes: Vec<Option<Entity>> = Vec::new();
        for _ in 0..60 {
            (net.holds_replicon, net.loses_prowess) = (draw(2) == 0, draw(2) == 0);
            let (index, number) = (draw(heroes.len() as u64 + 1) as usize, heroes.len() as u32);
            match (heroes.get(index).copied().flatten(), draw(7)) {
                (None, 0..=3) => heroes.push(Some(spawn_hero(&mut net.server, number))),
                (None, _) => heroes.push(Some(net.give_hero(number, draw(2) as usize))),
                (Some(hero), 0) => {
                    net.edit(hero).despawn();
                    heroes[index] = None;
                }
                (Some(hero), 1..=3) => _ = net.edit(hero).insert(HiddenFrom(peer)),
                (Some(hero), _) => _ = net.edit(hero).remove::<HiddenFrom>(),
            }
            // Replicon never despawns an entity that is hidden and despawned within one of its ticks.
            net.play(1 + draw(4) as u32);
        }
        delay(&mut net, false, false);
        net.play(60);
        for (number, hero) in (0..).zip(heroes) {
            let is_shown = hero.is_some_and(|hero| !net.edit(hero).contains::<HiddenFrom>());
            assert_eq!(parts(&mut net.clients[0], number), (is_shown, is_shown), "seed {seed}");
            assert_eq!(parts(&mut net.clients[1], number), (hero.is_some(), hero.is_some()));
        }
    }
}
