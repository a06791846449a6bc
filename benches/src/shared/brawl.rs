//! Two teams that mingle in a square, at the same density whatever their size. Every hero walks on
//! each tick, and presses a key about three times a second.

use prowess::Event;
use prowess::prelude::*;

use super::heroes::tags::Key::{Bash, Dash, Mend, Nova, Rally, Shoot, Sweep};
use super::heroes::{Traits, spawn_hero};
use crate::workload::{RATE, scramble};

/// Metres between neighbours, at the start.
const SPACING: f32 = 3.5;
const TICKS_A_PRESS: usize = 20;
const KEYS: [Tag; 12] =
    [Shoot, Shoot, Shoot, Shoot, Shoot, Sweep, Sweep, Nova, Bash, Rally, Dash, Mend];

/// What has happened so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// Runs begun.
    pub starts: usize,
    /// Effects applied.
    pub effects: usize,
    /// Effects inhibited or resumed.
    pub switches: usize,
    /// Cues played.
    pub cues: usize,
}

struct Hero {
    id: ActorId,
    at: [f32; 2],
    heading: [f32; 2],
}

/// The system, the game and the game's buffers.
pub struct Brawl {
    system: AbilitySystem,
    scene: Sandbox,
    heroes: Vec<Hero>,
    side: f32,
    events: Vec<Event>,
    cues: Vec<Cue>,
    score: Score,
}

impl Brawl {
    /// A brawl that has not begun.
    pub fn new(count: usize) -> Self {
        let (mut system, mut scene) = (AbilitySystem::new(RATE).with_seed(1), Sandbox::default());
        let columns = count.isqrt();
        let enter = |nth: usize| {
            let id = spawn_hero(&mut system);
            scene.set_team(id, Team(scramble(nth) as u32 % 2));
            let at = [nth % columns, nth / columns].map(|cell| cell as f32 * SPACING);
            Hero { id, at, heading: [1.0, 0.0] }
        };
        let heroes = (0..count).map(enter).collect();
        let (events, cues, score) = Default::default();
        Self { system, scene, heroes, side: columns as f32 * SPACING, events, cues, score }
    }

    /// Plays so many ticks, and returns the totals since the start.
    pub fn play(&mut self, ticks: u32) -> Score {
        for _ in 0..ticks {
            self.act();
            self.system.step(&self.scene);
            self.read();
        }
        self.score
    }

    pub(super) fn into_system(self) -> AbilitySystem {
        self.system
    }

    fn act(&mut self) {
        let first = self.system.tick() as usize * self.heroes.len();
        for (hero, roll) in self.heroes.iter_mut().zip((first..).map(scramble)) {
            if roll % TICKS_A_PRESS == 0 {
                let (sin, cos) = ((roll >> 16) as f32).sin_cos();
                hero.heading = [cos, sin];
                self.scene.aim(hero.id, [cos, 0.0, sin]);
                let key = KEYS[roll / TICKS_A_PRESS % KEYS.len()];
                self.system.press(hero.id, key).unwrap();
                self.system.release(hero.id, key).unwrap();
            }
            let stride = self.system.value(hero.id, Traits::SPEED).unwrap() / RATE as f32;
            let walk = |axis: usize| hero.at[axis] + hero.heading[axis] * stride;
            hero.at = [walk(0), walk(1)].map(|part| part.clamp(0.0, self.side));
            self.scene.place(hero.id, [hero.at[0], 0.0, hero.at[1]]);
        }
    }

    fn read(&mut self) {
        self.system.take_events(&mut self.events);
        self.system.take_cues(&mut self.cues);
        self.score.cues += self.cues.drain(..).count();
        for event in self.events.drain(..) {
            match event {
                Event::AbilityStarted { .. } => self.score.starts += 1,
                Event::EffectApplied { .. } => self.score.effects += 1,
                Event::InhibitionChanged { .. } => self.score.switches += 1,
                Event::Fault { .. } => panic!("the brawl went wrong: {event:?}"),
                _ => {}
            }
        }
    }
}
