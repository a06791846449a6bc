//! What a client draws. `--nocapture` prints the figures.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;
use prowess::net::LinkConditions;

use crate::game::*;
use crate::net::*;
use crate::rig::*;

/// Units a second, for an axis of length 1.
const SPEED: f32 = 7.5;

/// A round trip of 200 ms.
fn over_link(jitter_ms: u64, loss: f32) -> App {
    let mut client = joined(ServerPlugin::default(), 0.0);
    let [trip, jitter] = [200, jitter_ms].map(Duration::from_millis);
    let link = LinkConditions::default().round_trip(trip, jitter).loss(loss);
    client.world_mut().resource_mut::<LocalServer>().set_conditions(link).unwrap();
    client
}

fn steer_foe(client: &mut App, push: Vec2) {
    let (mut axes, foe) = (InputAxes::default(), find(remote(client), FOE));
    axes.set(tags::Input::Move, push);
    remote(client).entity_mut(foe).insert(axes);
}

fn on_server(client: &mut App, who: Skin) -> Mut<'_, Transform> {
    let entity = find(remote(client), who);
    remote(client).get_mut::<Transform>(entity).unwrap()
}

/// Where someone is drawn now, and on each frame of the coming `seconds`.
fn film(client: &mut App, who: Skin, fps: u32, seconds: f32) -> Vec<Transform> {
    client.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / fps));
    let mut frames = vec![part::<Transform>(client.world_mut(), who)];
    for _ in 0..(seconds * fps as f32) as u32 {
        client.update();
        frames.push(part(client.world_mut(), who));
    }
    frames
}

fn steps(film: &[Transform]) -> impl Iterator<Item = f32> {
    film.windows(2).map(|pair| pair[0].translation.distance(pair[1].translation))
}

fn range(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::INFINITY, 0.0), |(least, most), it| (least.min(it), most.max(it)))
}

/// The least and the largest step of a steady runner, as shares of what it runs in a frame.
fn strides(client: &mut App, fps: u32) -> (f32, f32) {
    steer_foe(client, Vec2::Y);
    film(client, FOE, fps, 3.0);
    range(steps(&film(client, FOE, fps, 10.0)).map(|step| step * fps as f32 / SPEED))
}

#[test]
fn a_steady_runner_is_drawn_at_a_steady_speed_at_any_frame_rate() {
    for fps in [24, 60, 144] {
        let (least, most) = strides(&mut over_link(0, 0.0), fps);
        println!("{fps} fps, clean link: steps of {least:.2} to {most:.2}");
        assert!(least > 0.89 && most < 1.11, "{fps}: {least} to {most}");
    }
}

#[test]
fn loss_and_jitter_do_not_make_a_runner_jump() {
    for fps in [24, 60, 144] {
        let (least, most) = strides(&mut over_link(40, 0.1), fps);
        println!("{fps} fps, bad link: steps of {least:.2} to {most:.2}");
        assert!(most < 1.25, "{fps}: {least} to {most}");
    }
}

#[test]
fn without_smoothing_a_runner_moves_with_each_update() {
    let turn_off = |world: &mut World| world.resource_mut::<Smoothing>().enabled = false;
    let take_over = |world: &mut World| world.resource_mut::<ProwessClient>().set_seen_tick(7);
    for (stop, is_own) in [(turn_off as fn(&mut World), false), (take_over, true)] {
        let mut client = over_link(0, 0.0);
        stop(client.world_mut());
        let (least, most) = strides(&mut client, 144);
        println!("144 fps, not smoothed: steps of {least:.2} to {most:.2}");
        assert!(least == 0.0 && (most - 7.2).abs() < 0.01, "{least} to {most}");
        let client = client.world().resource::<ProwessClient>();
        assert_eq!(client.seen_tick(), if is_own { 7 } else { client.server_tick() });
    }
}

