//! Periodic hits and expiry.

use super::active::ActiveEffect;
use super::world::{Record, World};
use crate::event::RemovalReason;
use crate::id::{ActorId, EffectId, Key};
use crate::time::Now;

/// Which clock has just moved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Ticks,
    Turns,
}

impl ActiveEffect {
    /// Moves on to the next period, if a hit is due and falls within the duration.
    fn take_hit(&mut self, now: Now) -> bool {
        let Some(hit) = self.hit.as_mut().filter(|hit| now.has_reached(hit.at)) else {
            return false;
        };
        if self.end.is_some_and(|end| end.at.is_turns() == hit.at.is_turns() && hit.at > end.at) {
            return false;
        }
        hit.at = hit.at.plus(hit.length);
        true
    }
}

impl<R: Record> World<R> {
    #[inline]
    fn effects_due(&self, actor: ActorId, clock: Clock) -> impl Iterator<Item = EffectId> + use<R> {
        let own = self.actors.get(actor).ok().filter(|record| !record.is_proxy());
        let keys = own.map(R::body).map(|body| match clock {
            Clock::Ticks => body.effects.due_by(self.tick),
            Clock::Turns => body.effects.keys_where(|effect| {
                [effect.end, effect.hit].iter().flatten().any(|timer| timer.at.is_turns())
            }),
        });
        keys.unwrap_or_default().into_iter().map(move |key| EffectId { actor, key: Key(key) })
    }

    #[inline]
    pub(crate) fn run_periods(&mut self, actor: ActorId, clock: Clock) {
        let now = self.now(actor);
        for id in self.effects_due(actor, clock) {
            while let Ok(record) = self.actors.edit(actor)
                && record.body_mut().effects.update(id.key.0, |effect| effect.take_hit(now))
                    == Some(true)
            {
                self.hit_periodic(id);
            }
        }
    }

    pub(crate) fn run_expiries(&mut self, actor: ActorId, clock: Clock) {
        let now = self.now(actor);
        for id in self.effects_due(actor, clock) {
            let Some(effect) = self.effect(id) else { continue };
            if !effect.end.is_some_and(|end| now.has_reached(end.at)) {
                continue;
            }
            let stacking = effect.spec.def().stacking;
            let Some(dropped) = stacking.and_then(|rule| rule.expiring(effect.stacks)) else {
                self.remove(id, RemovalReason::Expired);
                continue;
            };
            self.update_effect(id, |effect| {
                effect.drop_stacks(dropped);
                effect.end.iter_mut().for_each(|end| end.at = end.at.plus(end.length));
            });
        }
    }
}
