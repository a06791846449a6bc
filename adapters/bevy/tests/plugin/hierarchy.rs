//! Actors that are the children of other entities.

use bevy::prelude::*;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::game::*;
use crate::net::{FOE, find, joined, remote};
use crate::rig::*;

const RIDER: Skin = Skin(7);
const SEAT: Transform = Transform::from_xyz(0.0, 1.0, 0.0);
const CART: Transform = Transform::from_xyz(20.0, 0.0, 0.0);

/// Goes back to where it started, ten ticks later.
#[ability]
struct Recall;

#[script]
impl Ability for Recall {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let start: Pose = cx.state_mut::<Pose>().clone();
        cx.wait(ticks(10)).await;
        *cx.state_mut::<Pose>() = start.clone();
        Ok(())
    }
}

fn pose(app: &mut App, entity: Entity) -> Vec3 {
    app.prowess().state::<Pose>(entity).unwrap().translation.into()
}

fn seat_riders_on(app: &mut App, cart: Entity) {
    app.add_observer(move |added: On<Add, Actor>, mut commands: Commands| {
        commands.entity(added.entity).insert(ChildOf(cart));
    });
}

#[test]
fn a_load_that_loses_an_entity_takes_its_meshes_and_spares_the_actors_under_it() {
    let mut app = app();
    let hero = app.fighter((SyncTransform, Transform::from_xyz(3.0, 0.0, 0.0)));
    let pet = app.fighter(SEAT);
    app.frames(1);
    let bytes = app.prowess().save().unwrap();

    let horse = app.fighter((SyncTransform, CART));
    let saddle = app.world_mut().spawn((SEAT, ChildOf(horse))).id();
    app.world_mut().entity_mut(saddle).add_children(&[hero, pet]);
    let hat = app.world_mut().spawn(ChildOf(hero)).id();
    app.frames(1);
    app.prowess().load(&bytes, &LoadOptions::new()).unwrap();
    app.frames(1);

    let exists = [horse, saddle, hero, pet, hat].map(|it| app.world().get_entity(it).is_ok());
    assert_eq!(exists, [false, false, true, true, true]);
    assert_eq!([app.place(hero), app.place(pet)], [Vec3::X * 3.0, vec3(20.0, 2.0, 0.0)]);
    assert_eq!(app.prowess().value(hero, Vitals::HEALTH), Ok(100.0));
}

#[test]
fn a_restored_actor_outlives_any_other_relationship_to_a_lost_entity() {
    #[derive(Component)]
    #[relationship(relationship_target = Pets)]
    struct PetOf(Entity);
    #[derive(Component)]
    #[relationship_target(relationship = PetOf, linked_spawn)]
    struct Pets(Vec<Entity>);

    let mut app = app();
    let pet = app.fighter(RIDER);
    app.frames(1);
    let bytes = app.prowess().save().unwrap();
    let owner = app.fighter(());
    app.world_mut().entity_mut(pet).insert(PetOf(owner));
    app.prowess().load(&bytes, &LoadOptions::new()).unwrap();
    app.frames(1);
    let [pet] = app.actors()[..] else { panic!("one actor") };
    assert_eq!((app.value(pet, Vitals::HEALTH), app.world().get(pet)), (100.0, Some(&RIDER)));
}

#[test]
fn a_client_keeps_the_rider_of_a_mount_that_the_server_despawns() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    remote(&mut client).spawn((Actor, RIDER, SyncTransform, Transform::from_xyz(10.0, 1.0, 0.0)));
    client.frames(30);
    let [mount, rider] = [FOE, RIDER].map(|skin| find(client.world_mut(), skin));
    client.world_mut().entity_mut(rider).insert((ChildOf(mount), SEAT));
    let their_mount = find(remote(&mut client), FOE);
    remote(&mut client).despawn(their_mount);
    client.frames(30);
    assert!(client.world().get_entity(mount).is_err());
    assert_eq!(client.place(rider), vec3(10.0, 1.0, 0.0));
}

