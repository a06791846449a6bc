//! Moves the ids and times in a saved record, the game's own data included, into another system.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use super::tree::Node;
use crate::actor::Actor;
use crate::id::ActorId;
use crate::time::{ActorClock, PARTS};

/// A tick, and how many of those make a second.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) tick: u64,
    pub(super) rate: u32,
}

/// What a clock read when the save was made and reads now, in parts of a tick.
type Present = [i128; 2];

pub(super) struct Translation {
    pub(super) from: Clock,
    pub(super) to: Clock,
    /// `None` keeps every id.
    pub(super) ids: Option<BTreeMap<ActorId, ActorId>>,
    /// Set when a moment falls before tick 0.
    pub(super) shortened_past: bool,
}

impl Translation {
    pub(super) fn apply_to_record(&mut self, record: &Node<'_>) {
        let present = self.move_clock(record).unwrap_or(self.unscaled_present());
        self.apply(record, present);
    }

    fn unscaled_present(&self) -> Present {
        [self.from.tick, self.to.tick].map(|tick| i128::from(tick) * i128::from(PARTS))
    }

    /// Sets the record's own clock for the new tick, if it has one. A clock that was behind the
    /// system's catches up, since it could not read less than 0.
    fn move_clock(&self, record: &Node<'_>) -> Option<Present> {
        let clock = record.entry("body")?.entry("$clock")?;
        let (offset, pace) = (clock.entry("offset")?.number()?, clock.entry("pace")?.number()?);
        let pace = u32::try_from(pace.get()).ok()?;
        let old = i128::from(
            ActorClock { offset: offset.get().cast_signed(), pace }.read(self.from.tick),
        );
        let [from, to] = self.unscaled_present();
        let new = to + (old - from).max(0) * i128::from(self.to.rate) / i128::from(self.from.rate);
        let reading = u64::try_from(new).unwrap_or(u64::MAX / 2);
        offset.set(ActorClock::reading(reading, self.to.tick, pace).offset.cast_unsigned());
        Some([old, new])
    }

    fn apply(&mut self, node: &Node<'_>, present: Present) {
        if node.entries().is_empty() {
            return node.parts().iter().for_each(|part| self.apply(part, present));
        }
        // A `$` key need not be alone in its map: serde puts an enum's `tag` beside it.
        for [key, value] in node.entries() {
            match (key.text(), value.only_entry(), value.number()) {
                (Some("$actor"), ..) => self.remap(value).unwrap_or_default(),
                (Some("$time"), ..) => self.convert(value, [0, 0]),
                (Some("$at"), Some(("$time", time)), _) => self.convert(time, present),
                (Some("$unscaled"), ..) => self.apply(value, self.unscaled_present()),
                // A timeline that ended before tick 0 is simply over.
                (Some("$playing"), ..) => {
                    let was_shortened = self.shortened_past;
                    self.apply(value, present);
                    self.shortened_past = was_shortened;
                }
                (Some("$rate"), _, Some(rate)) => rate.set(self.to.rate.into()),
                _ => [key, value].into_iter().for_each(|part| self.apply(part, present)),
            }
        }
    }

    /// Renumbers the ids in a decoded record that were saved as plain numbers.
    pub(super) fn apply_to_packed_ids(&mut self, record: &mut Actor) {
        let (Some(ids), Some(state)) = (&mut self.ids, record.state.used_mut()) else { return };
        for data in &mut state.values {
            data.renumber_packed_ids(&mut |saved| renumber(ids, saved));
        }
    }

    /// Rescales `time` so that it is as many seconds from `to` as it was from `from`.
    fn convert(&mut self, time: &Node<'_>, [from, to]: Present) {
        let Some(parts) = time.number() else { return };
        let offset = (i128::from(parts.get()) - from) * i128::from(self.to.rate);
        let converted = to + offset.div_euclid(self.from.rate.into());
        // A whole system's clock is only rounded, by less than a tick.
        self.shortened_past |= converted < 0 && self.ids.is_some();
        parts.set(converted.clamp(0, u64::MAX.into()) as u64);
    }

    fn remap(&mut self, id: &Node<'_>) -> Option<()> {
        let (ids, [slot, generation]) = (self.ids.as_mut()?, id.parts()) else { return None };
        let (slot, generation) = (slot.number()?, generation.number()?);
        let narrow = |number: u64| u32::try_from(number).ok();
        let saved = ActorId::new(narrow(slot.get())?, NonZeroU32::new(narrow(generation.get())?)?);
        let new = renumber(ids, saved);
        slot.set(new.index() as u64);
        generation.set(new.generation().get().into());
        Some(())
    }
}

fn renumber(ids: &mut BTreeMap<ActorId, ActorId>, saved: ActorId) -> ActorId {
    // No actor ever has the last generation. Those left behind stay distinct from each other.
    let stale = ActorId::new(ids.len() as u32, NonZeroU32::MAX);
    *ids.entry(saved).or_insert(stale)
}
