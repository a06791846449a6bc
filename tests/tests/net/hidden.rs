//! What is hidden from a client reaches it in no other way.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::net::{ClientId, ServerConfig};
use prowess::prelude::*;

use crate::stage::{Burn, Damage, Stage, Vitals, round_trip, tags};

#[attributes]
struct Purse {
    #[attribute(min = 0.0, replication = Replication::Server)]
    gold: f32,
    #[attribute(from = [Self::GOLD], derive = |gold| 2.0 * gold)]
    credit: f32,
    #[attribute(from = [Vitals::HEALTH, Vitals::MANA], derive = |health, mana| health + mana)]
    vigour: f32,
    #[attribute(from = [Vitals::HEALTH], derive = |health| health / 2.0)]
    bloodied_at: f32,
}

#[attributes]
struct Ledger {
    #[attribute(from = [Purse::VIGOUR, Purse::CREDIT], derive = |vigour, credit| vigour + credit)]
    rating: f32,
    #[attribute(default = 90.0, max = Vitals::MANA)]
    reserve: f32,
}

#[attributes]
struct Title {
    #[attribute(from = [Purse::GOLD], derive = |gold| gold.min(1.0), replication = Replication::Everyone)]
    solvent: f32,
    #[attribute(from = [Self::SOLVENT], derive = |solvent| 5.0 * solvent)]
    renown: f32,
}

#[effect(cues = [tags::Fx::Spark], modifiers = [set_to(Purse::GOLD, 0.0)])]
struct Bank;

#[effect(cues = [tags::Fx::Spark], modifiers = [multiply(Vitals::MANA, 0.5), add(Vitals::HEALTH, -1.0)])]
struct Drain;

#[effect(cues = [tags::Fx::Spark], modifiers = [add(Vitals::HEALTH, -3.0), add(Vitals::THREAT, 1.0)])]
struct Jab;

#[effect(cues = [tags::Fx::Spark], execution)]
struct Rob;

impl Execution for Rob {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.add_to_target(Purse::GOLD, -50.0);
        cx.add_to_target(Vitals::HEALTH, -1.0);
    }
}

#[effect(duration = secs(1.0), period = millis(250), cues = [tags::Fx::Flames], modifiers = [multiply(Purse::GOLD, 1.5)])]
struct Interest;

#[effect(duration = secs(1.0), cues = [tags::Fx::Flames], modifiers = [add(Vitals::MANA, of_target(Vitals::MANA))])]
struct Focus;

#[effect(
    duration = secs(1.0),
    replication = Replication::Everyone,
    cues = [tags::Fx::Flames],
    modifiers = [
        add(Vitals::SPEED, of_source(Purse::GOLD)).when(&[tags::Status::Flying]),
        add(Vitals::THREAT, of_target(Purse::CREDIT)).when(&[tags::Secret::Marked]),
    ],
)]
struct Swagger;

#[effect(duration = millis(500), replication = Replication::Server, grants = [tags::Secret::Marked], modifiers = [add(Purse::GOLD, 777.0)])]
struct Loan;

#[effect(modifiers = [add(Vitals::MANA, 3.0)])]
struct Sip;

#[ability(net = NetPolicy::Server)]
struct Plot;

#[script]
impl Ability for Plot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold(Loan);
        cx.hold_cue(tags::Secret::Marked);
        cx.wait(millis(200)).await;
        Ok(())
    }
}

#[ability(net = NetPolicy::Server)]
struct Flourish;

#[script]
impl Ability for Flourish {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue(tags::Fx::Spark);
        cx.hold(Swagger);
        cx.wait(millis(200)).await;
        Ok(())
    }
}

/// The player owns the hero, and the client that this returns owns nothing.
fn watched() -> (Stage, ClientId) {
    let config = ServerConfig::default().replicate_tag(tags::Secret, Replication::Server);
    let mut stage = Stage::new(config, round_trip(0));
    for actor in [stage.hero, stage.goblin] {
        stage.rig.system.add_attributes(actor, Purse { gold: 4321.0, ..Purse::default() }).unwrap();
        stage.rig.system.add_attributes(actor, Ledger::default()).unwrap();
    }
    let bystander = stage.rig.join(Sandbox::default(), round_trip(0)).unwrap();
    stage.run(20);
    (stage, bystander)
}

