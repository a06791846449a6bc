//! Lets a client's local abilities hear each instant effect and periodic hit once, whether the client
//! predicted it or the server reported it.

use std::collections::BTreeMap;

use crate::ability::Listeners;
use crate::effect::EffectDef;
use crate::event::Event;
use crate::id::{ActorId, EffectId, EffectRef, Key};
use crate::system::AbilitySystem;

/// How long the server's report of a predicted hit is waited for, in seconds.
const PATIENCE_SECS: u64 = 2;

/// The hits that a client has predicted, and that the server has yet to report.
#[derive(Clone, Default)]
pub(crate) struct PredictedHits {
    /// By victim, effect and source: how many, and the tick of the latest.
    counts: BTreeMap<(ActorId, u64, Option<ActorId>), (u32, u64)>,
    pruned_at: u64,
}

impl AbilitySystem {
    /// On a client, notes that its abilities have heard a hit.
    #[inline]
    pub(in crate::system) fn note_hit(
        &mut self,
        actor: ActorId,
        effect: EffectRef,
        source: Option<ActorId>,
    ) {
        let (tick, rate) = (self.tick(), u64::from(self.tick_rate()));
        let Some(client) = self.predicting_mut().filter(|client| !client.replaying) else { return };
        let hits = &mut client.hits;
        if tick.abs_diff(hits.pruned_at) >= rate {
            hits.counts.retain(|_, (_, latest)| tick.abs_diff(*latest) < PATIENCE_SECS * rate);
            hits.pruned_at = tick;
        }
        let (count, latest) = hits.counts.entry((actor, effect.0.identity, source)).or_default();
        (*count, *latest) = (count.saturating_add(1), tick);
    }

    /// Shows local runs the event that came with a hit on the server, unless it was predicted.
    pub(super) fn hear_hit(&mut self, actor: ActorId, effect: EffectRef, source: Option<ActorId>) {
        let (tick, patience) = (self.tick(), PATIENCE_SECS * u64::from(self.tick_rate()));
        let Some(client) = self.predicting_mut() else { return };
        if let Some((count @ 1.., latest)) =
            client.hits.counts.get_mut(&(actor, effect.0.identity, source))
            && tick.abs_diff(*latest) < patience
        {
            *count -= 1;
            return;
        }
        // A hit travels without its key. An instant effect's id would be stale anyway.
        let found = self.world.body(actor).ok().and_then(|body| {
            body.effects.iter().find(|it| (it.spec.effect(), it.spec.source) == (effect, source))
        });
        let id = EffectId { actor, key: found.map_or(Key(0), |it| it.key) };
        let index = self.world.events.unread.len();
        self.world.events.push(match effect.0.definition::<EffectDef>().is_instant() {
            true => Event::EffectApplied { actor, effect, id, source },
            false => Event::EffectHit { actor, effect, id, source },
        });
        self.notify(index, Listeners::Local);
        // The game has the `Hit` instead.
        self.world.events.unread.remove(index);
    }
}
