//! An owner predicts all of these rules, and the others see their results.

use std::time::Duration;

use prowess::net::{LinkConditions, Rig, ServerConfig};

use crate::forecasts::{Blast, Flare, Kindled};
use crate::rig::tags::{Key, Kind, Swing};
use crate::rig::*;

/// The first client owns the hero, and the second only watches.
fn online(ability: impl Into<Grant>) -> (Rig<()>, [ActorId; 3]) {
    let (fight, actors) = fight();
    let mut rig = Rig::new(fight.system, (), ServerConfig::default(), 5);
    let link = LinkConditions::default().round_trip(Duration::from_millis(200), Duration::ZERO);
    let [owner, _] = [(); 2].map(|()| rig.join((), link).unwrap());
    rig.system.grant(actors[0], ability).unwrap();
    rig.server.set_owner(&mut rig.system, actors[0], owner).unwrap();
    run(&mut rig, 1500);
    (rig, actors)
}

fn run(rig: &mut Rig<()>, milliseconds: u64) {
    (0..milliseconds / 10).for_each(|_| rig.step());
}

fn tap(rig: &mut Rig<()>, hero: ActorId) {
    rig.seats[0].system.press(hero, Key).unwrap();
    rig.seats[0].system.release(hero, Key).unwrap();
}

fn lines(system: &mut AbilitySystem, text: &str) -> Vec<String> {
    system.events().iter().map(Event::to_string).filter(|line| line.contains(text)).collect()
}

#[effect(duration = secs(3.0), only_strongest, modifiers = [multiply(Stat::Cost, Self::SHARE).for_tags(&[Kind::Spell])])]
struct Thrift {
    share: f32,
}

const FLOURISH: Timeline = Timeline::new(Swing, secs(2.0), &[(secs(1.5), Swing::Strike)]);

abilities! {
    Everything(
        input = Key,
        input_buffer = millis(150),
        tags = [Kind::Spell],
        cost = [spend(Stats::MANA, 10.0)],
        cooldown = secs(5.0),
        cooldown_at_end,
        manual_commit,
    ) |cx| {
        cx.apply_to_self(Thrift { share: 0.8 });
        cx.apply_to_self(Thrift { share: 0.5 });
        cx.commit_cost()?;
        cx.apply_to_self(Shield { left: 15.0 });
        let poison = cx.try_apply_to(cx.actor(), Poison)?;
        cx.freeze_effect(poison)?;
        cx.hold_ability(Flare)?;
        cx.apply_to_self(Warp { scale: 1.5, seconds: 0.7 });
        let mut swing = cx.play(FLOURISH);
        cx.wait(millis(600)).await;
        cx.wait_press().await;
        cx.set_timeline_rate(0.7);
        cx.apply_to_self(Warp { scale: 0.0, seconds: 0.2 });
        swing.until(Swing::Strike).await?;
        cx.extend_effect(poison, secs(1.0))?;
    }
    Remote(input = Key, net = NetPolicy::Server) |cx| {
        cx.wait_press().await;
    }
}

#[test]
fn an_owner_predicts_every_rule_with_no_correction() {
    let (mut rig, [hero, ..]) = online(Everything);
    let corrections = rig.seats[0].client.stats().corrections;
    tap(&mut rig, hero);
    run(&mut rig, 320);
    tap(&mut rig, hero);
    run(&mut rig, 9000);
    for system in [&rig.system, &rig.seats[0].system] {
        assert_eq!(
            [Stats::HEALTH, Stats::MANA].map(|it| system.value(hero, it)),
            [Ok(465.0), Ok(95.0)]
        );
        assert!(!system.is_running(hero, Everything));
    }
    assert_eq!(rig.seats[0].client.stats().corrections, corrections);
    let mut heard = rig.seats.iter_mut().map(|seat| seat.system.events());
    assert!(heard.all(|events| {
        let count = |text| events.iter().filter(|it| it.to_string().contains(text)).count();
        (count("at rate 0.7"), count("time scale")) == (1, 4)
    }));
}

#[test]
fn a_stop_that_the_server_imposes_delays_the_owners_timers_and_costs_one_correction() {
    let (mut rig, [hero, ..]) = online(Flare);
    rig.system.apply(hero, Buff).unwrap();
    run(&mut rig, 500);
    let corrections = rig.seats[0].client.stats().corrections;
    rig.system.apply(hero, Warp { scale: 0.0, seconds: 1.0 }).unwrap();
    run(&mut rig, 2000);
    let end = |system: &AbilitySystem| {
        system.tick() + system.effects(hero).next().unwrap().progress().unwrap().left.ticks()
    };
    assert_eq!([end(&rig.system), end(&rig.seats[0].system)], [150 + 1100; 2]);
    assert_eq!(rig.seats[0].client.stats().corrections, corrections + 1);
    assert_eq!(
        lines(&mut rig.seats[1].system, "time scale"),
        ["time scale 1 -> 0", "time scale 0 -> 1"]
    );
}

#[effect(infinite, replication = Replication::Everyone, modifiers = [add(Stats::POWER, 20.0)])]
struct Banner;

