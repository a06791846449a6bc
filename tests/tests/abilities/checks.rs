use prowess::init::Role;

use crate::rig::*;

/// Can be refused for every reason at once.
#[ability(
    tags = [tags::Action::Fire],
    cooldown = secs(1.0),
    cost = [spend(Vitals::HEALTH, 60.0)],
    requires = [tags::Status::Armed],
    blocked_by = [tags::Status::Stunned],
    group = Group::ExclusiveBlocking,
    blocks = [tags::Action::Fire],
    survives_death,
)]
struct Fussy;

#[script]
impl Ability for Fussy {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_event(tags::Signal::Finish).await;
        Ok(())
    }

    fn can_activate(&self, cx: &CheckContext<'_>) -> Result<(), Tag> {
        let burning = cx.system().has_tag(cx.actor(), tags::Status::Burning);
        if burning { Err(tags::Status::Burning) } else { Ok(()) }
    }
}

#[ability(requires_query = TagQuery::any(&[tags::Status::Armed, tags::Status::Aiming]))]
struct Threaten;

#[ability(input = tags::Button::Fire, blocked_by = [tags::Status::Stunned])]
struct Shoot;

#[ability(cancels = [tags::Action], grants = [tags::Status::Aiming], requires = [tags::Status::Armed])]
struct Snipe;

instant!(Threaten, Shoot, Snipe);

#[ability(tags = [tags::Action::Move])]
struct Walk;

#[ability(retrigger, grants = [tags::Status::Aiming])]
struct Restartable;

#[ability(retrigger, tags = [tags::Action::Move], blocks = [tags::Action::Move])]
struct SelfBlocking;

lasting!(Walk, Restartable, SelfBlocking);

#[test]
fn a_query_lists_every_reason_in_order_and_activating_gives_the_first() {
    let (mut rig, hero) = rig![Fussy];
    rig.add_attributes(hero, Vitals::default()).unwrap();
    rig.gain(tags::Status::Armed);
    assert_eq!(rig.reasons(Fussy), []);
    rig.start(Fussy).unwrap();

    rig.lose(tags::Status::Armed);
    rig.gain(tags::Status::Stunned);
    rig.gain(tags::Status::Burning);
    rig.set_suspended(hero, true).unwrap();
    rig.set_role(hero, Role::Proxy).unwrap();
    rig.detach(hero).unwrap();
    let reasons = rig.reasons(Fussy);
    assert_eq!(reasons[..3], [Refusal::NoAvatar, Refusal::Network, Refusal::Suspended]);
    assert!(matches!(reasons[3..5], [Refusal::OnCooldown { .. }, Refusal::CannotAfford { .. }]));
    let rest = [
        Refusal::MissingTag(tags::Status::Armed),
        Refusal::BlockedByTag(tags::Status::Stunned),
        Refusal::AbilityBlocked(tags::Action::Fire),
        Refusal::Custom(tags::Status::Burning),
        Refusal::GroupBlocked,
        Refusal::AlreadyRunning,
    ];
    assert_eq!(reasons[5..], rest);
    assert_eq!(rig.start(Fussy), Err(Refusal::NoAvatar));
    assert!(!rig.can_activate(hero, Fussy, &Sandbox::default()));
}

#[test]
fn an_ability_that_is_not_granted_is_refused() {
    let (mut rig, _) = rig![Walk];
    assert_eq!(rig.start(Shoot), Err(Refusal::NotGranted));
    assert_eq!(rig.reasons(Shoot), [Refusal::NotGranted]);
}

#[test]
fn a_grant_cannot_be_started_through_another_actor() {
    let (mut rig, _) = rig![Walk];
    let other = rig.spawn();
    let theirs = rig.grant(other, Walk).unwrap();
    assert_eq!(rig.start(theirs), Err(Refusal::NotGranted));
}

#[test]
fn suspending_refuses_new_runs_and_leaves_the_running_alone() {
    let (mut rig, hero) = rig![Walk, Shoot];
    rig.start(Walk).unwrap();
    rig.set_suspended(hero, true).unwrap();
    assert_eq!(rig.start(Shoot), Err(Refusal::Suspended));
    assert_eq!(rig.running(), ["Walk"]);
    rig.set_suspended(hero, false).unwrap();
    assert!(rig.start(Shoot).is_ok());
}

#[test]
fn the_owners_tags_must_match_the_query() {
    let (mut rig, _) = rig![Threaten];
    assert_eq!(rig.start(Threaten), Err(Refusal::QueryUnmet));
    rig.gain(tags::Status::Aiming);
    assert!(rig.start(Threaten).is_ok());
}

#[test]
fn a_refusal_of_input_is_an_event_that_says_why() {
    let (mut rig, hero) = rig![Shoot];
    rig.gain(tags::Status::Stunned);
    rig.press(hero, tags::Button::Fire).unwrap();
    let story = rig.story_of(|rig| rig.steps(2));
    assert_eq!(story, ["refuse Shoot: blocked by the tag `Status.Stunned`"]);
}

#[test]
fn a_refused_activation_changes_nothing() {
    let (mut rig, _) = rig![Walk, Snipe];
    rig.start(Walk).unwrap();
    assert_eq!(rig.story_of(|rig| rig.start(Snipe).unwrap_err()), NOTHING);
    assert_eq!(rig.running(), ["Walk"]);
}

#[test]
fn a_running_ability_does_not_start_again() {
    let (mut rig, _) = rig![Walk];
    rig.start(Walk).unwrap();
    assert_eq!(rig.start(Walk), Err(Refusal::AlreadyRunning));
    rig.finish();
    assert!(rig.start(Walk).is_ok());
}

#[test]
fn retriggering_ends_the_old_run_without_cancelling_it() {
    let (mut rig, _) = rig![Restartable];
    let old = rig.start(Restartable).unwrap();
    let story = rig.story_of(|rig| assert_ne!(rig.start(Restartable).unwrap(), old));
    assert_eq!(
        story,
        ["-Status.Aiming", "Retriggered Restartable", "+Status.Aiming", "start Restartable"]
    );
}

#[test]
fn a_runs_own_blocks_keep_it_from_being_retriggered() {
    let (mut rig, hero) = rig![SelfBlocking];
    let run = rig.start(SelfBlocking).unwrap();
    assert_eq!(rig.start(SelfBlocking), Err(Refusal::AbilityBlocked(tags::Action::Move)));
    assert_eq!(rig.runs(hero).map(|run| run.id()).collect::<Vec<_>>(), [run]);
}
