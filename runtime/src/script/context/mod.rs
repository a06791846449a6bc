//! What a running ability can read and do.

mod abilities;
mod acting;
mod effects;
mod forwarding;
mod reading;
mod spawns;
mod targets;
mod waiting;

pub use reading::RunContext;
pub use targets::Targets;
pub use waiting::AbilityContext;
