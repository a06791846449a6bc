//! An owner predicts rightly around the effects and runs that it is not sent.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::effect::Modifier;
use prowess::net::ServerConfig;
use prowess::prelude::*;

use super::{Twins, scripted};
use crate::stage::{Stage, Vitals, round_trip, tags};

#[attributes]
struct Stride {
    #[attribute(default = 10.0, worst_penalty_only)]
    pace: f32,
}

#[effect(infinite, replication = Replication::Server, modifiers = [multiply(Vitals::SPEED, 0.5), add(Vitals::MANA, -50.0)])]
struct Hex;

#[effect(infinite, period = millis(100), modifiers = [add(Vitals::MANA, 1.0), add(Vitals::SPEED, 0.1), add(Stride::PACE, 0.3)])]
struct Recuperate;

#[effect(infinite, replication = Replication::Server)]
struct Covert;

#[effect(infinite)]
struct Overt;

/// Asserts that the client has no correction for a while, and ends with the offline game's values.
#[track_caller]
fn assert_predicted(twins: &mut Twins) {
    twins.run(30);
    let corrections = twins.stage.corrections();
    twins.run(60);
    assert_eq!(twins.stage.corrections(), corrections);
    while twins.offline.tick() < twins.stage.client().tick() {
        twins.offline.step(&());
    }
    for attribute in [Vitals::MANA, Vitals::SPEED, Stride::PACE] {
        let value = twins.stage.client().value(twins.hero, attribute);
        assert_eq!(value, twins.offline.value(twins.hero, attribute));
    }
}

fn mending(prepare: impl Fn(&mut AbilitySystem, ActorId)) -> Twins {
    Twins::new(|system, hero| {
        system.add_attributes(hero, Stride::default()).unwrap();
        system.apply(hero, Recuperate).unwrap();
        prepare(system, hero);
    })
}

#[test]
fn a_hidden_effects_results_are_right_on_its_owner_with_no_corrections() {
    let mut twins = mending(|system, hero| _ = system.apply(hero, Hex).unwrap());
    assert_predicted(&mut twins);
    assert_eq!(twins.stage.client().effects(twins.hero).count(), 1);
}