#[test]
fn a_client_sees_a_child_where_it_is_in_the_world_with_or_without_its_parent() {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let their_mount = find(remote(&mut client), FOE);
    remote(&mut client).spawn((Actor, RIDER, SyncTransform, SEAT, ChildOf(their_mount)));
    let ride_to = |client: &mut App, x| {
        remote(client).get_mut::<Transform>(their_mount).unwrap().translation.x = x;
        client.frames(30);
    };
    ride_to(&mut client, 10.0);
    let [mount, rider] = [FOE, RIDER].map(|skin| find(client.world_mut(), skin));
    assert_eq!(client.place(rider), vec3(10.0, 1.0, 0.0));
    ride_to(&mut client, 12.0);
    assert_eq!(client.place(rider), vec3(12.0, 1.0, 0.0));

    client.world_mut().entity_mut(rider).insert(ChildOf(mount));
    client.frames(1);
    assert_eq!(client.place(rider), SEAT.translation);
    ride_to(&mut client, 15.0);
    assert_eq!(client.place(rider), SEAT.translation);
    client.world_mut().entity_mut(rider).remove::<ChildOf>();
    client.frames(1);
    assert_eq!(client.place(rider), vec3(15.0, 1.0, 0.0));
}

#[test]
fn a_script_moves_a_child_in_world_space() {
    let mut app = app();
    let tipped = CART.with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let cart = app.world_mut().spawn(tipped.with_scale(Vec3::splat(2.0))).id();
    let rider = app.fighter((SyncTransform, SEAT, ChildOf(cart)));
    app.command(rider, |rider| _ = rider.activate(Blink));
    app.frames(12);
    assert!(pose(&mut app, rider).abs_diff_eq(vec3(18.0, 5.0, 0.0), 1e-4));
    assert!(app.place(rider).abs_diff_eq(vec3(2.5, 1.0, 0.0), 1e-4));

    app.world_mut().entity_mut(rider).remove::<ChildOf>();
    app.frames(1);
    assert_eq!(pose(&mut app, rider), app.place(rider));
}

#[test]
fn a_load_gives_a_child_and_its_parent_their_very_transforms() {
    let mut app = app();
    let askew = |by: f32| {
        let turn = Quat::from_euler(EulerRot::XYZ, by, 0.7, -by);
        Transform::from_xyz(by, 1000.1, -0.3).with_rotation(turn).with_scale(vec3(0.3, by, 7.0))
    };
    let [mount, rider] = [1.1, 2.3].map(|by| app.fighter((SyncTransform, askew(by))));
    let pet = app.fighter((SyncTransform, askew(0.9), ChildOf(rider)));
    app.world_mut().entity_mut(mount).insert(ChildOf(pet));
    app.frames(1);
    let bytes = app.prowess().save().unwrap();
    for entity in [mount, rider, pet] {
        app.world_mut().entity_mut(entity).insert(CART);
    }
    app.frames(1);
    app.prowess().load(&bytes, &LoadOptions::new()).unwrap();
    app.frames(1);
    let loaded = [mount, rider, pet].map(|it| *app.world().get::<Transform>(it).unwrap());
    assert_eq!(loaded, [1.1, 2.3, 0.9].map(askew));
}

/// A rider on a cart, who started to recall from its seat and has since moved 2 along Z.
fn mid_recall() -> Vec<u8> {
    let mut app = app();
    let cart = app.world_mut().spawn(CART).id();
    let rider = app.fighter((SyncTransform, SEAT, RIDER, ChildOf(cart)));
    app.command(rider, |rider| _ = rider.grant(Recall).activate(Recall));
    app.world_mut().get_mut::<Transform>(rider).unwrap().translation.z = 2.0;
    app.frames(4);
    app.prowess().save().unwrap()
}

#[test]
fn a_loaded_child_is_in_its_place_before_it_has_its_parent_again() {
    let mut app = app();
    app.prowess().load(&mid_recall(), &LoadOptions::new()).unwrap();
    app.frames(1);
    let rider = find(app.world_mut(), RIDER);
    assert_eq!(app.place(rider), vec3(20.0, 1.0, 2.0));
    app.world_mut().spawn(CART).add_child(rider);
    app.frames(1);
    assert_eq!(app.place(rider), vec3(0.0, 1.0, 2.0));
}

#[test]
fn a_child_loads_onto_its_parent_from_a_save_of_any_version() {
    for bytes in [&mid_recall()[..], include_bytes!("rider.v1.save")] {
        let mut app = app();
        let cart = app.world_mut().spawn(CART).id();
        seat_riders_on(&mut app, cart);
        let report = app.prowess().load(bytes, &LoadOptions::new()).unwrap();
        assert!(report.changes().is_empty(), "{report:?}");
        app.frames(1);
        let rider = find(app.world_mut(), RIDER);
        assert_eq!(app.place(rider), vec3(0.0, 1.0, 2.0));
        assert_eq!(pose(&mut app, rider), vec3(20.0, 1.0, 2.0));
        app.frames(6);
        assert_eq!(app.place(rider), SEAT.translation);
        assert_eq!(pose(&mut app, rider), vec3(20.0, 1.0, 0.0));
    }
}
