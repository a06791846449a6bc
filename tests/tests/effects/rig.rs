//! A hero and a foe, with a few attributes and tags.

use std::ops::{Deref, DerefMut};

use prowess::prelude::*;
use prowess::{Event, Fault};
use prowess_tests::Unread;

#[gameplay_tags]
pub mod tags {
    enum Status {
        Burning,
        Cursed,
        Enraged,
        Flying,
        Invulnerable,
        Silenced,
        Wet,
    }
    mod Kind {
        enum Harm {
            Fire,
            Poison,
        }
        mod SelfDestruct {}
        mod Spell {}
    }
    mod Fx {
        enum Hit {
            Fire,
            Ice,
        }
        mod Bubbles {}
    }
    enum Signal {
        Died,
        Marker,
    }
    enum Anim {
        Swing,
        Strike,
        Recover,
    }
    enum Stock {
        Arrows,
    }
    enum Cooldown {
        Global,
    }
}

#[attributes]
pub struct Stats {
    #[attribute(default = 100.0, min = 0.0, max = Self::MAX_HEALTH)]
    pub health: f32,
    #[attribute(default = 100.0, min = 1.0)]
    pub max_health: f32,
    #[attribute(default = 30.0, min = 0.0)]
    pub mana: f32,
    #[attribute(default = 100.0)]
    pub speed: f32,
    #[attribute(default = 10.0)]
    pub power: f32,
    #[attribute(default = 10.0)]
    pub armour: f32,
    #[attribute(default = 1.0)]
    pub haste: f32,
}

/// Holds whatever modifiers a test adds.
#[effect(infinite)]
pub struct Lasting;

/// Runs whatever modifiers a test adds.
#[effect]
pub struct Once;

#[effect(tags = [tags::Kind::Harm], modifiers = [add(Stats::HEALTH, Self::AMOUNT.times(-1.0))])]
pub struct Hurt {
    pub amount: f32,
}

pub type Plain = prowess::effect::Modifier<f32>;

pub fn with(effect: impl Into<EffectSpec>, modifiers: &[Plain]) -> EffectSpec {
    modifiers.iter().copied().fold(effect.into(), EffectSpec::with_modifier)
}

/// Ten ticks a second. A fault that the test has not taken fails it.
pub struct Rig {
    system: AbilitySystem,
    pub hero: ActorId,
    pub foe: ActorId,
}

/// The rig, its hero and its foe.
pub fn rig() -> (Rig, ActorId, ActorId) {
    rig_at(10)
}

pub fn rig_at(tick_rate: u32) -> (Rig, ActorId, ActorId) {
    let mut system = AbilitySystem::new(tick_rate);
    let (hero, foe) = (system.spawn(), system.spawn());
    for actor in [hero, foe] {
        system.add_attributes(actor, Stats::default()).unwrap();
    }
    (Rig { system, hero, foe }, hero, foe)
}

impl Rig {
    /// The hero's current value.
    pub fn get(&self, attribute: Attribute) -> f32 {
        self.value(self.hero, attribute).unwrap()
    }

    /// The foe's current value.
    pub fn foe_has(&self, attribute: Attribute) -> f32 {
        self.value(self.foe, attribute).unwrap()
    }

    /// Applies an effect to the hero, who must take it.
    #[track_caller]
    pub fn give(&mut self, effect: impl Into<EffectSpec>) -> EffectId {
        self.system.apply(self.hero, effect).unwrap()
    }

    pub fn set(&mut self, attribute: Attribute, base: f32) {
        self.system.set_base(self.hero, attribute, base).unwrap();
    }

    /// Grants the hero an ability, and starts it.
    #[track_caller]
    pub fn start(&mut self, ability: impl Into<Grant>) -> GrantId {
        let grant = self.system.grant(self.hero, ability).unwrap();
        self.cast(grant).unwrap();
        grant
    }

    pub fn cast(
        &mut self,
        ability: impl Into<prowess::ability::AbilitySelector>,
    ) -> Result<RunId, Refusal> {
        self.system.activate(self.hero, ability, &())
    }

    /// Steps until this many seconds from the start.
    pub fn until(&mut self, seconds: f32) {
        while self.tick() < (seconds * self.tick_rate() as f32).round() as u64 {
            self.step(&());
        }
    }

    /// Steps as [`Self::until`] does, and gives the second of each periodic hit.
    pub fn hits_until(&mut self, seconds: f32) -> Vec<f32> {
        let mut hits = Vec::new();
        loop {
            let now = self.tick() as f32 / self.tick_rate() as f32;
            let events = self.events();
            hits.extend(
                events.iter().filter(|e| matches!(e, Event::EffectHit { .. })).map(|_| now),
            );
            if now >= seconds {
                return hits;
            }
            self.step(&());
        }
    }

    #[track_caller]
    pub fn events(&mut self) -> Vec<Event> {
        let events = self.system.events();
        assert!(!events.iter().any(|event| matches!(event, Event::Fault { .. })), "{events:#?}");
        events
    }

    pub fn faults(&mut self) -> Vec<Fault> {
        self.system.faults()
    }

    pub fn cues(&mut self) -> Vec<Cue> {
        self.system.cues()
    }

    pub fn phases(&mut self) -> Vec<CuePhase> {
        self.cues().iter().map(|cue| cue.phase).collect()
    }

    /// What scripts have emitted, once those that are woken have run.
    pub fn heard<M: Clone + Send + Sync + 'static>(&mut self) -> Vec<M> {
        self.settle(&());
        self.messages()
    }
}

impl Deref for Rig {
    type Target = AbilitySystem;

    fn deref(&self) -> &AbilitySystem {
        &self.system
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut AbilitySystem {
        &mut self.system
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.faults(), []);
        }
    }
}

/// Gives each ability a script that ends at once.
macro_rules! instant {
    ($($ability:ident),*) => {$(
        #[script]
        impl Ability for $ability {
            async fn activate(&mut self, _cx: &mut AbilityContext<'_>) -> Outcome {
                Ok(())
            }
        }
    )*};
}

pub(crate) use instant;
