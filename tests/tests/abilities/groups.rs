use crate::rig::*;

#[ability]
struct Breathe;

#[ability(group = Group::ExclusiveReplaceable)]
struct Wave;

#[ability(group = Group::ExclusiveReplaceable)]
struct Dance;

#[ability(group = Group::ExclusiveBlocking)]
struct Ultimate;

#[ability(group = Group::ExclusiveBlocking)]
struct Die;

lasting!(Breathe, Wave, Dance, Ultimate, Die);

/// Sets whether it can be cancelled, moves to a group, and notes whether that was allowed.
#[ability]
struct Shift {
    cancellable: bool,
    to: Group,
}

#[script]
impl Ability for Shift {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.set_cancellable(self.cancellable);
        let moved = cx.set_group(self.to);
        note(cx, moved);
        cx.wait_event(tags::Signal::Finish).await;
        Ok(())
    }
}

#[ability(group = Group::ExclusiveReplaceable)]
struct Cling;

#[script]
impl Ability for Cling {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let allowed = cx.set_cancellable(false);
        note(cx, allowed);
        cx.wait_event(tags::Signal::Finish).await;
        Ok(())
    }
}

#[test]
fn a_blocking_run_refuses_both_exclusive_groups_but_not_the_independent() {
    let (mut rig, _) = rig![Ultimate, Die, Wave, Breathe];
    rig.start(Ultimate).unwrap();
    assert_eq!(rig.start(Die), Err(Refusal::GroupBlocked));
    assert_eq!(rig.start(Wave), Err(Refusal::GroupBlocked));
    assert!(rig.start(Breathe).is_ok());
    rig.finish();
    assert!(rig.start(Wave).is_ok());
}

#[test]
fn either_exclusive_group_cancels_the_replaceable_run() {
    let (mut rig, _) = rig![Wave, Dance, Ultimate, Breathe];
    rig.start(Wave).unwrap();
    assert_eq!(rig.story_of(|rig| rig.start(Breathe)), ["start Breathe"]);
    assert_eq!(rig.story_of(|rig| rig.start(Dance)), ["start Dance", "Cancelled Wave"]);
    assert_eq!(rig.story_of(|rig| rig.start(Ultimate)), ["start Ultimate", "Cancelled Dance"]);
}

#[test]
fn a_replaceable_run_cannot_make_itself_uncancellable() {
    let (mut rig, _) = rig![Cling, Wave];
    rig.start(Cling).unwrap();
    rig.start(Wave).unwrap();
    assert_eq!(rig.notes(), ["false"]);
    assert_eq!(rig.running(), ["Wave"]);
}

#[test]
fn a_run_that_becomes_exclusive_replaces_and_blocks_as_if_it_had_started_so() {
    let (mut rig, _) = rig![Shift { cancellable: true, to: Group::ExclusiveBlocking }, Wave];
    rig.start(Wave).unwrap();
    rig.start(Shift).unwrap();
    assert_eq!(rig.notes(), ["true"]);
    assert_eq!(rig.running(), ["Shift"]);
    assert_eq!(rig.start(Wave), Err(Refusal::GroupBlocked));
}

#[test]
fn a_run_cannot_move_to_a_group_that_another_blocks() {
    let (mut rig, hero) =
        rig![Shift { cancellable: true, to: Group::ExclusiveBlocking }, Die, Wave];
    rig.start(Die).unwrap();
    rig.start(Shift).unwrap();
    assert_eq!(rig.notes(), ["false"]);
    rig.cancel(hero, Die);
    assert!(rig.start(Wave).is_ok());
}

#[test]
fn an_uncancellable_run_cannot_become_replaceable() {
    let (mut rig, _) = rig![Shift { cancellable: false, to: Group::ExclusiveReplaceable }, Wave];
    rig.start(Shift).unwrap();
    rig.start(Wave).unwrap();
    assert_eq!(rig.notes(), ["false"]);
    assert_eq!(rig.running(), ["Shift", "Wave"]);
}
