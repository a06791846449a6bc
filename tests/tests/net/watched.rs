//! A client's direct changes to actors, of which the server never hears.

use prowess::net::{ClientId, LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;
use prowess::{Event, Fault};

#[gameplay_tags]
mod tags {
    enum Watched {
        Sent,
        Added,
    }
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct WatchedScore(u32);

/// A client that watches one actor, and has no unread events.
fn watching() -> (Rig<()>, ActorId) {
    let mut system = AbilitySystem::new(60);
    let creep = system.spawn();
    system.add_tag(creep, tags::Watched::Sent).unwrap();
    system.state_mut::<WatchedScore>(creep).unwrap().0 = 7;
    let config = ServerConfig::default().replicate_state::<WatchedScore>(Replication::Everyone);
    let mut rig = Rig::new(system, (), config, 7);
    rig.join((), LinkConditions::default()).unwrap();
    (0..60).for_each(|_| rig.step());
    rig.seats[0].system.take_events(&mut Vec::new());
    (rig, creep)
}

#[test]
fn a_clients_change_to_an_actor_that_it_watches_is_undone_by_its_next_update() {
    let changes: [fn(&mut AbilitySystem, ActorId); 6] = [
        |system, actor| system.add_tag(actor, tags::Watched::Added).unwrap(),
        |system, actor| assert!(system.remove_tag(actor, tags::Watched::Sent).unwrap()),
        |system, actor| system.state_mut::<WatchedScore>(actor).unwrap().0 = 9,
        |system, actor| assert!(system.remove_state::<WatchedScore>(actor).unwrap()),
        |system, actor| system.detach(actor).unwrap(),
        |system, actor| system.despawn(actor).unwrap(),
    ];
    let (mut rig, creep) = watching();
    for change in changes {
        change(&mut rig.seats[0].system, creep);
        rig.step();
        let system = &mut rig.seats[0].system;
        let has = [tags::Watched::Sent, tags::Watched::Added].map(|it| system.has_tag(creep, it));
        assert_eq!((has, system.has_avatar(creep)), ([true, false], true));
        assert_eq!(system.state(creep), Some(&WatchedScore(7)));

        let mark = system.mark();
        (0..10).for_each(|_| rig.step());
        assert_eq!(rig.seats[0].system.changed_since(mark).count(), 0);
    }
}

#[test]
fn spawning_an_actor_on_a_client_is_a_fault() {
    let (mut rig, _) = watching();
    let (system, mut events) = (&mut rig.seats[0].system, Vec::new());
    let ghost = system.spawn();
    system.take_events(&mut events);
    let [Event::Fault { actor, fault, .. }] = &events[..] else { panic!("{events:?}") };
    assert_eq!((*actor, &**fault), (Some(ghost), &Fault::SpawnedOnClient));
}

#[test]
fn a_clients_change_to_its_own_actor_is_undone_too() {
    let (mut rig, hero) = watching();
    rig.server.set_owner(&mut rig.system, hero, ClientId(0)).unwrap();
    (0..60).for_each(|_| rig.step());
    rig.seats[0].system.state_mut::<WatchedScore>(hero).unwrap().0 = 9;
    (0..60).for_each(|_| rig.step());
    assert_eq!(rig.seats[0].system.state(hero), Some(&WatchedScore(7)));

    rig.seats[0].system.despawn(hero).unwrap();
    (0..60).for_each(|_| rig.step());
    assert_eq!(rig.seats[0].system.role(hero), Ok(Role::Owner));
}