fn modifier((attribute, operation, amount): (usize, u8, f32)) -> Modifier<f32> {
    let attribute = [Vitals::SPEED, Stride::PACE][attribute];
    match operation {
        0..3 => add(attribute, amount),
        3 | 4 => add_percent(attribute, 10.0 * amount),
        5 | 6 => add_final(attribute, amount),
        7..10 => multiply(attribute, amount.abs()),
        10 | 11 => divide(attribute, amount.abs()),
        _ => set_to(attribute, amount),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_mix_of_hidden_and_shown_modifiers_is_predicted_bit_for_bit(
        mix in prop::collection::vec(
            (any::<bool>(), (0..2_usize, 0..14_u8, prop_oneof![-3.0..3.0_f32, Just(0.7)])),
            1..14,
        ),
    ) {
        assert_predicted(&mut mending(|system, hero| {
            for &(is_hidden, terms) in &mix {
                let spec: EffectSpec = if is_hidden { Covert.into() } else { Overt.into() };
                system.apply(hero, spec.with_modifier(modifier(terms))).unwrap();
            }
        }));
    }
}

scripted!(Pact(input = tags::Input::Fire), |cx| {
    cx.apply_to_self(Hex);
    Ok(())
});

#[test]
fn a_hidden_effect_that_the_client_applies_itself_is_predicted() {
    let mut twins = mending(|system, hero| {
        system.apply(hero, Hex).unwrap();
        system.grant(hero, Pact).unwrap();
    });
    let corrections = twins.stage.corrections();
    twins.on_client(|system, hero| system.activate(hero, Pact, &()).unwrap());
    assert_predicted(&mut twins);
    assert_eq!(twins.stage.corrections(), corrections);
}

#[effect(duration = secs(3.0), replication = Replication::Server, blocks = [tags::Fx])]
struct Gag;

scripted!(
    Incant(
        input = tags::Input::Fire,
        activation = Activation::WhileInputActive,
        tags = [tags::Fx::Spark],
        group = Group::ExclusiveReplaceable,
    ),
    |cx| {
        cx.emit("chant");
        Ok(())
    }
);
scripted!(Muzzle(net = NetPolicy::Server, blocks = [tags::Fx]), |cx| {
    cx.wait(secs(3.0)).await;
    Ok(())
});
scripted!(Trance(net = NetPolicy::Server, group = Group::ExclusiveBlocking), |cx| {
    cx.wait(secs(3.0)).await;
    Ok(())
});

#[test]
fn an_owner_does_not_predict_what_something_hidden_blocks() {
    let blockers: [fn(&mut AbilitySystem, ActorId); 3] = [
        |system, hero| _ = system.apply(hero, Gag).unwrap(),
        |system, hero| _ = system.activate(hero, Muzzle, &()).unwrap(),
        |system, hero| _ = system.activate(hero, Trance, &()).unwrap(),
    ];
    for block in blockers {
        let mut twins = Twins::with([Incant.into(), Muzzle.into(), Trance.into()]);
        twins.on_server(block);
        twins.run(30);
        let (hero, stage) = (twins.hero, &mut twins.stage);
        let corrections = stage.corrections();
        assert_eq!(
            stage.client().refusals(hero, Incant, &()),
            twins.offline.refusals(hero, Incant, &())
        );
        stage.client().press(hero, tags::Input::Fire).unwrap();
        stage.run(90);
        assert_eq!(stage.corrections(), corrections);
        assert!(crate::stage::messages::<&str>(stage.client()).is_empty());
        stage.run(120);
        assert!(!crate::stage::messages::<&str>(stage.client()).is_empty());
    }
}

#[attributes]
struct Fortune {
    #[attribute(default = 2.0, replication = Replication::Server)]
    haste: f32,
}

#[effect(infinite, modifiers = [add(Vitals::SPEED, of_target(Fortune::HASTE).live())])]
struct Tailwind;

scripted!(Vault(cooldown = secs(60.0), recharge_rate = Fortune::HASTE), |_cx| { Ok(()) });

#[test]
fn what_follows_a_hidden_attribute_keeps_the_servers_number() {
    let mut twins = mending(|system, hero| {
        system.add_attributes(hero, Fortune::default()).unwrap();
        system.apply(hero, Tailwind).unwrap();
        system.grant(hero, Vault).unwrap();
        system.activate(hero, Vault, &()).unwrap();
    });
    assert_predicted(&mut twins);
    super::Story::of(twins.stage.client());
}

#[effect(infinite, active_while = [tags::Secret::Marked], modifiers = [add(Vitals::SPEED, 1.0)])]
struct Chosen;

#[effect(infinite, modifiers = [add(Vitals::SPEED, 2.0).when(&[tags::Secret::Marked])])]
struct Favoured;

scripted!(Hop(input = tags::Input::Fire, grants = [tags::Status::Flying]), |_cx| { Ok(()) });

#[test]
fn an_effect_that_a_hidden_tag_switches_stays_as_the_server_has_it() {
    let config = ServerConfig::default().replicate_tag(tags::Secret, Replication::Server);
    let mut stage = Stage::new(config, round_trip(200));
    let (hero, system) = (stage.hero, &mut stage.rig.system);
    system.add_tag(hero, tags::Secret::Marked).unwrap();
    system.apply(hero, Chosen).unwrap();
    system.apply(hero, Favoured).unwrap();
    system.grant(hero, Hop).unwrap();
    stage.run(90);
    stage.tap();
    for _ in 0..30 {
        stage.run(1);
        assert_eq!(stage.values(hero, Vitals::SPEED), [9.0; 2]);
    }
    assert_eq!(stage.corrections(), 0);
}
