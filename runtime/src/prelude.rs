//! The names that most games need: `use prowess::prelude::*;`.

pub use prowess_macros::*;

pub use crate::ability::{
    Currency, Group, NetPolicy, Refusal, Relationship, StartOn, TagRelationships, shared, spend,
    spend_currency, spend_item, spend_item_tag, spend_tag,
};
pub use crate::attribute::Replication;
pub use crate::attribute::{Attribute, AttributeSet, Change, HookContext};
pub use crate::cue::{Cue, CuePhase};
pub use crate::effect::{
    EffectQuery, EffectSpec, Execution, ExecutionContext, Magnitude, MagnitudeContext, Resume,
    Revoke, StackExpiry, StackOverflow, Stacking, Timing, add, add_final, add_percent, by_level,
    computed, divide, multiply, of_item, of_source, of_target, set_to,
};
pub use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, GrantId, RunId};
pub use crate::init::prelude::*;
pub use crate::input::prelude::*;
pub use crate::snapshot::Snapshot;
pub use crate::system::prelude::*;
pub use crate::tag::prelude::*;
pub use crate::target::prelude::*;
pub use crate::time::{Span, micros, millis, per_minute, secs, ticks, turns};
pub use crate::trigger::GameplayEvent;
pub use crate::tuning::prelude::*;
