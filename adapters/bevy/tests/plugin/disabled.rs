//! Entities that queries pass over, by Bevy's marker or by the game's own.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess::target::ActorQuery;

use crate::game::*;
use crate::net::{FOE, HERO, find, joined, remote};
use crate::rig::*;

#[derive(Component, Default)]
struct Asleep;

fn sleepy_app() -> App {
    let mut app = App::new();
    app.world_mut().register_disabling_component::<Asleep>();
    set_up(app, ())
}

#[test]
fn changes_to_a_disabled_actor_go_both_ways() {
    fn check<Off: Component + Default>() {
        let mut app = sleepy_app();
        let hero = app.fighter((Transform::default(), Skin(1)));
        app.frames(1);
        app.world_mut().entity_mut(hero).insert(Off::default()).insert((Skin(2), SyncTransform));
        app.prowess().apply(hero, Wound).unwrap();
        app.frames(2);
        assert_eq!(app.prowess().state::<Skin>(hero), Some(&Skin(2)));
        assert_eq!(app.prowess().state::<Pose>(hero), Some(&Pose::default()));
        assert_eq!(app.value(hero, Vitals::HEALTH), 90.0);
    }
    check::<Disabled>();
    check::<Asleep>();
}

#[test]
fn a_disabled_player_lets_go_of_its_buttons_and_axes() {
    fn check<Off: Component + Default>() {
        let mut app = sleepy_app();
        let keys = InputBindings::new()
            .button(KeyCode::KeyC, tags::Input::Charge)
            .axis(AxisSource::WASD, tags::Input::Move);
        let hero = app.fighter(keys);
        let heading =
            |app: &App| app.world().get::<InputAxes>(hero).unwrap().get(tags::Input::Move);
        app.key(KeyCode::KeyC, true);
        app.key(KeyCode::KeyD, true);
        app.frames(1);
        let charging = app.prowess().save().unwrap();
        app.world_mut().entity_mut(hero).insert(Off::default());
        app.frames(1);
        assert_eq!((app.prowess().is_running(hero, Charge), heading(&app)), (false, Vec2::ZERO));

        app.prowess().load(&charging, &LoadOptions::new()).unwrap();
        app.frames(1);
        assert!(!app.prowess().is_running(hero, Charge));

        app.world_mut().entity_mut(hero).remove::<Off>();
        app.frames(1);
        assert_eq!((app.prowess().is_running(hero, Charge), heading(&app)), (false, Vec2::X));
    }
    check::<Disabled>();
    check::<Asleep>();
}

#[test]
fn a_server_remembers_where_an_actor_was_moved_while_disabled() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let foe = find(remote(&mut client), FOE);
    remote(&mut client).entity_mut(foe).insert((Disabled, Transform::from_xyz(30.0, 0.0, 0.0)));
    client.frames(2);
    remote(&mut client).entity_mut(foe).remove::<Disabled>();
    client.frames(30);
    remote(&mut client).view_game(|prowess, game| {
        let mut query = ActorQuery::new(prowess.actor(foe).unwrap());
        query.seen_at = Some(prowess.system().tick() - 5);
        assert_eq!(game.position(&query), Some([30.0, 0.0, 0.0]));
    });
}

#[test]
fn a_disabled_actor_changes_hands() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    client.key(KeyCode::KeyD, true);
    client.frames(30);
    let server = remote(&mut client);
    let [hero, foe] = [HERO, FOE].map(|skin| find(server, skin));
    server.entity_mut(hero).insert(Disabled).remove::<OwnedBy>();
    server.entity_mut(foe).insert((Disabled, OwnedBy(LocalServer::CLIENT)));
    client.frames(30);
    assert_eq!(remote(&mut client).get::<InputAxes>(hero), Some(&InputAxes::default()));
    let foe = find(client.world_mut(), FOE);
    assert!(client.world().get::<Predicted>(foe).is_some());
}
