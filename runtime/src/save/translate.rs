//! Moves the ids and times in a saved record, the game's own data included, into another system.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use super::tree::{Node, Value};
use crate::id::ActorId;
use crate::time::PARTS;

/// A tick, and how many of those make a second.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) tick: u64,
    pub(super) rate: u32,
}

pub(super) struct Translation {
    pub(super) from: Clock,
    pub(super) to: Clock,
    /// `None` keeps every id.
    pub(super) ids: Option<BTreeMap<ActorId, ActorId>>,
    /// Set when a moment falls before tick 0.
    pub(super) shortened_past: bool,
}

impl Translation {
    /// Translates one entry of a save's `actors`.
    pub(super) fn apply_to_entry(&mut self, entry: &mut Node<'_>) {
        self.apply(entry);
        // Targeting bisects these lists, and the new ids may be in another order.
        let runs = entry.get_mut(&["record", "abilities", "runs"]).into_iter();
        for run in runs.flat_map(Node::parts_mut) {
            if let Some(ids) = run.get_mut(&["extras", "aiming", "series", "targeted"]) {
                let part = |id: &Node<'_>, at| id.items(&["$actor"]).get(at).and_then(Node::number);
                ids.parts_mut().sort_by_key(|id| (part(id, 0), part(id, 1)));
            }
        }
    }

    fn apply(&mut self, node: &mut Node<'_>) {
        if !matches!(node.value, Value::Map(_)) {
            return node.parts_mut().iter_mut().for_each(|part| self.apply(part));
        }
        // A mark need not be alone in its map: serde puts an enum's `tag` beside it.
        for [key, value] in node.parts_mut().as_chunks_mut().0 {
            match key.text() {
                Some("$actor") => self.remap(value).unwrap_or_default(),
                Some("$time") => self.convert(value, 0, 0),
                Some("$at") => {
                    if let Some(time) = value.get_mut(&["$time"]) {
                        self.convert(time, self.from.tick, self.to.tick);
                    }
                }
                Some("$rate") if value.number().is_some() => {
                    value.value = Value::Unsigned(self.to.rate.into());
                }
                _ => [key, value].into_iter().for_each(|part| self.apply(part)),
            }
        }
    }

    /// Keeps the real time between `time` and the tick `from`, which becomes the tick `to`.
    fn convert(&mut self, time: &mut Node<'_>, from: u64, to: u64) {
        let Some(parts) = time.number() else { return };
        let origin = |tick: u64| i128::from(tick) * i128::from(PARTS);
        let offset = (i128::from(parts) - origin(from)) * i128::from(self.to.rate);
        let converted = origin(to) + offset.div_euclid(self.from.rate.into());
        // A whole system's clock is only rounded, by less than a tick.
        self.shortened_past |= converted < 0 && self.ids.is_some();
        time.value = Value::Unsigned(converted.clamp(0, u64::MAX.into()) as u64);
    }

    fn remap(&mut self, id: &mut Node<'_>) -> Option<()> {
        let (ids, [slot, generation]) = (self.ids.as_mut()?, id.parts_mut()) else { return None };
        let number = |node: &Node<'_>| u32::try_from(node.number()?).ok();
        let saved = ActorId::new(number(slot)?, NonZeroU32::new(number(generation)?)?);
        // No actor ever has the last generation. Those left behind stay distinct from each other.
        let stale = ActorId::new(ids.len() as u32, NonZeroU32::MAX);
        let new = *ids.entry(saved).or_insert(stale);
        slot.value = Value::Unsigned(new.index() as u64);
        generation.value = Value::Unsigned(new.generation().get().into());
        Some(())
    }
}
