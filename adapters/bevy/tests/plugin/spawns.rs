use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::game::*;
use crate::net::{FOE, HERO, corrections, find, joined, remote};
use crate::rig::*;

#[game_data]
#[derive(Copy, Debug)]
enum Missile {
    Arrow,
    Dud,
    Pet,
    ThrownPet,
}

#[ability(input = tags::Input::Charge, blocked_by = [tags::Status::Stunned])]
struct Launch {
    missile: Missile,
    along: [f32; 3],
}

#[script]
impl Ability for Launch {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let pet = || AbilitySet::new("Pet").with_attributes(Vitals::default()).with_ability(Jab);
        let spawn = match self.missile {
            Missile::Arrow => SpawnSpec::of(Fly { range: 20.0 }),
            Missile::Dud => SpawnSpec::of(Pop),
            Missile::Pet => SpawnSpec::new(pet()).with_body().at([0.0, 0.0, -3.0]),
            Missile::ThrownPet => {
                SpawnSpec::new(pet().with_ability(Fly { range: 15.0 })).with_body()
            }
        };
        cx.spawn(spawn.along(self.along));
        Ok(())
    }
}

/// Goes a quarter of a unit in a tick.
#[ability(activation = Activation::OnSpawn)]
struct Fly {
    range: f32,
}

#[script]
impl Ability for Fly {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let flight = Flight::straight(15.0, self.range);
        while let Ok(hit) = cx.wait_target(flight.clone(), Confirmation::CustomMulti).await {
            cx.apply(&hit, Wound);
        }
        cx.cue(tags::Fx::Fire::Small);
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Pop;

#[script]
impl Ability for Pop {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue_at(tags::Fx::Fire::Small, [1.0, 2.0, 3.0]);
        Ok(())
    }
}

const UP: [f32; 3] = [0.0, 1.0, 0.0];
const EAST: [f32; 3] = [1.0, 0.0, 0.0];

/// What an observer found on each new spawn.
#[derive(Resource, Default)]
struct Dressed(Vec<(String, Option<Entity>, Vec3)>);

fn watch(world: &mut World) {
    world.init_resource::<Dressed>();
    world.add_observer(
        |added: On<Add, Spawned>,
         spawns: Query<(&Spawned, &Transform)>,
         mut all: ResMut<Dressed>| {
            let (spawned, transform) = spawns.get(added.entity).unwrap();
            all.0.push((spawned.kind().into(), spawned.instigator(), transform.translation));
        },
    );
}

fn dressed(world: &World) -> &[(String, Option<Entity>, Vec3)] {
    &world.resource::<Dressed>().0
}

fn spawns(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, With<Spawned>>().iter(world).collect()
}

#[track_caller]
fn the_spawn(world: &mut World) -> Entity {
    let all = spawns(world);
    assert_eq!(all.len(), 1);
    all[0]
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.abs_diff_eq(wanted, 1e-3), "{found} is not {wanted}");
}

fn arm(world: &mut World, entity: Entity, missile: Missile, along: [f32; 3]) {
    world.commands().entity(entity).grant(Launch { missile, along });
    world.flush();
}

fn launch(world: &mut World, entity: Entity) {
    let mut prowess = world.resource_mut::<Prowess>();
    prowess.press(entity, tags::Input::Charge).unwrap();
    prowess.release(entity, tags::Input::Charge).unwrap();
}

/// An app on the tick on which its hero, at the origin, has launched something.
fn offline(missile: Missile, along: [f32; 3]) -> (App, Entity) {
    let mut app = app();
    watch(app.world_mut());
    app.listen::<CueEvent>();
    let hero = app.fighter((SyncTransform, HERO, OnTeam(1)));
    arm(app.world_mut(), hero, missile, along);
    launch(app.world_mut(), hero);
    app.frames(1);
    (app, hero)
}

/// A client whose server has armed one of its two fighters.
fn online(who: Skin, missile: Missile, along: [f32; 3]) -> App {
    let mut client = joined(ServerPlugin::default(), 0.0);
    watch(client.world_mut());
    client.listen::<CueEvent>();
    let server = remote(&mut client);
    watch(server);
    let armed = find(server, who);
    arm(server, armed, missile, along);
    client.frames(90);
    client
}

fn launch_as(world: &mut World, who: Skin) -> Entity {
    let entity = find(world, who);
    launch(world, entity);
    entity
}

