//! Effects change attributes and tags, at once or over time.

mod active;
mod admit;
mod apply;
mod capture;
mod conditions;
mod definition;
mod derived;
mod error;
mod evaluate;
mod execution;
mod field;
mod flat;
mod hit;
mod lasting;
mod magnitude;
mod modifier;
mod news;
#[cfg(feature = "save")]
pub(crate) mod patch;
mod pulse;
mod query;
mod remove;
mod spec;
mod stacking;
mod timers;
mod veil;
mod world;

#[cfg(feature = "save")]
pub(crate) use active::ActiveEffect;
pub(crate) use definition::{EffectDef, check_requirement, refuse};
pub(crate) use derived::{Derived, Duty};
pub use error::{EffectError, MagnitudeError, StaleEffect};
pub(crate) use evaluate::Lazy;
pub use evaluate::MagnitudeContext;
pub use execution::{Execution, ExecutionContext};
pub use field::{Effect, Field};
pub use magnitude::{Magnitude, Timing, by_level, computed, of_item, of_source, of_target};
pub use modifier::{Amount, Modifier, add, add_final, add_percent, divide, multiply, set_to};
pub(crate) use news::News;
pub(crate) use pulse::{Dealt, Pulse};
pub use query::{EffectQuery, EffectView};
pub use remove::RemovalReason;
pub use spec::EffectSpec;
pub(crate) use stacking::Tenure;
pub use stacking::{Resume, Revoke, StackExpiry, StackOverflow, Stacking};
pub(crate) use timers::Clock;
#[cfg(feature = "net")]
pub(crate) use veil::Veil;
pub(crate) use world::{Body, Happening, Notice, Outbox, Record, World};

pub(crate) mod support {
    pub use super::definition::{EffectDef, FieldDef, FollowUp, Gift};
    pub use super::field::Value;
}
