use prowess::GrantError;

use crate::rig::*;

#[ability]
struct Idle;

lasting!(Idle);

#[effect(infinite)]
struct Stance;

#[game_data]
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Check,
    Start,
    Later,
    End,
}

#[ability(grants = [tags::Status::Aiming])]
struct Buggy {
    panics_at: Stage,
}

impl Buggy {
    fn reach(&self, stage: Stage) {
        assert!(self.panics_at != stage, "a bug");
    }
}

#[script]
impl Ability for Buggy {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold(Stance);
        self.reach(Stage::Start);
        cx.next_tick().await;
        self.reach(Stage::Later);
        Ok(())
    }

    fn can_activate(&self, _: &CheckContext<'_>) -> Result<(), Tag> {
        self.reach(Stage::Check);
        Ok(())
    }

    fn end(&mut self, _: &mut RunContext<'_>, _: EndReason) {
        self.reach(Stage::End);
    }
}

/// Answers each ping with more, a limited number of times.
#[ability(triggers = [StartOn::Event(tags::Signal::Ping)])]
struct Echo {
    to: ActorId,
    copies: u32,
    answers_left: u32,
}

#[script]
impl Ability for Echo {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        self.answers_left = self.answers_left.checked_sub(1).ok_or(Abort::Failed)?;
        for _ in 0..self.copies {
            cx.send_event(self.to, tags::Signal::Ping);
        }
        Ok(())
    }
}

/// The tag that it grants is the tag that starts it.
#[ability(triggers = [StartOn::TagAdded(tags::Status::Armed)], grants = [tags::Status::Armed])]
struct Ouroboros;

instant!(Ouroboros);

#[ability]
struct Spin;

#[script]
impl Ability for Spin {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.wait_tag_removed(tags::Status::Stunned).await;
        }
    }
}

#[ability]
struct Overpay;

#[script]
impl Ability for Overpay {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.commit()?;
        Ok(())
    }
}

#[ability]
struct Sleep {
    seconds: f32,
}

#[script]
impl Ability for Sleep {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(self.seconds)).await;
        note(cx, "woke");
        Ok(())
    }
}

#[test]
fn every_call_refuses_a_despawned_actor_even_when_its_slot_is_reused() {
    let (mut rig, gone) = rig![];
    let grant = rig.grant(gone, Idle).unwrap();
    let set = rig.grant_set(gone, &AbilitySet::new("Empty")).unwrap();
    let run = rig.start(Idle).unwrap();
    rig.despawn(gone).unwrap();
    let heir = rig.spawn();
    assert_eq!(heir.index(), gone.index());
    rig.grant(heir, Idle).unwrap();
    let game = Sandbox::default();
    rig.activate(heir, Idle, &game).unwrap();
    rig.events();

    assert!(matches!(rig.start(Idle), Err(Refusal::Stale(stale)) if stale.actor == gone));
    assert!(matches!(rig.start(grant), Err(Refusal::Stale(_))));
    assert!(matches!(rig.reasons(Idle)[..], [Refusal::Stale(_)]));
    assert!(matches!(rig.activate_once(gone, Idle, &game), Err(Refusal::Stale(_))));
    assert!(matches!(rig.grant(gone, Idle), Err(GrantError::Stale(_))));
    assert!(matches!(rig.grant(heir, Grant::new(Idle).with_item(gone)), Err(GrantError::Stale(_))));
    assert!(rig.revoke(grant).is_err() && rig.revoke_set(set).is_err());
    assert!(rig.send_event(gone, tags::Signal::Finish).is_err());
    assert!(rig.attach(gone).is_err() && rig.detach(gone).is_err() && rig.despawn(gone).is_err());
    assert!(
        !rig.cancel_run(run) && !rig.is_running(gone, Idle) && !rig.can_activate(gone, Idle, &game)
    );
    assert!(
        rig.reset_cooldown(gone, Idle).is_err() && rig.remove_attributes::<Vitals>(gone).is_err()
    );
    assert!(rig.reset_shared_cooldown(gone, tags::Action).is_err());
    let reduced = rig.reduce_cooldown(gone, Idle, secs(1.0));
    assert!(matches!(reduced, Err(prowess::CooldownError::Stale(_))));
    assert_eq!(rig.reduce_shared_cooldown(gone, tags::Action, secs(1.0)), reduced);
    assert_eq!(set.actor(), gone);
    assert_eq!(rig.cancel(gone, Idle) + rig.cancel_all(gone), 0);
    assert_eq!(rig.activate_matching(gone, TagQuery::all(&[]), &game), 0);
    rig.steps(1);
    assert!(rig.events().is_empty() && rig.is_running(heir, Idle));
}

#[test]
fn a_revoked_grants_id_never_names_a_later_grant() {
    let (mut rig, hero) = rig![];
    let old = rig.grant(hero, Idle).unwrap();
    rig.revoke(old).unwrap();
    rig.grant(hero, Idle).unwrap();
    assert_eq!(rig.start(old), Err(Refusal::NotGranted));
    assert!(rig.revoke(old).is_err() && rig.revoke_when_ended(old).is_err());
    assert!(matches!(rig.set_level(old, 2.0), Err(GrantError::Revoked(_))));
    assert_eq!(rig.granted(), ["Idle"]);
}

