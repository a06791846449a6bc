use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::{Actors, Physics, TransformGame};
use prowess::target::{Hit, OverlapQuery, TraceQuery};

use crate::game::*;
use crate::rig::*;

/// Whom the shooter would hit now.
fn sights(app: &mut App, shooter: Entity) -> Option<Entity> {
    app.prowess().cancel(shooter, Snipe);
    app.command(shooter, |shooter| _ = shooter.activate(Snipe));
    let prowess = app.prowess();
    prowess.entity(prowess.preview(shooter).unwrap().targets.actor()?)
}

fn foe(app: &mut App, x: f32, y: f32, z: f32) -> Entity {
    app.fighter((Transform::from_xyz(x, y, z), OnTeam(2)))
}

#[test]
fn an_actor_aims_where_it_faces_unless_it_has_an_aim() {
    let mut app = app();
    let hero = app.fighter((Transform::default(), OnTeam(1)));
    let (ahead, right) = (foe(&mut app, 0.0, 0.0, -9.0), foe(&mut app, 9.0, 0.0, 0.0));
    foe(&mut app, 0.0, 0.0, -12.0);
    assert_eq!(sights(&mut app, hero), Some(ahead));
    app.world_mut().get_mut::<Transform>(hero).unwrap().look_to(Vec3::X, Vec3::Y);
    assert_eq!(sights(&mut app, hero), Some(right));
    app.world_mut().entity_mut(hero).insert(Aim(Vec3::NEG_Z * 3.0));
    assert_eq!(sights(&mut app, hero), Some(ahead));
}

#[test]
fn hurtboxes_teams_and_obstacles_decide_what_is_hit() {
    let mut app = app();
    let hero = app.fighter((Transform::default(), OnTeam(1)));
    let wide = foe(&mut app, 2.0, 0.0, -9.0);
    assert_eq!(sights(&mut app, hero), None);
    app.world_mut().entity_mut(wide).insert(Hurtbox::new(2.5));
    assert_eq!(sights(&mut app, hero), Some(wide));
    app.world_mut().entity_mut(wide).insert(OnTeam(1));
    assert_eq!(sights(&mut app, hero), None);
    app.world_mut().entity_mut(wide).insert(OnTeam(3));
    app.world_mut().spawn((Obstacle::new(Vec3::ONE), Transform::from_xyz(0.0, 0.0, -3.0)));
    assert_eq!(sights(&mut app, hero), None);
}

#[test]
fn a_child_is_found_where_its_parents_put_it_in_the_same_frame() {
    let mut app = app();
    let hero = app.fighter((Transform::default(), OnTeam(1)));
    let turned = Transform::from_xyz(4.0, 0.0, -9.0).looking_to(Vec3::NEG_X, Vec3::Y);
    let cart = app.world_mut().spawn(turned).id();
    let rider = app.fighter((Transform::from_xyz(0.0, 0.0, -4.0), OnTeam(2), ChildOf(cart)));
    assert_eq!(sights(&mut app, hero), Some(rider));
}

#[test]
fn in_two_dimensions_actors_face_x_and_their_layers_do_not_matter() {
    let mut app = app();
    app.insert_resource(TargetSpace::TWO_D);
    let hero = app.fighter((Transform::from_xyz(0.0, 0.0, 1.0), OnTeam(1)));
    let sprite = foe(&mut app, 9.0, 0.0, 50.0);
    assert_eq!(sights(&mut app, hero), Some(sprite));
}

#[test]
fn in_two_dimensions_spread_does_not_take_a_ray_off_the_plane() {
    let mut app = app();
    app.insert_resource(TargetSpace::TWO_D);
    let (hero, far) = (app.fighter(Transform::default()), foe(&mut app, 20.0, 0.0, 0.0));
    let [hero, far] = [hero, far].map(|entity| app.prowess().actor(entity).unwrap());
    for tilt in [-0.1, 0.1] {
        let direction = Vec3::new(1.0, 0.0, tilt).normalize().into();
        let ray = TraceQuery::new(hero, [1.0, 0.0, 0.0], direction, 30.0);
        let hit = app.world_mut().with_game(|_, game| game.trace(&ray));
        assert_eq!(hit.and_then(|hit| hit.actor), Some(far));
    }
}

