//! The inspector's pages, clicked through with no window.

mod screen;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_prowess::prelude::*;
use bevy_prowess::rollback;
use prowess::content::{Content, Pack};
use prowess::files::Source;
use prowess::net::LinkConditions;
use prowess_inspector::{EmbeddedInspectorPlugin, Inspector};
use screen::Screen;

#[attributes]
struct Vitals {
    #[attribute(default = 100.0)]
    health: f32,
}

#[effect(modifiers = [add(Vitals::HEALTH, -10.0)])]
struct Wound;

#[effect(modifiers = [add(Vitals::HEALTH, Self::AMOUNT)])]
struct Mend {
    amount: f32,
}

#[ability(activation = Activation::OnSpawn)]
struct Arrow;

#[script]
impl Ability for Arrow {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_target(Flight::straight(6.0, 30.0), Confirmation::Custom).await?;
        Ok(())
    }
}

#[ability]
struct Shoot;

#[script]
impl Ability for Shoot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.spawn(SpawnSpec::of(Arrow));
        Ok(())
    }
}

#[ability]
struct Shout {
    volume: f32,
}

#[script]
impl Ability for Shout {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(self.volume)).await;
        Ok(())
    }
}

fn app<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ProwessPlugin::new(60), EmbeddedInspectorPlugin, plugins))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app
}

fn prowess(app: &mut App) -> &mut Prowess {
    app.world_mut().resource_mut::<Prowess>().into_inner()
}

fn fighter(app: &mut App, name: &'static str, parts: impl Bundle) -> Entity {
    let entity = app.world_mut().spawn((Actor, Name::new(name), parts)).id();
    prowess(app).add_attributes(entity, Vitals::default()).unwrap();
    entity
}

/// A goblin, and then the player's hero.
fn duel() -> (Screen, [Entity; 2]) {
    let mut app = app(());
    let goblin = fighter(&mut app, "Goblin", ());
    let hero = fighter(&mut app, "Hero", (Transform::default(), InputBindings::new()));
    (Screen::new(app), [goblin, hero])
}

fn health(screen: &mut Screen, entity: Entity) -> f32 {
    prowess(&mut screen.app).value(entity, Vitals::HEALTH).unwrap()
}

#[test]
fn it_shows_the_player_until_another_actor_is_picked_and_after_that_is_gone() {
    let (mut screen, [goblin, _]) = duel();
    screen.find("Hero (actor 1v1)");
    screen.find("Vitals.health = 100");
    screen.click("Actors").search("GOB");
    assert_eq!(screen.count("Hero"), 0);
    screen.click("Goblin");
    assert_eq!(screen.app.world().resource::<Inspector>().selected, Some(goblin));
    screen.find("Vitals.health = 100");

    screen.app.world_mut().despawn(goblin);
    screen.frames(1).find("Hero (actor 1v1)");
}

#[test]
fn an_app_with_no_actors_or_no_plugin_says_so() {
    Screen::new(app(())).find("There are no actors.");
    let mut bare = App::new();
    bare.add_plugins(EmbeddedInspectorPlugin);
    Screen::new(bare).find("no `ProwessPlugin`");
}

#[test]
fn an_actor_leads_to_its_spawn_and_the_spawn_back_to_its_maker() {
    let (mut screen, [_, hero]) = duel();
    screen.app.world_mut().commands().entity(hero).grant(Shoot).activate(Shoot);
    screen.app.world_mut().flush();
    screen.frames(3).click("): flying at");
    screen.find("heading (0.0, 0.0, -1.0)");
    screen.find("has no body");
    screen.click("made by Hero");
    assert_eq!(screen.app.world().resource::<Inspector>().selected, Some(hero));
}

#[test]
fn the_combat_log_names_both_sides_and_outlasts_them() {
    let (mut screen, [goblin, hero]) = duel();
    let blow = prowess(&mut screen.app).spec(hero, Wound).unwrap();
    prowess(&mut screen.app).apply(goblin, blow).unwrap();
    prowess(&mut screen.app).apply(goblin, Mend { amount: 3.0 }).unwrap();
    prowess(&mut screen.app).apply(goblin, Mend { amount: 0.0 }).unwrap();
    screen.frames(1).app.world_mut().despawn(goblin);
    screen.click("Combat");
    screen.find("Goblin: hit by Wound from Hero: Vitals.health -10");
    assert_eq!(screen.count("hit by"), 2);
    assert_eq!(screen.click("Only Hero").count("hit by"), 1);
    assert_eq!(screen.click("Only Hero").search("mend").count("hit by Wound"), 0);
    screen.click("Clear").find("Nothing has been hit.");
}

