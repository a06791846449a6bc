//! Three fighters, in a system that is rolled back, saved and loaded whenever time passes.

use std::ops::{Deref, DerefMut};

pub use prowess::prelude::*;
use prowess::save::LoadOptions;
pub use prowess::{Event, Fault};
pub use prowess_tests::{Unread, abilities};

#[gameplay_tags]
pub mod tags {
    enum Kind {
        Spell,
        Fire,
        Frost,
        Dash,
        Slow,
        Returned,
    }
    enum Status {
        Stunned,
        Slowed,
    }
    mod Key {}
    mod Radius {}
    mod Swing {
        mod Strike {}
    }
}

#[attributes]
pub struct Stats {
    #[attribute(default = 500.0, min = 0.0, max = Self::MAX_HEALTH)]
    pub health: f32,
    #[attribute(default = 500.0)]
    pub max_health: f32,
    #[attribute(default = 100.0, min = 0.0, max = Self::MAX_MANA)]
    pub mana: f32,
    #[attribute(default = 100.0)]
    pub max_mana: f32,
    #[attribute(default = 100.0)]
    pub power: f32,
    #[attribute(default = 400.0)]
    pub speed: f32,
}

#[effect(modifiers = [add(Stats::HEALTH, Self::AMOUNT.times(-1.0))])]
pub struct Damage {
    pub amount: f32,
}

#[effect(duration = secs(3.0), period = secs(1.0), modifiers = [add(Stats::HEALTH, -10.0)])]
pub struct Poison;

#[effect(duration = secs(10.0), modifiers = [add(Stats::POWER, 30.0)])]
pub struct Buff;

#[effect(duration = secs(10.0), intercepts = [on_loss(Stats::HEALTH, Self::absorb)])]
pub struct Shield {
    pub left: f32,
}

impl Shield {
    fn absorb(&mut self, hit: &mut IncomingHit<'_>) {
        self.left -= hit.absorb(self.left);
        if self.left == 0.0 {
            hit.use_up();
        }
    }
}

#[effect(duration = Self::SECONDS, modifiers = [multiply(Stat::TimeScale, Self::SCALE)])]
pub struct Warp {
    pub scale: f32,
    pub seconds: f32,
}

pub const RATE: u32 = 100;

pub struct Fight {
    pub system: AbilitySystem,
    /// Each event so far, with its time in milliseconds.
    log: Vec<(u64, Event)>,
}

impl Deref for Fight {
    type Target = AbilitySystem;

    fn deref(&self) -> &AbilitySystem {
        &self.system
    }
}

impl DerefMut for Fight {
    fn deref_mut(&mut self) -> &mut AbilitySystem {
        &mut self.system
    }
}

/// The hero, a foe and an ally.
pub fn fight() -> (Fight, [ActorId; 3]) {
    let mut system = AbilitySystem::new(RATE);
    let actors = [(); 3].map(|()| system.spawn());
    actors.iter().for_each(|&actor| system.add_attributes(actor, Stats::default()).unwrap());
    system.events();
    (Fight { system, log: Vec::new() }, actors)
}

impl Fight {
    /// Lets time pass. It goes on from a save, and plays the whole stretch twice from a snapshot.
    pub fn run(&mut self, milliseconds: u64) {
        self.read_events();
        let (bytes, before) = (self.save().unwrap(), self.checksum());
        self.system = AbilitySystem::new(RATE);
        assert_eq!(self.load(&bytes, &LoadOptions::new()).unwrap().changes(), []);
        assert_eq!(self.checksum(), before);

        let (mut snapshot, ticks) = (Snapshot::default(), milliseconds / 10);
        self.system.snapshot(&mut snapshot);
        (0..ticks).for_each(|_| self.step(&()));
        let first = self.checksum();
        self.restore(&snapshot).unwrap();
        self.events();
        for _ in 0..ticks {
            self.step(&());
            self.read_events();
        }
        assert_eq!(self.checksum(), first);
    }

    fn read_events(&mut self) {
        let now = self.tick() * 10;
        self.log.extend(self.system.events().into_iter().map(|event| (now, event)));
    }

    /// When the actor had events whose text starts with `text`.
    pub fn times(&mut self, actor: ActorId, text: &str) -> Vec<u64> {
        self.heard(actor, text).into_iter().map(|(at, _)| at).collect()
    }

    /// The actor's events whose text starts with `text`.
    pub fn lines(&mut self, actor: ActorId, text: &str) -> Vec<String> {
        self.heard(actor, text).into_iter().map(|(_, line)| line).collect()
    }

    fn heard(&mut self, actor: ActorId, text: &str) -> Vec<(u64, String)> {
        self.read_events();
        let own = self.log.iter().filter(|(_, event)| event.actor() == Some(actor));
        own.map(|(at, event)| (*at, event.to_string()))
            .filter(|it| it.1.starts_with(text))
            .collect()
    }

    pub fn faults(&mut self) -> Vec<Fault> {
        self.read_events();
        let faults = self.log.iter().filter_map(|(_, event)| match event {
            Event::Fault { fault, .. } => Some(Fault::clone(fault)),
            _ => None,
        });
        faults.collect()
    }

    pub fn get(&self, actor: ActorId, attribute: Attribute) -> f32 {
        self.value(actor, attribute).unwrap()
    }

    pub fn lost(&self, actor: ActorId) -> f32 {
        500.0 - self.get(actor, Stats::HEALTH)
    }

    pub fn strike(&mut self, source: ActorId, target: ActorId, amount: f32) {
        self.apply(target, EffectSpec::new(Damage { amount }).with_source(source)).unwrap();
    }

    /// Grants an ability and starts it.
    pub fn cast(&mut self, actor: ActorId, ability: impl Into<Grant>) -> GrantId {
        let grant = self.grant(actor, ability).unwrap();
        self.activate(actor, grant, &()).unwrap();
        grant
    }

    pub fn tap(&mut self, actor: ActorId) {
        self.press(actor, tags::Key).unwrap();
        self.release(actor, tags::Key).unwrap();
    }

    pub fn secs_left(&self, id: EffectId) -> Option<f32> {
        Some(self.effect(id)?.progress()?.left.secs())
    }

    pub fn cooldown(&self, grant: GrantId) -> Option<f32> {
        Some(self.ability(grant.actor(), grant)?.cooldown()?.left.secs())
    }
}
