//! Takes effects and stacks away.

use serde::{Deserialize, Serialize};

use super::spec::EffectSpec;
use super::world::{Happening, Outbox, Record, World};
use crate::id::{ActorId, EffectId, Key};

/// Why an effect ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RemovalReason {
    /// Its duration ran out.
    Expired,
    /// Something removed it first.
    Early,
    /// Its actor was despawned. No follow-up effects run.
    Despawned,
}

impl<R: Record> World<R> {
    /// Says whether the effect was there.
    pub(crate) fn remove(&mut self, id: EffectId, why: RemovalReason) -> bool {
        let Ok(record) = self.actors.get(id.actor) else { return false };
        if record.is_proxy() && why != RemovalReason::Despawned {
            return false;
        }
        let Some(at) = record.body().effects.position(id.key.0) else { return false };
        let Ok((effects, mut holder)) = self.holder(id.actor) else { return false };
        let Some(effect) = effects.at_mut(at) else { return false };
        let def = effect.spec.def();
        if !effect.inhibited {
            holder.switch(effect, false);
        }
        if def.is_reactive {
            holder.derived.edit().leave(def, id.key);
        }
        holder.events.effect(id, &effect.spec, Happening::Removed(why));
        let (follow_ups, occasion) = match why {
            RemovalReason::Expired => (def.on_expire, 2),
            RemovalReason::Early => (def.on_early_removal, 3),
            RemovalReason::Despawned => (&[][..], 0),
        };
        if follow_ups.is_empty() {
            let capture = effect.spec.capture.take();
            effects.remove_at(at);
            self.recycle(capture);
        } else {
            let spec = effect.spec.take();
            effects.remove_at(at);
            self.queue(id, &spec, follow_ups, occasion);
            self.recycle(spec.capture);
        }
        true
    }

    /// Takes up to `count` stacks, and the effect with the last one. Says whether it was there.
    pub(crate) fn remove_stacks(&mut self, id: EffectId, count: u32) -> bool {
        let takes_all =
            count == u32::MAX || self.effect(id).is_none_or(|effect| effect.stacks <= count);
        if takes_all || self.is_proxy(id.actor) {
            return self.remove(id, RemovalReason::Early);
        }
        self.rework(id, |effect| effect.stacks -= count);
        true
    }

    /// Takes up to `stacks` from each effect that passes `test`, and counts those effects.
    pub(crate) fn remove_where(
        &mut self,
        actor: ActorId,
        stacks: u32,
        test: impl Fn(&EffectSpec) -> bool,
    ) -> usize {
        let Ok(body) = self.body(actor) else { return 0 };
        let keys = body.effects.keys_where(|effect| test(&effect.spec));
        keys.into_iter()
            .filter(|&key| self.remove_stacks(EffectId { actor, key: Key(key) }, stacks))
            .count()
    }
}
