//! What `cargo check` refuses in an effect's declaration.

use super::definition::EffectDef;
use super::magnitude::Magnitude;
use super::modifier::StatModifier;
use super::rivals::Rivals;
use super::stacking::{Refresh, StackExpiry, StackOverflow};
use super::stat::Stat;
use crate::attribute::{Operation, Replication};
use crate::id::message::ConstMessage;
use crate::tag::TagRequirement;

impl EffectDef {
    /// Fails the constant if the arguments so far are unsound.
    #[must_use]
    #[track_caller]
    pub const fn check(self) -> Self {
        let name = self.effect.name();
        check_requirement(name, &self.on_target);
        check_requirement(name, &self.on_source);
        check_requirement(name, &self.ongoing);
        for_each!(modifier in self.modifiers => {
            let amount = &modifier.amount;
            refuse(name, if self.is_instant() { amount.flaw_if_read_once() } else { amount.flaw() });
            if matches!((modifier.operation, amount.fixed()), (Operation::Divide, Some(0.0))) {
                refuse(name, Some("divides by zero, which is skipped; change the divisor"));
            }
            check_own(name, amount);
            refuse(name, self.scope_flaw(modifier));
            check_requirement(name, &modifier.on_target);
            check_requirement(name, &modifier.on_source);
        });
        for_each!(timing in [self.duration, self.period] => {
            if let Some(timing) = timing {
                refuse(name, timing.flaw());
                if let Some(count) = timing.magnitude() {
                    check_own(name, count);
                }
            }
        });
        let seconds = if let Some(duration) = self.duration { duration.count } else { None };
        for_each!(magnitude in [seconds, self.duration_scale, self.chance, self.strength] => {
            if let Some(magnitude) = magnitude {
                refuse(name, magnitude.flaw_if_read_once());
                check_own(name, magnitude);
            }
        });
        refuse(name, self.stacking_flaw());
        refuse(name, self.rivals_flaw());
        for_each!(query in self.removes => {
            if matches!(query.effect, Some(effect) if effect.0.identity == self.effect.0.identity) {
                refuse(name, Some("never removes its own kind; to refresh it, use `stacking`"));
            }
        });
        if matches!(&self.period, Some(period) if period.is_zero()) {
            refuse(name, Some("has a period of zero; make it longer, or remove `period`"));
        }
        if let Some(chance) = &self.chance
            && matches!(chance.fixed(), Some(value) if value < 0.0 || value > 1.0)
        {
            refuse(name, Some("has a chance outside 0 to 1; write 25% as `0.25`"));
        }
        for_each!(granted in self.grants => {
            for_each!(remover in self.removed_by => {
                if granted.matches(*remover) {
                    let cure = "`, which also removes it; take the tag out of one list";
                    ConstMessage::new(&["`", name, "` grants `", granted.name(), cure]).fail();
                }
            });
            for_each!(inhibitor in self.ongoing.forbidden => {
                if granted.matches(*inhibitor) {
                    let cure = "`, which also inhibits it; take the tag out of one list";
                    ConstMessage::new(&["`", name, "` grants `", granted.name(), cure]).fail();
                }
            });
        });
        self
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

const ABILITY_FIELD: &str =
    "names an ability's field; give the effect a field, and set it in the script";

#[track_caller]
const fn check_own(name: &str, magnitude: &Magnitude) {
    if magnitude.reads_ability_field() {
        refuse(name, Some(ABILITY_FIELD));
    }
}

/// Fails the constant with the declaration's flaw, if it has one.
#[track_caller]
pub(crate) const fn refuse(name: &str, flaw: Option<&str>) {
    if let Some(flaw) = flaw {
        ConstMessage::new(&["`", name, "` ", flaw]).fail();
    }
}

/// Fails the constant if no set of tags can meet `requirement`.
#[track_caller]
pub(crate) const fn check_requirement(name: &str, requirement: &TagRequirement) {
    if let Some((required, forbidden)) = requirement.contradiction() {
        let (required, forbidden) = (required.name(), forbidden.name());
        let cure = "` blocks it, so that can never hold; take the tag out of one list";
        ConstMessage::new(&["`", name, "` requires `", required, "`, but `", forbidden, cure])
            .fail();
    }
}