#[test]
fn a_target_that_is_despawned_during_the_aim_is_missed() {
    let mut app = app();
    app.listen::<FaultEvent>();
    let hero = app.fighter((Transform::default(), OnTeam(1)));
    let (near, far) = (foe(&mut app, 0.0, 0.0, -5.0), foe(&mut app, 0.0, 0.0, -9.0));
    assert_eq!(sights(&mut app, hero), Some(near));
    app.world_mut().despawn(near);
    app.prowess().confirm(hero).unwrap();
    app.frames(1);
    assert_eq!(app.value(far, Vitals::HEALTH), 90.0);
    assert!(app.heard::<FaultEvent>().is_empty());
}

#[test]
fn traces_and_overlaps_agree_with_the_sandbox_however_many_a_tick_makes() {
    let mut state = 7_u64;
    let mut roll = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 40) as f32 / (1 << 24) as f32
    };
    let mut point = || vec3(roll(), roll(), roll()) * 40.0 - 20.0;
    let (mut app, mut sandbox) = (app(), Sandbox::default());
    let mut fighters: Vec<_> = (0..300).map(|_| app.fighter(Transform::default())).collect();
    let mut walls: Vec<_> = (0..30).map(|_| app.world_mut().spawn_empty().id()).collect();
    app.fighter(Transform::from_translation(Vec3::NAN));
    // Each round finds the index as the last one left it.
    for _ in 0..3 {
        for entity in fighters.split_off(fighters.len() - 20) {
            sandbox.remove(app.prowess().actor(entity).unwrap());
            app.world_mut().despawn(entity);
        }
        for &entity in &fighters {
            let (place, radius) = (point(), point().x.abs() / 8.0);
            let body = (Transform::from_translation(place), Hurtbox::new(radius));
            app.world_mut().entity_mut(entity).insert(body);
            let actor = app.prowess().actor(entity).unwrap();
            sandbox.place(actor, place.into());
            sandbox.set_radius(actor, radius);
        }
        app.world_mut().despawn(walls.remove(0));
        sandbox.clear_walls();
        for &entity in &walls {
            let (place, half) = (point(), point().abs() / 4.0);
            let wall = (Transform::from_translation(place), Obstacle::new(half));
            app.world_mut().entity_mut(entity).insert(wall);
            sandbox.add_wall((place - half).into(), (place + half).into());
        }
        let hits = app.world().view_game(|prowess, game| {
            let asker = prowess.system().actors().next().unwrap();
            let mut hits = 0;
            for radius in [0.0, 1.5].repeat(100) {
                let ray = TraceQuery::new(asker, point().into(), point().normalize().into(), 25.0);
                let ray = ray.with_radius(radius);
                assert_eq!(game.trace(&ray), sandbox.trace(&ray));
                hits += usize::from(sandbox.trace(&ray).is_some());
                let ball = OverlapQuery::new(asker, point().into(), 6.0);
                let (mut ours, mut theirs) = (Vec::new(), Vec::new());
                game.overlap(&ball, &mut |actor| ours.push(actor));
                sandbox.overlap(&ball, &mut |actor| theirs.push(actor));
                ours.sort();
                theirs.sort();
                assert_eq!(ours, theirs);
            }
            hits
        });
        assert!(hits > 50);
    }
}

/// What a ball meets on its way from the origin along +X, and how far along that is.
fn swept(app: &mut App, asker: Entity, radius: f32) -> Option<(Option<Entity>, f32)> {
    app.world().view_game(|prowess, game| {
        let ray = TraceQuery::new(prowess.actor(asker).unwrap(), [0.0; 3], [1.0, 0.0, 0.0], 20.0);
        let hit = game.trace(&ray.with_radius(radius))?;
        Some((hit.actor.and_then(|actor| prowess.entity(actor)), hit.point[0]))
    })
}

