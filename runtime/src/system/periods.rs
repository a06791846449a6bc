//! Runs the periodic hits of a step.

use super::AbilitySystem;
use super::lookahead::Visit;
use crate::effect::Clock;
use crate::time::Moment;

impl AbilitySystem {
    /// Runs the periodic hits of the slots that have come up, and lists in `due` those that have
    /// more that is due.
    ///
    /// An entry that is no longer needed must not let its actor in, or a system that was rebuilt
    /// from its records would differ. So such entries go before any actor can affect another.
    #[inline(never)]
    pub(super) fn serve_periods(&mut self, mut slots: &[u32], due: &mut Vec<u32>) {
        let now = Moment::at_tick(self.world.tick);
        while let [slot, ref later @ ..] = slots[self.serve_crowd(slots, due)..] {
            self.look_ahead(later, Visit::Periods);
            let Some(has_more) = self.serve_lone_periods(slot, now) else {
                let first = due.len();
                due.push(slot);
                due.extend(later);
                return self.serve_linked_periods(due, first);
            };
            if has_more {
                due.push(slot);
            }
            slots = later;
        }
    }

    /// Says whether more is due, or gives `None` if its hits may affect other actors.
    #[inline(always)]
    fn serve_lone_periods(&mut self, slot: u32, now: Moment) -> Option<bool> {
        let Some(actor) = self.world.actors.id_at(slot as usize) else { return Some(false) };
        let Some((due, record)) = self.world.run_lone_periods(actor, now) else {
            let has_hits = self.world.body(actor).ok()?.effects.next_due() <= self.world.tick;
            return (!has_hits).then(|| self.is_due(actor));
        };
        let due = due.min(record.abilities_due());
        self.skip_news().then(|| self.book(actor, due))
    }

    /// Carries on from the `first` slot whose hits may affect other actors.
    #[inline(never)]
    fn serve_linked_periods(&mut self, due: &mut Vec<u32>, first: usize) {
        let mut places = 0..;
        self.visit_each(due, Visit::Periods, |system, slot| {
            places.next() <= Some(first)
                || system
                    .world
                    .actors
                    .id_at(slot as usize)
                    .is_some_and(|actor| system.is_due(actor))
        });
        let (mut places, now) = (0.., Moment::at_tick(self.world.tick));
        self.visit_each(due, Visit::Periods, |system, slot| {
            places.next() < Some(first)
                || system.serve_timers(slot, |system, actor| {
                    if system.world.run_lone_periods(actor, now).is_none() {
                        system.world.run_periods(actor, Clock::Ticks);
                    }
                })
        });
    }
}
