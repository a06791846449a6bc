//! Waits for effects.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::ready_or_listen;
use crate::ability::listen::Topic;
use crate::effect::EffectDef;
use crate::event::Event;
use crate::id::{ActorId, EffectId, EffectRef};
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::tag::{HasTags, Tag};

/// What a [`WaitApplied`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Application {
    /// Which effect it was.
    pub effect: EffectRef,
    /// Its handle, which names its target.
    pub id: EffectId,
    /// Who applied it, if anyone.
    pub source: Option<ActorId>,
}

/// Waits for an effect to be applied.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitApplied {
    pub(super) actor: ActorId,
    dealt: bool,
    hits: bool,
    effect: Option<EffectRef>,
    tag: Option<Tag>,
    other_tag: Option<Tag>,
}

impl WaitApplied {
    /// Only this kind of effect.
    pub fn of(self, effect: impl Into<EffectRef>) -> Self {
        Self { effect: Some(effect.into()), ..self }
    }

    /// Only an effect that is declared with `tag` or grants it.
    pub fn tagged(self, tag: Tag) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Only if the other party has `tag`: the source of an effect received, or the target of one
    /// dealt.
    pub fn involving(self, tag: Tag) -> Self {
        Self { other_tag: Some(tag), ..self }
    }

    /// Each hit of a periodic effect counts too.
    pub fn or_periodic(self) -> Self {
        Self { hits: true, ..self }
    }

    fn accepts(&self, effect: EffectRef) -> bool {
        let def: &EffectDef = effect.0.definition();
        self.effect.is_none_or(|wanted| wanted == effect)
            && self.tag.is_none_or(|tag| def.tags.has(tag) || def.grants.has(tag))
    }
}

impl Wait for WaitApplied {
    type Output = Application;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        let filter = ("applied", self.actor, self.dealt, self.hits, self.effect, self.tag);
        while let Some((application, other)) =
            cx.take_filtered(filter, |event| match (event, self.hits) {
                (&Event::EffectApplied { actor, effect, id, source }, _)
                | (&Event::EffectHit { actor, effect, id, source }, true) => {
                    let (own, other) =
                        if self.dealt { (source, Some(actor)) } else { (Some(actor), source) };
                    (own == Some(self.actor) && self.accepts(effect))
                        .then_some((Application { effect, id, source }, other))
                }
                _ => None,
            })
        {
            if self
                .other_tag
                .is_none_or(|tag| other.is_some_and(|other| cx.system().has_tag(other, tag)))
            {
                return Poll::Ready(application);
            }
        }
        ready_or_listen(
            cx,
            None,
            self.actor,
            if self.dealt { Topic::EffectsDealt } else { Topic::Effects },
        )
    }
}

/// Waits for an effect's stacks to change, and gives how many it has: 0 once it has ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitStacks {
    id: EffectId,
    /// The count that it waits to leave. `None` waits for the end.
    from: Option<u32>,
}

impl Wait for WaitStacks {
    type Output = u32;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<u32> {
        let stacks = cx.system().effect(self.id).map_or(0, |effect| effect.stacks());
        let changed = stacks == 0 || self.from.is_some_and(|from| from != stacks);
        ready_or_listen(cx, changed.then_some(stacks), self.id.actor, Topic::Effects)
    }
}

/// Waits for an immunity or an interceptor to refuse an effect, and gives which it refused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitBlocked {
    pub(super) actor: ActorId,
}

impl Wait for WaitBlocked {
    type Output = EffectRef;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<EffectRef> {
        let blocked = cx.take_filtered(("blocked", self.actor), |event| match *event {
            Event::EffectBlocked { actor, effect, .. } if actor == self.actor => Some(effect),
            _ => None,
        });
        ready_or_listen(cx, blocked, self.actor, Topic::Effects)
    }
}

impl AbilityContext<'_> {
    /// Waits for an effect to be applied to the owner.
    pub fn wait_effect_received(&self) -> WaitApplied {
        WaitApplied {
            actor: self.actor(),
            dealt: false,
            hits: false,
            effect: None,
            tag: None,
            other_tag: None,
        }
    }

    /// Waits for an effect from the owner to be applied to anyone.
    pub fn wait_effect_dealt(&self) -> WaitApplied {
        WaitApplied { dealt: true, ..self.wait_effect_received() }
    }

    /// Waits for an effect to end. It is ready at once if it has.
    pub fn wait_effect_removed(&self, id: EffectId) -> WaitStacks {
        WaitStacks { id, from: None }
    }

    /// Waits for an effect to gain or lose stacks, or to end.
    pub fn wait_stacks(&self, id: EffectId) -> WaitStacks {
        WaitStacks { id, from: self.system().effect(id).map(|effect| effect.stacks()) }
    }

    /// Waits for the owner's immunity or interceptors to refuse an effect.
    pub fn wait_effect_blocked(&self) -> WaitBlocked {
        WaitBlocked { actor: self.actor() }
    }
}