#[test]
fn a_panic_is_a_fault_that_ends_its_own_run_and_no_other() {
    for (panics_at, end) in
        [(Stage::Start, "Faulted"), (Stage::Later, "Faulted"), (Stage::End, "Finished")]
    {
        let (mut rig, _) = rig![Idle, Buggy { panics_at }];
        rig.start(Idle).unwrap();
        // The second round shows that the grant is still whole.
        for _ in 0..2 {
            rig.events();
            rig.start(Buggy).unwrap();
            rig.steps(1);
            let end = format!("{end} Buggy");
            let aftermath =
                ["fault: `Buggy` panicked: a bug", "remove Stance", "-Status.Aiming", &end];
            assert_eq!(rig.story()[3..], aftermath);
        }
        assert_eq!(rig.running(), ["Idle"]);
    }
}

#[test]
fn a_check_that_panics_refuses() {
    let (mut rig, _) = rig![Buggy { panics_at: Stage::Check }];
    assert_eq!(
        rig.start(Buggy),
        Err(prowess::effect::MagnitudeError::Panicked("a bug".into()).into())
    );
    assert_eq!(rig.story(), NOTHING);
}

#[test]
fn a_long_chain_of_triggers_that_ends_is_left_alone() {
    let (mut rig, hero) = rig![];
    rig.grant(hero, Echo { to: hero, copies: 1, answers_left: 500 }).unwrap();
    rig.send(tags::Signal::Ping);
    assert_eq!(rig.faults(), []);
    assert_eq!(rig.ability(hero, Echo).unwrap().fields::<Echo>().unwrap().answers_left, 0);
}

#[test]
fn an_endless_chain_of_triggers_is_cut_and_reported_once() {
    for copies in [1, 2] {
        let (mut rig, hero) = rig![Idle];
        let other = rig.spawn();
        for (from, to) in [(hero, other), (other, hero)] {
            rig.grant(from, Echo { to, copies, answers_left: u32::MAX }).unwrap();
        }
        rig.start(Idle).unwrap();
        rig.send(tags::Signal::Ping);
        assert_eq!(rig.faults(), [Fault::RunawayAbility(AbilityRef::of(Echo))]);
        assert_eq!(rig.story_of(|rig| rig.steps(2)), NOTHING);
        assert_eq!(rig.running(), ["Idle"]);
    }
}

#[test]
fn an_ability_that_triggers_itself_by_a_tag_is_cut() {
    let (mut rig, hero) = rig![Ouroboros];
    rig.start(Ouroboros).unwrap();
    assert_eq!(rig.faults(), [Fault::RunawayAbility(AbilityRef::of(Ouroboros))]);
    assert!(!rig.has_tag(hero, tags::Status));
}

#[test]
fn a_loop_whose_waits_never_stop_it_is_cut() {
    let (mut rig, _) = rig![Spin];
    rig.start(Spin).unwrap();
    assert_eq!(rig.faults(), [Fault::RunawayAbility(AbilityRef::of(Spin))]);
    assert_eq!(rig.running(), NOTHING);
}

#[test]
fn committing_without_manual_commit_is_a_fault_that_names_the_cure() {
    let (mut rig, _) = rig![Overpay];
    let story = rig.story_of(|rig| rig.start(Overpay));
    assert!(story[1].starts_with("fault") && story[1].contains("`manual_commit`"), "{story:?}");
    assert_eq!(story[2], "Faulted Overpay");
}

#[test]
fn waiting_for_an_invalid_span_is_a_fault() {
    for seconds in [f32::NAN, f32::INFINITY, -1.0] {
        let (mut rig, _) = rig![Sleep { seconds }];
        rig.start(Sleep).unwrap();
        rig.steps(2);
        assert!(matches!(rig.faults()[..], [Fault::Ability { .. }]), "{seconds}");
        assert_eq!(rig.notes(), NOTHING);
        assert_eq!(rig.running(), NOTHING);
    }
}

#[ability]
struct Stillborn;

lasting!(Stillborn);

fn stillborn() -> Stillborn {
    panic!("a bug")
}

#[effect(infinite, abilities = [stillborn()])]
struct Bequest;

#[ability]
struct Inherit;

#[script]
impl Ability for Inherit {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Bequest);
        Ok(())
    }
}

#[test]
fn a_panic_in_the_making_of_a_granted_ability_loses_no_other() {
    let (mut rig, hero) = rig![Idle, Inherit];
    rig.start(Idle).unwrap();
    rig.start(Inherit).unwrap();
    assert!(rig.story().iter().any(|line| line == "Faulted Inherit"));
    assert_eq!(rig.running(), ["Idle"]);
    assert_eq!(rig.system.abilities(hero).count(), 2);
}
