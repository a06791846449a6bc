//! Turns the difference between two records of an actor into the events that would explain it.

use std::collections::BTreeSet;

use crate::actor::Actor;
use crate::effect::RemovalReason;
use crate::event::{EndReason, Event};
use crate::id::{ActorId, EffectId, GrantId};
use crate::store::{Row, Table};
use crate::system::AbilitySystem;
use crate::time::Now;

/// Tells the game how the actor differs from `old`.
pub(super) fn emit_events(system: &mut AbilitySystem, actor: ActorId, old: &Actor) {
    let Ok(new) = system.world().actors.get(actor) else { return };
    let mut events = Vec::new();
    let has_died = new.deaths != old.deaths;
    if old.body.has_avatar && (has_died || !new.body.has_avatar) {
        events.push(Event::Detached { actor });
    }
    if new.body.has_avatar && (has_died || !old.body.has_avatar) {
        events.push(Event::Attached { actor });
    }
    values(actor, old, new, &mut events);
    effects(actor, old, new, system.world().now(actor), &mut events);
    abilities(actor, old, new, &mut events);
    events.into_iter().for_each(|event| system.relay(event));
}

fn values(actor: ActorId, before: &Actor, after: &Actor, events: &mut Vec<Event>) {
    let (before, after) = (&before.body, &after.body);
    let tags: BTreeSet<_> =
        before.tags.iter().chain(after.tags.iter()).flat_map(|(tag, _)| tag.lineage()).collect();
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

fn effects(actor: ActorId, before: &Actor, after: &Actor, now: Now, events: &mut Vec<Event>) {
    for gone in only_in(&before.body.effects, &after.body.effects) {
        let (effect, id) = (gone.spec.effect(), EffectId { actor, key: gone.key });
        let has_expired = gone.end.is_some_and(|end| now.has_reached(end.at));
        let reason = if has_expired { RemovalReason::Expired } else { RemovalReason::Early };
        events.push(Event::EffectRemoved { actor, effect, id, reason });
    }
    for new in after.body.effects.iter() {
        let (effect, id) = (new.spec.effect(), EffectId { actor, key: new.key });
        let Some(old) = before.body.effects.get(new.key.0) else {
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
            events.push(Event::InhibitionChanged { actor, effect, id, inhibited: new.inhibited });
        }
    }
}

fn abilities(actor: ActorId, before: &Actor, after: &Actor, events: &mut Vec<Event>) {
    let (before, after) = (&*before.abilities, &*after.abilities);
    for run in only_in(&before.runs, &after.runs) {
        let (ability, run) = (run.def.ability, run.id(actor));
        events.push(Event::AbilityEnded { actor, ability, run, reason: EndReason::Corrected });
    }
    for grant in only_in(&before.grants, &after.grants) {
        let (ability, grant) = (grant.def.ability, GrantId { actor, key: grant.key });
        events.push(Event::AbilityRevoked { actor, ability, grant });
    }
    for grant in only_in(&after.grants, &before.grants) {
        let (ability, grant) = (grant.def.ability, GrantId { actor, key: grant.key });
        events.push(Event::AbilityGranted { actor, ability, grant });
    }
    for run in only_in(&after.runs, &before.runs) {
        events.push(Event::AbilityStarted { actor, ability: run.def.ability, run: run.id(actor) });
    }
}

fn only_in<'a, T: Row>(table: &'a Table<T>, other: &'a Table<T>) -> impl Iterator<Item = &'a T> {
    table.iter().filter(|row| other.get(row.key()).is_none())
}