#[test]
fn a_runner_sets_off_and_stops_without_a_jump_and_ends_where_the_server_has_it() {
    for (jitter, loss, limit) in [(0, 0.0, 1.11), (40, 0.2, 2.5)] {
        let mut client = over_link(jitter, loss);
        let mut frames = film(&mut client, FOE, 144, 2.0);
        for push in [Vec2::Y, Vec2::ZERO, Vec2::X, Vec2::ZERO].repeat(4) {
            steer_foe(&mut client, push);
            frames.extend(film(&mut client, FOE, 144, 0.53));
        }
        let (_, most) = range(steps(&frames).map(|step| step * 144.0 / SPEED));
        assert!(most < limit, "{most}");
        let last = film(&mut client, FOE, 144, 2.0).pop().unwrap();
        assert_eq!(last, *on_server(&mut client, FOE));
    }
}

#[test]
fn a_turn_is_drawn_at_a_steady_speed() {
    let mut client = over_link(0, 0.0);
    let spin = |all: Query<(&Skin, &mut Transform)>| {
        all.into_iter().filter(|it| *it.0 == FOE).for_each(|mut it| it.1.rotate_y(0.2));
    };
    remote(&mut client).resource_mut::<Schedules>().add_systems(ProwessTick, spin);
    film(&mut client, FOE, 144, 1.0);
    let frames = film(&mut client, FOE, 144, 2.0);
    let turns = frames.windows(2).map(|pair| pair[0].forward().angle_between(*pair[1].forward()));
    let (least, most) = range(turns.map(|turn| turn * 144.0 / 12.0));
    assert!(least > 0.85 && most < 1.15, "{least} to {most}");
}

#[test]
fn a_teleport_is_never_drawn_on_its_way() {
    for (who, push, loss) in
        [(FOE, Vec2::ZERO, 0.0), (FOE, Vec2::Y, 0.0), (FOE, Vec2::Y, 0.2), (HERO, Vec2::ZERO, 0.0)]
    {
        let mut client = over_link(0, loss);
        steer_foe(&mut client, push);
        for from in [0.0, 20.0, 40.0] {
            on_server(&mut client, who).translation.z = from + 20.0;
            let frames = film(&mut client, who, 144, 1.5);
            let depths: Vec<_> = frames.iter().map(|it| it.translation.z - from).collect();
            assert!(depths.iter().all(|&z| z == 0.0 || z == 20.0), "{depths:?}");
            assert_eq!(depths.last(), Some(&20.0));
        }
    }
}

#[test]
fn a_runner_in_a_game_of_pixels_is_not_taken_to_teleport() {
    let mut client = over_link(0, 0.0);
    steer_foe(&mut client, Vec2::Y * 40.0);
    let (_, most) = range(steps(&film(&mut client, FOE, 144, 2.0)));
    assert!((0.9..1.25).contains(&(most * 144.0 / (40.0 * SPEED))), "{most}");
}

#[test]
fn a_correction_eases_while_ticks_and_scripts_have_the_true_place() {
    #[derive(Resource, Default)]
    struct InTicks(Vec<f32>);
    let mut client = over_link(0, 0.0);
    let note = |hero: Single<&Transform, With<Predicted>>, mut seen: ResMut<InTicks>| {
        seen.0.push(hero.translation.z);
    };
    let ask = |world: &mut World| {
        let hero = find(world, HERO);
        let place = world.with_game(|prowess, game| {
            game.position(&prowess::target::ActorQuery::new(prowess.actor(hero).unwrap()))
        });
        let stored = world.resource::<Prowess>().state::<Pose>(hero).unwrap().translation;
        world.resource_mut::<InTicks>().0.extend([place.unwrap()[2], stored[2]]);
    };
    client.init_resource::<InTicks>().add_systems(FixedUpdate, note).add_systems(Last, ask);
    let before = corrections(&client);

    on_server(&mut client, HERO).translation.z = 2.0;
    let frames = film(&mut client, HERO, 144, 1.0);
    let (_, most) = range(steps(&frames));
    let moves = steps(&frames).filter(|&step| step > 0.0).count();
    println!("144 fps, a correction of 2: {moves} steps of at most {most:.2}");
    assert!(most < 0.2 && moves == 22, "{moves} of at most {most}");
    assert!(frames.is_sorted_by_key(|frame| frame.translation.z));
    assert_eq!(frames.last().unwrap().translation, Vec3::Z * 2.0);
    assert!(client.world().resource::<InTicks>().0.iter().all(|&z| z == 0.0 || z == 2.0));
    assert_eq!(corrections(&client), before + 1);
}

