//! Deals one periodic effect's hits to actor after actor, where nothing responds to them.

use std::mem::ManuallyDrop;

use super::{AbilitySystem, Actor, Event};
use crate::attribute::Bounds;
use crate::effect::{Dealt, News, Pulse, Record};
use crate::id::EffectId;
use crate::id::arena::Slot;
use crate::store::{long_way, prefetch};
use crate::time::Moment;

/// So many records stay in the processor's near caches for a second look.
const BATCH: usize = 256;
/// How many visits ahead a record is asked for.
const AHEAD: usize = 8;
const EVENTS_EACH: usize = 2;

impl AbilitySystem {
    /// Serves `slots` for as long as they have the same hit due as the first, and counts them.
    /// Those that have more due go to `due`.
    #[inline]
    pub(super) fn serve_crowd(&mut self, slots: &[u32], due: &mut Vec<u32>) -> usize {
        if self.agenda.heeded.meets(News::DEALT) || self.has_news() {
            return 0;
        }
        let first = slots.first().and_then(|&slot| self.world.actors.at(slot as usize));
        first
            .and_then(|record| Pulse::of(&record.body, Moment::at_tick(self.tick())))
            .map_or(0, |pulse| self.deal_pulse(&pulse, self.unhindered(slots), due))
    }

    /// Those before the first that may be watched, or whose events may overflow the queue.
    fn unhindered<'a>(&self, slots: &'a [u32]) -> &'a [u32] {
        let room = self.queue_limit.saturating_sub(self.world.events.queue.len());
        let slots = &slots[..slots.len().min(room / EVENTS_EACH)];
        match slots.first().and_then(|&first| self.world.watchers.range(first..).next()) {
            Some((watched, _)) => &slots[..slots.partition_point(|slot| slot < watched)],
            None => slots,
        }
    }

    #[inline(never)]
    fn deal_pulse(&mut self, pulse: &Pulse, slots: &[u32], due: &mut Vec<u32>) -> usize {
        let (next, mut count) = (pulse.next.tick(), 0);
        while count < slots.len() {
            // The last few have none ahead of them, and ask for themselves.
            let rest = &slots[count..];
            let ahead = rest.get(AHEAD..).filter(|ahead| !ahead.is_empty()).unwrap_or(rest);
            let batch = &rest[..ahead.len().min(BATCH)];
            let (epoch, records) = (self.world.actors.epoch(), &mut self.world.actors.slots);
            let events = &mut self.world.events.queue;
            events.reserve(EVENTS_EACH * batch.len());
            let (dealt, are_settled) = match pulse.place.capped() {
                Some(bounds) => deal_each(records, epoch, events, *pulse, bounds, (batch, ahead)),
                None => {
                    deal_each(records, epoch, events, *pulse, pulse.place.bounds(), (batch, ahead))
                }
            };
            self.world.timers.schedule_all(&batch[..dealt], next);
            if !are_settled {
                batch[..dealt].iter().for_each(|&slot| self.mark_and_book(slot, due));
            }
            count += dealt;
            if dealt < batch.len() {
                break;
            }
        }
        self.world.events.close();
        count
    }

    /// Sees to what the hit left: the mark of a change, and the actor's other timers.
    fn mark_and_book(&mut self, slot: u32, due: &mut Vec<u32>) {
        self.world.actors.touch(slot as usize);
        match self.world.actors.at(slot as usize).map(Actor::abilities_due) {
            Some(next) if next > self.world.tick => self.world.timers.schedule(slot as usize, next),
            _ => due.push(slot),
        }
    }
}

/// Counts the slots that it serves, and says whether all were marked already and have no abilities.
#[inline(never)]
fn deal_each(
    records: &mut [Slot<Actor>],
    epoch: u64,
    events: &mut Vec<Event>,
    pulse: Pulse,
    bounds: impl Bounds,
    (slots, ahead): (&[u32], &[u32]),
) -> (usize, bool) {
    let (mut count, mut are_settled) = (0, true);
    for (&slot, &ahead) in slots.iter().zip(ahead) {
        prefetch(records.as_ptr().wrapping_add(ahead as usize));
        let Some((actor, record, changed)) =
            records.get_mut(slot as usize).and_then(|it| it.open(slot))
        else {
            long_way::<()>();
            break;
        };
        if record.is_proxy() || record.body.heeded.meets(News::ATTRIBUTES | News::EFFECTS) {
            long_way::<()>();
            break;
        }
        let Some(Dealt { key, source, old, new }) = pulse.deal(&mut record.body, bounds) else {
            long_way::<()>();
            break;
        };
        if changed != epoch || record.abilities.used().is_some() {
            std::hint::cold_path();
            are_settled = false;
        }
        let (attribute, effect, id) = (pulse.attribute, pulse.effect, EffectId { actor, key });
        if old != new {
            push_reserved(events, Event::AttributeChanged { actor, attribute, old, new, source });
        } else {
            std::hint::cold_path();
        }
        push_reserved(events, Event::EffectHit { actor, effect, id, source });
        count += 1;
    }
    (count, are_settled)
}

/// With no call to grow the list or to drop the event, the caller's loop keeps its registers.
#[inline(always)]
fn push_reserved(events: &mut Vec<Event>, event: Event) {
    let event = ManuallyDrop::new(event);
    assert!(events.len() != events.capacity());
    events.push(ManuallyDrop::into_inner(event));
}
