//! Turns the difference between two records of an actor into the events that would explain it.

use std::collections::BTreeSet;

use super::runs::{Replayed, Runs};
use crate::ability::Granted;
use crate::actor::Actor;
use crate::effect::RemovalReason;
use crate::event::Event;
use crate::id::{ActorId, EffectId, GrantId};
use crate::init::Role;
use crate::store::{Row, Table};
use crate::system::AbilitySystem;
use crate::time::Now;

/// What lies between two records of an actor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    /// Play, all of which this client was there to hear of.
    Ticks,
    /// A load, a change of owner, or the actor's arrival. The counts of the two cannot be compared.
    Jump,
}

impl Gap {
    /// For an actor that the client owns now, and that was `old`.
    pub(super) fn since(old: &Actor, has_new_timeline: bool) -> Self {
        if old.role == Role::Owner && !has_new_timeline { Self::Ticks } else { Self::Jump }
    }
}

/// Adds the events that say how the actor differs from `old`.
pub(super) fn explain(
    system: &AbilitySystem,
    actor: ActorId,
    old: &Actor,
    gap: Gap,
    replayed: &Replayed,
    events: &mut Vec<Event>,
) {
    let Ok(new) = system.world().actors.get(actor) else { return };
    let has_died = new.deaths != old.deaths;
    if old.body.has_avatar && (has_died || !new.body.has_avatar) {
        events.push(Event::Detached { actor });
    }
    if new.body.has_avatar && (has_died || !old.body.has_avatar) {
        events.push(Event::Attached { actor });
    }
    if gap == Gap::Ticks {
        brief_tags(actor, old, new, events);
    }
    values(actor, old, new, events);
    effects(actor, old, new, system.world().now(actor), events);
    let runs = Runs { actor, old, new, gap, replayed };
    runs.ended(events);
    grants(actor, old, new, events);
    runs.started(events);
}

/// The tags that came and went again, or went and came back.
fn brief_tags(actor: ActorId, before: &Actor, after: &Actor, events: &mut Vec<Event>) {
    for &(tag, flips) in &after.body.summary().flips {
        // Fewer flips than before mean that the client had predicted too many.
        let missed = flips.wrapping_sub(before.body.summary().flips_of(tag)).cast_signed();
        for _ in 0..missed / 2 {
            let counts = tag.lineage().map(|each| {
                let count = before.body.tags.count(each);
                match before.shared_count(tag) {
                    0 => (each, count, count.saturating_add(1)),
                    shared => (each, count, count.saturating_sub(shared)),
                }
            });
            let counts: Vec<_> = counts.collect();
            let back = counts.iter().map(|&(tag, usual, brief)| (tag, brief, usual));
            let changes = counts.iter().copied().chain(back);
            events.extend(changes.map(|(tag, old, new)| Event::TagChanged {
                actor,
                tag,
                old,
                new,
            }));
        }
    }
}

fn values(actor: ActorId, before: &Actor, after: &Actor, events: &mut Vec<Event>) {
    let (before, after) = (&before.body, &after.body);
    let (old, new) = (before.clock().scale(), after.clock().scale());
    events.extend((old != new).then_some(Event::TimeScaleChanged { actor, old, new }));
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
        let has_expired = gone.life.is_over(now);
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

fn grants(actor: ActorId, before: &Actor, after: &Actor, events: &mut Vec<Event>) {
    let (before, after) = (&*before.abilities, &*after.abilities);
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

fn only_in<'a, T: Row>(table: &'a Table<T>, other: &'a Table<T>) -> impl Iterator<Item = &'a T> {
    table.iter().filter(|row| other.get(row.key()).is_none())
}
