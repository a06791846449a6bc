//! The life of an ability: granted, started, resumed, ended and revoked.

mod code;
mod commit;
mod cooldowns;
mod end;
mod flat;
mod grant;
mod resume;
mod set;
mod start;
mod trigger;
mod view;

#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use code::AbilityCode;
pub(crate) use code::Instance;
pub use code::{Ability, CheckContext};
pub use cooldowns::CooldownError;
pub use end::{Abort, EndReason, Outcome};
pub use grant::{Grant, GrantError};
pub(crate) use set::GrantedSet;
#[cfg(feature = "save")]
pub(crate) use set::Listing;
pub use set::{AbilitySet, SetId};
pub use trigger::SendError;
pub use view::{AbilityView, RunView};

pub(crate) mod support {
    pub use super::code::AbilityCode;
    pub use super::grant::gift;
}
