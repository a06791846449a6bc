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
mod flaws;
pub(crate) mod formula;
mod hit;
mod intercept;
mod lasting;
mod lifetime;
mod live;
mod magnitude;
mod modifier;
pub(crate) mod parameters;
#[cfg(feature = "save")]
pub(crate) mod patch;
mod query;
mod remove;
mod rivals;
mod scope;
mod spec;
mod stacking;
mod stat;
mod summary;
mod swap;
mod tally;
pub(crate) mod time_scale;
mod timers;
mod world;

pub use crate::event::{EffectError, MagnitudeError, RemovalReason, StaleEffect, TimerError};
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use active::ActiveEffect;
#[cfg(feature = "net")]
pub(crate) use capture_filter::CaptureFilter;
pub(crate) use definition::EffectDef;
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use derived::Derived;
pub(crate) use derived::EffectIndex;
pub(crate) use evaluate::Lazy;
pub use evaluate::MagnitudeContext;
pub use execution::{Execution, ExecutionContext};
pub use field::{Effect, Field, Value};
pub use intercept::{
    Applying, Incoming, IncomingEffect, IncomingHit, Interceptor, Writing, on_effect, on_gain,
    on_loss,
};
pub use magnitude::{Magnitude, Timing, by_level, computed, of_item, of_source, of_target};
pub use modifier::{
    Amount, Modifiable, Modifier, add, add_final, add_percent, divide, multiply, set_to,
};
pub(crate) use parameters::FieldError;
pub use query::{EffectQuery, EffectView};
pub(crate) use scope::Scope;
pub(crate) use spec::Capture;
pub use spec::EffectSpec;
pub(crate) use stacking::Tenure;
pub use stacking::{Resume, Revoke, StackExpiry, StackOverflow, Stacking};
pub use stat::Stat;
#[cfg(feature = "net")]
pub(crate) use summary::{ServerRun, Summary};
pub(crate) use time_scale::TimeScaleError;
pub(crate) use timers::{Clock, Retime};
pub(crate) use world::{Body, Record, World};
#[cfg(feature = "save")]
pub(crate) use {
    active::Applied, lifetime::Lifetime, lifetime::Timer, stacking::Claims, time_scale::ScaledTime,
};

#[cfg(feature = "content")]
pub(crate) use {
    field::Values, magnitude::Origin, modifier::StatModifier, parameters::Parameters,
    rivals::Rivals,
};

pub(crate) mod support {
    pub use super::definition::{EffectDef, FieldDef, FollowUp, MakeGrant};
    pub use super::field::Value;
    pub use super::intercept::AnyInterceptor;
}
pub(crate) use live::Input;
