//! What a load works out again, since a save does not hold it.

use prowess::save::{LoadError, LoadOptions};

use super::*;

fn reloaded(system: &AbilitySystem) -> AbilitySystem {
    let mut loaded = AbilitySystem::new(60);
    loaded.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
    loaded
}

#[ability(blocks = [tags::Kind::Spell])]
struct Guard;

#[script]
impl Ability for Guard {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(ticks(2)).await;
        Ok(())
    }
}

#[test]
fn a_loaded_run_blocks_abilities_until_it_ends() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Spark).unwrap();
    system.activate_once(hero, Guard, &()).unwrap();
    let mut loaded = reloaded(&system);
    assert!(loaded.activate(hero, Spark, &()).is_err());
    steps(&mut loaded, 2);
    assert!(loaded.activate(hero, Spark, &()).is_ok());
}

#[test]
fn a_run_of_another_ability_than_its_grants_is_refused() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Spark).unwrap();
    system.activate_once(hero, Guard, &()).unwrap();
    let save = bytes::edited(&system.save().unwrap(), "runs.ability", "Spark");
    let error = system.load(&save, &LoadOptions::new()).unwrap_err();
    assert!(matches!(error, LoadError::Contradictory { .. }), "{error}");
}

#[test]
fn a_press_saved_before_its_step_is_delivered() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Spark).unwrap();
    system.press(hero, tags::Input::Fire).unwrap();
    let mut loaded = reloaded(&system);
    steps(&mut loaded, 1);
    assert_eq!(notes(&loaded, hero), [1]);
}

#[test]
fn a_script_saved_while_it_is_queued_runs() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Answer).unwrap();
    system.send_event(hero, tags::Signal::Shout).unwrap();
    let mut loaded = reloaded(&system);
    loaded.settle(&());
    assert_eq!(notes(&loaded, hero), [2]);
}

#[test]
fn a_loaded_modifier_adds_to_a_new_one_and_can_be_removed() {
    let (mut system, [hero]) = cast();
    let saved = system.apply(hero, Might).unwrap();
    let mut loaded = reloaded(&system);
    loaded.apply(hero, Might).unwrap();
    assert_eq!(loaded.value(hero, Stats::POWER), Ok(12.0));
    loaded.remove_effect(saved).unwrap();
    assert_eq!(loaded.value(hero, Stats::POWER), Ok(11.0));
}

#[init_states]
enum Init {
    Spawned,
    Ready,
}

#[init_feature(Init)]
struct Weapons;
impl Feature for Weapons {}

#[init_feature(Init)]
struct Camera;
impl Feature for Camera {}

#[init_group(Weapons, Camera)]
struct Pawn;

#[test]
fn features_load_in_the_order_of_their_group_and_carry_on() {
    let (mut system, [hero]) = cast();
    system.add_features(hero, Pawn).unwrap();
    let mut loaded = reloaded(&system);
    loaded.settle(&());
    let names: Vec<_> = loaded.init_states(hero).map(|(feature, _)| feature.name()).collect();
    assert_eq!(names, ["Weapons", "Camera"]);
    assert!(loaded.all_reached(hero, Init::Ready));
}

#[ability]
struct Stalk {
    prey: ActorId,
}

#[script]
impl Ability for Stalk {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_tag(tags::Status::Alert).on(self.prey).await?;
        Ok(())
    }
}

#[test]
fn a_restored_run_stops_waiting_on_an_actor_that_has_since_gone() {
    let (mut system, [hero, prey]) = cast();
    system.activate_once(hero, Stalk { prey }, &()).unwrap();
    let mut snapshot = Snapshot::default();
    system.snapshot(&mut snapshot);
    system.despawn(prey).unwrap();
    system.settle(&());
    system.restore_actor(hero, &snapshot).unwrap();
    assert!(system.is_running(hero, Stalk));
    system.settle(&());
    assert!(!system.is_running(hero, Stalk));
}
