//! The examples' fights.
//!
//! A fight reads its own events, so its log holds its timeline and its state after each step. The
//! events come from a second play of the same cast, which is stepped here.

use prowess::prelude::*;
use prowess_examples::duel::kit::tags::Duel::Input as DuelInput;
use prowess_examples::duel::{self, Duel};
use prowess_examples::{roguelike, shooter};

use crate::log::Log;
use crate::play::Dice;

/// Presses or releases an input.
fn set_held(system: &mut AbilitySystem, actor: ActorId, input: Tag, is_down: bool) {
    match (is_down, system.is_held(actor, input)) {
        (true, false) => system.press(actor, input).unwrap(),
        (false, true) => system.release(actor, input).unwrap(),
        _ => {}
    }
}

pub fn duel() -> String {
    let (mut fight, mut log) = (Duel::new().unwrap(), Log::default());
    for tick in 0..400 {
        fight.play(1).unwrap();
        log.line(format_args!("tick {tick}"));
        log.drain(&mut fight.system);
        log.states(&fight.system);
    }

    let (Duel { mut system, players }, mut game) = (Duel::new().unwrap(), Sandbox::default());
    for (player, x) in players.into_iter().zip([-1.0, 1.0]) {
        game.place(player, [2.0 * x, 0.0, 0.0]);
        game.aim(player, [-x, 0.0, 0.0]);
    }
    let inputs = [DuelInput::Bolt, DuelInput::Beam, DuelInput::Dash, DuelInput::Ward];
    for tick in 0..600 {
        for (seat, player) in players.into_iter().enumerate() {
            for (bit, input) in inputs.into_iter().enumerate() {
                set_held(&mut system, player, input, duel::bot(seat, tick) >> bit & 1 == 1);
            }
        }
        system.step(&game);
        log.line(format_args!("tick {tick}"));
        log.drain(&mut system);
    }
    log.text
}

pub fn shooter() -> String {
    let (mut fight, mut log) = (shooter::Fight::new().unwrap(), Log::default());
    while !fight.is_over() {
        fight.step().unwrap();
        log.line(format_args!("tick {}", fight.system.tick()));
        fight.timeline.drain(..).for_each(|line| log.line(line));
        log.states(&fight.system);
    }

    let shooter::Fight { mut system, cast, .. } = shooter::Fight::unplanned().unwrap();
    let mut dice = Dice(1);
    for tick in 0..900 {
        let actor = dice.pick(&[cast.hero, cast.hero, cast.medic, cast.brute, cast.bomber]);
        let inputs: Vec<_> = system.abilities(actor).filter_map(|grant| grant.input()).collect();
        if tick % 5 == 0 {
            set_held(&mut system, actor, dice.pick(&inputs), dice.below(2) == 0);
        }
        system.step(&shooter::world::scene(&system));
        log.line(format_args!("tick {tick}"));
        for event in log.drain(&mut system) {
            shooter::world::respond(&mut system, &event).unwrap();
        }
    }
    log.text
}

pub fn roguelike() -> String {
    use roguelike::kit::{Dart, Loot, Strike, Wield};

    let mut log = Log::default();
    for seed in 0..4 {
        let mut fight = roguelike::Fight::new(seed).unwrap();
        while !fight.is_over() {
            fight.take_turn().unwrap();
            fight.timeline.drain(..).for_each(|line| log.line(line));
            log.states(&fight.system);
        }
    }

    let roguelike::Fight { mut system, cast, .. } = roguelike::Fight::new(0).unwrap();
    let (mut dice, mut room) = (Dice(1), Sandbox::default());
    let creatures = [cast.hero, cast.rat, cast.ogre];
    for (creature, (team, x)) in creatures.into_iter().zip([(1, 0.0), (2, 1.0), (2, -1.0)]) {
        room.place(creature, [x, 0.0, 0.0]);
        room.set_team(creature, Team(team));
    }
    for creature in creatures.into_iter().cycle().take(90) {
        let ability: AbilityRef =
            dice.pick(&[Dart.into(), Loot.into(), Strike.into(), Wield.into()]);
        let refusal = system.activate(creature, ability, &room).err();
        log.line(format_args!("{creature} {ability}: {}", crate::log::maybe(refusal)));
        system.confirm(creature).unwrap();
        system.step(&room);
        system.end_turn(creature).unwrap();
        log.drain(&mut system);
    }
    log.text
}
