//! Takes effects and stacks away.

use super::spec::EffectSpec;
use super::world::{Record, World};
use crate::event::{Event, RemovalReason};
use crate::id::{ActorId, EffectId, Key};

impl<R: Record> World<R> {
    /// Says whether the effect was there.
    pub(crate) fn remove(&mut self, id: EffectId, reason: RemovalReason) -> bool {
        let is_ours = reason == RemovalReason::Despawned || !self.is_proxy(id.actor);
        if !is_ours || self.effect(id).is_none() {
            return false;
        }
        let Ok((effects, holder)) = self.holder(id.actor) else { return false };
        let Some(mut effect) = effects.remove(id.key.0) else { return false };
        let (def, source) = (effect.spec.def(), effect.spec.source);
        holder.derived.remove_effect(&effect.spec, id.key);
        let mut switch_off = |world: &mut Self| {
            if let (Ok((_, mut holder)), false) = (world.holder(id.actor), effect.inhibited) {
                holder.switch(&mut effect, false);
            }
        };
        match reason {
            // Nothing takes over on an actor that is going.
            RemovalReason::Despawned => switch_off(self),
            _ => self.with_rivals(id.actor, (def, source), |_| {}, switch_off),
        }
        self.events.push(Event::EffectRemoved { actor: id.actor, effect: def.effect, id, reason });
        match reason {
            RemovalReason::Expired => self.queue(id, &effect.spec, def.on_expire, 2),
            RemovalReason::Early => self.queue(id, &effect.spec, def.on_early_removal, 3),
            RemovalReason::Despawned => {}
        }
        true
    }

    /// Removes an actor's effects, newest first, and then the actor.
    pub(crate) fn despawn(&mut self, actor: ActorId) {
        let keys = self.body(actor).map(|body| body.effects.keys_where(|_| true));
        for key in keys.unwrap_or_default().into_iter().rev() {
            self.remove(EffectId { actor, key: Key(key) }, RemovalReason::Despawned);
        }
        self.actors.remove(actor);
        self.timers.cancel(actor.index());
        self.events.push(Event::Despawned { actor });
    }

    /// Takes up to `count` stacks, and the effect with the last one. Says whether it was there.
    pub(crate) fn remove_stacks(&mut self, id: EffectId, count: u32) -> bool {
        let takes_all = self.effect(id).is_none_or(|effect| effect.stacks <= count);
        if takes_all || self.is_proxy(id.actor) {
            return self.remove(id, RemovalReason::Early);
        }
        self.update_effect(id, |effect| effect.drop_stacks(count));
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
            (true, _) => self.update_effect(id, |effect| effect.stacks -= 1),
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
