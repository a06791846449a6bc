//! Turns the difference between two records of an actor into the events that would explain it.

use super::runs::{Replayed, Runs};
use crate::actor::Actor;
use crate::event::Event;
use crate::id::ActorId;
use crate::init::Role;
use crate::system::AbilitySystem;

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
    old.explain_values(actor, new, events);
    old.explain_effects(actor, new, system.world().now(actor), events);
    let runs = Runs { actor, old, new, gap, replayed };
    runs.ended(events);
    old.explain_grants(actor, new, events);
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