#[test]
fn a_game_that_writes_to_an_easing_transform_stores_only_its_own_change() {
    let mut client = over_link(0, 0.0);
    let hero = find(client.world_mut(), HERO);
    on_server(&mut client, HERO).translation.z = 2.0;
    while client.place(hero).z == 0.0 {
        client.frames(1);
    }
    client.world_mut().get_mut::<Transform>(hero).unwrap().scale = Vec3::splat(3.0);
    client.frame(0);
    assert!(client.place(hero).z < 1.0);
    let pose = client.prowess().state::<Pose>(hero).unwrap();
    assert_eq!((pose.translation, pose.scale), ([0.0, 0.0, 2.0], [3.0; 3]));
}

#[test]
fn a_runner_that_is_given_to_the_player_is_predicted_from_its_latest_pose() {
    let mut client = over_link(0, 0.0);
    steer_foe(&mut client, Vec2::Y);
    client.frames(30);
    steer_foe(&mut client, Vec2::ZERO);
    client.frames(3);
    let (before, foe) = (corrections(&client), find(remote(&mut client), FOE));
    remote(&mut client).entity_mut(foe).insert(OwnedBy(LocalServer::CLIENT));
    let last = film(&mut client, FOE, 60, 1.0).pop().unwrap();
    assert_eq!((last, corrections(&client)), (*on_server(&mut client, FOE), before));
}

#[test]
fn smoothing_goes_on_after_the_server_turns_its_clock_back() {
    let mut client = over_link(0, 0.0);
    let mut snapshot = Snapshot::default();
    remote(&mut client).resource::<Prowess>().system().snapshot(&mut snapshot);
    strides(&mut client, 60);
    remote(&mut client).resource_mut::<Prowess>().restore(&snapshot).unwrap();
    let (least, most) = strides(&mut client, 60);
    assert!(least > 0.89 && most < 1.11, "{least} to {most}");
}

#[test]
fn every_shot_at_where_a_fast_runner_is_drawn_hits() {
    for (fps, jitter, loss) in [(30, 0, 0.0), (144, 0, 0.0), (60, 40, 0.1), (144, 40, 0.1)] {
        let mut client = over_link(jitter, loss);
        // It keeps its aim on what it draws, as a player would.
        let aim = |all: Query<(&Skin, &Transform)>, mut hero: Single<&mut Aim, With<Predicted>>| {
            hero.0 = all.iter().find(|it| *it.0 == FOE).unwrap().1.translation;
        };
        let hero = find(client.world_mut(), HERO);
        client.add_systems(Update, aim).world_mut().entity_mut(hero).insert(Aim(Vec3::X));
        film(&mut client, FOE, fps, 2.0);
        // It runs its own width in two ticks, and turns round after each shot.
        on_server(&mut client, FOE).translation.y = -14.0;
        for way in [4.0, -4.0].repeat(4) {
            steer_foe(&mut client, Vec2::Y * way);
            client.tap(KeyCode::KeyG);
            film(&mut client, FOE, fps, 0.71);
            client.tap(KeyCode::Enter);
            film(&mut client, FOE, fps, 0.23);
        }
        film(&mut client, FOE, fps, 1.0);
        let health = part::<ActorAttributes>(remote(&mut client), FOE).get(Vitals::HEALTH);
        assert_eq!(health, Some(20.0), "{fps} fps, loss {loss}");
    }
}
