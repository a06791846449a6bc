//! A timing wheel of slots. A tick costs time only for the slots that are due.
//!
//! A slot has at most two entries: one for the next tick, and one for its earliest later tick. So
//! refreshing a timer never grows the queue. An outdated entry is not removed; its visit does
//! nothing.

use super::Worklist;

const NEAR_BITS: u32 = 8;
const NEAR: usize = 1 << NEAR_BITS;
const FAR_BITS: u32 = 6;
const FAR: usize = 1 << FAR_BITS;
const LEVELS: u32 = 10;
const BUCKETS: usize = NEAR + FAR * LEVELS as usize;
const IDLE: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Node {
    due: u64,
    previous: u32,
    next: u32,
}

impl Node {
    fn alone(at: usize) -> Self {
        Self { due: IDLE, previous: at as u32, next: at as u32 }
    }
}

/// A timing wheel: a bucket for each of the next ticks, and ever coarser ones after those.
pub(crate) struct Wheel {
    now: u64,
    /// The head of each bucket's ring, then a node for each slot.
    nodes: Vec<Node>,
    next: Worklist,
}

clone_in_place!(Wheel { now, nodes, next });

impl Wheel {
    pub(crate) fn new(now: u64) -> Self {
        Self { now, nodes: (0..BUCKETS).map(Node::alone).collect(), next: Worklist::default() }
    }

    /// Makes `slot` due by `tick`, though never before the next tick.
    #[inline]
    pub(crate) fn schedule(&mut self, slot: usize, tick: u64) {
        let at = BUCKETS + slot;
        if tick >= self.nodes.get(at).map_or(IDLE, |node| node.due) {
            return;
        }
        if tick <= self.now + 1 {
            return self.schedule_next(slot);
        }
        self.nodes.extend((self.nodes.len()..=at).map(Node::alone));
        self.cancel(slot);
        self.link(at, tick);
    }

    /// As [`Self::schedule`], for the next tick.
    #[inline]
    pub(crate) fn schedule_next(&mut self, slot: usize) {
        self.next.add(slot);
    }

    /// As [`Self::cancel`], and removes the slot's entry for the next tick too.
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    pub(crate) fn cancel_all(&mut self, slot: usize) {
        self.cancel(slot);
        self.next.remove(slot);
    }

    /// Removes the slot's later entry. One for the next tick stays.
    #[inline]
    pub(crate) fn cancel(&mut self, slot: usize) {
        let at = BUCKETS + slot;
        if let Some(&Node { previous, next, .. }) =
            self.nodes.get(at).filter(|node| node.due != IDLE)
        {
            self.nodes[previous as usize].next = next;
            self.nodes[next as usize].previous = previous;
            self.nodes[at].due = IDLE;
        }
    }

    #[inline]
    fn link(&mut self, at: usize, due: u64) {
        let head = if due - self.now < NEAR as u64 {
            due as usize % NEAR
        } else {
            far_bucket(((due ^ self.now) >> NEAR_BITS).ilog2() / FAR_BITS, due)
        };
        let previous = std::mem::replace(&mut self.nodes[head].previous, at as u32);
        self.nodes[previous as usize].next = at as u32;
        self.nodes[at] = Node { due, previous, next: head as u32 };
    }

    /// Moves on one tick, and fills `due` with its slots in rising order.
    #[inline]
    pub(crate) fn advance(&mut self, due: &mut Vec<u32>) {
        self.now += 1;
        if let Some(zeros) = self.now.trailing_zeros().checked_sub(NEAR_BITS) {
            // Cascade a far bucket's slots into finer buckets.
            let head = far_bucket(zeros / FAR_BITS, self.now);
            self.drain(head, |wheel, at| wheel.link(at, wheel.nodes[at].due));
        }
        self.drain(self.now as usize % NEAR, |wheel, at| {
            wheel.nodes[at].due = IDLE;
            wheel.next.add(at - BUCKETS);
        });
        self.next.move_into(due);
    }

    /// Empties a bucket, and calls `visit` with each node that was in it.
    #[inline]
    fn drain(&mut self, head: usize, visit: impl Fn(&mut Self, usize)) {
        let mut at = std::mem::replace(&mut self.nodes[head], Node::alone(head)).next as usize;
        while at != head {
            let next = self.nodes[at].next as usize;
            visit(self, at);
            at = next;
        }
    }
}

fn far_bucket(level: u32, tick: u64) -> usize {
    NEAR + level as usize * FAR + (tick >> (NEAR_BITS + level * FAR_BITS)) as usize % FAR
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::hash::mix;

    #[test]
    fn every_slot_comes_up_on_the_earliest_tick_that_it_asked_for() {
        let start = (1 << 32) - 20_000;
        let mut wheel = Wheel::new(start);
        let mut expected = [IDLE; 50];
        let mut due = Vec::new();
        for now in start..start + 60_000 {
            let (roll, mut next) = (mix(7, now), None);
            if roll.is_multiple_of(40) {
                let slot = (roll >> 8) as usize % expected.len();
                let tick = now + 1 + (roll >> 16) % (1 << ((roll >> 50) % 17));
                wheel.schedule(slot, tick);
                if tick == now + 1 {
                    next = Some(slot as u32)
                } else {
                    expected[slot] = expected[slot].min(tick)
                }
            }
            wheel.advance(&mut due);
            let is_due = |&slot: &u32| expected[slot as usize] == now + 1 || next == Some(slot);
            let wanted: Vec<u32> = (0..50).filter(is_due).collect();
            assert_eq!(due, wanted);
            expected.iter_mut().filter(|tick| **tick == now + 1).for_each(|tick| *tick = IDLE);
        }
    }

    #[test]
    fn any_number_of_slots_that_share_a_tick_come_up_once_each() {
        let (mut wheel, mut due) = (Wheel::new(0), Vec::new());
        for count in 0..40 {
            let slots: Vec<_> = (0..count).map(|at| (mix(count, at) % 50) as u32).collect();
            let wait = 1 + mix(count, 99) % 600;
            // Some have a later entry, which must move.
            slots.iter().step_by(3).for_each(|&slot| wheel.schedule(slot as usize, 1 << 40));
            slots.iter().for_each(|&slot| wheel.schedule(slot as usize, wheel.now + wait));
            for _ in 1..wait {
                wheel.advance(&mut due);
                assert_eq!(due, [0; 0]);
            }
            wheel.advance(&mut due);
            assert_eq!(due, Vec::from_iter(std::collections::BTreeSet::from_iter(slots)));
        }
    }
}
