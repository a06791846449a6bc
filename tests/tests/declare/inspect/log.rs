use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::Fault;
use prowess::inspect::EventLog;
use prowess::prelude::*;

use crate::inspect::tags;

fn feed(log: &mut EventLog, system: &mut AbilitySystem) {
    let mut events = Vec::new();
    system.take_events(&mut events);
    log.record(system.tick(), &events);
}

fn lines(log: &EventLog, actor: impl Into<Option<ActorId>>) -> Vec<String> {
    log.of(actor).map(ToString::to_string).collect()
}

#[test]
fn a_new_actor_does_not_inherit_the_events_of_the_one_whose_index_it_takes() {
    let (mut system, mut log) = (AbilitySystem::new(10), EventLog::default());
    let old = system.spawn();
    system.despawn(old).unwrap();
    let new = system.spawn();
    assert_eq!(old.index(), new.index());
    feed(&mut log, &mut system);
    assert_eq!(lines(&log, old), ["tick 0: despawned"]);
    assert_eq!(log.of(new).count(), 0);

    system.add_tag(new, tags::Status).unwrap();
    feed(&mut log, &mut system);
    assert_eq!(lines(&log, new), ["tick 0: gained Status"]);
    assert_eq!(log.of(old).count(), 0);
}

#[test]
fn faults_that_concern_no_one_are_kept_apart_until_the_log_is_cleared() {
    let (actor, mut log) = (AbilitySystem::new(10).spawn(), EventLog::default());
    log.record_fault(7, None, Fault::RunawayEffects);
    assert_eq!(lines(&log, None), [format!("tick 7: fault: {}", Fault::RunawayEffects)]);
    assert_eq!(log.of(actor).count(), 0);
    log.clear();
    assert_eq!(log.of(None).count(), 0);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

    #[test]
    fn each_actor_keeps_its_own_newest_events(
        limit in 0..6_usize,
        turns in prop::collection::vec(0..3_usize, 0..40),
    ) {
        let (mut system, mut log) = (AbilitySystem::new(10), EventLog::new(limit));
        let actors = [system.spawn(), system.spawn(), system.spawn()];
        let mut ticks = [vec![], vec![], vec![]];
        for who in turns {
            system.step(&Sandbox::default());
            system.add_tag(actors[who], tags::Status).unwrap();
            ticks[who].push(system.tick());
            feed(&mut log, &mut system);
        }
        for (actor, all) in actors.into_iter().zip(ticks) {
            let kept: Vec<_> = log.of(actor).map(|logged| logged.tick).collect();
            prop_assert_eq!(kept, &all[all.len().saturating_sub(limit)..]);
        }
    }
}
