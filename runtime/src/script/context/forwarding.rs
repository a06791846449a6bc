//! Lets a script read its context within the arguments of a call that changes it, as in
//! `cx.apply(cx.item(), Refill)`. The borrow checker allows that for a type's own methods, but not
//! for those reached through `DerefMut`.

use super::{AbilityContext, RunContext, Targets};
use crate::ability::AbilitySelector;
use crate::attribute::Replication;
use crate::effect::{EffectQuery, EffectSpec};
use crate::id::{ActorId, EffectId, GameData, Key};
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
    fn hold(effect: impl Into<EffectSpec>) -> Option<EffectId>;
    fn hold_on(target: ActorId, effect: impl Into<EffectSpec>) -> Option<EffectId>;
    fn spec(effect: impl Into<EffectSpec>) -> EffectSpec;
    fn remove_effect(id: EffectId) -> bool;
    fn remove_effects(actor: ActorId, query: impl Into<EffectQuery>) -> usize;
    fn remove_stacks_of(actor: ActorId, query: impl Into<EffectQuery>, count: u32) -> usize;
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
