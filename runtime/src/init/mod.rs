//! Init states: the parts of an avatar start up in a known order, whenever their data arrives.
//!
//! A chain lists the states, a feature moves along a chain, and its waits say what must hold
//! before each step.

mod chain;
mod check;
mod error;
mod feature;
mod progress;
mod role;
mod wait;

pub use chain::{InitState, Transition};
pub use error::{Blocker, InitError, Stall};
pub(crate) use feature::FeatureDefinition;
pub use feature::{InitFeature, InitGroup};
pub(crate) use progress::{InitProgress, Member, Status};
pub(crate) use role::Ownership;
pub use role::{Controller, Role};
pub(crate) use wait::Condition;
pub use wait::InitWait;

pub(crate) mod support {
    pub use super::chain::{InitChain, UnknownChain};
    pub use super::check::check_init_group;
    pub use super::feature::{FeatureDefinition, InitPlan};
    pub use super::wait::InitRule;
}
pub(crate) use progress::GivenPart;
