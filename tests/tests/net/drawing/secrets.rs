//! Hits, messages and timelines give away nothing that is hidden.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::Event;
use prowess::prelude::*;

use super::{Fight, art};
use crate::stage::{Damage, Vitals, round_trip, tags};

#[effect(execution)]
struct Sap;

impl Execution for Sap {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let threat = cx.target_value(Vitals::THREAT);
        cx.add_to_target(Vitals::THREAT, -threat);
        cx.add_to_target(Vitals::MANA, -2.0);
        cx.add_to_source(Vitals::MANA, 2.0);
        cx.add_to_target(Vitals::HEALTH, -1.0);
    }
}

#[effect(modifiers = [add(Vitals::THREAT, 3.0)])]
struct Taunt;

#[effect(replication = Replication::Owner, modifiers = [add(Vitals::HEALTH, 0.0)])]
struct Probe;

#[effect(tags = [tags::Secret::Marked], modifiers = [add(Vitals::HEALTH, 0.0)])]
struct Brand;

#[ability(net = NetPolicy::Server, tags = [tags::Secret::Marked])]
struct Ambush;

#[script]
impl Ability for Ambush {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Damage { amount: 4.0 });
        Ok(())
    }
}

#[test]
fn a_hit_shows_each_client_only_what_it_may_see() {
    let mut fight = Fight::new();
    let (system, hero, goblin) =
        (&mut fight.stage.rig.system, fight.stage.hero, fight.stage.goblin);
    for effect in [EffectSpec::new(Taunt), Probe.into(), Brand.into()] {
        system.apply(goblin, effect).unwrap();
    }
    system.apply(goblin, EffectSpec::new(Sap).with_source(hero)).unwrap();
    system.activate_once(goblin, Ambush, &()).unwrap();
    fight.stage.run(30);
    let [server, attacker, victim, bystander] =
        fight.told(|event| matches!(event, Event::Hit { .. }));
    assert_eq!(server.len(), 5);
    let ambush = format!("hit by Damage from {goblin}: Vitals.health -4");
    let sap = format!("hit by Sap from {hero}: Vitals.mana -2, Vitals.health -1");
    let own = format!("hit by Sap from {hero}: the source's Vitals.mana +2, Vitals.health -1");
    assert_eq!(attacker, [own, ambush.clone()]);
    assert_eq!(victim, ["hit by Probe", &sap, &ambush]);
    assert_eq!(bystander, [format!("hit by Sap from {hero}: Vitals.health -1"), ambush]);
}

#[game_data]
struct Bomb(EffectSpec);

/// Plays a timeline, shows a bar and sends a spec that has captured all of its owner.
#[ability(net = NetPolicy::Server)]
struct Perform {
    name: Tag,
    to_everyone: bool,
}

#[script]
impl Ability for Perform {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let bomb = Bomb(cx.spec(Sap));
        cx.emit_to(if self.to_everyone { Replication::Everyone } else { Replication::Owner }, bomb);
        cx.play(Timeline::new(self.name, ticks(1), &[]));
        cx.wait(ticks(9)).labelled(self.name).await;
        Ok(())
    }
}

#[ability(net = NetPolicy::Server, tags = [tags::Secret::Marked])]
struct Conspire;

#[script]
impl Ability for Conspire {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.play(Timeline::new(art::Sweep, ticks(1), &[]));
        cx.wait(ticks(9)).labelled(art::Chant).await;
        Ok(())
    }
}

/// On each pair of ticks, a secret act and then an open one, if their numbers name any.
fn bystanders_bytes(acts: impl Iterator<Item = (u8, u8)>) -> Vec<Vec<u8>> {
    let Fight { stage, bystander, .. } = Fight::over(round_trip(0));
    let (mut rig, hero, mut sent) = (stage.rig, stage.hero, Vec::new());
    let [open, hidden] = [(art::Sweep, true), (tags::Secret::Marked, false)]
        .map(|(name, to_everyone)| Perform { name, to_everyone })
        .map(|ability| rig.system.grant(hero, ability).unwrap());
    for (secret, public) in acts.chain([(u8::MAX, u8::MAX); 5]) {
        let system = &mut rig.system;
        match secret {
            0 => _ = system.apply(hero, Taunt).unwrap(),
            1 => _ = system.apply(hero, Probe).unwrap(),
            2 => _ = system.apply(hero, Brand).unwrap(),
            3 => system.add_tag(hero, tags::Secret::Marked).unwrap(),
            4 => _ = system.send_event(hero, art::Ping).unwrap(),
            5 => _ = system.activate(hero, hidden, &()),
            6 => _ = system.activate_once(hero, Conspire, &()).unwrap(),
            _ => {}
        }
        match public {
            0 => _ = system.apply(hero, EffectSpec::new(Sap).with_source(hero)).unwrap(),
            1 => _ = system.activate(hero, open, &()),
            _ => {}
        }
        for _ in 0..2 {
            rig.step();
            let (now, seat) = (rig.now(), rig.seat(bystander));
            while let Some(datagram) = seat.down.receive(now) {
                seat.client.receive(now, &datagram).unwrap();
                sent.push(datagram);
            }
        }
    }
    sent
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn hidden_acts_change_no_byte_that_a_bystander_gets(
        acts in prop::collection::vec((0..8_u8, 0..4_u8), 30),
    ) {
        let bytes = bystanders_bytes(acts.iter().copied());
        prop_assert!(bytes == bystanders_bytes(acts.iter().map(|act| (u8::MAX, act.1))));
        prop_assert!(bytes != bystanders_bytes(acts.iter().map(|act| (act.0, u8::MAX))));
    }
}
