use crate::rig::*;

#[ability(triggers = [StartOn::Event(tags::Signal::Hit)])]
struct Flinch;

#[ability(triggers = [StartOn::Event(tags::Signal::Hit::Head)])]
struct Stagger;

#[ability(triggers = [StartOn::Event(tags::Signal::Hit), StartOn::Event(tags::Signal::Hit::Head)])]
struct Groan;

#[ability(
    triggers = [StartOn::Event(tags::Signal::Ping)],
    source_requires = [tags::Status::Armed],
    source_blocked_by = [tags::Status::Stunned],
    target_requires = [tags::Status::Burning],
    target_blocked_by = [tags::Status::Aiming],
)]
struct Avenge;

instant!(Flinch, Stagger, Groan, Avenge);

#[ability(triggers = [StartOn::TagAdded(tags::Status::Burning)])]
struct Scream;

#[ability(triggers = [StartOn::TagPresent(tags::Status)])]
struct Suffer;

lasting!(Scream, Suffer);

#[ability]
struct Listen;

#[script]
impl Ability for Listen {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_event(tags::Signal::Hit::Head).await;
        note(cx, "Listen");
        Ok(())
    }
}

#[game_data]
#[derive(Debug)]
struct Wound {
    depth: u32,
}

#[ability(triggers = [StartOn::Event(tags::Signal::Hit)])]
struct Examine;

#[script]
impl Ability for Examine {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.next_tick().await;
        let event = cx.event().ok_or(Abort::Failed)?.clone();
        note(cx, format!("{} of {}", event.tag(), event.magnitude()));
        note(cx, format!("{:?} to {:?}", event.instigator(), event.target()));
        note(cx, format!("{:?}", event.payload::<Wound>()));
        Ok(())
    }
}

#[test]
fn an_event_starts_the_most_specific_trigger_first_and_reaches_waiting_scripts_last() {
    let (mut rig, _) = rig![Listen, Flinch, Stagger];
    rig.start(Listen).unwrap();
    assert_eq!(rig.send(tags::Signal::Hit::Head), 2);
    assert_eq!(rig.notes(), ["Stagger", "Flinch", "Listen"]);
}

#[test]
fn an_event_does_not_trigger_on_a_tag_under_its_own_or_on_another_actor() {
    let (mut rig, _) = rig![Stagger];
    assert_eq!(rig.send(tags::Signal::Hit), 0);
    let other = rig.spawn();
    assert_eq!(rig.send_event(other, tags::Signal::Hit::Head), Ok(0));
    rig.steps(1);
    assert_eq!(rig.notes(), NOTHING);
}

#[test]
fn an_event_starts_an_ability_once_however_many_of_its_triggers_match() {
    let (mut rig, _) = rig![Groan];
    assert_eq!(rig.send(tags::Signal::Hit::Head), 1);
    assert_eq!(rig.notes(), ["Groan"]);
}

#[test]
fn a_triggered_ability_waits_for_a_call_that_takes_the_game() {
    let (mut rig, hero) = rig![Flinch];
    for _ in 0..2 {
        rig.send_event(hero, tags::Signal::Hit).unwrap();
    }
    assert_eq!(rig.notes(), NOTHING);
    rig.settle();
    assert_eq!(rig.notes(), ["Flinch", "Flinch"]);
}

#[test]
fn a_run_keeps_the_event_that_started_it_and_the_next_run_does_not() {
    let (mut rig, hero) = rig![Examine];
    let foe = rig.spawn();
    let event = GameplayEvent::new(tags::Signal::Hit::Head).with_magnitude(7.5);
    rig.send(event.with_instigator(foe).with_target(hero).with_payload(Wound { depth: 3 }));
    rig.steps(1);
    let parties = format!("Some({foe}) to Some({hero})");
    assert_eq!(rig.notes(), ["Signal.Hit.Head of 7.5", &parties, "Some(Wound { depth: 3 })"]);

    rig.start(Examine).unwrap();
    assert_eq!(rig.story_of(|rig| rig.steps(1)), ["Aborted Examine"]);
}

#[test]
fn source_and_target_rules_test_the_events_actors() {
    let (mut rig, hero) = rig![Avenge];
    let (source, target) = (rig.spawn(), rig.spawn());
    let event = GameplayEvent::new(tags::Signal::Ping).with_instigator(source).with_target(target);
    let mut refusal_after = |actor, tag| {
        rig.add_tag(actor, tag).unwrap();
        rig.activate_with_event(hero, Avenge, event.clone(), &Sandbox::default()).err()
    };
    assert_eq!(refusal_after(hero, tags::Status::Armed), Some(Refusal::SourceUnmet));
    assert_eq!(refusal_after(source, tags::Status::Armed), Some(Refusal::TargetUnmet));
    assert_eq!(refusal_after(target, tags::Status::Burning), None);
    assert_eq!(refusal_after(target, tags::Status::Aiming), Some(Refusal::TargetUnmet));
    assert_eq!(refusal_after(source, tags::Status::Stunned), Some(Refusal::SourceUnmet));
}

#[test]
fn source_and_target_rules_are_skipped_only_when_there_is_no_event() {
    let (mut rig, _) = rig![Avenge];
    assert!(rig.start(Avenge).is_ok());
    let story = rig.story_of(|rig| rig.send(tags::Signal::Ping));
    assert_eq!(story, ["refuse Avenge: the event's instigator has the wrong tags"]);
}

#[test]
fn a_tag_triggers_only_when_its_count_leaves_zero() {
    let (mut rig, hero) = rig![];
    rig.gain(tags::Status::Burning);
    rig.grant(hero, Scream).unwrap();
    rig.grant(hero, Suffer).unwrap();
    rig.gain(tags::Status::Burning);
    assert_eq!(rig.running(), NOTHING);
    rig.remove_tag_stacks(hero, tags::Status::Burning, 2).unwrap();
    rig.gain(tags::Status::Burning);
    assert_eq!(rig.running(), ["Scream", "Suffer"]);
}

#[test]
fn losing_the_last_tag_cancels_only_the_ability_that_follows_its_presence() {
    let (mut rig, _) = rig![Scream, Suffer];
    rig.gain(tags::Status::Burning);
    rig.gain(tags::Status::Stunned);
    rig.lose(tags::Status::Burning);
    assert_eq!(rig.running(), ["Scream", "Suffer"]);
    let story = rig.story_of(|rig| rig.lose(tags::Status::Stunned));
    assert_eq!(story, ["-Status.Stunned", "Cancelled Suffer"]);
}

#[test]
fn a_tag_that_comes_and_goes_within_a_tick_leaves_no_follower_running() {
    let (mut rig, hero) = rig![Scream, Suffer];
    rig.add_tag(hero, tags::Status::Burning).unwrap();
    rig.lose(tags::Status::Burning);
    assert_eq!(rig.running(), ["Scream"]);
}

#[test]
fn a_trigger_dies_with_its_grant() {
    let (mut rig, hero) = rig![];
    let grant = rig.grant(hero, Flinch).unwrap();
    rig.send_event(hero, tags::Signal::Hit).unwrap();
    rig.revoke(grant).unwrap();
    assert_eq!(rig.send(tags::Signal::Hit), 0);
    assert_eq!(rig.notes(), NOTHING);
}
