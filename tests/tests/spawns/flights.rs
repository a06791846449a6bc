//! Where a flight goes, and what it strikes.

use proptest::prelude::*;

use crate::stage::*;

/// Where the missile of an offline stage came to rest, to a tenth of a unit.
fn resting_place(stage: &mut Stage) -> [f32; 3] {
    stage.run(10_000);
    let places = stage.system().messages::<Option<[f32; 3]>>();
    places[0].unwrap().map(|part| (part * 10.0).round() / 10.0 + 0.0)
}

#[test]
fn an_arrow_lands_with_the_stats_and_the_credit_of_an_archer_who_has_gone() {
    in_every_mode(|stage| {
        let (hero, [foe, friend, _]) = (stage.hero, stage.foes);
        stage.place(foe, [20.0, 0.0, 0.0]);
        stage.place(friend, [15.0, 0.0, 0.0]);
        stage.stage(|game| game.set_team(friend, Team(0)));
        stage.system().set_base(hero, Stats::POWER, 70.0).unwrap();
        stage.shoot(Flight::straight(10.0, 30.0).filter(Filter::enemies()));
        stage.system().set_base(hero, Stats::POWER, 1.0).unwrap();
        stage.run(500);
        stage.system().despawn(hero).unwrap();
        stage.stage(|game| game.remove(hero));
        stage.run(3000);
        assert_eq!((stage.hits(), stage.lost(foe)), (vec![(foe, Some(hero))], 70.0));
        assert_eq!(stage.alive(), []);
    });
}

#[test]
fn a_bolt_that_crosses_its_target_within_a_tick_hits_it() {
    in_every_mode(|stage| {
        stage.place(stage.foes[0], [22.0, 0.0, 0.0]);
        stage.shoot(Flight::straight(300.0, 100.0));
        stage.run(1000);
        assert_eq!(stage.victims(), [stage.foes[0]]);
    });
}

#[test]
fn a_piercing_bolt_hits_each_once_and_in_order_and_none_behind_a_wall() {
    in_every_mode(|stage| {
        let ([far, near, middle], hidden) = (stage.foes, stage.system().spawn());
        stage.system().add_attributes(hidden, Stats::default()).unwrap();
        for (foe, x) in [(far, 25.0), (near, 14.9), (middle, 20.0), (hidden, 29.0)] {
            stage.place(foe, [x, 0.0, 0.0]);
        }
        stage.stage(|game| game.add_wall([27.0, -1.0, -1.0], [27.1, 1.0, 1.0]));
        stage.shoot(Flight::straight(300.0, 100.0).pierce(u32::MAX));
        stage.run(1000);
        assert_eq!(stage.victims(), [near, middle, far]);
    });
}

#[test]
fn a_bolt_stops_at_the_first_actor_that_it_may_not_pierce() {
    let mut stage = Stage::new(Mode::Offline);
    stage.foes.into_iter().zip([5.0, 7.0, 9.0]).for_each(|(it, x)| stage.place(it, [x, 0.0, 0.0]));
    stage.shoot(Flight::straight(300.0, 100.0).pierce(1));
    assert_eq!(resting_place(&mut stage), [6.5, 0.0, 0.0]);
    assert_eq!(stage.victims(), stage.foes[..2]);
}

#[test]
fn a_radius_reaches_actors_beside_the_path_but_not_the_ground() {
    let mut stage = Stage::new(Mode::Offline);
    stage.place(stage.foes[0], [5.0, 0.0, 1.6]);
    stage.place(stage.foes[1], [7.0, 0.0, 1.4]);
    stage.stage(|game| game.set_ground(0.0));
    stage.shoot(Flight::straight(30.0, 12.0).radius(1.0).pierce(9));
    assert_eq!(resting_place(&mut stage), [12.0, 0.0, 0.0]);
    assert_eq!(stage.victims(), [stage.foes[1]]);
}

#[test]
fn a_lob_clears_a_wall_and_comes_down_on_its_mark() {
    let mut stage = Stage::new(Mode::Offline);
    stage.stage(|game| game.add_wall([4.0, 0.0, -5.0], [5.0, 2.0, 9.0]));
    stage.shoot(Flight::lob([10.0, 0.0, 4.0], 10.0, secs(2.0)));
    assert_eq!(resting_place(&mut stage), [10.0, 0.0, 4.0]);
}