#[test]
fn under_rollback_the_logs_have_only_the_latest_run_of_each_frame() {
    let (mut screen, [_, hero]) = duel();
    rollback::enable(&mut screen.app);
    let run = |world: &mut World, frame, amount| {
        rollback::save_frame(world, frame - 1);
        rollback::begin_frame(world, frame);
        world.resource_mut::<Prowess>().apply(hero, Mend { amount }).unwrap();
        world.run_schedule(FixedUpdate);
        rollback::end_frame(world);
    };
    let world = screen.app.world_mut();
    run(world, 1, 11.0);
    run(world, 2, 22.0);
    rollback::begin_load(world);
    rollback::end_load(world, 1);
    run(world, 2, 33.0);
    for page in ["Report", "Combat"] {
        screen.click(page);
        let counts = ["health +11", "health +22", "health +33"].map(|hit| screen.count(hit));
        assert_eq!(counts, [1, 0, 1], "{page}");
    }
}

#[test]
fn nothing_is_given_under_rollback() {
    let (mut screen, [_, hero]) = duel();
    rollback::enable(&mut screen.app);
    screen.click("Give").click("Apply Wound").find("Under rollback");
    assert_eq!(health(&mut screen, hero), 100.0);
}

#[test]
fn the_combat_log_keeps_only_the_latest_entries() {
    let (mut screen, [goblin, _]) = duel();
    for amount in 1..=300 {
        prowess(&mut screen.app).apply(goblin, Mend { amount: amount as f32 }).unwrap();
    }
    screen.click("Combat").find("health +300");
    assert_eq!(screen.count("hit by"), 256);
    assert_eq!([screen.count("health +45"), screen.count("health +44")], [1, 0]);
}

#[test]
fn an_effect_or_an_ability_is_given_by_name_whether_rust_or_a_pack_defines_it() {
    let (mut screen, [_, hero]) = duel();
    let text = r#"
        [effect.Graze]
        modifiers = [{ add = "Vitals.health", amount = -1 }]

        [ability.Roar]
        extends = "Shout"
        fields = { volume = 2 }
    "#;
    let content =
        Content::parse([Pack::new("base", [Source::new("kit.toml", text)])]).unwrap().value;
    prowess(&mut screen.app).system_mut().set_content(&content).unwrap();

    screen.click("Give").click("Apply Wound").click("Apply Graze").find("Gave Graze to Hero");
    assert_eq!(health(&mut screen, hero), 89.0);
    screen.click("Grant Shoot").search("roa");
    assert_eq!([screen.count("Apply "), screen.count("Grant ")], [0, 1]);
    screen.click("Grant Roar").click("Report");
    assert_eq!([screen.count("Shoot granted"), screen.count("Roar granted")], [1, 1]);
}

#[test]
fn what_needs_more_than_its_name_is_refused_with_the_field_at_fault() {
    let (mut screen, [_, hero]) = duel();
    screen.click("Give").click("Apply Mend").find("Could not give Mend");
    screen.find("`amount`");
    screen.click("Grant Shout").find("Could not give Shout");
    screen.find("volume");
    assert_eq!(health(&mut screen, hero), 100.0);
    assert_eq!(screen.click("Report").count("Shout"), 0);
}

fn client() -> Screen {
    let mut server = app(ServerPlugin::default());
    fighter(&mut server, "Hero", OwnedBy(LocalServer::CLIENT));
    let lag = LinkConditions::default().round_trip(Duration::from_millis(200), Duration::ZERO);
    let mut client = app(ClientPlugin::default());
    client.insert_resource(LocalServer::new(server, lag).unwrap());
    (0..90).for_each(|_| client.update());
    Screen::new(client)
}

#[test]
fn a_client_is_told_that_only_the_server_gives() {
    let mut screen = client();
    screen.click("Give").click("Apply Wound").find("This is a client.");
    screen.click("Report").find("Vitals.health = 100");
}

#[test]
fn the_network_page_shows_each_end_of_a_connection() {
    let mut screen = client();
    screen.click("Network").frames(70).find("This client");
    screen.find("The server's client 0");
    let trip = screen.app.world().resource::<ProwessClient>().stats().round_trip.as_millis();
    assert!(trip > 0 && screen.texts().any(|text| text == format!("{trip} ms")));
    assert_eq!([screen.count("kB/s"), screen.count(" 0.0 kB/s")], [4, 0]);

    Screen::new(app(ServerPlugin::default())).click("Network").find("No client is connected.");
    duel().0.click("Network").find("neither a client nor a server");
}
