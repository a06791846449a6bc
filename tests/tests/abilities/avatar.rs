use crate::rig::*;

#[ability(input = tags::Button::Fire)]
struct Trigger;

#[ability(activation = Activation::OnSpawn, tags = [tags::Action::Move])]
struct Greet;

instant!(Trigger, Greet);

#[ability(activation = Activation::OnSpawn)]
struct Regenerate;

#[ability(activation = Activation::OnSpawn, survives_death)]
struct AwaitRespawn;

#[ability(input = tags::Button::Use, activation = Activation::WhileInputActive)]
struct Spray;

lasting!(Regenerate, AwaitRespawn, Spray);

#[effect(infinite, cues = [tags::Cue::Glow], modifiers = [add(Vitals::HEALTH, 5.0)])]
struct Aura;

#[test]
fn on_spawn_abilities_start_when_granted_and_with_each_new_avatar() {
    let (mut rig, hero) = rig![Greet];
    rig.steps(2);
    assert_eq!(rig.notes(), ["Greet"]);
    rig.respawn(hero).unwrap();
    rig.steps(2);
    assert_eq!(rig.notes(), ["Greet"]);
}

#[test]
fn an_on_spawn_ability_granted_without_an_avatar_waits_for_one() {
    let (mut rig, hero) = rig![];
    rig.detach(hero).unwrap();
    rig.grant(hero, Greet).unwrap();
    assert_eq!(rig.story_of(|rig| rig.steps(2)), NOTHING);
    rig.attach(hero).unwrap();
    rig.settle();
    assert_eq!(rig.story(), ["attach", "start Greet", "Finished Greet"]);
}

#[test]
fn respawning_twice_within_a_tick_starts_an_on_spawn_ability_once() {
    let (mut rig, hero) = rig![Greet];
    rig.respawn(hero).unwrap();
    rig.respawn(hero).unwrap();
    rig.settle();
    assert_eq!(rig.notes(), ["Greet"]);
}

#[test]
fn attaching_or_detaching_twice_does_nothing_more() {
    let (mut rig, hero) = rig![Greet];
    rig.settle();
    rig.events();
    rig.attach(hero).unwrap();
    rig.settle();
    rig.detach(hero).unwrap();
    rig.detach(hero).unwrap();
    assert_eq!(rig.story(), ["detach"]);
    assert!(!rig.has_avatar(hero));
}

#[test]
fn the_tag_mapping_holds_for_the_on_spawn_abilities_of_the_same_tick() {
    let (mut rig, hero) = rig![Greet];
    let row = Relationship::new(tags::Action).requires([tags::Status::Armed]);
    rig.set_tag_relationships(hero, TagRelationships::new([row])).unwrap();
    assert_eq!(rig.story_of(Rig::settle), ["refuse Greet: requires the tag `Status.Armed`"]);
}

#[test]
fn detaching_cancels_all_but_the_runs_that_survive_death() {
    let (mut rig, hero) = rig![Regenerate, AwaitRespawn];
    rig.settle();
    assert_eq!(rig.story_of(|rig| rig.detach(hero)), ["Cancelled Regenerate", "detach"]);
    assert_eq!(rig.start(Regenerate), Err(Refusal::NoAvatar));
    rig.attach(hero).unwrap();
    rig.settle();
    assert_eq!(rig.story(), ["attach", "start Regenerate"]);
}

#[test]
fn detaching_clears_held_input() {
    let (mut rig, hero) = rig![Spray];
    rig.press(hero, tags::Button::Use).unwrap();
    rig.steps(1);
    assert_eq!(rig.running(), ["Spray"]);
    rig.respawn(hero).unwrap();
    rig.steps(3);
    assert_eq!(rig.running(), NOTHING);
}

#[test]
fn detaching_stops_cues_but_keeps_attributes_and_effects() {
    let (mut rig, hero) = rig![];
    rig.add_attributes(hero, Vitals { health: 40.0 }).unwrap();
    rig.apply(hero, Aura).unwrap();
    rig.take_cues(&mut Vec::new());
    rig.detach(hero).unwrap();
    assert_eq!(rig.active_cues(hero).count(), 0);
    assert_eq!(rig.value(hero, Vitals::HEALTH), Ok(45.0));
    rig.attach(hero).unwrap();

    let mut cues = Vec::new();
    rig.take_cues(&mut cues);
    let phases: Vec<_> = cues.iter().map(|cue| cue.phase).collect();
    assert_eq!(phases, [CuePhase::Removed, CuePhase::Active]);
}

#[test]
fn a_set_is_granted_once_however_often_the_player_respawns() {
    let (mut rig, hero) = rig![];
    let kit =
        AbilitySet::new("Kit").with_ability(Trigger).with_ability(Spray).with_ability(Regenerate);
    rig.grant_set(hero, &kit).unwrap();
    for _ in 0..2 {
        rig.respawn(hero).unwrap();
        rig.steps(1);
    }
    rig.press(hero, tags::Button::Fire).unwrap();
    rig.steps(3);
    assert_eq!(rig.granted(), ["Trigger", "Spray", "Regenerate"]);
    assert_eq!(rig.notes(), ["Trigger"]);
}
