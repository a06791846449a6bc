use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimePlugin;
use bevy_prowess::prelude::*;
use bevy_prowess::{CallError, NotAnActor};

use crate::game::*;
use crate::rig::*;

#[test]
fn the_system_takes_one_step_for_each_fixed_step() {
    let mut app = app();
    [0, 1, 3, 0, 2].into_iter().for_each(|steps| app.frame(steps));
    assert_eq!(app.prowess().system().tick(), 6);
    assert_eq!(app.world().resource::<Time<Fixed>>().timestep().as_micros(), 16_666);
}

#[test]
fn the_default_plugin_takes_its_rate_from_fixed_time() {
    let mut app = App::new();
    app.insert_resource(Time::<Fixed>::from_hz(30.0));
    app.add_plugins((TimePlugin, ProwessPlugin::default()));
    assert_eq!(app.prowess().system().tick_rate(), 30);
}

#[test]
fn pausing_virtual_time_pauses_effects() {
    let mut app = app();
    let hero = app.fighter(());
    app.command(hero, |hero| _ = hero.apply(Burn));
    app.frames(9);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.frames(50);
    assert!(app.prowess().has_tag(hero, tags::Status::Burning));
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.frames(1);
    assert!(!app.prowess().has_tag(hero, tags::Status::Burning));
}

#[test]
fn despawning_an_entity_or_removing_actor_removes_the_actor() {
    let mut app = app();
    let (first, second) = (app.fighter(()), app.fighter(()));
    app.world_mut().despawn(first);
    app.world_mut().entity_mut(second).remove::<Actor>();
    app.frames(1);
    assert_eq!(app.prowess().system().actors().count(), 0);
    assert!(!app.world().entity(second).contains::<ActorAttributes>());
}

#[test]
fn an_entity_that_becomes_an_actor_again_keeps_its_synced_components() {
    let mut app = app();
    let hero = app.fighter(Skin(5));
    app.frames(1);
    app.world_mut().entity_mut(hero).remove::<Actor>().insert(Actor);
    app.frames(1);
    assert_eq!(app.world().get(hero), Some(&Skin(5)));
    assert_eq!(app.prowess().state(hero), Some(&Skin(5)));
}

#[test]
fn inserting_actor_again_keeps_the_actor() {
    let mut app = app();
    let hero = app.fighter(());
    let actor = app.prowess().actor(hero);
    app.world_mut().entity_mut(hero).insert(Actor);
    assert_eq!(app.prowess().actor(hero), actor);
}

#[test]
fn entities_follow_actors_that_the_system_gains_and_loses() {
    let mut app = app();
    let actor = app.prowess().system_mut().spawn();
    app.frame(0);
    assert_eq!(app.actors(), [app.prowess().entity(actor).unwrap()]);
    app.prowess().system_mut().despawn(actor).unwrap();
    app.frame(0);
    assert_eq!(app.actors(), []);
}

#[test]
fn a_call_on_a_despawned_entity_is_a_typed_error_and_a_command_is_a_message() {
    let mut app = app();
    app.listen::<CallFailed>();
    let ghost = app.fighter(());
    app.command(ghost, |ghost| {
        let entity = ghost.id();
        ghost.commands().entity(entity).despawn();
        ghost.apply(Wound).activate(Jab);
    });
    let error = app.prowess().apply(ghost, Wound).unwrap_err();
    assert!(matches!(error, CallError::NotAnActor(NotAnActor { entity, .. }) if entity == ghost));
    app.frames(1);
    let errors: Vec<_> = app.heard::<CallFailed>().iter().map(|f| f.error.to_string()).collect();
    assert_eq!(errors, [error.to_string(), error.to_string()]);
}

#[test]
fn abilities_goes_with_a_query_that_moves_actors_and_reports_refusals() {
    let mut app = app();
    app.listen::<CallFailed>();
    let hero = app.fighter(Transform::default());
    let jab = move |mut abilities: Abilities, _: Query<&mut Transform>| {
        abilities.activate(hero, Jab);
    };
    app.world_mut().run_system_once(jab).unwrap();
    app.prowess().add_tag(hero, tags::Status::Stunned).unwrap();
    app.world_mut().run_system_once(jab).unwrap();
    app.frame(0);
    assert_eq!(app.value(hero, Vitals::JABS), 1.0);
    let [failed] = &app.heard::<CallFailed>()[..] else { panic!("one refusal") };
    assert!(failed.refusal().unwrap().to_string().contains("Status.Stunned"));
}

#[test]
fn queries_see_a_change_only_in_the_component_that_changed() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Entity>, Vec<Entity>);
    let mut app = app();
    app.init_resource::<Seen>().add_systems(
        Last,
        |tags: Query<Entity, Changed<ActorTags>>,
         values: Query<Entity, Changed<ActorAttributes>>,
         mut seen: ResMut<Seen>| {
            *seen = Seen(tags.iter().collect(), values.iter().collect())
        },
    );
    let [burnt, hurt, busy] = [(); 3].map(|()| app.fighter(()));
    app.frames(1);

    app.prowess().apply(burnt, Burn).unwrap();
    app.prowess().apply(hurt, Wound).unwrap();
    app.prowess().press(busy, tags::Input::Charge).unwrap();
    app.frames(1);
    let Seen(tags, values) = app.world().resource();
    assert_eq!((&tags[..], &values[..]), (&[burnt][..], &[hurt][..]));
    assert!(app.world().get::<ActorTags>(burnt).unwrap().has(tags::Status));
    assert_eq!(app.value(hurt, Vitals::HEALTH), 90.0);

    app.frames(1);
    let Seen(tags, values) = app.world().resource();
    assert!(tags.is_empty() && values.is_empty());
}

#[test]
fn what_startup_spawns_can_be_queried_in_the_first_update() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ProwessPlugin::new(60)))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Actor).add_attributes(Vitals::default());
        })
        .add_systems(Update, |values: Single<&ActorAttributes>, mut commands: Commands| {
            commands.spawn(Skin(values.get(Vitals::HEALTH).unwrap() as u8));
        })
        .update();
    let world = app.world_mut();
    assert_eq!(world.query::<&Skin>().single(world).unwrap(), &Skin(100));
}
