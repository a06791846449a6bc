//! Whatever is done to an actor, each start has one end, and the ends leave nothing behind.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::*;

#[effect(infinite, grants = [tags::Status::Burning], abilities = [Loaned])]
struct Loan;

#[ability(tags = [tags::Action::Fire], concurrent, grants = [tags::Status::Aiming], cancels = [tags::Action::Move])]
struct Barrage;

#[ability(tags = [tags::Action::Move], retrigger, group = Group::ExclusiveReplaceable, blocks = [tags::Action::Reload])]
struct Roll;

#[ability(tags = [tags::Action::Reload], group = Group::ExclusiveBlocking, uncancellable, triggers = [StartOn::Event(tags::Signal::Ping)])]
struct Refill;

#[ability(triggers = [StartOn::TagPresent(tags::Status::Aiming)], cancelled_by = [tags::Status::Stunned])]
struct Focus;

#[ability(activation = Activation::OnSpawn, cancels = [tags::Action::Reload], survives_death)]
struct Loaned;

lasting!(Loaned);

macro_rules! busy {
    ($($name:ident),*) => {$(
        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                cx.hold(Loan);
                cx.wait(ticks(3)).or(cx.wait_event(tags::Signal::Ping)).await;
                cx.hold_tag(tags::Status::Armed);
                if cx.chance(0.5) {
                    cx.activate(Roll)?;
                }
                cx.wait(ticks(2)).await;
                Ok(())
            }

            fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
                if cx.chance(0.3) {
                    cx.cancel(Barrage);
                    cx.hold(Loan);
                }
            }
        }
    )*};
}

busy!(Barrage, Roll, Refill, Focus);

fn act(rig: &mut Rig, action: u8, choice: usize) {
    let hero = rig.hero;
    let kinds = [Grant::new(Barrage), Grant::new(Roll), Grant::new(Refill), Grant::new(Focus)];
    let kind = kinds[choice % kinds.len()].clone();
    let grant = rig.ability(hero, kind.ability()).map(|grant| grant.id());
    match action {
        0 | 1 => _ = rig.start(kind.ability()),
        2 => _ = rig.grant(hero, kind),
        3 => _ = rig.activate_once(hero, kind, &Sandbox::default()),
        4 => _ = grant.map(|grant| rig.revoke(grant)),
        5 => _ = grant.map(|grant| rig.revoke_when_ended(grant)),
        6 => _ = rig.cancel(hero, kind.ability()),
        7 => _ = rig.send_event(hero, tags::Signal::Ping),
        8 => rig.respawn(hero).unwrap(),
        9 => {
            rig.gain(tags::Status::Stunned);
            rig.lose(tags::Status::Stunned);
        }
        _ => rig.steps(choice as u32),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_start_has_one_end_and_a_clone_plays_on_alike(
        actions in prop::collection::vec((0..12_u8, 0..4_usize), 1..60),
    ) {
        let (mut rig, hero) = rig![Barrage, Roll, Refill, Focus];
        let mut open = BTreeSet::new();
        let mut follow = |events: Vec<Event>| {
            for event in events {
                match event {
                    Event::AbilityStarted { run, .. } => assert!(open.insert(run)),
                    Event::AbilityEnded { run, .. } => assert!(open.remove(&run)),
                    Event::Fault { fault, .. } => panic!("{fault}"),
                    _ => {}
                }
            }
            open.clone()
        };
        for (action, choice) in actions {
            let mut twin = rig.clone();
            act(&mut rig, action, choice);
            act(&mut twin, action, choice);
            let events = rig.events();
            prop_assert_eq!(format!("{events:?}"), format!("{:?}", twin.events()));
            prop_assert_eq!(follow(events), rig.runs(hero).map(|run| run.id()).collect());
        }

        let grants: Vec<_> = rig.abilities(hero).map(|grant| grant.id()).collect();
        // Some were on loan, and go with the runs that lent them.
        for grant in grants {
            rig.revoke(grant).ok();
        }
        rig.steps(1);
        prop_assert!(follow(rig.events()).is_empty());
        prop_assert!(!rig.has_tag(hero, tags::Status));
        prop_assert_eq!(rig.effects(hero).count() + rig.abilities(hero).count(), 0);
        rig.grant(hero, Refill).unwrap();
        prop_assert_eq!(rig.reasons(Refill), []);
    }
}
