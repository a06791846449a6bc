//! Passes over the events that nothing in the system could respond to, which is most of them.

use super::{AbilitySystem, Event};
use crate::effect::News;
use crate::id::ActorId;

/// Tells no actor, one actor and several apart, by the bits that any has and those that all have.
#[derive(Clone, Copy)]
struct Actors {
    any: u64,
    all: u64,
}

impl Default for Actors {
    #[inline(always)]
    fn default() -> Self {
        Self { any: 0, all: u64::MAX }
    }
}

impl Actors {
    const SEVERAL: Self = Self { any: u64::MAX, all: 0 };

    #[inline(always)]
    fn add(&mut self, actor: ActorId) {
        self.any |= actor.word();
        self.all &= actor.word();
    }

    #[inline(always)]
    fn are_only(self, actor: ActorId) -> bool {
        self.any == actor.word() && self.all == actor.word()
    }

    #[inline(always)]
    fn are_none(self) -> bool {
        self.any == 0
    }

    /// The slot of the one actor.
    #[inline(always)]
    fn sole(self) -> Option<usize> {
        (self.any == self.all).then_some((self.any >> 32) as usize)
    }
}

/// A summary of the events that have not been reacted to, which spares reading them again.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest {
    actors: Actors,
    news: News,
}

impl Digest {
    /// Keeps anything from being passed over until the next whole reaction has ended.
    #[inline(always)]
    pub(super) fn demand_reaction(&mut self) {
        self.actors = Actors::SEVERAL;
    }

    /// Callers know the variant, so this comes down to a few instructions.
    #[inline(always)]
    pub(super) fn add(&mut self, event: &Event) {
        let (actor, news) = match *event {
            Event::TagChanged { actor, .. } => (actor, News::TAGS),
            Event::AttributeChanged { actor, .. } => (actor, News::ATTRIBUTES),
            Event::EffectApplied { actor, source, .. } | Event::EffectHit { actor, source, .. } => {
                (actor, News::EFFECTS | News::DEALT.when(source.is_some()))
            }
            Event::EffectRemoved { actor, .. } => (actor, News::EFFECTS),
            Event::AbilityStarted { actor, .. }
            | Event::AbilityCommitted { actor, .. }
            | Event::AbilityEnded { actor, .. } => (actor, News::ABILITIES),
            Event::ChargeRestored { actor, .. } => (actor, News::NONE),
            _ => return self.demand_reaction(),
        };
        self.actors.add(actor);
        self.news |= news;
    }
}

impl AbilitySystem {
    /// As [`Self::react`], for the calls that must be quickest. The actor responds to `heeded`.
    #[inline(always)]
    pub(super) fn react_about(&mut self, actor: ActorId, heeded: News) {
        let is_alone =
            self.world.events.digest.actors.are_only(actor) && !self.is_watched(actor.index());
        if !(is_alone && self.skip_unheeded(heeded)) {
            self.react_rarely();
        }
    }

    /// As [`Self::react_about`], after events that went [past the digest](Self::skip_undigested).
    #[inline(always)]
    pub(super) fn react_to_undigested(&mut self, actor: ActorId, news: News, heeded: News) {
        if !self.skip_undigested(actor, news, heeded) {
            self.react_rarely();
        }
    }

    #[cold]
    #[inline(never)]
    fn react_rarely(&mut self) {
        self.react();
    }

    /// As [`Self::skip_news`], for `news` of one actor that was put straight on the queue. If it
    /// cannot be passed over, the caller must react.
    #[inline(always)]
    pub(super) fn skip_undigested(&mut self, actor: ActorId, news: News, heeded: News) -> bool {
        let can_skip = !news.meets(heeded)
            && self.world.events.digest.actors.are_none()
            && !self.is_watched(actor.index())
            && !self.has_overflowed();
        let events = &mut self.world.events;
        if can_skip {
            events.seen = events.queue.len();
        } else {
            std::hint::cold_path();
            events.digest.demand_reaction();
        }
        can_skip
    }

    /// Passes over the new events if it is certain that none needs a reaction, and says so.
    #[inline(always)]
    pub(super) fn skip_news(&mut self) -> bool {
        let Some(slot) = self.world.events.digest.actors.sole() else { return !self.has_news() };
        let heeded = self.world.actors.at(slot).map(|record| record.body.heeded);
        heeded.is_some_and(|heeded| !self.is_watched(slot) && self.skip_unheeded(heeded))
    }

    /// For news that is all about one actor, which no other watches.
    #[inline(always)]
    fn skip_unheeded(&mut self, heeded: News) -> bool {
        let news = self.world.events.digest.news;
        let can_skip = (!news.meets(heeded | self.agenda.heeded)
            || !news.meets(heeded) && self.are_sources_deaf())
            && !self.has_overflowed();
        if can_skip {
            self.world.events.close();
        }
        can_skip
    }

    /// Whether no run could hear that the sources of the new events have dealt effects.
    #[cold]
    #[inline(never)]
    fn are_sources_deaf(&self) -> bool {
        let events = &self.world.events;
        events.queue[events.seen..].iter().all(|event| match *event {
            Event::EffectApplied { source: Some(source), .. }
            | Event::EffectHit { source: Some(source), .. } => {
                !self.is_watched(source.index())
                    && !self.world.body(source).is_ok_and(|body| body.heeded.meets(News::DEALT))
            }
            _ => true,
        })
    }

    #[inline(always)]
    pub(super) fn is_watched(&self, slot: usize) -> bool {
        !self.world.watchers.is_empty() && self.has_watchers(slot)
    }

    #[cold]
    #[inline(never)]
    fn has_watchers(&self, slot: usize) -> bool {
        self.world.watchers.get(&(slot as u32)).is_some_and(|list| !list.is_empty())
    }
}
