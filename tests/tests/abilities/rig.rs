//! One hero in a sandbox, and the tags, attributes and scripts that the tests share.

use std::ops::{Deref, DerefMut};

pub use prowess::prelude::*;
pub use prowess::{Event, Fault};
pub use prowess_tests::Unread;

#[gameplay_tags]
pub mod tags {
    mod Action {
        enum Fire {
            Alt,
        }
        mod Move {}
        mod Reload {}
    }
    enum Status {
        Aiming,
        Armed,
        Burning,
        Stunned,
    }
    mod Signal {
        enum Hit {
            Head,
        }
        mod Finish {}
        mod Ping {}
        mod Pong {}
    }
    enum Button {
        Fire,
        Use,
    }
    enum Cue {
        Glow,
    }
}

#[attributes]
pub struct Vitals {
    #[attribute(default = 100.0)]
    pub health: f32,
}

/// Gives each ability a script that notes its name and ends.
macro_rules! instant {
    ($($name:ident),*) => {$(
        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                note(cx, stringify!($name));
                Ok(())
            }
        }
    )*};
}

/// Gives each ability a script that runs until [`Rig::finish`].
macro_rules! lasting {
    ($($name:ident),*) => {$(
        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                cx.wait_event(tags::Signal::Finish).await;
                Ok(())
            }
        }
    )*};
}

/// A rig whose hero is granted each ability.
macro_rules! rig {
    ($($ability:expr),*) => {
        Rig::new([$(Grant::from($ability)),*])
    };
}

/// Leaves a note for [`Rig::notes`].
pub fn note(cx: &mut RunContext<'_>, text: impl ToString) {
    cx.emit(text.to_string());
}

/// For comparing with an empty list of notes or events.
pub const NOTHING: [&str; 0] = [];

#[derive(Clone)]
pub struct Rig {
    pub system: AbilitySystem,
    pub hero: ActorId,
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

impl Rig {
    pub fn new<const N: usize>(abilities: [Grant; N]) -> (Self, ActorId) {
        let mut system = AbilitySystem::new(60);
        let hero = system.spawn();
        for ability in abilities {
            system.grant(hero, ability).unwrap();
        }
        let mut rig = Self { system, hero };
        assert_eq!(rig.faults(), []);
        (rig, hero)
    }

    pub fn start(
        &mut self,
        ability: impl Into<prowess::ability::AbilitySelector>,
    ) -> Result<RunId, Refusal> {
        self.system.activate(self.hero, ability, &Sandbox::default())
    }

    pub fn reasons(&self, ability: impl Into<prowess::ability::AbilitySelector>) -> Vec<Refusal> {
        self.refusals(self.hero, ability, &Sandbox::default())
    }

    pub fn steps(&mut self, count: u32) {
        (0..count).for_each(|_| self.system.step(&Sandbox::default()));
    }

    pub fn settle(&mut self) {
        self.system.settle(&Sandbox::default());
    }

    /// Sends the hero an event and settles. Returns how many abilities it triggered.
    pub fn send(&mut self, event: impl Into<GameplayEvent>) -> usize {
        let triggered = self.system.send_event(self.hero, event).unwrap();
        self.settle();
        triggered
    }

    /// Ends the runs of `lasting!` abilities.
    pub fn finish(&mut self) {
        self.send(tags::Signal::Finish);
    }

    pub fn gain(&mut self, tag: Tag) {
        self.system.add_tag(self.hero, tag).unwrap();
        self.settle();
    }

    pub fn lose(&mut self, tag: Tag) {
        assert!(self.system.remove_tag(self.hero, tag).unwrap());
        self.settle();
    }

    pub fn running(&self) -> Vec<&'static str> {
        self.runs(self.hero).map(|run| run.ability().name()).collect()
    }

    pub fn granted(&self) -> Vec<&'static str> {
        self.abilities(self.hero).map(|grant| grant.ability().name()).collect()
    }

    /// The scripts' notes since the last call.
    pub fn notes(&mut self) -> Vec<String> {
        self.messages()
    }

    /// What has happened to abilities, effects, avatars and statuses since the last call.
    pub fn story(&mut self) -> Vec<String> {
        let line = |event| match event {
            Event::AbilityGranted { ability, .. } => Some(format!("grant {ability}")),
            Event::AbilityRevoked { ability, .. } => Some(format!("revoke {ability}")),
            Event::AbilityStarted { ability, .. } => Some(format!("start {ability}")),
            Event::AbilityEnded { ability, reason, .. } => Some(format!("{reason:?} {ability}")),
            Event::AbilityRefused { ability, refusal, .. } => {
                Some(format!("refuse {ability}: {refusal}"))
            }
            Event::EffectApplied { effect, .. } => Some(format!("apply {effect}")),
            Event::EffectRemoved { effect, .. } => Some(format!("remove {effect}")),
            Event::Attached { .. } => Some("attach".to_owned()),
            Event::Detached { .. } => Some("detach".to_owned()),
            Event::TagChanged { tag, old, new, .. } if tag.parent().is_some() => {
                Some(format!("{}{tag}", if new > old { '+' } else { '-' }))
            }
            Event::Fault { fault, .. } => Some(format!("fault: {fault}")),
            _ => None,
        };
        self.events().into_iter().filter_map(line).collect()
    }

    /// The story of `act` alone.
    pub fn story_of<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> Vec<String> {
        self.events();
        act(self);
        self.story()
    }
}
