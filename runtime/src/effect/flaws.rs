//! What `cargo check` refuses in an effect's declaration, and a load in a pack's effect.

use super::definition::EffectDef;
use super::magnitude::Magnitude;
use super::modifier::StatModifier;
use super::rivals::Rivals;
use super::stacking::{Refresh, StackExpiry, StackOverflow};
use super::stat::Stat;
use crate::attribute::{Operation, Replication};
use crate::id::message::Flaw;

impl EffectDef {
    /// Fails the constant if the arguments so far are unsound.
    #[must_use]
    #[track_caller]
    pub const fn check(self) -> Self {
        Flaw::refuse(self.flaw(), self.effect.name());
        self
    }

    /// The first thing that is wrong with it.
    pub(crate) const fn flaw(&self) -> Option<Flaw> {
        return_first!(self.on_target.flaw(), self.on_source.flaw(), self.ongoing.flaw());
        for_each!(modifier in self.modifiers => {
            return_first!(
                Flaw::of(self.modifier_flaw(modifier)),
                modifier.on_target.flaw(),
                modifier.on_source.flaw(),
            );
        });
        return_first!(
            Flaw::of(self.numbers_flaw()),
            Flaw::of(self.stacking_flaw()),
            Flaw::of(self.rivals_flaw()),
        );
        for_each!(query in self.removes => {
            if matches!(query.effect, Some(effect) if effect.0.identity == self.effect.0.identity) {
                return Flaw::of(Some("never removes its own kind; to refresh it, use `stacking`"));
            }
        });
        for_each!(granted in self.grants => {
            for_each!(remover in self.removed_by => {
                if granted.matches(*remover) {
                    let cure = "`, which also removes it; take the tag out of one list";
                    return Some(Flaw(["grants `", granted.name(), cure, "", ""]));
                }
            });
            for_each!(inhibitor in self.ongoing.forbidden => {
                if granted.matches(*inhibitor) {
                    let cure = "`, which also inhibits it; take the tag out of one list";
                    return Some(Flaw(["grants `", granted.name(), cure, "", ""]));
                }
            });
        });
        None
    }

    const fn modifier_flaw(&self, modifier: &StatModifier) -> Option<&'static str> {
        let amount = &modifier.amount;
        return_first!(if self.is_instant() { amount.flaw_if_read_once() } else { amount.flaw() });
        if matches!((modifier.operation, amount.fixed()), (Operation::Divide, Some(0.0))) {
            return Some("divides by zero, which is skipped; change the divisor");
        }
        return_first!(foreign_field(amount));
        self.scope_flaw(modifier)
    }

    /// What is wrong with a timing or a magnitude that is no modifier's.
    const fn numbers_flaw(&self) -> Option<&'static str> {
        for_each!(timing in [self.duration, self.period] => {
            if let Some(timing) = timing {
                return_first!(timing.flaw());
                if let Some(count) = timing.magnitude() {
                    return_first!(foreign_field(count));
                }
            }
        });
        let seconds = if let Some(duration) = self.duration { duration.count } else { None };
        for_each!(magnitude in [seconds, self.duration_scale, self.chance, self.strength] => {
            if let Some(magnitude) = magnitude {
                return_first!(magnitude.flaw_if_read_once(), foreign_field(magnitude));
            }
        });
        if matches!(&self.period, Some(period) if period.is_zero()) {
            return Some("has a period of zero; make it longer, or remove `period`");
        }
        if let Some(chance) = &self.chance
            && matches!(chance.fixed(), Some(value) if value < 0.0 || value > 1.0)
        {
            return Some("has a chance outside 0 to 1; write 25% as `0.25`");
        }
        None
    }

    /// An option of its stack, or a follow-up, that could never come into play.
    const fn stacking_flaw(&self) -> Option<&'static str> {
        let Some(rule) = self.stacking else { return None };
        let refreshes = matches!(rule.overflow, StackOverflow::Refresh);
        let restarts = matches!(rule.refresh, Refresh::Restart);
        let times = !restarts || !matches!(rule.expiry, StackExpiry::Clear);
        Some(
            if matches!(rule.refresh, Refresh::CarryOver(share) if !(share > 0.0 && share <= 1.0)) {
                "needs a share above 0 and at most 1 for `.carry_over(…)`; 30% is `0.3`"
            } else if self.duration.is_none()
                && matches!(rule.refresh, Refresh::KeepLonger | Refresh::CarryOver(_))
            {
                "has no duration for `.keep_longer()` or `.carry_over(…)`; remove the call"
            } else if times && self.duration.is_none() {
                "has no duration for `.keep_duration()` or `.expiry(…)`; remove the call"
            } else if !rule.restarts_period && self.period.is_none() {
                "has no period for `.keep_period()`; remove the call"
            } else if rule.limit == u32::MAX && !(refreshes && self.on_overflow.is_empty()) {
                "has a stack with no limit, which never overflows; give it a limit"
            } else if rule.limit == 1 && !refreshes && !(restarts && rule.restarts_period) {
                "refuses a second application, so it has no timer to keep; remove the `.keep_…()` call"
            } else if matches!(rule.expiry, StackExpiry::Restart) && !self.on_expire.is_empty() {
                "restarts rather than expires; remove `on_expire`, or choose another `StackExpiry`"
            } else {
                return None;
            },
        )
    }

    /// A scope or a stat that could never come into play.
    const fn scope_flaw(&self, modifier: &StatModifier) -> Option<&'static str> {
        let is_hidden = matches!(self.replication, Some(Replication::Server));
        Some(if modifier.is_scoped() && !self.is_lasting() {
            "has a modifier of a `Stat`, or for some tags, which cannot hit a base; give the effect \
             a `duration` or `infinite`, and no `period`"
        } else if matches!(modifier.stat, Stat::TimeScale) && !modifier.scope.is_empty() {
            "scales time for some tags, but an actor has one clock; remove the `.for_…()` call"
        } else if matches!(modifier.amount.fixed(), Some(it) if modifier.reverses_time(it)) {
            "would make time run backwards; use a scale of 0 or more"
        } else if is_hidden && modifier.is_scoped() {
            "has a modifier of a `Stat`, or for some tags, which the owner must know in order to \
             predict; remove `replication`"
        } else {
            return None;
        })
    }

    const fn rivals_flaw(&self) -> Option<&'static str> {
        let is_single = matches!(self.stacking, Some(rule) if !rule.by_source);
        Some(match (self.rivals, &self.strength) {
            (_, Some(strength)) if !strength.needs_only_spec() => {
                "has a `strength` that may change unseen; use a number, a field or `by_level`"
            }
            (Some(_), None) if self.modifiers.is_empty() => {
                "has no modifier to measure its strength by; add `strength = …`"
            }
            (Some(Rivals::OwnKind), _) if is_single => {
                "has one stack on each target, so it never meets a rival; remove `stacking`, or \
                 use `Stacking::by_source`"
            }
            _ => return None,
        })
    }
}

const fn foreign_field(magnitude: &Magnitude) -> Option<&'static str> {
    match magnitude.reads_ability_field() {
        true => Some("names an ability's field; give the effect a field, and set it in the script"),
        false => None,
    }
}