#[test]
fn a_bounce_keeps_what_is_left_of_the_range() {
    let mut stage = Stage::new(Mode::Offline);
    stage.stage(|game| game.add_wall([4.0, -1.0, -1.0], [5.0, 1.0, 1.0]));
    stage.shoot(Flight::straight(7.0, 10.0).bounces(1, 1.0));
    assert_eq!(resting_place(&mut stage), [-2.0, 0.0, 0.0]);
    assert_eq!(stage.victims(), []);
}

#[test]
fn a_grenade_that_may_bounce_without_end_comes_to_rest() {
    let mut stage = Stage::new(Mode::Offline);
    stage.stage(|game| game.set_ground(-5.0));
    stage.shoot(Flight::arc(4.0, 10.0, secs(60.0)).bounces(u32::MAX, 0.5));
    let [x, y, _] = resting_place(&mut stage);
    assert!((6.0..7.0).contains(&x) && y == -5.0, "{x} {y}");
    assert_eq!(stage.faults(), [""; 0]);
}

#[test]
fn a_homing_missile_follows_its_target_past_others() {
    in_every_mode(|stage| {
        let [target, bystander, _] = stage.foes;
        stage.place(target, [0.0, 0.0, 20.0]);
        stage.place(bystander, [0.0, 0.0, 3.0]);
        stage.shoot(Flight::homing(target, 10.0, secs(9.0)).only_target());
        stage.run(1000);
        stage.place(target, [-15.0, 0.0, 0.0]);
        stage.run(3000);
        assert_eq!((stage.victims(), stage.alive()), (vec![target], vec![]));
    });
}

#[test]
fn a_missile_turns_no_faster_than_its_rate() {
    let mut stage = Stage::new(Mode::Offline);
    let target = stage.foes[0];
    stage.place(target, [-30.0, 0.0, 0.0]);
    stage.shoot(Flight::homing(target, 10.0, secs(9.0)).turn_rate(90.0));
    stage.run(1000);
    let [x, ..] = stage.rig.system.spawned(stage.alive()[0]).unwrap().direction().unwrap();
    assert!(x.abs() < 0.01, "{x}");
    stage.run(8000);
    assert_eq!(stage.victims(), [target]);
}

#[test]
fn a_missile_that_loses_its_target_flies_straight_on() {
    let mut stage = Stage::new(Mode::Offline);
    let target = stage.foes[0];
    stage.shoot(Flight::homing(target, 10.0, secs(3.0)));
    stage.run(1000);
    stage.system().despawn(target).unwrap();
    assert_eq!(resting_place(&mut stage), [0.0, 0.0, 30.0]);
}

abilities! { spawned
    Boomerang |cx| {
        while let Ok(hit) = cx.wait_target(Flight::straight(10.0, 8.0).pierce(9), CustomMulti).await {
            cx.apply(&hit, Wound);
        }
        let back = Flight::homing(cx.instigator(), 10.0, secs(5.0)).pierce(9);
        while let Ok(hit) = cx.wait_target(back.clone(), CustomMulti).await {
            if hit.actor() == Some(cx.instigator()) {
                break;
            }
            cx.apply(&hit, Wound);
        }
    }
    Ponderous |cx| {
        while let Ok(hit) = cx.wait_target(Flight::straight(10.0, 20.0).pierce(9), CustomMulti).await {
            cx.apply(&hit, Wound);
            cx.wait(secs(1.0)).await;
        }
    }
}

abilities! { cast
    Throw |cx| { cx.spawn(SpawnSpec::of(Boomerang)); }
    Heave |cx| { cx.spawn(SpawnSpec::of(Ponderous)); }
    Leap |cx| { cx.wait_target(Flight::straight(1.0, 1.0), CustomMulti).await?; }
}