#[test]
fn a_projectile_is_an_entity_that_flies_hits_and_goes() {
    let (mut app, hero) = offline(Missile::Arrow, EAST);
    let foe = app.fighter(Transform::from_xyz(10.0, 0.0, 0.0));
    let arrow = the_spawn(app.world_mut());
    assert_eq!(dressed(app.world()), [("Fly".into(), Some(hero), Vec3::ZERO)]);
    app.world_mut().get_mut::<Transform>(arrow).unwrap().scale = Vec3::splat(2.0);
    app.world_mut().despawn(hero);
    app.frames(8);
    let transform = *app.world().get::<Transform>(arrow).unwrap();
    assert_near(transform.translation, Vec3::X * 2.0);
    assert_near(*transform.forward(), Vec3::X);
    assert_eq!(transform.scale, Vec3::splat(2.0));
    assert_eq!(app.world().get::<Spawned>(arrow).unwrap().instigator(), None);
    app.frames(40);
    assert_eq!((app.actors(), app.value(foe, Vitals::HEALTH)), (vec![foe], 90.0));
}

#[test]
fn a_projectile_is_drawn_between_ticks_and_is_exact_within_them() {
    #[derive(Resource, Default)]
    struct InTick(Vec3);
    let (mut app, _) = offline(Missile::Arrow, EAST);
    let arrow = the_spawn(app.world_mut());
    let note = |arrow: Single<&Transform, With<Spawned>>, mut seen: ResMut<InTick>| {
        seen.0 = arrow.translation;
    };
    app.init_resource::<InTick>().add_systems(ProwessTick, note.in_set(TickSystems::BeforeStep));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    for frame in 1..=6 {
        app.update();
        assert_near(app.place(arrow), Vec3::X * 0.15 * frame as f32);
    }
    assert_near(app.world().resource::<InTick>().0, Vec3::X * 0.5);

    app.configure_sets(FixedUpdate, ProwessSystems::Simulate.run_if(|| false));
    for _ in 0..6 {
        app.update();
        assert_near(app.place(arrow), Vec3::X);
    }
}

#[test]
fn a_spawn_with_a_parent_keeps_to_its_path() {
    let (mut app, _) = offline(Missile::Arrow, EAST);
    let arrow = the_spawn(app.world_mut());
    app.world_mut().spawn(Transform::from_xyz(0.0, 5.0, 0.0)).add_child(arrow);
    app.frames(4);
    assert_near(app.place(arrow), vec3(1.0, -5.0, 0.0));
}

#[test]
fn a_spawn_that_is_over_within_a_tick_leaves_only_its_cue() {
    let (mut app, hero) = offline(Missile::Dud, EAST);
    assert_eq!(app.actors(), [hero]);
    let places: Vec<_> = app.heard::<CueEvent>().iter().map(|it| it.cue.place).collect();
    assert_eq!(places, [Some([1.0, 2.0, 3.0])]);
}

#[test]
fn only_a_spawn_with_a_body_stops_a_shot() {
    for (missile, health) in [(Missile::Arrow, 90.0), (Missile::Pet, 100.0)] {
        let (mut app, _) = offline(missile, [0.0, 0.0, -1.0]);
        let spawn = the_spawn(app.world_mut());
        let behind = app.fighter((Transform::from_xyz(0.0, 0.0, 5.0), OnTeam(1)));
        let facing = Aim(Vec3::Z);
        let sniper = app.fighter((Transform::from_xyz(0.0, 0.0, -15.0), facing, OnTeam(2)));
        let hero = find(app.world_mut(), HERO);
        app.world_mut().despawn(hero);
        app.prowess().press(sniper, tags::Input::Snipe).unwrap();
        app.frames(2);
        app.prowess().confirm(sniper).unwrap();
        app.frames(2);
        assert_eq!(app.value(behind, Vitals::HEALTH), health);
        assert_eq!(app.world().get::<OnTeam>(spawn), Some(&OnTeam(1)));
        assert_eq!(
            app.prowess().value(spawn, Vitals::HEALTH).ok(),
            (health == 100.0).then_some(90.0)
        );
    }
}

#[test]
fn a_load_in_mid_flight_brings_the_projectile_back_once() {
    let (mut app, _) = offline(Missile::Arrow, EAST);
    app.frames(8);
    let save = app.prowess().save().unwrap();
    // The id is the same projectile's, nobody's, a pet's and a fighter's.
    let (mut over, _) = offline(Missile::Arrow, EAST);
    over.frames(90);
    let mut crowded = crate::rig::app();
    watch(crowded.world_mut());
    (0..2).for_each(|_| _ = crowded.fighter(SyncTransform));
    app.frames(8);
    for mut app in [app, over, offline(Missile::Pet, EAST).0, crowded] {
        app.prowess().load(&save, &LoadOptions::new()).unwrap();
        app.frame(0);
        let (arrow, hero) = (the_spawn(app.world_mut()), find(app.world_mut(), HERO));
        assert_near(app.place(arrow), Vec3::X * 2.0);
        let (kind, instigator, _) = dressed(app.world()).last().unwrap();
        assert_eq!((kind.as_str(), *instigator), ("Fly", Some(hero)));
        app.frames(90);
        assert_eq!(app.actors(), [hero]);
    }
}

