use crate::rig::*;

#[effect(infinite)]
struct Held;

#[effect(infinite)]
struct Kept;

#[ability(input = tags::Button::Use)]
struct Blink;

#[script]
impl Ability for Blink {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Kept);
        Ok(())
    }
}

#[ability(grants = [tags::Status::Aiming], blocks = [tags::Action])]
struct Hoard;

#[script]
impl Ability for Hoard {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold(Held);
        cx.apply_to_self(Kept);
        cx.hold_tag(tags::Status::Armed);
        cx.hold_cue(tags::Cue::Glow);
        cx.wait(secs(1.0)).await;
        note(cx, "woke");
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason) {
        let still_holds = cx.has_tag(tags::Status::Aiming) && cx.has_tag(tags::Status::Armed);
        cx.cancel(Hoard);
        note(cx, format!("{reason:?}, holding: {still_holds}"));
    }
}

#[ability(tags = [tags::Action::Move])]
struct Stroll;

lasting!(Stroll);

/// Cannot be cancelled during its first run.
#[ability]
struct Brace {
    has_run: bool,
}

#[script]
impl Ability for Brace {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        if !std::mem::replace(&mut self.has_run, true) {
            cx.set_cancellable(false);
        }
        cx.wait_event(tags::Signal::Finish).await;
        Ok(())
    }
}

#[ability(uncancellable)]
struct WindUp;

#[script]
impl Ability for WindUp {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(ticks(5)).await;
        cx.set_cancellable(true);
        cx.wait(ticks(5)).await;
        Ok(())
    }
}

#[ability]
struct GiveUp {
    by_choice: bool,
}

#[script]
impl Ability for GiveUp {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Err(if self.by_choice { Abort::Cancelled } else { Abort::Failed })
    }
}

#[test]
fn an_instant_ability_starts_runs_and_ends_once_each_in_that_order() {
    let (mut rig, hero) = rig![Blink];
    rig.press(hero, tags::Button::Use).unwrap();
    rig.steps(5);
    assert_eq!(rig.story(), ["start Blink", "apply Kept", "Finished Blink"]);
}

#[test]
fn an_end_calls_the_hook_once_then_releases_what_was_held_and_then_announces() {
    let (mut rig, hero) = rig![Hoard, Stroll];
    rig.start(Hoard).unwrap();
    let story = rig.story_of(|rig| rig.cancel(hero, Hoard));
    assert_eq!(story, ["-Status.Armed", "remove Held", "-Status.Aiming", "Cancelled Hoard"]);
    rig.steps(120);
    assert_eq!(rig.notes(), ["Cancelled, holding: true"]);
    assert_eq!(rig.stacks(hero, Kept), 1);
    assert!(rig.start(Stroll).is_ok());

    let mut cues = Vec::new();
    rig.take_cues(&mut cues);
    assert_eq!(cues.last().map(|cue| cue.phase), Some(CuePhase::Removed));
}

#[test]
fn the_hook_hears_every_kind_of_end() {
    let (mut running, hero) = rig![Hoard];
    running.start(Hoard).unwrap();
    let grant = running.ability(hero, Hoard).unwrap().id();
    let last_note = |end: &dyn Fn(&mut Rig)| {
        let mut rig = running.clone();
        end(&mut rig);
        rig.notes().pop().unwrap()
    };
    assert_eq!(last_note(&|rig| rig.steps(60)), "Finished, holding: true");
    assert_eq!(last_note(&|rig| rig.revoke(grant).unwrap()), "Revoked, holding: true");
    assert_eq!(last_note(&|rig| rig.detach(hero).unwrap()), "Cancelled, holding: true");
    assert_eq!(last_note(&|rig| rig.despawn(hero).unwrap()), "Despawned, holding: true");
}

#[test]
fn a_second_cancel_does_nothing_even_to_a_later_run() {
    let (mut rig, _) = rig![Stroll];
    let run = rig.start(Stroll).unwrap();
    assert!(rig.cancel_run(run));
    rig.start(Stroll).unwrap();
    assert_eq!(rig.story_of(|rig| assert!(!rig.cancel_run(run))), NOTHING);
}

#[test]
fn a_waiting_run_does_not_end_by_itself() {
    let (mut rig, _) = rig![Stroll];
    rig.start(Stroll).unwrap();
    rig.steps(10_000);
    assert_eq!(rig.running(), ["Stroll"]);
}

#[test]
fn each_run_starts_out_as_cancellable_as_it_is_declared() {
    let (mut rig, hero) = rig![Brace { has_run: false }];
    rig.start(Brace).unwrap();
    assert_eq!(rig.cancel(hero, Brace), 0);
    rig.finish();
    rig.start(Brace).unwrap();
    assert_eq!(rig.cancel(hero, Brace), 1);
}

#[test]
fn a_cancel_that_was_ignored_is_not_remembered() {
    let (mut rig, hero) = rig![WindUp];
    rig.start(WindUp).unwrap();
    assert_eq!(rig.cancel(hero, WindUp), 0);
    rig.steps(6);
    assert_eq!(rig.cancel(hero, WindUp), 1);
}

#[test]
fn a_script_that_gives_up_ends_as_cancelled_or_aborted() {
    for (by_choice, end) in [(true, "Cancelled GiveUp"), (false, "Aborted GiveUp")] {
        let (mut rig, _) = rig![GiveUp { by_choice }];
        assert_eq!(rig.story_of(|rig| rig.start(GiveUp).unwrap()), ["start GiveUp", end]);
    }
}