#[test]
fn a_second_flight_starts_where_the_first_ended_and_may_strike_again() {
    in_every_mode(|stage| {
        stage.place(stage.foes[0], [5.0, 0.0, 0.0]);
        stage.equip(Throw);
        stage.cast();
        stage.run(2000);
        assert_eq!((stage.victims(), stage.alive()), (vec![stage.foes[0]; 2], vec![]));
    });
}

#[test]
fn what_a_flight_passes_while_its_script_waits_is_still_hit() {
    let mut stage = Stage::new(Mode::Saved);
    stage.foes.into_iter().zip([3.0, 6.0, 9.0]).for_each(|(it, x)| stage.place(it, [x, 0.0, 0.0]));
    stage.equip(Heave);
    stage.cast();
    stage.run(4000);
    assert_eq!(stage.victims(), stage.foes);
}

#[test]
fn a_spawn_flies_by_its_own_clock() {
    let mut stage = Stage::new(Mode::Saved);
    stage.place(stage.foes[0], [13.0, 0.0, 0.0]);
    stage.shoot(Flight::straight(10.0, 100.0));
    let bolt = stage.alive()[0];
    stage.system().set_time_scale(bolt, 0.0).unwrap();
    stage.run(1000);
    assert_eq!(stage.system().position_of(bolt, &()), Some([0.0; 3]));
    stage.system().set_time_scale(bolt, 10.0).unwrap();
    stage.run(150);
    assert_eq!(stage.victims(), [stage.foes[0]]);
}

#[test]
fn an_unsound_flight_is_a_fault_and_leaves_no_spawn() {
    let flights = [
        Flight::straight(f32::NAN, 1.0),
        Flight::straight(f32::INFINITY, 1.0),
        Flight::straight(0.0, 1.0),
        Flight::straight(-1.0, 1.0),
        Flight::straight(1.0, f32::INFINITY),
        Flight::straight(1.0, 1.0).radius(-1.0),
        Flight::arc(1.0, f32::NAN, secs(1.0)),
        Flight::arc(1.0, 1.0, turns(1)),
        Flight::lob([1.0; 3], 1.0, secs(0.0)),
    ];
    for flight in flights {
        let mut stage = Stage::new(Mode::Offline);
        stage.shoot(flight);
        assert!(stage.faults()[0].contains("negative or not finite"));
        assert_eq!(stage.alive(), []);
    }
}

#[test]
fn only_a_spawn_can_fly() {
    let mut stage = Stage::new(Mode::Offline);
    stage.equip(Leap);
    stage.cast();
    assert!(stage.faults()[0].contains("cx.spawn"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(18), ..Default::default() })]

    #[test]
    fn what_a_bolt_hits_does_not_depend_on_its_speed(
        speed in 4.0..2000_f32,
        places in prop::array::uniform3((2..30, -1..=1)),
    ) {
        let mut stage = Stage::new(Mode::Offline);
        let mut in_the_way = Vec::new();
        for (foe, (x, z)) in stage.foes.into_iter().zip(places) {
            stage.place(foe, [x as f32, 0.0, z as f32]);
            in_the_way.extend((z == 0 && x <= 20).then_some((x, foe)));
        }
        in_the_way.sort();
        stage.shoot(Flight::straight(speed, 20.0).pierce(9));
        stage.run(5100);
        prop_assert_eq!(stage.victims(), in_the_way.into_iter().map(|it| it.1).collect::<Vec<_>>());
        prop_assert_eq!(stage.alive(), []);
    }
}

abilities! { spawned
    Spark |cx| {
        let foes: Vec<_> = cx.system().actors().skip(1).take(3).collect();
        for foe in foes {
            let hit = cx.wait_target(Flight::homing(foe, 50.0, secs(2.0)), CustomMulti).await?;
            cx.apply(&hit, Wound);
        }
    }
    Flask |cx| {
        cx.wait_target(Flight::straight(10.0, 20.0).pierce(9), CustomMulti).await?;
        while let Ok(change) = cx.wait_target(Zone::new(2.0).lasting(secs(2.0)), CustomMulti).await {
            cx.apply(&change, Wound);
        }
    }
}

abilities! { cast
    Zap |cx| { cx.spawn(SpawnSpec::of(Spark)); }
    Splash |cx| { cx.spawn(SpawnSpec::of(Flask)); }
}

