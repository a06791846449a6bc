//! Takes effects and stacks away.

use serde::{Deserialize, Serialize};

use super::news::News;
use super::spec::EffectSpec;
use super::world::{Body, Happening, Outbox, Record, World};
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
    #[inline(never)]
    pub(crate) fn remove(&mut self, id: EffectId, why: RemovalReason) -> bool {
        self.remove_inline(id, why).is_some()
    }

    /// As [`Self::remove`], for the call that must be quickest. Gives what the actor heeds.
    #[inline(always)]
    pub(crate) fn remove_inline(&mut self, id: EffectId, why: RemovalReason) -> Option<News> {
        let Self { actors, events, cues, .. } = self;
        let (is_done, heeded) = actors.try_edit(
            id.actor,
            #[inline(always)]
            |record| {
                if record.is_proxy() && why != RemovalReason::Despawned {
                    return None;
                }
                let body = record.body_mut();
                let at = body.effects.position(id.key.0)?;
                let mut effect = body.effects.at_mut(at)?;
                let def = effect.spec.def();
                if effect.holds_anything() && !effect.inhibited {
                    body.switch(id, false, events, cues);
                    effect = body.effects.at_mut(at)?;
                }
                events.effect(id, &effect.spec, Happening::Removed(why));
                let is_done = def.leaves_nothing && effect.spec.capture.is_none();
                if is_done {
                    body.effects.remove_at(at);
                }
                Some((is_done, body.heeded))
            },
        )?;
        if !is_done {
            self.finish_removal(id, why);
        }
        Some(heeded)
    }

    /// For an effect that has follow-ups, a capture or a place on a roster.
    #[inline(never)]
    fn finish_removal(&mut self, id: EffectId, why: RemovalReason) {
        let Ok(record) = self.actors.edit(id.actor) else { return };
        let Body { effects, derived, .. } = record.body_mut();
        let Some(at) = effects.position(id.key.0) else { return };
        let Some(mut spec) = effects.at_mut(at).map(|effect| effect.spec.take()) else { return };
        effects.remove_at(at);
        let def = spec.def();
        if def.is_reactive {
            derived.edit().leave(def, id.key);
        }
        match why {
            RemovalReason::Expired => self.queue(id, &spec, def.on_expire, 2),
            RemovalReason::Early => self.queue(id, &spec, def.on_early_removal, 3),
            RemovalReason::Despawned => {}
        }
        self.recycle(spec.capture.take());
    }

    /// Takes up to `count` stacks, and the effect with the last one. Says whether it was there.
    pub(crate) fn remove_stacks(&mut self, id: EffectId, count: u32) -> bool {
        let takes_all =
            count == u32::MAX || self.effect(id).is_none_or(|effect| effect.stacks <= count);
        if takes_all || self.is_proxy(id.actor) {
            return self.remove(id, RemovalReason::Early);
        }
        self.rework(id, |effect| effect.drop_stacks(count));
        true
    }

    /// Ends one hold of an effect. Its stack goes, unless another holder or application needs it.
    pub(crate) fn release(&mut self, id: EffectId) {
        let own = self.actors.edit(id.actor).ok().filter(|record| !record.is_proxy());
        let Some(effect) = own.and_then(|record| record.body_mut().effects.get_mut(id.key.0))
        else {
            return;
        };
        match (effect.claims.release(), effect.stacks) {
            (false, _) => {}
            (true, 1) => _ = self.remove(id, RemovalReason::Early),
            (true, _) => self.rework(id, |effect| effect.stacks -= 1),
        }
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
