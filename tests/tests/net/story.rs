//! A client lives the same story as an offline game.

mod endings;
mod hidden_effects;
mod input;
mod local;
mod random_play;

use prowess::Event;
use prowess::net::ServerConfig;
use prowess::prelude::*;

use crate::stage::{Stage, events, messages, round_trip};

/// Declares an ability whose script is `$body`.
macro_rules! scripted {
    ($name:ident($($argument:tt)*), |$cx:ident| $body:block) => {
        #[ability($($argument)*)]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome $body
        }
    };
}
use scripted;

/// A stage, and an offline game that is given the same calls.
struct Twins {
    stage: Stage,
    offline: AbilitySystem,
    hero: ActorId,
}

impl Twins {
    fn new(prepare: impl Fn(&mut AbilitySystem, ActorId)) -> Self {
        let stage = Stage::new(ServerConfig::default(), round_trip(200));
        let mut offline = AbilitySystem::new(60);
        for actor in [offline.spawn(), offline.spawn()] {
            offline.add_attributes(actor, crate::stage::Vitals::default()).unwrap();
        }
        let mut twins = Self { hero: stage.hero, stage, offline };
        twins.on_server(prepare);
        twins.run(90);
        twins
    }

    fn with<const N: usize>(grants: [Grant; N]) -> Self {
        Self::new(|system, hero| {
            grants.iter().for_each(|grant| _ = system.grant(hero, grant.clone()).unwrap());
        })
    }

    fn on_server<T>(&mut self, act: impl Fn(&mut AbilitySystem, ActorId) -> T) {
        act(&mut self.stage.rig.system, self.hero);
        act(&mut self.offline, self.hero);
    }

    fn on_client<T>(&mut self, act: impl Fn(&mut AbilitySystem, ActorId) -> T) {
        act(self.stage.client(), self.hero);
        act(&mut self.offline, self.hero);
    }

    fn run(&mut self, ticks: u32) {
        self.stage.run(ticks);
        (0..ticks).for_each(|_| self.offline.step(&()));
    }

    /// The story since the last call, which must be the same on the client and offline.
    #[track_caller]
    fn story(&mut self) -> Story {
        let story = Story::of(self.stage.client());
        assert_eq!(story, Story::of(&mut self.offline), "the client's, and the offline game's");
        story
    }
}

#[derive(Debug, Default, PartialEq)]
struct Story {
    starts: usize,
    /// Sorted, as is `said`.
    ends: Vec<String>,
    said: Vec<&'static str>,
}

impl Story {
    fn of(system: &mut AbilitySystem) -> Self {
        let mut story = Self { said: messages(system), ..Self::default() };
        for event in events(system) {
            match event {
                Event::AbilityStarted { .. } => story.starts += 1,
                Event::AbilityEnded { ability, reason, .. } => {
                    story.ends.push(format!("{ability} {reason:?}"));
                }
                Event::Fault { fault, .. } => panic!("{fault}"),
                _ => {}
            }
        }
        story.ends.sort();
        story.said.sort_unstable();
        story
    }
}
