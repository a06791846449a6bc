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
    for _ in 0..300 {
        let (place, radius) = (point(), point().x.abs() / 8.0);
        let entity = app.fighter((Transform::from_translation(place), Hurtbox::new(radius)));
        let actor = app.prowess().actor(entity).unwrap();
        sandbox.place(actor, place.into());
        sandbox.set_radius(actor, radius);
    }
    app.fighter(Transform::from_translation(Vec3::NAN));
    let hits = app.world().view_game(|prowess, game| {
        let asker = prowess.system().actors().next().unwrap();
        let mut hits = 0;
        for _ in 0..200 {
            let ray = TraceQuery::new(asker, point().into(), point().normalize().into(), 25.0);
            assert_eq!(game.trace(&ray), sandbox.trace(&ray));
            hits += usize::from(sandbox.trace(&ray).is_some());
            let ball = OverlapQuery::new(asker, point().into(), 6.0);
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            game.overlap(&ball, &mut |actor| ours.push(actor));
            sandbox.overlap(&ball, &mut |actor| theirs.push(actor));
            ours.sort();
            assert_eq!(ours, theirs);
        }
        hits
    });
    assert!(hits > 50);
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
