//! Says which slots are due on each tick, at a cost that follows only those.
//!
//! A slot has an entry for the next tick, and one for the earliest tick after that which it asked
//! for. An entry that is no longer needed stays, and costs one needless visit. So nothing that
//! refreshes a timer can grow the queue.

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
    #[inline(always)]
    pub(crate) fn schedule(&mut self, slot: usize, tick: u64) {
        if tick < self.nodes.get(BUCKETS + slot).map_or(IDLE, |node| node.due) {
            self.bring_forward(slot, tick);
        }
    }

    /// As [`Self::schedule`], for the next tick.
    #[inline(always)]
    pub(crate) fn schedule_next(&mut self, slot: usize) {
        self.next.add(slot);
    }

    /// As [`Self::schedule`], for each of `slots`.
    pub(crate) fn schedule_all(&mut self, slots: &[u32], tick: u64) {
        if tick <= self.now + 1 {
            return self.next.add_all(slots);
        }
        slots.iter().for_each(|&slot| self.schedule(slot as usize, tick));
    }

    #[inline]
    fn bring_forward(&mut self, slot: usize, due: u64) {
        if due <= self.now + 1 {
            return self.schedule_next(slot);
        }
        let at = BUCKETS + slot;
        if self.nodes.get(at).is_none_or(|node| node.due != IDLE) {
            self.vacate(slot);
        }
        self.link(at, due);
    }

    #[cold]
    #[inline(never)]
    fn vacate(&mut self, slot: usize) {
        self.nodes.extend((self.nodes.len()..=BUCKETS + slot).map(Node::alone));
        self.cancel(slot);
    }

    /// As [`Self::cancel`], and searches the next tick's slots too.
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    pub(crate) fn cancel_wholly(&mut self, slot: usize) {
        self.cancel(slot);
        self.next.remove(slot);
    }

    /// Leaves an entry for the next tick, if there is one.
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

    #[inline(always)]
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
            let head = far_bucket(zeros / FAR_BITS, self.now);
            self.empty(head, |wheel, at| wheel.link(at, wheel.nodes[at].due));
        }
        self.empty(self.now as usize % NEAR, |wheel, at| {
            wheel.nodes[at].due = IDLE;
            wheel.next.add(at - BUCKETS);
        });
        due.clear();
        if !self.next.is_empty() {
            self.next.move_into(due);
        }
    }

    #[inline]
    fn empty(&mut self, head: usize, mut visit: impl FnMut(&mut Self, usize)) {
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
}
