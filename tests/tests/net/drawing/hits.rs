//! Hits, and the magnitudes of predicted cues.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::Event;
use prowess::prelude::*;
use prowess_tests::Unread;

use super::{Fight, everywhere};
use crate::stage::{Burn, Damage, Vitals, tags};

#[effect(execution, cues = [tags::Fx::Spark])]
struct Leech {
    amount: f32,
}

impl Execution for Leech {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let taken = -cx.add_to_target(Vitals::HEALTH, -self.amount);
        cx.add_to_source(Vitals::HEALTH, taken / 2.0);
    }
}

#[ability(input = tags::Input::Fire)]
struct Bite {
    on: ActorId,
}

#[script]
impl Ability for Bite {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to(self.on, Leech { amount: 30.0 });
        cx.apply_to(self.on, Leech { amount: 0.5 });
        Ok(())
    }
}

fn is_hit(event: &Event) -> bool {
    matches!(event, Event::Hit { .. })
}

fn cues(system: &mut AbilitySystem) -> Vec<(CuePhase, f32)> {
    system.cues().iter().map(|cue| (cue.phase, cue.magnitude)).collect()
}

#[test]
fn every_machine_has_each_hit_once_with_its_real_amounts() {
    let mut fight = Fight::new();
    fight.grant(Bite { on: fight.stage.goblin });
    fight.stage.tap();
    fight.stage.run(90);
    let start = format!("hit by Leech of Bite from {}: Vitals.health", fight.stage.hero);
    let first = format!("{start} -30, the source's Vitals.health +15");
    let second = format!("{start} -0.5, the source's Vitals.health +0.25");
    assert_eq!(fight.told(is_hit), everywhere(&[&first, &second]));
}

#[test]
fn hits_and_cues_come_once_each_over_a_bad_link() {
    let mut fight = Fight::lossy();
    fight.grant(Bite { on: fight.stage.goblin });
    for _ in 0..10 {
        fight.stage.tap();
        fight.stage.run(20);
    }
    fight.stage.run(240);
    assert_eq!(fight.told(is_hit).map(|hits| hits.len()), [20; 4]);
    let count = |system: &mut AbilitySystem| {
        let cues = system.cues();
        [CuePhase::Executed, CuePhase::Retracted]
            .map(|phase| cues.iter().filter(|cue| cue.phase == phase).count())
    };
    assert_eq!(fight.each(count), [[20, 0]; 4]);
}

#[test]
fn a_client_that_does_not_see_the_source_is_sent_none_of_its_amounts() {
    let mut fight = Fight::new();
    for client in [fight.victim, fight.bystander] {
        fight.stage.rig.server.set_relevant(fight.stage.hero, client, false);
    }
    fight.grant(Bite { on: fight.stage.goblin });
    fight.stage.tap();
    fight.stage.run(90);
    let counts = fight
        .told(is_hit)
        .map(|hits| (hits.len(), hits.iter().filter(|hit| hit.contains("source's")).count()));
    assert_eq!(counts, [(2, 2), (2, 2), (2, 0), (2, 0)]);
}

#[test]
fn a_killing_blow_arrives_though_its_target_is_despawned_at_once() {
    let mut fight = Fight::new();
    fight.stage.rig.system.apply(fight.stage.goblin, Damage { amount: 100.0 }).unwrap();
    fight.stage.rig.system.despawn(fight.stage.goblin).unwrap();
    fight.stage.run(30);
    assert_eq!(fight.told(is_hit), everywhere(&["hit by Damage: Vitals.health -100"]));
}

#[test]
fn an_owner_that_predicts_a_periodic_effect_has_only_the_servers_hits() {
    let mut fight = Fight::new();
    fight.stage.rig.system.apply(fight.stage.hero, Burn).unwrap();
    fight.stage.run(240);
    assert_eq!(fight.told(is_hit), everywhere(&["hit by Burn: Vitals.health -5"; 3]));
}

#[test]
fn a_predicted_cue_is_given_the_servers_magnitude_under_the_same_key() {
    let mut fight = Fight::new();
    fight.grant(Bite { on: fight.stage.goblin });
    fight.stage.tap();
    fight.stage.run(120);
    let [server, attacker, victim, bystander] = fight.each(Unread::cues);
    assert_eq!([&victim, &bystander], [&server; 2]);
    let seen: Vec<_> = attacker.iter().map(|it| (it.phase, it.key, it.magnitude)).collect();
    let predicted = server.iter().map(|it| (CuePhase::Executed, it.key, 0.0));
    let corrected = server.iter().map(|it| (CuePhase::Corrected, it.key, it.magnitude));
    assert_eq!(seen, predicted.chain(corrected).collect::<Vec<_>>());
}

#[effect(cues = [tags::Fx::Spark], modifiers = [add(Vitals::HEALTH, -3.0)])]
struct Prick;

#[effect(duration = secs(1.0), cues = [tags::Fx::Flames], modifiers = [add(Vitals::SPEED, of_target(Vitals::HEALTH))])]
struct Frenzy;

#[ability(input = tags::Input::Fire)]
struct Goad;

#[script]
impl Ability for Goad {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Prick);
        cx.apply_to_self(Frenzy);
        Ok(())
    }
}

#[test]
fn only_a_wrong_magnitude_is_corrected_whether_its_cue_lasts_or_not() {
    use CuePhase::{Active, Corrected, Executed, Removed, Started};
    let mut fight = Fight::new();
    fight.grant(Goad);
    fight.stage.rig.system.set_base(fight.stage.hero, Vitals::HEALTH, 53.0).unwrap();
    fight.stage.tap();
    fight.stage.run(150);
    let expected =
        [(Executed, -3.0), (Started, 97.0), (Active, 97.0), (Corrected, 50.0), (Removed, 50.0)];
    assert_eq!(cues(fight.stage.client()), expected);
}

#[ability(input = tags::Input::Fire, net = NetPolicy::Local)]
struct Click;

#[script]
impl Ability for Click {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue(tags::Fx::Spark);
        Ok(())
    }
}

#[test]
fn a_local_abilitys_cue_is_never_retracted() {
    let mut fight = Fight::new();
    fight.grant(Click);
    fight.stage.tap();
    fight.stage.run(180);
    assert_eq!(cues(fight.stage.client()), [(CuePhase::Executed, 0.0)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_amount_and_any_source_arrive_exactly(
        amounts in prop::collection::vec(
            prop_oneof![-1e3..1e3_f32, -1e30..1e30_f32, (-40_000_000..40_000_000).prop_map(|it| it as f32)],
            1..30,
        ),
    ) {
        let mut fight = Fight::new();
        let (system, goblin) = (&mut fight.stage.rig.system, fight.stage.goblin);
        for amount in amounts {
            let source = system.spawn();
            system.apply(goblin, EffectSpec::new(Damage { amount }).with_source(source)).unwrap();
            system.despawn(source).unwrap();
        }
        fight.stage.run(30);
        let [server, clients @ ..] = fight.told(is_hit);
        prop_assert!(!server.is_empty() && clients.iter().all(|client| *client == server));
    }
}
