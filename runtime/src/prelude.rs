//! The names that most games need: `use prowess::prelude::*;`.

pub use prowess_macros::{
    ability, attributes, effect, game_data, gameplay_tags, init_feature, init_group, init_states,
    script, tag, tagged, transition,
};

pub use crate::ability::{
    Currency, Group, NetPolicy, Refusal, Relationship, StartOn, TagRelationships, shared, spend,
    spend_currency, spend_item, spend_item_tag, spend_tag,
};
pub use crate::attribute::{Attribute, AttributeSet, Change, HookContext, Replication};
pub use crate::cue::{Cue, CuePhase};
pub use crate::effect::{
    EffectQuery, EffectSpec, Execution, ExecutionContext, Magnitude, MagnitudeContext, Resume,
    Revoke, StackExpiry, StackOverflow, Stacking, Timing, add, add_final, add_percent, by_level,
    computed, divide, multiply, of_item, of_source, of_target, set_to,
};
pub use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, GrantId, RunId};
pub use crate::init::{Controller, InitState, Role};
pub use crate::input::{Activation, InputConfig, InputPhase};
pub use crate::snapshot::Snapshot;
pub use crate::system::{
    Ability, AbilityContext, AbilitySet, AbilitySystem, Abort, CheckContext, Either, EndReason,
    EnterResult, Feature, FeatureContext, Grant, GuardContext, GuardResult, Outcome, RunContext,
    Threshold, Timeline, Wait,
};
pub use crate::tag::{HasTags, Tag, TagQuery, TagRequirement, TagSet, Tagged};
pub use crate::target::{
    ConeOverlap, Confirmation, Filter, Game, GroundPoint, Hitbox, LineTrace, Sandbox,
    SphereOverlap, TargetData, TargetError, Targeter, Team,
};
pub use crate::time::{Span, micros, millis, per_minute, secs, ticks, turns};
pub use crate::trigger::GameplayEvent;
pub use crate::tuning::{Interpolation, Tuning, row};
