//! Lets a script read its context within the arguments of a call that changes it, as in
//! `cx.apply(cx.item(), Refill)`. The borrow checker allows that for a type's own methods, but not
//! for those reached through `DerefMut`.

use super::{AbilityContext, RunContext, Targets};
use crate::ability::AbilitySelector;
use crate::ability::grant::{Grant, GrantError};
use crate::attribute::Replication;
use crate::effect::{EffectError, EffectQuery, EffectSpec, TimerError};
use crate::id::{ActorId, EffectId, GameData, GrantId, Key};
use crate::tag::Tag;
use crate::time::Span;
use crate::trigger::GameplayEvent;

macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) $(-> $output:ty)?;)*) => {
        impl AbilityContext<'_> {$(
            #[doc = concat!("As [`RunContext::", stringify!($name), "`].")]
            #[inline]
            pub fn $name(&mut self, $($argument: $kind),*) $(-> $output)? {
                RunContext::$name(self, $($argument),*)
            }
        )*}
    };
}

forward! {
    fn apply(targets: impl Targets, effect: impl Into<EffectSpec>) -> usize;
    fn apply_to(target: ActorId, effect: impl Into<EffectSpec>) -> Option<EffectId>;
    fn apply_to_self(effect: impl Into<EffectSpec>) -> Option<EffectId>;
    fn try_apply_to(target: ActorId, effect: impl Into<EffectSpec>) -> Result<EffectId, EffectError>;
    fn extend_effect(id: EffectId, span: Span) -> Result<(), TimerError>;
    fn shorten_effect(id: EffectId, span: Span) -> Result<(), TimerError>;
    fn freeze_effect(id: EffectId) -> Result<(), TimerError>;
    fn thaw_effect(id: EffectId);
    fn grant_ability(ability: impl Into<Grant>) -> Result<GrantId, GrantError>;
    fn hold_ability(ability: impl Into<Grant>) -> Result<GrantId, GrantError>;
    fn revoke(grant: GrantId) -> bool;
    fn set_timeline_rate(rate: f32) -> bool;
    fn hold(effect: impl Into<EffectSpec>) -> Option<EffectId>;
    fn hold_on(target: ActorId, effect: impl Into<EffectSpec>) -> Option<EffectId>;
    fn spec(effect: impl Into<EffectSpec>) -> EffectSpec;
    fn remove_effect(id: EffectId) -> bool;
    fn remove_effects(actor: ActorId, query: impl Into<EffectQuery>) -> usize;
    fn remove_stacks_of(actor: ActorId, query: impl Into<EffectQuery>, count: u32) -> usize;
    fn release_on(target: ActorId);
    fn recall(spawn: ActorId);
    fn hold_tag(tag: Tag);
    fn release_tag(tag: Tag);
    fn cue(tag: Tag);
    fn cue_at(tag: Tag, place: [f32; 3]);
    fn hold_cue(tag: Tag);
    fn release_cue(tag: Tag);
    fn send_event(targets: impl Targets, event: impl Into<GameplayEvent>);
    fn cancel(ability: impl Into<AbilitySelector>) -> usize;
    fn cancel_tagged(actor: ActorId, tag: Tag) -> usize;
    fn reset_cooldown(ability: impl Into<AbilitySelector>);
    fn reduce_cooldown(ability: impl Into<AbilitySelector>, time: Span);
    fn set_cancellable(cancellable: bool) -> bool;
}

impl AbilityContext<'_> {
    /// As [`RunContext::emit`].
    #[inline]
    pub fn emit<M: Clone + Send + Sync + 'static>(&mut self, message: M) -> Key {
        RunContext::emit(self, message)
    }

    /// As [`RunContext::emit_to`].
    #[inline]
    pub fn emit_to<M: GameData>(&mut self, to: Replication, message: M) -> Key {
        RunContext::emit_to(self, to, message)
    }
}