#[test]
fn a_body_is_the_games_to_move_once_it_has_landed() {
    let (mut app, _) = offline(Missile::ThrownPet, EAST);
    let pet = the_spawn(app.world_mut());
    app.frames(8);
    assert_eq!(app.prowess().state::<Pose>(pet), None);
    let in_flight = app.prowess().save().unwrap();
    app.frames(60);
    assert_near(app.place(pet), Vec3::X * 15.0);
    app.world_mut().get_mut::<Transform>(pet).unwrap().translation = Vec3::Z;
    app.frames(2);
    let moved = app.prowess().save().unwrap();
    for (save, place) in [(&in_flight, Vec3::X * 2.25), (&moved, Vec3::Z)] {
        app.prowess().load(save, &LoadOptions::new()).unwrap();
        app.frames(1);
        assert_near(app.place(pet), place);
    }
}

#[test]
fn the_owner_has_one_entity_from_the_tick_of_the_cast() {
    let mut client = online(HERO, Missile::Arrow, UP);
    let before = corrections(&client);
    let hero = launch_as(client.world_mut(), HERO);
    client.frames(1);
    let arrow = the_spawn(client.world_mut());
    for tick in 1..70 {
        client.frames(1);
        assert_near(client.place(arrow), Vec3::Y * 0.25 * tick as f32);
    }
    assert_eq!(client.prowess().state::<Pose>(arrow), None);
    client.frames(60);
    assert_eq!(dressed(client.world()), [("Fly".into(), Some(hero), Vec3::ZERO)]);
    assert_eq!((dressed(remote(&mut client)).len(), corrections(&client)), (1, before));
    assert!(spawns(client.world_mut()).is_empty() && spawns(remote(&mut client)).is_empty());
}

#[test]
fn replays_neither_double_a_spawn_nor_leave_one_behind() {
    let mut client = online(HERO, Missile::Arrow, UP);
    let foe = find(remote(&mut client), FOE);
    remote(&mut client).get_mut::<Transform>(foe).unwrap().translation = Vec3::Y * 1.5;
    client.frames(30);
    let before = corrections(&client);
    launch_as(client.world_mut(), HERO);
    for _ in 0..40 {
        let hero = find(remote(&mut client), HERO);
        remote(&mut client).get_mut::<Transform>(hero).unwrap().translation.z += 0.001;
        client.frames(1);
    }
    assert!(corrections(&client) > before);
    assert_eq!((dressed(client.world()).len(), spawns(client.world_mut()).len()), (1, 0));
}

#[test]
fn a_refused_cast_takes_its_entity_back() {
    let mut client = online(HERO, Missile::Arrow, UP);
    let hero = find(remote(&mut client), HERO);
    remote(&mut client).resource_mut::<Prowess>().add_tag(hero, tags::Status::Stunned).unwrap();
    launch_as(client.world_mut(), HERO);
    client.frames(1);
    the_spawn(client.world_mut());
    client.frames(30);
    assert!(spawns(client.world_mut()).is_empty() && dressed(remote(&mut client)).is_empty());
}

#[test]
fn a_viewer_sees_a_flight_with_no_pose_and_the_cue_at_its_end() {
    let mut client = online(FOE, Missile::Arrow, UP);
    launch_as(remote(&mut client), FOE);
    client.frames(20);
    let arrow = the_spawn(client.world_mut());
    for _ in 0..30 {
        let from = client.place(arrow);
        client.frames(1);
        assert_near(client.place(arrow), from + Vec3::Y * 0.25);
    }
    assert_eq!(client.prowess().state::<Pose>(arrow), None);
    client.frames(60);
    let foe = find(client.world_mut(), FOE);
    assert!(matches!(dressed(client.world()), [(_, by, at)] if *by == Some(foe) && at.x == 10.0));
    assert!(spawns(client.world_mut()).is_empty());
    assert_eq!(client.heard::<CueEvent>().len(), 1);
}

#[test]
fn a_body_is_synced_after_its_flight_to_its_owner_and_to_viewers() {
    for (who, start) in [(HERO, Vec3::ZERO), (FOE, Vec3::X * 10.0)] {
        let mut client = online(who, Missile::ThrownPet, UP);
        launch_as(if who == HERO { client.world_mut() } else { remote(&mut client) }, who);
        client.frames(30);
        let pet = the_spawn(client.world_mut());
        assert_eq!(client.prowess().state::<Pose>(pet), None);
        client.frames(60);
        assert_near(client.place(pet), start + Vec3::Y * 15.0);
        let theirs = the_spawn(remote(&mut client));
        remote(&mut client).get_mut::<Transform>(theirs).unwrap().translation = Vec3::Z;
        client.frames(30);
        assert_eq!((client.place(pet), dressed(client.world()).len()), (Vec3::Z, 1));
    }
}
