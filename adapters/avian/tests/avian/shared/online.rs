use std::time::Duration;

use bevy::prelude::*;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;
use prowess::net::LinkConditions;
use prowess::target::{ActorQuery, OverlapQuery};

use super::avian::math::Vector;
use super::avian::prelude::{LinearVelocity, RigidBody};
use super::ball;
use super::plugin::ProwessAvianPlugin;
use super::rig::*;
use crate::game::*;

/// From an actor to its one collider.
const ARM: Vec3 = Vec3::new(0.0, 3.0, 0.0);

fn dress(added: On<Add, Actor>, mut commands: Commands) {
    commands.entity(added.entity).with_child((Transform::from_translation(ARM), ball(0.4)));
}

/// A client that is 200 ms from its server, and the foe's entity there.
fn joined(foe: impl Bundle) -> (App, Entity) {
    let [mut server, mut client] = [(); 2].map(|()| app(ProwessAvianPlugin::default()));
    server.add_plugins(ServerPlugin::default()).add_observer(dress);
    fighter(server.world_mut(), (SyncTransform, OwnedBy(LocalServer::CLIENT)));
    let foe = fighter(server.world_mut(), (SyncTransform, at(10.0, 0.0), foe));
    let lag = LinkConditions::default().round_trip(Duration::from_millis(200), Duration::ZERO);
    client.add_plugins(ClientPlugin::default()).add_observer(dress);
    client.insert_resource(LocalServer::new(server, lag).unwrap()).finish();
    (0..90).for_each(|_| client.update());
    (client, foe)
}

fn remote(client: &mut App) -> &mut World {
    client.world_mut().resource_mut::<LocalServer>().into_inner().world_mut()
}

/// Makes each tick aim at where it sees the foe's collider.
fn track(
    mut commands: Commands,
    hero: Single<Entity, With<Predicted>>,
    foe: Single<&Transform, (With<Actor>, Without<Predicted>)>,
) {
    commands.entity(*hero).insert(Aim(foe.transform_point(ARM)));
}

/// Shoots, and gives the foe's health on the server.
fn snipe(client: &mut App, foe: Entity) -> f32 {
    client.add_systems(ProwessTick, track.in_set(TickSystems::BeforeStep));
    let world = client.world_mut();
    let hero = world.query_filtered::<Entity, With<Predicted>>().single(world).unwrap();
    world.resource_mut::<Prowess>().press(hero, tags::Input::Snipe).unwrap();
    (0..30).for_each(|_| client.update());
    client.world_mut().resource_mut::<Prowess>().confirm(hero).unwrap();
    client.update();
    assert!(!client.world().resource::<Prowess>().is_running(hero, Snipe), "it is predicted");
    (0..30).for_each(|_| client.update());
    remote(client).resource::<Prowess>().value(foe, Vitals::HEALTH).unwrap()
}

#[test]
fn a_shot_at_a_body_that_avian_moves_is_checked_where_the_shooter_saw_it() {
    let (mut client, foe) = joined(RigidBody::Kinematic);
    // It covers seven of its widths in the round trip.
    remote(&mut client).entity_mut(foe).insert(LinearVelocity(Vector::Y * 30.0));
    assert_eq!(snipe(&mut client, foe), 90.0);

    let server = remote(&mut client);
    let now = server.get::<Transform>(foe).unwrap().transform_point(ARM);
    let finds = |center: Vec3, ticks_ago: Option<u64>| {
        server.view_game(|prowess, game| {
            let (foe, mut is_found) = (prowess.actor(foe).unwrap(), false);
            let hero = prowess.system().actors().find(|&it| it != foe).unwrap();
            let mut query = OverlapQuery::new(hero, center.into(), 0.5);
            query.seen_at = ticks_ago.map(|ago| prowess.system().tick() - ago);
            game.overlap(&query, &mut |actor| is_found |= actor == foe);
            is_found
        })
    };
    let then = now - Vec3::Y * 10.0;
    assert_eq!([finds(now, None), finds(then, None)], [true, false]);
    assert_eq!([finds(now, Some(19)), finds(then, Some(19))], [false, true]);
}

#[test]
fn a_shot_at_a_turning_actors_limb_is_checked_as_it_was_turned() {
    let (mut client, foe) = joined(());
    let turn = move |mut places: Query<&mut Transform>| places.get_mut(foe).unwrap().rotate_z(0.08);
    let mut schedules = remote(&mut client).resource_mut::<Schedules>();
    schedules.add_systems(ProwessTick, turn.in_set(TickSystems::BeforeStep));
    assert_eq!(snipe(&mut client, foe), 90.0);
}

#[test]
fn a_tick_that_is_sent_after_avian_has_stepped_has_the_places_that_shots_are_checked_by() {
    let (mut client, foe) = joined(RigidBody::Kinematic);
    let server = remote(&mut client);
    // As the replicon plugin does.
    server.resource_mut::<ProwessServer>().set_sends_late(true);
    let end_tick = ProwessServer::end_tick.after(ProwessSystems::Publish);
    server.resource_mut::<Schedules>().add_systems(PostUpdate, end_tick);
    server.entity_mut(foe).insert(LinearVelocity(Vector::Y * 30.0));
    let foe = server.resource::<Prowess>().actor(foe).unwrap();
    (0..30).for_each(|_| client.update());

    let world = client.world();
    let sent = world.resource::<Prowess>().system().state::<Pose>(foe).unwrap().translation;
    assert!(sent[1] > 5.0, "it has moved");
    let mut query = ActorQuery::new(foe);
    query.seen_at = world.resource::<ProwessClient>().state_tick::<Pose>(foe);
    assert_near(sent, remote(&mut client).view_game(|_, game| game.position(&query)).unwrap());
}
