//! What an ability declares, and all its rules: when it may start, what it pays, what it holds and
//! how it ends.

mod activity;
mod caster;
mod check;
mod commit;
mod cooldown;
mod cost;
mod definition;
pub(crate) mod feature;
mod flaws;
pub(crate) mod grant;
mod granted;
mod inbox;
mod input;
mod instance;
mod life;
pub(crate) mod listen;
mod local;
mod mapping;
mod number;
pub(crate) mod pawn;
mod quote;
mod rank;
pub(crate) mod recharge;
mod run;
pub(crate) mod set;
pub(crate) mod spawn;
mod state;
mod trigger;

pub use crate::event::{Price, Refusal};
pub(crate) use activity::{Pace, Playing, RunSummary};
pub(crate) use caster::{Caster, CasterRef};
pub(crate) use check::OnRefusal;
pub(crate) use commit::Commit;
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use cooldown::Cooldown;
pub use cooldown::{SharedCooldown, shared};
pub(crate) use cooldown::{Subject, rate_of};
pub use cost::{Cost, Currency, spend, spend_currency, spend_item, spend_item_tag, spend_tag};
pub(crate) use definition::AbilityDef;
pub use definition::{Group, NetPolicy, StartOn};
pub(crate) use granted::Granted;
pub use granted::{AbilitySelector, StaleGrant};
pub(crate) use input::Request;
#[cfg(feature = "content")]
pub(crate) use instance::Prototype;
pub(crate) use instance::{AnyInstance, Instance, Saved};
pub(crate) use life::Starter;
pub(crate) use local::Listeners;
pub use mapping::{Relationship, TagRelationships};
pub use number::{Number, number};
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use quote::MAX_CHARGES;
pub(crate) use quote::Quote;
pub(crate) use recharge::Backdating;
pub(crate) use run::{Beat, Held, Run, RunExtras, RunIds, Wake};
pub(crate) use state::{Abilities, Task};
#[cfg(feature = "save")]
pub(crate) use {
    activity::Timelines, cooldown::Recharge, granted::Overrides, rank::Rank, set::GrantedSet,
    set::Listing,
};

pub(crate) mod support {
    pub use super::definition::{AbilityDef, FieldNumbers};
    pub use super::grant::erase_grant;
}
#[cfg(feature = "save")]
pub(crate) use {inbox::Inbox, instance::InstanceSlot};
