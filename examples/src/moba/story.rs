//! A planned fight, in which each champion shows what it can do.

use prowess::prelude::*;

use super::commentary::Commentator;
use super::kit::tags::Key::{Borrowed, Conjure, First, Item, Second, Third, Ultimate};
use super::packs::{self, MODDED, PATCHED};
use super::world::Move::{self, Buy, Learn, Tap, Train};
use super::world::{self, TICK_RATE};
use crate::Fallible;

const BASTION: usize = 0;
const CINDER: usize = 1;
const VESPER: usize = 2;
const HOROLOGE: usize = 3;

/// The millisecond, the champion and the move.
type Planned = (u32, usize, Move);

const PLAN: &[Planned] = &[
    (0, BASTION, Buy("Aegis")),
    (0, CINDER, Buy("Sapphire ring")),
    (0, VESPER, Buy("Phoenix feather")),
    (0, HOROLOGE, Buy("Flask")),
    (500, VESPER, Tap(Third)),
    (1000, CINDER, Tap(First)),
    (1500, BASTION, Tap(First)),
    (2000, VESPER, Tap(First)),
    (2300, VESPER, Tap(First)),
    (3000, CINDER, Tap(First)),
    (3500, HOROLOGE, Tap(First)),
    (4000, BASTION, Tap(Second)),
    (4500, VESPER, Tap(Second)),
    (6000, CINDER, Tap(First)),
    (7000, CINDER, Tap(Third)),
    (9000, BASTION, Train(2)),
    (9000, CINDER, Learn("Kindling")),
    (9000, CINDER, Buy("Copper ring")),
    (9000, VESPER, Learn("Fleetfoot")),
    (9000, VESPER, Train(1)),
    (9000, HOROLOGE, Learn("Impatience")),
    (10000, HOROLOGE, Tap(Second)),
    (10500, HOROLOGE, Tap(Third)),
    (11000, CINDER, Tap(Second)),
    (11500, VESPER, Tap(Second)),
    (12500, CINDER, Tap(Second)),
    (13000, HOROLOGE, Tap(First)),
    (13500, BASTION, Tap(Ultimate)),
    (15000, VESPER, Tap(Ultimate)),
    (15500, HOROLOGE, Tap(Item)),
    (16000, CINDER, Tap(Ultimate)),
    (16500, CINDER, Tap(Ultimate)),
    (17500, VESPER, Tap(Borrowed)),
    (18000, HOROLOGE, Tap(First)),
    (22000, HOROLOGE, Tap(Ultimate)),
    (23000, CINDER, Tap(First)),
    (24000, CINDER, Tap(Third)),
    (32500, BASTION, Tap(Conjure)),
    (33000, VESPER, Tap(First)),
    (33500, CINDER, Tap(Conjure)),
    (34500, VESPER, Tap(First)),
    (35000, HOROLOGE, Tap(Conjure)),
    (36500, VESPER, Tap(Conjure)),
];

/// Plays it, and gives a line for each thing that happens. Then each champion from a mod joins and
/// tries its keys, and a patch arrives while the fight goes on.
///
/// # Errors
/// If a pack has a mistake, a move cannot be made, or the system reports a fault.
pub fn story() -> Fallible<Vec<String>> {
    let (mut system, champions) = world::start(0, &packs::load(MODDED)?)?;
    let mut voice = Commentator::new(champions);
    world::step(&mut system)?;
    voice.tooltips(&system, CINDER)?;
    play(&mut system, &mut voice, PLAN, 41)?;

    for guest in world::admit_guests(&mut system)? {
        let who = voice.champions.len();
        voice.champions.push(guest);
        voice.say(&system, &format!("{} joins, from a mod", guest.name));
        voice.tooltips(&system, who)?;
        world::take_events(&mut system)?;
        let keys = [Third, First, Conjure, Ultimate, Second].into_iter().zip(1..);
        let plan: Vec<_> = keys.map(|(key, nth)| (1000 * nth, who, Tap(key))).collect();
        play(&mut system, &mut voice, &plan, 6)?;
    }

    let report = system.set_content(&packs::load(PATCHED)?)?;
    voice.say(&system, "A patch arrives");
    report.changes().iter().for_each(|change| voice.say(&system, &format!("  {change}")));
    play(&mut system, &mut voice, &[], 7)?;

    voice.scores(&system)?;
    let cinder = system.inspect(voice.champions[CINDER].id, &world::scene(&system))?;
    voice.lines.push(format!("\n{cinder}"));
    Ok(voice.lines)
}

fn play(
    system: &mut AbilitySystem,
    voice: &mut Commentator,
    plan: &[Planned],
    seconds: u32,
) -> Fallible {
    for tick in 0..seconds * TICK_RATE {
        for &(_, who, planned) in plan.iter().filter(|(at, ..)| at * TICK_RATE / 1000 == tick) {
            voice.before_move(system, who, planned);
            planned.make(system, voice.champions[who].id)?;
            let events = world::take_events(system)?;
            voice.events(system, &events);
            if let Learn(_) = planned {
                voice.tooltips(system, who)?;
            }
        }
        let events = world::step(system)?;
        voice.events(system, &events);
    }
    Ok(())
}
