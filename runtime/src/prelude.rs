//! The names that most games need: `use prowess::prelude::*;`.

pub use crate::ability::grant::Grant;
pub use crate::ability::set::AbilitySet;
pub use crate::ability::spawn::SpawnSpec;
pub use crate::ability::{
    Currency, Group, NetPolicy, Refusal, Relationship, StartOn, TagRelationships, number, shared,
    spend, spend_currency, spend_item, spend_item_tag, spend_tag,
};
pub use crate::attribute::{Attribute, AttributeSet, Change, HookContext, Replication};
pub use crate::cue::{Cue, CuePhase};
pub use crate::effect::{
    EffectQuery, EffectSpec, Execution, ExecutionContext, IncomingEffect, IncomingHit, Magnitude,
    MagnitudeContext, Resume, Revoke, StackExpiry, StackOverflow, Stacking, Stat, Timing, add,
    add_final, add_percent, by_level, computed, divide, multiply, of_item, of_source, of_target,
    on_effect, on_gain, on_loss, set_to,
};
pub use crate::event::EndReason;
pub use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, GrantId, RunId};
pub use crate::init::{Controller, InitState, Role};
pub use crate::input::{Activation, InputConfig, InputPhase};
pub use crate::script::ability::{Ability, CheckContext};
pub use crate::script::context::{AbilityContext, RunContext};
pub use crate::script::feature::{EnterResult, Feature, FeatureContext, GuardContext, GuardResult};
pub use crate::script::outcome::{Abort, Outcome};
pub use crate::script::wait::{Either, Wait};
pub use crate::script::waits::{Threshold, Timeline};
pub use crate::snapshot::Snapshot;
pub use crate::system::AbilitySystem;
pub use crate::tag::{HasTags, Tag, TagQuery, TagRequirement, TagSet, Tagged};
pub use crate::target::{
    ConeOverlap, Confirmation, Filter, Flight, Game, GroundPoint, Hitbox, LineTrace, Sandbox,
    SphereOverlap, TargetData, TargetError, Targeter, Team, Zone,
};
pub use crate::time::{Span, micros, millis, per_minute, secs, ticks, turns};
pub use crate::trigger::GameplayEvent;
pub use crate::tuning::{Interpolation, Tuning, row};
pub use prowess_macros::{
    ability, attributes, effect, game_data, gameplay_tags, init_feature, init_group, init_states,
    script, tag, tagged, transition,
};
