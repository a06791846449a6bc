//! What a running ability can read and do.

mod acting;
mod forwarding;
mod reading;
mod waiting;

pub use acting::Targets;
pub use reading::RunContext;
pub use waiting::AbilityContext;
