//! A fight of any number of champions, for measuring time and allocations.

use std::hash::{DefaultHasher, Hash, Hasher};

use prowess::Event;
use prowess::prelude::*;

use super::kit::rules::Footing;
use super::packs::{self, BASE, ITEM, TALENT};
use super::world::{self, Move, TICK_RATE};
use crate::Fallible;

/// Metres between neighbours.
const SPACING: f32 = 4.0;

/// What has happened in a stretch of the fight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    /// Runs begun.
    pub starts: usize,
    /// Hits that landed.
    pub hits: usize,
    /// Projectiles, zones and turrets made.
    pub spawns: usize,
}

/// Two teams that stand mixed in a square. Each champion has a talent and an item, and presses a
/// key about twice a second.
#[derive(Debug)]
pub struct Crowd {
    /// The fight, which may be put back to a snapshot.
    pub system: AbilitySystem,
    champions: Vec<ActorId>,
    scene: Sandbox,
    events: Vec<Event>,
    cues: Vec<Cue>,
}

fn roll(seed: impl Hash) -> usize {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    hasher.finish() as usize
}

impl Crowd {
    /// A fight that has not begun.
    ///
    /// # Errors
    /// If a pack has a mistake, or a champion cannot be given its kit.
    pub fn new(count: usize) -> Fallible<Self> {
        let (mut system, content) = (AbilitySystem::new(TICK_RATE), packs::load(BASE)?);
        system.set_content(&content)?;
        let (kits, columns) = (world::kits(), count.isqrt());
        let (talents, items) = (packs::wares(&content, TALENT), packs::wares(&content, ITEM));
        let place = |nth: usize| [nth % columns, 0, nth / columns].map(|it| it as f32 * SPACING);
        let enter = |nth: usize| {
            let (cursor, team) = (place(roll(nth) % count), roll((nth, "team")) as u32 % 2);
            let pawn = &kits[nth % kits.len()];
            let id = world::enter(&mut system, pawn, Footing { at: place(nth), cursor, team })?;
            Move::Learn(talents[roll((nth, TALENT)) % talents.len()]).make(&mut system, id)?;
            Move::Buy(items[roll((nth, ITEM)) % items.len()]).make(&mut system, id)?;
            Ok(id)
        };
        let champions = (0..count).map(enter).collect::<Fallible<_>>()?;
        let (scene, events, cues) = Default::default();
        Ok(Self { system, champions, scene, events, cues })
    }

    /// Plays so many ticks.
    ///
    /// # Errors
    /// If the system reports a fault.
    pub fn play(&mut self, ticks: u32) -> Fallible<Totals> {
        let mut totals = Totals::default();
        for _ in 0..ticks {
            for &champion in &self.champions {
                let roll = roll((self.system.tick(), champion));
                if let Some(&key) = world::KEYS.get(roll % (10 * world::KEYS.len())) {
                    Move::Tap(key).make(&mut self.system, champion)?;
                }
            }
            world::update_scene(&self.system, &mut self.scene);
            self.system.step(&self.scene);
            self.system.take_cues(&mut self.cues);
            self.cues.clear();
            self.system.take_events(&mut self.events);
            for event in self.events.drain(..) {
                match event {
                    Event::AbilityStarted { .. } => totals.starts += 1,
                    Event::Hit { .. } => totals.hits += 1,
                    Event::Spawned { .. } => totals.spawns += 1,
                    Event::Fault { .. } => return Err(event.to_string().into()),
                    _ => {}
                }
            }
        }
        Ok(totals)
    }
}
