//! A skirmish, one tick at a time.

use prowess::prelude::*;

use super::kit::{Gun, Offence, Vitals};
use super::plan::{self, Move};
use super::{commentary, world};
use crate::Fallible;

/// Steps a second.
pub const TICK_RATE: u32 = 60;

/// Who and what takes part.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    /// Starts wounded at the origin with the rifle, lands crits and steals life.
    pub hero: ActorId,
    /// The hero's ally, four units along +X and to one side.
    pub medic: ActorId,
    /// An enemy with a shield and armour, ten units along +X.
    pub brute: ActorId,
    /// An enemy with neither, close by.
    pub grunt: ActorId,
    /// An enemy who throws a grenade and leaves.
    pub bomber: ActorId,
    /// The hero's first gun.
    pub rifle: ActorId,
    /// A gun on the floor.
    pub shotgun: ActorId,
}

/// A system, and a plan of what its fighters press and when.
#[derive(Clone, Debug)]
pub struct Fight {
    /// All that changes. It may be replaced between steps, as by a load.
    pub system: AbilitySystem,
    /// Who and what takes part.
    pub cast: Cast,
    /// What has happened, a line for each thing.
    pub timeline: Vec<String>,
    plan: Vec<(u64, Move)>,
}

impl Fight {
    /// The planned skirmish, at its start.
    ///
    /// # Errors
    /// If the kit is unsound.
    pub fn new() -> Fallible<Self> {
        let fight = Self::unplanned()?;
        Ok(Self { plan: plan::skirmish(fight.cast), ..fight })
    }

    /// The same cast, who do nothing unless told to.
    ///
    /// # Errors
    /// If the kit is unsound.
    pub fn unplanned() -> Fallible<Self> {
        let mut system = AbilitySystem::new(TICK_RATE);
        let (plain, meek) = (Vitals::default(), Offence::default());
        let wounded = Vitals { health: 60.0, ..plain };
        let deadly = Offence { crit_chance: 0.2, lifesteal: 0.1, ..meek };
        let tank = Vitals { health: 200.0, max_health: 200.0, shield: 30.0, armour: 50.0 };
        let mut fighter = |side, x, z, vitals, offence| {
            world::spawn_fighter(&mut system, side, [x, 0.0, z], vitals, offence)
        };
        let cast = Cast {
            hero: fighter(1, 0.0, 0.0, wounded, deadly)?,
            medic: fighter(1, 4.0, -2.0, plain, meek)?,
            brute: fighter(2, 10.0, 0.0, tank, meek)?,
            grunt: fighter(2, 0.0, 4.0, plain, meek)?,
            bomber: fighter(2, -10.0, 0.0, plain, meek)?,
            rifle: world::spawn_gun(&mut system, Gun::default())?,
            shotgun: world::spawn_gun(&mut system, Gun::SHOTGUN)?,
        };
        world::pick_up(&mut system, cast.hero, cast.rifle)?;
        let mut fight = Self { system, cast, timeline: Vec::new(), plan: Vec::new() };
        fight.respond()?;
        Ok(fight)
    }

    /// Whether the plan has been played out.
    pub fn is_over(&self) -> bool {
        self.plan.last().is_none_or(|&(last, _)| self.system.tick() > last)
    }

    /// Makes this tick's moves, advances one tick, and responds to all that happened.
    ///
    /// # Errors
    /// If a move cannot be made, or the system reports a fault.
    pub fn step(&mut self) -> Fallible {
        let now = self.system.tick();
        for &(_, planned) in self.plan.iter().filter(|&&(at, _)| at == now) {
            planned.make(&mut self.system)?;
            self.timeline.extend(commentary::of_move(&self.system, self.cast, planned));
        }
        for actor in self.system.actors().collect::<Vec<_>>() {
            world::move_body(&mut self.system, actor);
        }
        self.system.step(&world::scene(&self.system));
        self.respond()
    }

    /// Leaves nothing unread, since responses have events of their own.
    fn respond(&mut self) -> Fallible {
        let (mut events, mut cues) = (Vec::new(), Vec::new());
        loop {
            self.system.take_events(&mut events);
            self.system.take_cues(&mut cues);
            if events.is_empty() && cues.is_empty() {
                return Ok(());
            }
            self.timeline.extend(commentary::of_tick(&self.system, self.cast, &events, &cues));
            cues.clear();
            events.drain(..).try_for_each(|event| world::respond(&mut self.system, &event))?;
        }
    }

    /// Each fighter's health and kills.
    pub fn scoreboard(&self) -> Vec<String> {
        commentary::scoreboard(&self.system, self.cast)
    }
}
