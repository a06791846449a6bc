//! The commonest effects, abilities and events take short cuts. Each has a twin here that cannot,
//! and the two must behave alike.

mod crowd;
mod lone;

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;
use prowess::Event;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// An event, without the names that tell the twins apart.
fn describe(event: &Event) -> String {
    let details = match event {
        Event::AttributeChanged { attribute, old, new, source, .. } => {
            format!("{} {old:?} {new:?} {source:?}", attribute.field())
        }
        Event::BaseChanged { attribute, old, new, .. } => {
            format!("{} {old:?} {new:?}", attribute.field())
        }
        Event::EffectApplied { source, .. } | Event::EffectHit { source, .. } => {
            format!("{source:?}")
        }
        Event::EffectRemoved { reason, .. } => format!("{reason:?}"),
        Event::AbilityEnded { reason, .. } => format!("{reason:?}"),
        Event::TagChanged { tag, old, new, .. } => format!("{tag} {old} {new}"),
        Event::Fault { fault, .. } => panic!("{fault}"),
        _ => String::new(),
    };
    format!("{:?} {:?} {details}", event.actor(), std::mem::discriminant(event))
}