#[test]
fn a_client_forecasts_what_the_server_does() {
    let (mut rig, [hero, foe, _]) = online(Flare);
    rig.system.apply(hero, Kindled).unwrap();
    rig.system.apply(foe, Banner).unwrap();
    run(&mut rig, 500);
    let forecasts = [&rig.system, &rig.seats[0].system].map(|system| {
        let spec = system.ability(hero, Flare).unwrap().spec(Blast);
        (
            system.forecast(foe, spec).unwrap().hit.to_target(Stats::HEALTH),
            system.forecast(foe, Buff).unwrap().values,
        )
    });
    assert_eq!(forecasts, [(); 2].map(|()| (-155.0, vec![(Stats::POWER, 120.0, 150.0)])));
}

#[test]
fn an_owner_knows_that_a_server_ability_awaits_a_press_and_hears_of_a_new_level() {
    let (mut rig, [hero, ..]) = online(Remote);
    for awaits in [true, false] {
        tap(&mut rig, hero);
        run(&mut rig, 500);
        assert_eq!(rig.seats[0].system.ability(hero, Remote).unwrap().awaits_press(), awaits);
    }
    let grant = rig.system.ability(hero, Remote).unwrap().id();
    rig.system.set_level(grant, 2.0).unwrap();
    run(&mut rig, 500);
    assert_eq!(lines(&mut rig.seats[0].system, "level"), ["Remote at level 2"]);
}

#[ability(net = NetPolicy::Server, cooldown = Self::SECONDS)]
struct Secret {
    seconds: f32,
}

#[script]
impl Ability for Secret {
    async fn activate(&mut self, _cx: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

#[test]
fn a_server_abilitys_tooltip_has_the_fields_that_its_declaration_names() {
    let (rig, [hero, ..]) = online(Secret { seconds: 7.0 });
    let view = rig.seats[0].system.ability(hero, Secret).unwrap();
    assert_eq!(
        (view.cooldown_length().map(|it| it.secs()), view.fields::<Secret>().is_none()),
        (Some(7.0), true)
    );
}

#[effect(infinite, only_strongest_of = Kind::Slow, modifiers = [add(Stats::SPEED, -50.0)])]
struct Snare;

#[effect(infinite, only_strongest_of = Kind::Slow, replication = Replication::Server, modifiers = [add(Stats::SPEED, -200.0)])]
struct Curse;

#[test]
fn an_owner_keeps_the_ranking_that_a_hidden_rival_decides() {
    let (mut rig, [hero, ..]) = online(Everything);
    rig.system.apply(hero, Snare).unwrap();
    rig.system.apply(hero, Curse).unwrap();
    run(&mut rig, 500);
    let corrections = rig.seats[0].client.stats().corrections;
    tap(&mut rig, hero);
    run(&mut rig, 1000);
    assert_eq!(rig.seats[0].system.value(hero, Stats::SPEED), Ok(200.0));
    assert_eq!(rig.seats[0].client.stats().corrections, corrections);
}

#[effect(infinite, modifiers = [add(Stats::POWER, -95.0).for_tags(&[Kind::Fire])])]
struct Fireproof;

#[effect(duration = secs(5.0), period = secs(0.5), modifiers = [add(Stats::HEALTH, of_target(Stats::POWER).times(-0.2).live())])]
struct Scald;

#[effect(infinite, replication = Replication::Everyone, only_strongest, modifiers = [multiply(Stats::SPEED, Self::SHARE)])]
struct Numb {
    share: f32,
}

abilities! {
    Torch(tags = [Kind::Fire]) |_cx| {}
    Petrify(input = Key) |cx| {
        let foe = cx.system().actors().find(|&it| it != cx.actor());
        let id = cx.try_apply_to(foe.unwrap(), Buff)?;
        cx.freeze_effect(id)?;
        cx.wait(secs(1.0)).await;
    }
}

#[test]
fn an_owner_predicts_its_resistance_to_the_tags_of_an_enemys_ability() {
    let (mut rig, [hero, foe, _]) = online(Torch);
    rig.system.grant(foe, Torch).unwrap();
    rig.system.apply(hero, Fireproof).unwrap();
    let spec = rig.system.ability(foe, Torch).unwrap().spec(Scald);
    rig.system.apply(hero, spec).unwrap();
    run(&mut rig, 400);
    let corrections = rig.seats[0].client.stats().corrections;
    run(&mut rig, 6000);
    assert_eq!(rig.seats[0].client.stats().corrections, corrections);
    assert_eq!(rig.seats[0].system.value(hero, Stats::HEALTH), Ok(490.0));
}

#[test]
fn a_client_forecasts_what_replaces_a_modifier_that_it_sees() {
    let (mut rig, [_, foe, _]) = online(Torch);
    rig.system.apply(foe, Numb { share: 0.75 }).unwrap();
    run(&mut rig, 500);
    let forecast = rig.seats[0].system.forecast(foe, Numb { share: 0.5 }).unwrap();
    assert_eq!(forecast.values, [(Stats::SPEED, 300.0, 200.0)]);
}

#[test]
fn a_predicted_script_goes_on_after_it_retimes_an_enemys_effect() {
    let (mut rig, [hero, ..]) = online(Petrify);
    tap(&mut rig, hero);
    run(&mut rig, 2000);
    assert_eq!(lines(&mut rig.seats[0].system, "started").len(), 1);
}

#[test]
fn an_owner_sees_that_it_may_ask_for_a_server_ability() {
    let (rig, [hero, ..]) = online(Remote);
    assert_eq!(rig.seats[0].system.refusals(hero, Remote, &()), []);
}
