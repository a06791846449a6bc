//! Generated code names nothing that the user's scope could lack or shadow, and trips no lint.
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unused_results, clippy::pedantic)]

use ::prowess as engine;

#[allow(dead_code)]
mod shadows {
    pub struct Option;
    pub struct Some;
    pub struct Clone;
    pub struct Default;
    pub struct Magnitude;
    pub mod core {}
    pub mod serde {}
    pub mod prowess {}
}
#[allow(unused_imports, clippy::wildcard_imports)]
use shadows::*;

#[engine::attributes(crate = engine)]
struct Vitals {
    #[attribute(default = 10.0, min = 0.0, max = Self::MAX_HEALTH)]
    health: f32,
    #[attribute(from = [Self::STAMINA], derive = |stamina| stamina * 10.0)]
    max_health: f32,
    #[attribute(default = 2.0)]
    stamina: f32,
}

#[engine::effect(
    crate = engine,
    duration = engine::time::secs(1.0),
    modifiers = [engine::effect::add(Vitals::STAMINA, Self::BOOST)],
    abilities = [Roar { mood: Mood::Calm }],
    on_expire = [Self { boost: 1.0, unread: 0 }],
)]
struct Rage {
    boost: f32,
    #[field(default)]
    unread: u32,
}

#[engine::game_data(crate = engine)]
enum Mood {
    Calm,
    Angry {
        #[field(default = 3)]
        turns: u32,
    },
}

#[engine::ability(crate = engine, cooldown = engine::time::secs(1.0), range = 5.0)]
struct Roar {
    #[field(default = Mood::Calm, renamed_from = ["temper"])]
    mood: Mood,
}

#[engine::script(crate = engine)]
impl engine::Ability for Roar {
    async fn activate(&mut self, _: &mut engine::AbilityContext<'_>) -> engine::Outcome {
        self.mood = Mood::Angry { turns: 1 };
        ::core::result::Result::Ok(())
    }
}

#[test]
fn declarations_work_with_no_prelude_and_a_renamed_crate() {
    let mut system = engine::AbilitySystem::new(60);
    let game = <engine::target::Sandbox as ::core::default::Default>::default();
    let hero = system.spawn();
    system.add_attributes(hero, <Vitals as ::core::default::Default>::default()).unwrap();
    let _ = system.apply(hero, Rage { boost: 3.0, unread: 0 }).unwrap();
    ::core::assert_eq!(system.value(hero, Vitals::MAX_HEALTH), ::core::result::Result::Ok(50.0));
    ::core::assert!(system.activate(hero, Roar, &game).is_ok());
}
