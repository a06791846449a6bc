//! The events that would explain how one record of an actor became another.

use std::collections::BTreeSet;

use super::Actor;
use crate::ability::Granted;
use crate::effect::RemovalReason;
use crate::event::Event;
use crate::id::{ActorId, EffectId, GrantId};
use crate::store::{Row, Table};
use crate::time::Now;

impl Actor {
    /// Of its time scale, its tags and its attributes.
    pub(crate) fn explain_values(&self, actor: ActorId, after: &Self, events: &mut Vec<Event>) {
        let (before, after) = (&self.body, &after.body);
        let (old, new) = (before.clock().scale(), after.clock().scale());
        events.extend((old != new).then_some(Event::TimeScaleChanged { actor, old, new }));
        let tags: BTreeSet<_> = before
            .tags
            .iter()
            .chain(after.tags.iter())
            .flat_map(|(tag, _)| tag.lineage())
            .collect();
        for tag in tags.into_iter().rev() {
            let (old, new) = (before.tags.count(tag), after.tags.count(tag));
            events.extend((old != new).then_some(Event::TagChanged { actor, tag, old, new }));
        }
        for (attribute, value) in after.attributes.iter() {
            let new = value.current;
            if let Some(old) = before.attributes.value(attribute).ok().filter(|&old| old != new) {
                events.push(Event::AttributeChanged { actor, attribute, old, new, source: None });
            }
        }
    }

    pub(crate) fn explain_effects(
        &self,
        actor: ActorId,
        after: &Self,
        now: Now,
        events: &mut Vec<Event>,
    ) {
        for gone in only_in(&self.body.effects, &after.body.effects) {
            let (effect, id) = (gone.spec.effect(), EffectId { actor, key: gone.key });
            let has_expired = gone.life.is_over(now);
            let reason = if has_expired { RemovalReason::Expired } else { RemovalReason::Early };
            events.push(Event::EffectRemoved { actor, effect, id, reason });
        }
        for new in after.body.effects.iter() {
            let (effect, id) = (new.spec.effect(), EffectId { actor, key: new.key });
            let Some(old) = self.body.effects.get(new.key.0) else {
                events.push(Event::EffectApplied { actor, effect, id, source: new.spec.source });
                continue;
            };
            if old.stacks != new.stacks {
                events.push(Event::StacksChanged {
                    actor,
                    effect,
                    id,
                    old: old.stacks,
                    new: new.stacks,
                });
            }
            if old.inhibited != new.inhibited {
                events.push(Event::InhibitionChanged {
                    actor,
                    effect,
                    id,
                    inhibited: new.inhibited,
                });
            }
        }
    }

    pub(crate) fn explain_grants(&self, actor: ActorId, after: &Self, events: &mut Vec<Event>) {
        let (before, after) = (&*self.abilities, &*after.abilities);
        for grant in only_in(&before.grants, &after.grants) {
            let (ability, grant) = (grant.def.ability, GrantId { actor, key: grant.key });
            events.push(Event::AbilityRevoked { actor, ability, grant });
        }
        for grant in only_in(&after.grants, &before.grants) {
            let (ability, grant) = (grant.def.ability, GrantId { actor, key: grant.key });
            events.push(Event::AbilityGranted { actor, ability, grant });
        }
        for &Granted { key, def, level, .. } in after.grants.iter() {
            if before.grants.get(key.0).is_some_and(|old| old.level != level) {
                let (ability, grant) = (def.ability, GrantId { actor, key });
                events.push(Event::LevelChanged { actor, level, ability, grant });
            }
        }
    }
}

fn only_in<'a, T: Row>(table: &'a Table<T>, other: &'a Table<T>) -> impl Iterator<Item = &'a T> {
    table.iter().filter(|row| other.get(row.key()).is_none())
}