#[test]
fn a_swept_ball_strikes_actors_beside_the_ray_but_not_obstacles() {
    let mut app = app();
    let hero = app.fighter(Transform::default());
    let beside = foe(&mut app, 10.0, 3.0, 0.0);
    app.world_mut().spawn((Obstacle::new(Vec3::ONE), Transform::from_xyz(3.0, -2.0, 0.0)));
    assert_eq!(swept(&mut app, hero, 2.0), None);
    assert_eq!(swept(&mut app, hero, 4.5), Some((Some(beside), 6.0)));
    app.world_mut().spawn((Obstacle::new(Vec3::ONE), Transform::from_xyz(6.0, 0.0, 0.0)));
    assert_eq!(swept(&mut app, hero, 4.5), Some((None, 5.0)));
}

/// An engine that casts only rays, and has one wall at x = 8.
#[derive(SystemParam)]
struct Rays;

impl Physics for Rays {
    fn trace(&self, _: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        assert_eq!(query.radius, 0.0);
        query.against_plane([8.0, 0.0, 0.0], [-1.0, 0.0, 0.0])
    }
}

#[test]
fn physics_that_casts_only_rays_sweeps_a_ball_among_hurtboxes() {
    let mut app = app();
    app.use_physics::<Rays>();
    let hero = app.fighter(Transform::default());
    let beside = foe(&mut app, 10.0, 3.0, 0.0);
    assert_eq!(swept(&mut app, hero, 4.5), Some((Some(beside), 6.0)));
    assert_eq!(swept(&mut app, hero, 2.6), Some((None, 8.0)));
}

#[derive(Component)]
struct Magnet;

#[derive(SystemParam)]
struct Magnets<'w, 's>(Query<'w, 's, (Entity, &'static Transform), With<Magnet>>);

impl Physics for Magnets<'_, '_> {
    fn trace(&self, game: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        let Ok((entity, transform)) = self.0.single() else { return game.trace(query) };
        Some(Hit::on_actor(game.actor(entity)?, transform.translation.into(), game.up()))
    }

    fn sweep(&self, game: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        let (entity, transform) = self.0.single().ok()?;
        query.against_ball(game.actor(entity)?, transform.translation.into(), 3.0)
    }
}

#[test]
fn the_games_own_physics_sweeps_a_ball() {
    let mut app = app();
    app.use_physics::<Magnets>();
    let hero = app.fighter(Transform::default());
    let magnet = app.fighter((Transform::from_xyz(10.0, 0.0, 0.0), Magnet));
    assert_eq!(swept(&mut app, hero, 1.0), Some((Some(magnet), 6.0)));
    assert_eq!(swept(&mut app, hero, 0.0), Some((Some(magnet), 10.0)));
}

#[test]
fn the_games_own_physics_answers_traces() {
    let mut app = app();
    app.use_physics::<Magnets>();
    let hero = app.fighter((Transform::default(), OnTeam(1)));
    let (ahead, behind) = (foe(&mut app, 0.0, 0.0, -9.0), foe(&mut app, 0.0, 0.0, 9.0));
    assert_eq!(sights(&mut app, hero), Some(ahead));
    app.world_mut().entity_mut(behind).insert(Magnet);
    assert_eq!(sights(&mut app, hero), Some(behind));
}

#[derive(Resource)]
struct Weather(u8);

#[ability]
struct Look;

#[script]
impl Ability for Look {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let entity = cx.game::<Actors>().unwrap().entity(cx.actor()).unwrap();
        let skin = cx.game::<World>().unwrap().get::<Skin>(entity).unwrap().0;
        let weather = cx.game::<Weather>().unwrap().0;
        cx.state_mut::<Skin>().0 = skin + weather;
        Ok(())
    }
}

#[test]
fn a_script_reads_the_world_and_lent_resources() {
    let mut app = app();
    app.insert_resource(Weather(30)).lend_resource::<Weather>();
    let hero = app.fighter(Skin(4));
    app.command(hero, |hero| _ = hero.grant(Look).activate(Look));
    assert_eq!(app.world().get(hero), Some(&Skin(34)));
}
