//! What an ability declares, and the rules for when it may start and what it costs.

mod cooldown;
mod cost;
mod definition;
mod grant;
mod mapping;
mod quote;
mod refusal;
mod rules;

pub(crate) use cooldown::{Cooldown, Cooldowns, Subject};
pub use cooldown::{SharedCooldown, shared};
pub(crate) use cost::Payer;
pub use cost::{
    Cost, Currency, Price, spend, spend_currency, spend_item, spend_item_tag, spend_tag,
};
pub(crate) use definition::AbilityDef;
pub use definition::{Group, NetPolicy, StartOn};
pub(crate) use grant::Granted;
pub use grant::{AbilitySelector, StaleGrant};
pub use mapping::{Relationship, TagRelationships};
pub(crate) use quote::{FlatTerms, Quote};
pub use refusal::Refusal;
pub(crate) use rules::Verdict;

pub(crate) mod support {
    pub use super::definition::AbilityDef;
}
