//! Synced components that name entities.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::ecs::entity::{EntityMapper, MapEntities};
use bevy::prelude::*;
use bevy_prowess::Actors;
use bevy_prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::game::*;
use crate::net::{FOE, HERO, corrections, find, joined, remote};
use crate::rig::*;

fn quarry(world: &mut World) -> Entity {
    let hero = find(world, HERO);
    world.get::<Quarry>(hero).unwrap().entity()
}

/// Gives the world ids that no other app of a test has in the same order.
fn crowd(world: &mut World) {
    (0..500).for_each(|_| _ = world.spawn_empty());
}

#[test]
fn a_client_is_told_its_own_entity_for_an_actor() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let server = remote(&mut client);
    let [hero, foe] = [HERO, FOE].map(|skin| find(server, skin));
    server.entity_mut(hero).insert(Quarry::new(foe));
    client.frames(40);
    assert_eq!(quarry(client.world_mut()), find(client.world_mut(), FOE));
    let before = corrections(&client);
    client.frames(40);
    assert_eq!(corrections(&client), before);
}

#[test]
fn an_entity_that_is_no_actor_names_nothing_on_a_client_until_it_becomes_one() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    crowd(client.world_mut());
    let server = remote(&mut client);
    let (hero, statue) = (find(server, HERO), server.spawn(Skin(9)).id());
    server.entity_mut(hero).insert(Quarry::new(statue));
    client.frames(40);
    let named = quarry(client.world_mut());
    assert!(client.world().get_entity(named).is_err());

    remote(&mut client).entity_mut(statue).insert(Actor);
    client.frames(40);
    assert_eq!(quarry(client.world_mut()), find(client.world_mut(), Skin(9)));
}

#[test]
fn a_component_is_read_again_once_however_many_named_entities_become_actors() {
    static READS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Counted(Quarry);

    impl MapEntities for Counted {
        fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
            READS.fetch_add(1, Ordering::Relaxed);
            self.0.0.map_entities(mapper);
        }
    }

    #[game_data]
    #[derive(Component, Default, PartialEq)]
    struct Ward(#[entities] Counted);

    let mut app = app();
    app.sync_component::<Ward>();
    let statues = [(); 20].map(|()| app.world_mut().spawn_empty().id());
    for statue in statues {
        app.world_mut().spawn((Actor, Ward(Counted(Quarry::new(statue)))));
    }
    app.frames(2);
    READS.store(0, Ordering::Relaxed);
    for statue in statues {
        app.world_mut().entity_mut(statue).insert(Actor);
    }
    app.frames(2);
    assert_eq!(READS.load(Ordering::Relaxed), statues.len());
}

#[test]
fn an_actor_that_comes_into_view_later_is_found() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let server = remote(&mut client);
    let [hero, foe] = [HERO, FOE].map(|skin| find(server, skin));
    server.entity_mut(hero).insert(Quarry::new(foe));
    let foe = server.resource::<Prowess>().actor(foe).unwrap();
    for (is_relevant, actors) in [(false, 1), (true, 2), (false, 1), (true, 2)] {
        let mut server = remote(&mut client).resource_mut::<ProwessServer>();
        server.set_relevant(foe, LocalServer::CLIENT, is_relevant);
        client.frames(40);
        assert_eq!(client.actors().len(), actors);
        let named = quarry(client.world_mut());
        assert_eq!(client.world().get::<Skin>(named), is_relevant.then_some(&FOE));
    }
}

#[test]
fn a_load_finds_the_new_entity_of_an_actor() {
    let mut old = app();
    let hero = old.fighter(HERO);
    let foe = old.fighter(FOE);
    old.world_mut().entity_mut(hero).insert(Quarry::new(foe));
    old.frames(1);
    let mut new = app();
    crowd(new.world_mut());
    new.prowess().load(&old.prowess().save().unwrap(), &LoadOptions::new()).unwrap();
    new.frames(1);
    assert_eq!(quarry(new.world_mut()), find(new.world_mut(), FOE));
}

#[test]
fn an_actor_that_is_loaded_alone_names_those_that_came_along_or_were_linked_and_no_other() {
    let mut old = app();
    let (hero, foe) = (old.fighter(HERO), old.fighter(FOE));
    old.world_mut().entity_mut(hero).insert(Quarry::new(foe));
    old.frames(1);
    let [hero, foe] = [hero, foe].map(|entity| old.prowess().actor(entity).unwrap());

    for (party, is_linked, expected) in
        [(&[foe][..], false, Some(FOE)), (&[], true, Some(Skin(7))), (&[], false, None)]
    {
        let bytes = old.prowess().system().save_actor_with(hero, party).unwrap();
        let mut new = app();
        // These have the ids that the hero and the foe had.
        let [native, _] = [7, 8].map(|skin| new.fighter(Skin(skin)));
        let mut options = LoadOptions::new();
        if is_linked {
            options = options.with_link(foe, new.prowess().actor(native).unwrap());
        }
        new.prowess().system_mut().load_actor(&bytes, &options).unwrap();
        new.frames(1);
        let named = quarry(new.world_mut());
        assert_eq!(new.world().get::<Skin>(named), expected.as_ref());
    }
}

#[test]
fn an_entity_that_is_no_actor_is_loaded_only_in_its_own_app() {
    let mut old = app();
    let [door, gate] = [(); 2].map(|()| old.world_mut().spawn_empty().id());
    let hero = old.fighter((HERO, Quarry::new(door)));
    old.frames(1);
    let bytes = old.prowess().save().unwrap();
    old.world_mut().entity_mut(hero).insert(Quarry::new(gate));
    let mut new = app();
    crowd(new.world_mut());
    for app in [&mut old, &mut new] {
        app.frames(1);
        app.prowess().load(&bytes, &LoadOptions::new()).unwrap();
        app.frames(1);
    }
    assert_eq!(quarry(old.world_mut()), door);
    let named = quarry(new.world_mut());
    assert!(new.world().get_entity(named).is_err());
}

#[test]
fn a_script_reads_an_entity_from_its_state_and_writes_one() {
    /// Wounds its quarry, and then hunts itself.
    #[ability]
    struct Pounce;

    #[script]
    impl Ability for Pounce {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            let (named, actor) = (cx.state_mut::<Quarry>().entity(), cx.actor());
            let actors = cx.game::<Actors>().unwrap();
            let (prey, own) = (actors.actor(named).unwrap(), actors.entity(actor).unwrap());
            cx.apply(prey, Wound);
            *cx.state_mut::<Quarry>() = Quarry::new(own);
            Ok(())
        }
    }

    let mut old = app();
    let foe = old.fighter(FOE);
    let hero = old.fighter((HERO, Quarry::new(foe)));
    old.command(hero, |hero| _ = hero.grant(Pounce).activate(Pounce));
    old.frames(1);
    assert_eq!((old.value(foe, Vitals::HEALTH), quarry(old.world_mut())), (90.0, hero));

    let mut new = app();
    crowd(new.world_mut());
    new.prowess().load(&old.prowess().save().unwrap(), &LoadOptions::new()).unwrap();
    new.frames(1);
    assert_eq!(quarry(new.world_mut()), find(new.world_mut(), HERO));
}