#[test]
fn a_flight_to_another_target_sets_out_afresh() {
    in_every_mode(|stage| {
        let places = [[5.0, 0.0, 0.0], [5.0, 0.0, 9.0], [5.0, 0.0, -9.0]];
        stage.foes.into_iter().zip(places).for_each(|(foe, place)| stage.place(foe, place));
        stage.equip(Zap);
        stage.cast();
        stage.run(2000);
        assert_eq!(stage.victims(), stage.foes);
    });
}

#[test]
fn a_zone_after_a_flight_stops_it_and_knows_nothing_of_its_hits() {
    in_every_mode(|stage| {
        stage.place(stage.foes[0], [5.0, 0.0, 0.0]);
        stage.place(stage.foes[1], [12.0, 0.0, 0.0]);
        stage.equip(Splash);
        stage.cast();
        stage.run(4000);
        assert_eq!(stage.victims(), [stage.foes[0]]);
    });
}

abilities! { spawned
    Distracted |cx| {
        loop {
            let flight = cx.wait_target(Flight::straight(10.0, 50.0), CustomMulti);
            match flight.or(cx.wait(secs(2.0))).await {
                Either::First(Ok(hit)) => _ = cx.apply(&hit, Wound),
                Either::First(Err(_)) => break,
                Either::Second(()) => {}
            }
        }
    }
    Fused |cx| {
        let flight = cx.wait_target(Flight::straight(10.0, 50.0), CustomMulti);
        let _lost = flight.or(cx.wait(millis(200))).await;
        cx.wait(secs(1.0)).await;
        cx.end_targeting();
        cx.emit(cx.position_of(cx.actor()));
    }
}

abilities! { cast
    Distract |cx| { cx.spawn(SpawnSpec::of(Distracted)); }
    Light |cx| { cx.spawn(SpawnSpec::of(Fused)); }
}

#[test]
fn a_wait_that_follows_a_lost_race_strikes_nobody_far_behind() {
    in_every_mode(|stage| {
        stage.place(stage.foes[1], [20.6, 0.0, 0.0]);
        stage.equip(Distract);
        stage.cast();
        stage.run(1500);
        stage.place(stage.foes[0], [5.0, 0.0, 0.0]);
        stage.run(4000);
        assert_eq!(stage.victims(), [stage.foes[1]]);
    });
}

#[test]
fn a_flight_that_nobody_watches_does_not_land_beyond_a_wall() {
    let mut stage = Stage::new(Mode::Offline);
    stage.stage(|game| game.add_wall([5.0, -1.0, -1.0], [6.0, 1.0, 1.0]));
    stage.equip(Light);
    stage.cast();
    assert_eq!(resting_place(&mut stage), [2.0, 0.0, 0.0]);
}

#[test]
fn a_missile_passes_through_the_dead_and_loses_a_target_that_fails_its_filter() {
    let mut stage = Stage::new(Mode::Offline);
    let [target, corpse, _] = stage.foes;
    stage.place(target, [0.0, 0.0, 20.0]);
    stage.place(corpse, [0.0, 0.0, 5.0]);
    stage.system().detach(corpse).unwrap();
    stage.shoot(
        Flight::homing(target, 10.0, secs(3.0)).filter(Filter::others().without(tags::Kind::Ghost)),
    );
    stage.run(1000);
    stage.system().add_tag(target, tags::Kind::Ghost).unwrap();
    assert_eq!((resting_place(&mut stage), stage.victims()), ([0.0, 0.0, 30.0], vec![]));
}

#[test]
fn endless_bounces_within_a_tick_are_cut_with_a_fault() {
    let mut stage = Stage::new(Mode::Offline);
    for x in [-2.0, 1.0] {
        stage.stage(|game| game.add_wall([x, -1.0, -1.0], [x + 1.0, 1.0, 1.0]));
    }
    stage.shoot(Flight::straight(1e9, 1e12).bounces(u32::MAX, 1.0));
    stage.run(100);
    assert_eq!((stage.faults().len(), stage.alive()), (1, vec![]));
}
