//! Fetches records before they are needed, in worlds too large for the caches.
//!
//! A record's parts lie up to four pointers deep. A pass asks for each level a few visits after the
//! one that points to it, and so waits for none. Each part costs a page, so it asks for no more
//! than it is likely to read.

use super::AbilitySystem;
use super::actor::{Abilities, Actor};
use crate::effect::Body;
use crate::store::{prefetch, prefetch_list};

/// Fewer actors than this mostly stay in the caches.
const MANY_ACTORS: usize = 2048;
/// The visits between one level and the next.
const LAG: usize = 2;

/// What an actor is visited for.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Visit {
    Periods,
    Expiries,
    Scripts,
    Input,
}

impl AbilitySystem {
    /// Visits each of `slots`, and keeps those for which `visit` says so.
    #[inline(always)]
    pub(super) fn visit_each(
        &mut self,
        slots: &mut Vec<u32>,
        kind: Visit,
        mut visit: impl FnMut(&mut Self, u32) -> bool,
    ) {
        let mut kept = 0;
        for at in 0..slots.len() {
            self.look_ahead(&slots[at..], kind);
            slots[kept] = slots[at];
            kept += usize::from(visit(self, slots[at]));
        }
        slots.truncate(kept);
    }

    /// Call it before each visit, with the slots that are left.
    #[inline(always)]
    pub(super) fn look_ahead(&self, slots: &[u32], kind: Visit) {
        if self.world.actors.slots.len() >= MANY_ACTORS && are_scattered(slots) {
            self.fetch_levels(slots, kind);
        }
    }

    #[inline(never)]
    fn fetch_levels(&self, slots: &[u32], kind: Visit) {
        let slot = |level: usize| slots.get(level * LAG).map(|&slot| slot as usize);
        let record = |level| self.world.actors.at(slot(level)?);
        slot(4).inspect(|&slot| self.world.actors.prefetch(slot));
        record(3).inspect(|record| record.fetch_parts(kind));
        record(2).inspect(|record| record.fetch_rows(kind, self.world.tick));
        if kind >= Visit::Scripts {
            record(1).and_then(|record| record.abilities.used()).inspect(|own| own.fetch_code());
        }
    }
}

/// The processor follows neighbouring records by itself.
#[inline(always)]
fn are_scattered(slots: &[u32]) -> bool {
    const SAMPLE: usize = 4 * LAG;
    slots.get(SAMPLE).is_none_or(|later| later.wrapping_sub(slots[0]) as usize > 2 * SAMPLE)
}

impl Actor {
    #[inline(always)]
    fn fetch_parts(&self, kind: Visit) {
        self.abilities.prefetch();
        self.body.effects.prefetch();
        if kind >= Visit::Scripts {
            fetch_values(&self.body);
        }
        if kind == Visit::Input {
            self.input.prefetch();
        }
    }

    #[inline(always)]
    fn fetch_rows(&self, kind: Visit, tick: u64) {
        match kind {
            Visit::Scripts | Visit::Input => {}
            _ if self.body.effects.next_due() > tick => {}
            Visit::Periods => prefetch_list(&self.body.attributes.slots),
            Visit::Expiries => fetch_values(&self.body),
        }
        let Some(own) = self.abilities.used() else { return };
        own.cooldowns.prefetch();
        own.runs.prefetch();
        if kind >= Visit::Scripts {
            own.cooldowns.prefetch_room();
            own.runs.prefetch_room();
            own.grants.prefetch();
            own.tasks.prefetch();
        }
    }
}

#[inline(always)]
fn fetch_values(body: &Body) {
    prefetch_list(&body.attributes.slots);
    body.tags.prefetch();
    body.derived.prefetch();
}

impl Abilities {
    #[inline(always)]
    fn fetch_code(&self) {
        const MOST: usize = 8;
        self.runs.iter().take(MOST).for_each(|run| run.extras.prefetch());
        let codes = self.grants.iter().take(MOST).filter_map(|grant| grant.instance.as_ref());
        codes.for_each(|code| prefetch(std::ptr::from_ref(&*code.0).cast::<u8>()));
    }
}
