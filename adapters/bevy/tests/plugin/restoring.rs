use bevy::prelude::*;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;

use crate::game::*;
use crate::rig::*;

fn snapshot(app: &mut App) -> Snapshot {
    let mut snapshot = Snapshot::default();
    app.prowess().system().snapshot(&mut snapshot);
    snapshot
}

#[test]
fn the_game_and_a_script_both_move_a_synced_transform() {
    let mut app = app();
    let mut axes = InputAxes::default();
    axes.set(tags::Input::Move, Vec2::X);
    let hero = app.fighter((SyncTransform, axes));
    app.command(hero, |hero| _ = hero.activate(Blink));
    app.frames(16);
    assert_eq!(app.place(hero), vec3(2.0, 5.0, 0.0));
    assert_eq!(app.prowess().state::<Pose>(hero).unwrap().translation, [2.0, 5.0, 0.0]);
}

#[test]
fn a_component_is_kept_from_when_it_is_marked_until_it_is_removed() {
    let mut app = app();
    let hero = app.fighter((Transform::from_xyz(1.0, 2.0, 3.0), Skin(1)));
    app.frames(2);
    assert_eq!(app.prowess().state::<Pose>(hero), None);
    app.world_mut().entity_mut(hero).insert(SyncTransform).remove::<Skin>();
    app.frame(0);
    assert_eq!(app.prowess().state::<Pose>(hero).unwrap().translation, [1.0, 2.0, 3.0]);
    assert_eq!(app.prowess().state::<Skin>(hero), None);
    assert_eq!(app.world().get::<Skin>(hero), None);
}

#[test]
fn a_restore_keeps_despawns_and_brings_back_entities_to_match() {
    #[derive(Component)]
    struct Dressed(u8, f32);
    let mut app = app();
    app.listen::<Restored>();
    let hero = app.fighter(SyncTransform);
    let foe = app.fighter((SyncTransform, Transform::from_xyz(7.0, 0.0, 0.0), Skin(3)));
    app.frames(1);
    let earlier = snapshot(&mut app);

    app.world_mut().despawn(foe);
    let latecomers = [app.fighter(()), app.fighter(())];
    app.prowess().apply(hero, Wound).unwrap();
    app.frames(1);
    app.add_observer(
        |added: On<Add, Actor>, parts: Query<(&Skin, &Transform)>, mut commands: Commands| {
            if let Ok((skin, transform)) = parts.get(added.entity) {
                commands.entity(added.entity).insert(Dressed(skin.0, transform.translation.x));
            }
        },
    );
    app.world_mut().get_mut::<Transform>(hero).unwrap().translation.x = 9.0;
    app.prowess().restore(&earlier).unwrap();
    // It takes an id that a latecomer had.
    let newcomer = app.fighter(());
    app.frame(0);

    assert_eq!(app.heard::<Restored>().len(), 1);
    assert_eq!((app.value(hero, Vitals::HEALTH), app.place(hero)), (100.0, Vec3::ZERO));
    assert!(latecomers.iter().all(|&entity| app.world().get_entity(entity).is_err()));
    assert_eq!((app.actors().len(), app.value(newcomer, Vitals::HEALTH)), (3, 100.0));
    let world = app.world_mut();
    let Dressed(skin, x) = *world.query::<&Dressed>().single(world).unwrap();
    assert_eq!((skin, x), (3, 7.0));
}

#[test]
fn a_key_that_was_down_in_a_snapshot_is_released_if_it_is_up_now() {
    let mut app = app();
    let hero = app.fighter(InputBindings::new().button(KeyCode::KeyC, tags::Input::Charge));
    app.key(KeyCode::KeyC, true);
    app.frames(1);
    let charging = snapshot(&mut app);
    app.prowess().restore(&charging).unwrap();
    app.frames(2);
    assert!(app.prowess().is_running(hero, Charge));

    app.key(KeyCode::KeyC, false);
    app.frames(1);
    app.prowess().restore(&charging).unwrap();
    assert!(app.prowess().is_running(hero, Charge));
    app.frames(1);
    assert!(!app.prowess().is_running(hero, Charge));
}

mod saves {
    use prowess::save::LoadOptions;

    use super::*;

    fn mid_cast() -> (App, Entity, Vec<u8>) {
        let mut app = app();
        let hero = app.fighter((SyncTransform, Transform::from_xyz(3.0, 0.0, 0.0), Skin(2)));
        app.command(hero, |hero| _ = hero.activate(Blink));
        app.frames(4);
        let bytes = app.prowess().save().unwrap();
        (app, hero, bytes)
    }

    #[test]
    fn a_cast_that_was_saved_ends_on_time_in_a_new_app() {
        let (mut app, (_, _, bytes)) = (app(), mid_cast());
        app.prowess().load(&bytes, &LoadOptions::new()).unwrap();
        app.frames(5);
        let [hero] = app.actors()[..] else { panic!("one actor") };
        assert_eq!((app.place(hero), app.world().get(hero)), (Vec3::X * 3.0, Some(&Skin(2))));
        app.frames(1);
        assert_eq!(app.place(hero), vec3(3.0, 5.0, 0.0));
    }

    #[test]
    fn an_actor_is_saved_with_its_components_in_the_frame_of_its_spawning() {
        let (mut old, mut new) = (app(), app());
        old.fighter((SyncTransform, Transform::from_xyz(3.0, 0.0, 0.0), Skin(2)));
        new.prowess().load(&old.prowess().save().unwrap(), &LoadOptions::new()).unwrap();
        new.frame(0);
        let [hero] = new.actors()[..] else { panic!("one actor") };
        assert_eq!((new.place(hero), new.world().get(hero)), (Vec3::X * 3.0, Some(&Skin(2))));
    }

    #[test]
    fn an_actor_that_is_spawned_just_after_a_load_has_its_components_kept() {
        let (mut app, _, bytes) = mid_cast();
        app.prowess().load(&bytes, &LoadOptions::new()).unwrap();
        let newcomer = app.fighter(Skin(5));
        [0, 1].into_iter().for_each(|steps| app.frame(steps));
        assert_eq!(app.prowess().state::<Skin>(newcomer), Some(&Skin(5)));
    }

    #[test]
    fn an_entity_that_a_load_makes_another_creature_is_dressed_anew() {
        let (mut app, (_, _, bytes)) = (app(), mid_cast());
        app.add_observer(|new: On<Insert, Skin>, skins: Query<&Skin>, mut commands: Commands| {
            commands.entity(new.entity).insert(OnTeam(skins.get(new.entity).unwrap().0.into()));
        });
        let creature = app.fighter(Skin(5));
        app.prowess().load(&bytes, &LoadOptions::new()).unwrap();
        app.frame(0);
        assert_eq!(app.world().get(creature), Some(&OnTeam(2)));
    }

    #[test]
    fn a_corrupt_save_is_an_error_and_the_game_goes_on() {
        let (mut app, hero, mut bytes) = mid_cast();
        app.listen::<Restored>();
        bytes.truncate(bytes.len() / 2);
        assert!(app.prowess().load(&bytes, &LoadOptions::new()).is_err());
        app.frames(6);
        assert_eq!(app.place(hero), vec3(3.0, 5.0, 0.0));
        assert!(app.heard::<Restored>().is_empty());
    }
}
