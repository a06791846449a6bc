//! Input: configs, native inputs, the pass, blocking and the buffer.
//!
//! A binary of its own: its assertions spell names that other tests also declare.

mod configs;
mod pass;
mod presses;
mod rates;

use proptest::test_runner::{Config, RngSeed};
use prowess::Event;
use prowess::prelude::*;
use prowess_tests::Unread;

#[gameplay_tags]
pub mod tags {
    enum Action {
        Space,
        Click,
        Trigger,
        Stick,
    }
    enum Config {
        OnFoot,
        Car,
    }
    enum Input {
        Jump,
        Brake,
        Fire,
        Charge,
        Combo,
        Move,
        Steer,
    }
    mod Stunned {}
}

/// Abilities that end at once.
macro_rules! instant {
    ($($name:ident($($argument:tt)*);)*) => {$(
        #[ability($($argument)*)]
        pub struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, _cx: &mut AbilityContext<'_>) -> Outcome {
                Ok(())
            }
        }
    )*};
}

instant! {
    Jump(input = tags::Input::Jump, blocked_by = [tags::Stunned]);
    Brake(input = tags::Input::Brake);
    Broad(input = tags::Input);
    Fire(
        input = tags::Input::Fire,
        activation = Activation::WhileInputActive,
        blocked_by = [tags::Stunned],
    );
    Passive(input = tags::Input::Jump, activation = Activation::OnSpawn);
    Eager(input = tags::Input::Jump, input_buffer = ticks(3), blocked_by = [tags::Stunned]);
}

#[ability(input = tags::Input::Charge)]
pub struct Charge;

/// How many ticks each charge was held.
#[game_data]
#[derive(Default)]
pub struct Charges(Vec<u64>);

#[script]
impl Ability for Charge {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let held = cx.wait_release().await;
        cx.state_mut::<Charges>().0.push(held.ticks());
        Ok(())
    }
}

fn seeded() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A system with one actor.
struct Rig {
    system: AbilitySystem,
    game: Sandbox,
    hero: ActorId,
}

impl Rig {
    fn new() -> Self {
        let mut system = AbilitySystem::new(60);
        let hero = system.spawn();
        Self { system, game: Sandbox::default(), hero }
    }

    fn press(&mut self, input: Tag) {
        self.system.press(self.hero, input).unwrap();
    }

    fn release(&mut self, input: Tag) {
        self.system.release(self.hero, input).unwrap();
    }

    fn tap(&mut self, input: Tag) {
        self.press(input);
        self.release(input);
    }

    fn set_tag(&mut self, tag: Tag, present: bool) {
        if present {
            self.system.add_tag(self.hero, tag).unwrap();
        } else {
            self.system.remove_tag(self.hero, tag).unwrap();
        }
    }

    /// Steps, and tells what has happened since the last call: `Jump Fire !Brake` for two starts
    /// and a refusal.
    fn step(&mut self, count: usize) -> String {
        for _ in 0..count {
            self.system.step(&self.game);
        }
        let events = self.system.events();
        let words = events.into_iter().filter_map(|event| match event {
            Event::AbilityStarted { ability, .. } => Some(ability.to_string()),
            Event::AbilityRefused { ability, .. } => Some(format!("!{ability}")),
            Event::NativeInput { tag, phase, value, .. } => {
                Some(format!("{tag}:{phase:?}{:?}", value.xy()))
            }
            _ => None,
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn charges(&self) -> Vec<u64> {
        self.system.state::<Charges>(self.hero).map(|all| all.0.clone()).unwrap_or_default()
    }
}

/// A rig whose actor has these abilities.
#[macro_export]
macro_rules! rig {
    ($($ability:expr),*) => {{
        let mut rig = $crate::Rig::new();
        $(rig.system.grant(rig.hero, $ability).unwrap();)*
        rig
    }};
}