#[test]
fn an_attribute_is_as_hidden_as_those_that_it_reads_unless_it_says_otherwise() {
    let (mut stage, bystander) = watched();
    let hero = stage.hero;
    stage.rig.system.add_attributes(hero, Title::default()).unwrap();
    stage.run(20);
    let mut seen = |client| {
        let values = stage.rig.seat(client).system.values(hero);
        values.map(|(attribute, _)| attribute.field()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(seen(bystander), "health speed bloodied_at solvent renown");
    assert_eq!(seen(ClientId(0)), "health mana speed vigour bloodied_at reserve solvent renown");
}

#[attributes]
struct Yin {
    #[attribute(max = Yang::LIGHT)]
    shade: f32,
}

#[attributes]
struct Yang {
    #[attribute(max = Yin::SHADE)]
    light: f32,
}

#[test]
fn sets_that_read_each_other_can_be_sent_apart() {
    let (mut stage, _) = watched();
    stage.rig.system.add_attributes(stage.goblin, Yin { shade: 3.0 }).unwrap();
    stage.rig.system.add_attributes(stage.hero, Yang { light: 4.0 }).unwrap();
    stage.run(20);
    assert_eq!(stage.values(stage.goblin, Yin::SHADE), [3.0; 2]);
    assert_eq!(stage.values(stage.hero, Yang::LIGHT), [4.0; 2]);
}

/// The magnitude of an effect's first cue on the server, for the owner and for a bystander.
fn magnitudes(effect: impl Into<EffectSpec>) -> [f32; 3] {
    let (mut stage, bystander) = watched();
    stage.rig.system.apply(stage.hero, effect.into().with_source(stage.goblin)).unwrap();
    stage.run(20);
    let first = |system: &mut AbilitySystem| {
        let mut cues = Vec::new();
        system.take_cues(&mut cues);
        cues[0].magnitude
    };
    let server = first(&mut stage.rig.system);
    [server, first(stage.client()), first(&mut stage.rig.seat(bystander).system)]
}

#[test]
fn a_cues_magnitude_reaches_only_those_who_may_see_its_attribute() {
    assert_eq!(magnitudes(Bank), [-4321.0, 0.0, 0.0]);
    assert_eq!(magnitudes(Rob), [-50.0, 0.0, 0.0]);
    assert_eq!(magnitudes(Interest), [1.5, 0.0, 0.0]);
    assert_eq!(magnitudes(Drain), [-50.0, -50.0, 0.0]);
    assert_eq!(magnitudes(Focus), [100.0, 100.0, 0.0]);
    assert_eq!(magnitudes(Jab), [-3.0; 3]);
}

/// On which tick, to which of the two actors, which act, and with what number.
type Act = (u64, usize, u8, f32);

fn acts(kinds: u8) -> impl Strategy<Value = Vec<Act>> {
    prop::collection::vec((21..80_u64, 0..2_usize, 0..kinds, 0.0..200.0_f32), 1..40)
}

fn act_openly(system: &mut AbilitySystem, actor: ActorId, (.., kind, amount): Act) {
    let spec: EffectSpec = match kind {
        0 => Bank.into(),
        1 => Drain.into(),
        2 => Jab.into(),
        3 => Rob.into(),
        4 => Interest.into(),
        5 => Focus.into(),
        6 => Swagger.into(),
        7 => Burn.into(),
        8 => Damage { amount }.into(),
        _ => return system.activate_once(actor, Flourish, &()).map(drop).unwrap(),
    };
    let is_marked = system.has_tag(actor, tags::Secret::Marked);
    let spec = if is_marked { spec.with_tag(tags::Secret::Marked) } else { spec };
    let threat = system.value(actor, Vitals::THREAT).unwrap();
    let spec = if kind == 6 { spec.with_modifier(add(Vitals::THREAT, threat)) } else { spec };
    system.apply(actor, spec.with_source(actor)).unwrap();
}

fn act_secretly(system: &mut AbilitySystem, actor: ActorId, (.., kind, amount): Act) {
    match kind {
        0 => _ = system.set_base(actor, Purse::GOLD, amount).unwrap(),
        1 => _ = system.set_base(actor, Vitals::MANA, amount).unwrap(),
        2 => _ = system.set_base(actor, Vitals::THREAT, amount).unwrap(),
        3 => system.add_tag(actor, tags::Secret::Marked).unwrap(),
        4 => _ = system.apply(actor, Loan).unwrap(),
        5 => _ = system.apply(actor, Sip).unwrap(),
        6 => _ = system.grant(actor, Plot).unwrap(),
        7 => _ = system.grant_set(actor, &AbilitySet::new("Spy").with_ability(Plot)).unwrap(),
        _ => _ = system.activate_once(actor, Plot, &()).unwrap(),
    }
}

fn bystanders_bytes(open: &[Act], secret: &[Act]) -> Vec<Vec<u8>> {
    let (Stage { mut rig, hero, goblin, .. }, bystander) = watched();
    let mut sent = Vec::new();
    for tick in 21..100 {
        for &act in secret.iter().filter(|act| act.0 == tick) {
            act_secretly(&mut rig.system, [hero, goblin][act.1], act);
        }
        for &act in open.iter().filter(|act| act.0 == tick) {
            act_openly(&mut rig.system, [hero, goblin][act.1], act);
        }
        rig.step();
        let (now, seat) = (rig.now(), rig.seat(bystander));
        while let Some(datagram) = seat.down.receive(now) {
            seat.client.receive(now, &datagram).unwrap();
            sent.push(datagram);
        }
    }
    sent
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn hidden_state_changes_no_byte_that_a_bystander_gets(open in acts(10), secret in acts(9)) {
        let bytes = bystanders_bytes(&open, &secret);
        prop_assert!(bytes == bystanders_bytes(&open, &[]));
        prop_assert!(bytes != bystanders_bytes(&[], &secret));
    }
}

#[test]
fn relevance_outlasts_a_connection_until_it_is_reset() {
    for by_default in [true, false] {
        let config = ServerConfig::default().with_relevant_by_default(by_default);
        let mut stage = Stage::new(config, round_trip(0));
        let (goblin, player) = (stage.goblin, stage.player);
        stage.rig.server.set_relevant(goblin, player, !by_default);
        stage.run(30);
        stage.rig.reconnect(player);
        stage.run(60);
        assert!(stage.rig.seat(player).client.is_connected());
        assert_eq!(stage.client().contains(goblin), !by_default);

        stage.rig.server.reset_relevance(player);
        stage.run(30);
        assert_eq!(stage.client().contains(goblin), by_default);
    }
}

#[test]
fn an_actor_can_be_hidden_from_a_client_that_has_yet_to_connect() {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(0));
    stage.rig.server.set_relevant(stage.goblin, ClientId(1), false);
    let latecomer = stage.join();
    stage.run(60);
    assert_eq!(stage.rig.seats[1].system.actors().collect::<Vec<_>>(), [stage.hero]);
    assert_eq!(latecomer, ClientId(1));
}

#[effect(cues = [tags::Fx::Spark], replication = Replication::Owner, modifiers = [add(Vitals::SPEED, 2.0)])]
struct Nudge;

#[test]
fn an_effect_s_own_replication_limits_who_is_sent_its_cue_s_magnitude() {
    let (mut stage, bystander) = watched();
    stage.rig.system.apply(stage.hero, Nudge).unwrap();
    stage.run(20);
    let seen = [stage.player, bystander].map(|client| {
        let mut cues = Vec::new();
        stage.rig.seat(client).system.take_cues(&mut cues);
        cues.iter().map(|cue| cue.magnitude).collect::<Vec<_>>()
    });
    assert_eq!(seen, [[2.0], [0.0]]);
}
