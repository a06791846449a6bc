//! Cycles in which each change causes several more are cut before they grow.

use prowess::prelude::*;
use prowess::{Event, Fault};

#[gameplay_tags]
mod tags {
    enum Status {
        Wet,
        Burning,
    }
}

#[attributes(name = "RunawayStats")]
struct Stats {
    power: f32,
}

#[effect(infinite, grants = [tags::Status::Wet], inhibited_by = [tags::Status::Burning])]
struct Rain;

#[effect(infinite, grants = [tags::Status::Burning], active_while = [tags::Status::Wet])]
struct Sodium;

#[effect(name = "RunawayFeedback", infinite, modifiers = [add(Stats::POWER, computed(|cx| cx.target_value(Stats::POWER) + 1.0).live())])]
struct Feedback;

#[test]
fn effects_that_keep_changing_each_other_are_cut_early_and_leave_nothing() {
    for pair in [[EffectSpec::new(Rain), Sodium.into()], [Feedback.into(), Feedback.into()]] {
        let (mut system, mut events) = (AbilitySystem::new(60), Vec::new());
        let actor = system.spawn();
        system.add_attributes(actor, Stats::default()).unwrap();
        for effect in pair {
            system.apply(actor, effect).unwrap();
        }
        system.take_events(&mut events);
        let is_cut = |event: &Event| matches!(event, Event::Fault { fault, .. } if **fault == Fault::RunawayEffects);
        assert!(events.iter().any(is_cut) && events.len() < 1000);

        system.remove_effects(actor, EffectQuery::any());
        assert!(system.tags(actor).unwrap().is_empty());
        assert_eq!(system.value(actor, Stats::POWER), Ok(0.0));
    }
}
