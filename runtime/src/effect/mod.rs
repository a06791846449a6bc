//! Effects change attributes and tags, at once or over time.

mod active;
mod apply;
pub(crate) mod breakdown;
mod capture;
mod capture_filter;
mod check;
mod conditions;
mod definition;
mod derived;
mod evaluate;
mod execution;
mod field;
mod hit;
mod lasting;
mod magnitude;
mod modifier;
#[cfg(feature = "save")]
pub(crate) mod patch;
mod query;
mod remove;
mod spec;
mod stacking;
mod summary;
mod tally;
mod timers;
mod world;

pub use crate::event::{EffectError, MagnitudeError, RemovalReason, StaleEffect};
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use active::ActiveEffect;
#[cfg(feature = "net")]
pub(crate) use capture_filter::CaptureFilter;
pub(crate) use definition::{EffectDef, check_requirement, refuse};
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use derived::Derived;
pub(crate) use derived::EffectIndex;
pub(crate) use evaluate::Lazy;
pub use evaluate::MagnitudeContext;
pub use execution::{Execution, ExecutionContext};
pub use field::{Effect, Field};
pub use magnitude::{Magnitude, Timing, by_level, computed, of_item, of_source, of_target};
pub use modifier::{Amount, Modifier, add, add_final, add_percent, divide, multiply, set_to};
pub use query::{EffectQuery, EffectView};
pub use spec::EffectSpec;
pub(crate) use stacking::Tenure;
pub use stacking::{Resume, Revoke, StackExpiry, StackOverflow, Stacking};
#[cfg(feature = "net")]
pub(crate) use summary::{ServerRun, Summary};
pub(crate) use timers::Clock;
pub(crate) use world::{Body, Record, World};
#[cfg(feature = "save")]
pub(crate) use {active::Applied, active::Timer, stacking::Claims};

pub(crate) mod support {
    pub use super::definition::{EffectDef, FieldDef, FollowUp, MakeGrant};
    pub use super::field::Value;
}
