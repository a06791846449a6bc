//! A mixed battle of any size: each fighter takes one action a second, against its neighbours.

use prowess::prelude::*;
use prowess::target::{ActorQuery, Game, OverlapQuery};
use prowess::{Emitted, Event};

use crate::kit::{Blast, Cleave, Flinch, Flinched, Sprint, Stats, Zap, tags};
use crate::workload::{RATE, scramble};

/// Fighters in a line, a metre apart, so that a query costs the same however many there are.
struct Line(Vec<ActorId>);

impl Game for Line {
    fn position(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        Some([query.actor.index() as f32, 0.0, 0.0])
    }

    fn overlap(&self, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        let first = (query.center[0] - query.radius).ceil() as usize;
        let last = ((query.center[0] + query.radius) as usize).min(self.0.len() - 1);
        self.0[first..=last].iter().copied().for_each(found);
    }
}

/// What has happened so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Abilities begun.
    pub actions: usize,
    /// Runs that finished.
    pub finished: usize,
    /// Periodic hits.
    pub hits: usize,
    /// Effects that ended.
    pub expiries: usize,
    /// Cues played.
    pub cues: usize,
    /// Messages from scripts.
    pub messages: usize,
}

/// The system, the game and the game's buffers.
pub struct Battle {
    system: AbilitySystem,
    line: Line,
    events: Vec<Event>,
    cues: Vec<Cue>,
    messages: Vec<Emitted<Flinched>>,
    tally: Tally,
}

/// Spawns an actor with eight attributes and five abilities.
pub fn spawn_fighter(system: &mut AbilitySystem) -> ActorId {
    let fighter = system.spawn();
    system.add_attributes(fighter, Stats::default()).unwrap();
    for ability in [Grant::new(Zap), Cleave.into(), Blast.into(), Sprint.into(), Flinch.into()] {
        system.grant(fighter, ability).unwrap();
    }
    fighter
}

impl Battle {
    /// Every fighter goes through all its actions in so many seconds.
    pub const ROUND_SECS: usize = 4;

    /// A battle that has not begun.
    pub fn new(fighters: usize) -> Self {
        let mut system = AbilitySystem::new(RATE);
        let line = Line((0..fighters).map(|_| spawn_fighter(&mut system)).collect());
        system.take_events(&mut Vec::new());
        let (events, cues, messages, tally) = Default::default();
        Self { system, line, events, cues, messages, tally }
    }

    /// Plays so many seconds, and returns the totals since the start.
    pub fn play(&mut self, seconds: usize) -> Tally {
        for _ in 0..seconds * RATE as usize {
            self.act();
            self.system.step(&self.line);
            self.read();
        }
        self.tally
    }

    fn act(&mut self) {
        const AIM_TICKS: usize = 6;
        let (tick, system, line) = (self.system.tick() as usize, &mut self.system, &self.line);
        let moves = |tick: usize| {
            let (second, first) = (tick / RATE as usize, tick % RATE as usize);
            let fighters = line.0.iter().enumerate().skip(first).step_by(RATE as usize);
            fighters
                .map(move |(at, &fighter)| (fighter, (second + scramble(at)) % Self::ROUND_SECS))
        };
        for (fighter, action) in moves(tick) {
            match action {
                0 => _ = system.activate(fighter, Zap, line).unwrap(),
                1 => _ = system.activate(fighter, Cleave, line).unwrap(),
                2 => _ = system.activate(fighter, Sprint, line).unwrap(),
                _ => system.press(fighter, tags::Input::Blast).unwrap(),
            }
            self.tally.actions += 1;
        }
        let earlier = tick.checked_sub(AIM_TICKS).into_iter().flat_map(moves);
        for (fighter, _) in earlier.filter(|&(_, action)| action == 3) {
            system.release(fighter, tags::Input::Blast).unwrap();
            system.confirm(fighter).unwrap();
        }
    }

    fn read(&mut self) {
        self.system.take_events(&mut self.events);
        self.system.take_cues(&mut self.cues);
        self.system.take_messages(&mut self.messages);
        self.tally.cues += self.cues.drain(..).count();
        self.tally.messages += self.messages.drain(..).count();
        for event in self.events.drain(..) {
            match event {
                Event::AbilityEnded { reason: EndReason::Finished, .. } => self.tally.finished += 1,
                Event::EffectHit { .. } => self.tally.hits += 1,
                Event::EffectRemoved { .. } => self.tally.expiries += 1,
                Event::AbilityEnded { .. } | Event::AbilityRefused { .. } | Event::Fault { .. } => {
                    panic!("the battle went wrong: {event:?}")
                }
                _ => {}
            }
        }
    }
}
