//! Finds the waits that can never end. The same code runs in constants and while playing.
//!
//! It advances the features with every fact provided and every wait in force, whatever its role or
//! controller. A feature that cannot reach its last state is in a cycle, or waits for one.

use super::error::InitError;
use super::feature::InitPlan;
use super::wait::Condition;
use crate::id::FeatureRef;
use crate::id::message::ConstMessage;

const fn contains(plans: &[&InitPlan], feature: FeatureRef) -> bool {
    for_each!(plan in plans => {
        if plan.is(feature) {
            return true;
        }
    });
    false
}

/// A feature that `plan` waits for and `plans` lacks.
const fn absent(plans: &[&InitPlan], plan: &InitPlan) -> Option<FeatureRef> {
    for_each!(rule in plan.rules => {
        if let Condition::Feature(feature, _) = rule.condition
            && !contains(plans, feature)
        {
            return Some(feature);
        }
    });
    None
}

struct DryRun<'a> {
    plans: &'a [&'a InitPlan],
    /// How many states each feature has entered.
    entered: &'a mut [usize],
}

impl DryRun<'_> {
    /// The feature that keeps `waiter` from its next state, and the state that it must reach.
    const fn blocker(&self, waiter: usize) -> Option<(usize, usize)> {
        let plan = self.plans[waiter];
        for_each!(rule in plan.rules => {
            let mut other = 0;
            while rule.before == self.entered[waiter] && other < self.plans.len() {
                let (is_awaited, state) = match rule.condition {
                    Condition::Feature(feature, state) => (self.plans[other].is(feature), state),
                    Condition::AllFeatures(state) => {
                        (other != waiter && self.plans[other].chain.is(plan.chain), state)
                    }
                    _ => break,
                };
                if is_awaited && self.entered[other] <= state {
                    return Some((other, state));
                }
                other += 1;
            }
        });
        None
    }

    /// Advances every feature as far as it can go, and returns one that is on a cycle.
    const fn run(&mut self) -> Option<usize> {
        loop {
            let (mut moved, mut stuck, mut index) = (false, None, self.plans.len());
            while index > 0 {
                index -= 1;
                while self.entered[index] < self.plans[index].chain.states.len() {
                    if self.blocker(index).is_some() {
                        stuck = Some(index);
                        break;
                    }
                    self.entered[index] += 1;
                    moved = true;
                }
            }
            match stuck {
                None => return None,
                Some(feature) if !moved => return Some(self.cycle_ahead_of(feature)),
                Some(_) => {}
            }
        }
    }

    /// The first-listed feature of the cycle that `feature` is on or behind.
    const fn cycle_ahead_of(&self, mut feature: usize) -> usize {
        let count = self.plans.len();
        let (mut first, mut steps) = (usize::MAX, 0);
        while steps < 2 * count {
            feature = self.link(feature).0;
            steps += 1;
            // No path is longer than the list, so from here on the walk stays on the cycle.
            if steps > count && feature < first {
                first = feature;
            }
        }
        first
    }

    /// The [blocker](Self::blocker) of a feature that is stuck.
    const fn link(&self, waiter: usize) -> (usize, usize) {
        self.blocker(waiter).expect("only stuck features block for good")
    }
}

/// Fails the constant if the group lists a feature twice, lacks one, or has a cycle.
#[track_caller]
pub const fn check_init_group<const N: usize>(group: &str, plans: &[&InitPlan; N]) {
    let mut index = 0;
    while index < N {
        let name = plans[index].feature.name();
        let mut earlier = 0;
        while earlier < index {
            if plans[earlier].feature.0.id == plans[index].feature.0.id {
                ConstMessage::new(&["`", group, "` has two features named `", name, "`; keep one"])
                    .fail();
            }
            earlier += 1;
        }
        if let Some(absent) = absent(plans, plans[index]) {
            let mut message = ConstMessage::new(&["`", name, "` waits for `", absent.name()]);
            message.push(&["`, which is not in `", group, "`; add it to the group"]);
            message.fail();
        }
        index += 1;
    }

    let mut dry_run = DryRun { plans, entered: &mut [0; N] };
    let Some(first) = dry_run.run() else { return };
    let mut message = ConstMessage::new(&["`", group, "` has a wait cycle; remove one of these:"]);
    let mut waiter = first;
    loop {
        let ((other, state), states) = (dry_run.link(waiter), plans[waiter].chain.states);
        let (entering, awaited) = (states[dry_run.entered[waiter]], states[state]);
        let (name, other_name) = (plans[waiter].feature.name(), plans[other].feature.name());
        message.push(&["\n`", name, "` enters `", entering.name(), "` after `", other_name]);
        message.push(&["` reaches `", awaited.name(), "`"]);
        if other == first {
            message.fail();
        }
        waiter = other;
    }
}

/// Checks an avatar's features, as they would be with `added` among them.
///
/// An older feature may wait for one that has been removed; that is no reason to refuse these.
pub(crate) fn check_addition(plans: &[&InitPlan], added: &[&InitPlan]) -> Result<(), InitError> {
    for plan in added {
        if let Some(awaited) = absent(plans, plan) {
            return Err(InitError::AwaitsAbsent { feature: plan.feature, awaited });
        }
    }
    let mut dry_run = DryRun { plans, entered: &mut vec![0; plans.len()] };
    let Some(first) = dry_run.run() else { return Ok(()) };
    let next = |&waiter: &usize| Some(dry_run.link(waiter).0).filter(|&next| next != first);
    let cycle = std::iter::successors(Some(first), next);
    Err(InitError::Cycle { features: cycle.map(|index| plans[index].feature).collect() })
}
