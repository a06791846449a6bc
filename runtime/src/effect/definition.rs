//! What `#[effect]` expands to.

use std::any::Any;

use super::evaluate::MagnitudeContext;
use super::execution::{Execution, ExecutionContext};
use super::field::{Effect, Value};
use super::magnitude::{Magnitude, Timing};
use super::modifier::Modifier;
use super::query::EffectQuery;
use super::spec::EffectSpec;
use super::stacking::{Resume, Revoke, StackExpiry, StackOverflow, Stacking};
use crate::attribute::{Operation, Replication};
use crate::id::EffectRef;
use crate::id::message::ConstMessage;
use crate::tag::{Tag, TagQuery, TagRequirement};
use crate::tuning::Row;

/// Makes an effect that another one applies. A function, so that effects can name each other.
pub type FollowUp = fn() -> EffectSpec;
/// Makes the grant of an ability. Its type is erased, since effects know nothing of abilities.
pub type MakeGrant = fn() -> Box<dyn Any>;

type Execute = fn(&[Value], &mut ExecutionContext<'_>);

/// A field's name, its former names, and a value of its type: the default, if it has one.
pub struct FieldDef {
    pub(crate) name: &'static str,
    pub(crate) renamed_from: &'static [&'static str],
    pub(crate) accepts: fn(Value) -> bool,
    pub(crate) default: Option<fn() -> Value>,
}

impl FieldDef {
    /// Called by the macro.
    pub const fn new<T: super::Field>(
        name: &'static str,
        renamed_from: &'static [&'static str],
        default: Option<fn() -> Value>,
    ) -> Self {
        Self { name, renamed_from, accepts: |value| T::from_value(value).is_some(), default }
    }
}

/// The definition of an effect. Each builder method is the macro argument of the same name.
pub struct EffectDef {
    pub(crate) effect: EffectRef,
    pub(crate) fields: &'static [FieldDef],
    pub(super) duration: Option<Timing>,
    pub(super) infinite: bool,
    pub(super) duration_scale: Option<Magnitude>,
    pub(super) period: Option<Timing>,
    pub(super) hit_on_apply: bool,
    pub(super) resume: Resume,
    pub(super) modifiers: &'static [Modifier],
    pub(super) execution: Option<Execute>,
    pub(crate) stacking: Option<Stacking>,
    pub(crate) tags: &'static [Tag],
    pub(crate) grants: &'static [Tag],
    pub(crate) blocks: &'static [Tag],
    pub(crate) abilities: &'static [MakeGrant],
    pub(crate) revoke: Revoke,
    pub(crate) cues: &'static [Tag],
    pub(super) on_target: TagRequirement,
    pub(super) on_source: TagRequirement,
    pub(super) chance: Option<Magnitude>,
    pub(super) condition: Option<fn(&MagnitudeContext<'_>) -> bool>,
    pub(super) ongoing: TagRequirement,
    pub(super) removed_by: &'static [Tag],
    pub(super) removal_query: Option<TagQuery>,
    pub(super) immune_to: &'static [EffectQuery],
    pub(super) removes: &'static [EffectQuery],
    pub(super) on_apply: &'static [FollowUp],
    pub(super) on_overflow: &'static [FollowUp],
    pub(super) on_expire: &'static [FollowUp],
    pub(super) on_early_removal: &'static [FollowUp],
    /// As declared. Without it, the effect goes to its owner and its cues' magnitudes to everyone.
    pub(super) replication: Option<Replication>,
    /// Whether a change of the target's tags can change what it does.
    pub(super) follows_tags: bool,
    /// Whether it has a live magnitude.
    pub(super) follows_attributes: bool,
    /// Whether it has any condition on being applied.
    pub(super) guarded: bool,
}

#[allow(missing_docs)]
impl EffectDef {
    pub const fn new(effect: EffectRef, fields: &'static [FieldDef]) -> Self {
        Self {
            effect,
            fields,
            duration: None,
            infinite: false,
            duration_scale: None,
            period: None,
            hit_on_apply: false,
            resume: Resume::KeepPhase,
            modifiers: &[],
            execution: None,
            stacking: None,
            tags: &[],
            grants: &[],
            blocks: &[],
            abilities: &[],
            revoke: Revoke::AtOnce,
            cues: &[],
            on_target: TagRequirement::NONE,
            on_source: TagRequirement::NONE,
            chance: None,
            condition: None,
            ongoing: TagRequirement::NONE,
            removed_by: &[],
            removal_query: None,
            immune_to: &[],
            removes: &[],
            on_apply: &[],
            on_overflow: &[],
            on_expire: &[],
            on_early_removal: &[],
            replication: None,
            follows_tags: false,
            follows_attributes: false,
            guarded: false,
        }
    }

    setters! {
        duration(duration: Timing) => duration = Some(duration);
        infinite() => infinite = true;
        duration_scale(scale: Magnitude) => duration_scale = Some(scale);
        period(period: Timing) => period = Some(period);
        hit_on_apply() => hit_on_apply = true;
        resume(resume: Resume) => resume = resume;
        modifiers(modifiers: &'static [Modifier]) => modifiers = modifiers;
        stacking(stacking: Stacking) => stacking = Some(stacking);
        tags(tags: &'static [Tag]) => tags = tags;
        grants(tags: &'static [Tag]) => grants = tags;
        blocks(tags: &'static [Tag]) => blocks = tags;
        abilities(grants: &'static [MakeGrant]) => abilities = grants;
        revoke(revoke: Revoke) => revoke = revoke;
        cues(cues: &'static [Tag]) => cues = cues;
        chance(chance: Magnitude) => chance = Some(chance);
        condition(test: fn(&MagnitudeContext<'_>) -> bool) => condition = Some(test);
        removed_by(tags: &'static [Tag]) => removed_by = tags;
        removal_query(query: TagQuery) => removal_query = Some(query);
        immune_to(queries: &'static [EffectQuery]) => immune_to = queries;
        removes(queries: &'static [EffectQuery]) => removes = queries;
        on_apply(effects: &'static [FollowUp]) => on_apply = effects;
        on_overflow(effects: &'static [FollowUp]) => on_overflow = effects;
        on_expire(effects: &'static [FollowUp]) => on_expire = effects;
        on_early_removal(effects: &'static [FollowUp]) => on_early_removal = effects;
        replication(replication: Replication) => replication = Some(replication);
    }

    requirement_setters! {
        requires(&'static [Tag]) => on_target.all;
        blocked_by(&'static [Tag]) => on_target.none;
        requires_query(TagQuery) => on_target.query;
        source_requires(&'static [Tag]) => on_source.all;
        source_blocked_by(&'static [Tag]) => on_source.none;
        active_while(&'static [Tag]) => ongoing.all;
        inhibited_by(&'static [Tag]) => ongoing.none;
        active_query(TagQuery) => ongoing.query;
    }

    #[must_use]
    pub const fn execution<E: Effect + Execution>(mut self) -> Self {
        self.execution = Some(|values, cx| {
            if let Some(effect) = E::__from_values(values) {
                effect.execute(cx);
            }
        });
        self
    }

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
            check_requirement(name, &modifier.on_target);
            check_requirement(name, &modifier.on_source);
        });
        for_each!(timing in [self.duration, self.period] => {
            if let Some(timing) = timing {
                refuse(name, timing.flaw());
            }
        });
        let seconds = if let Some(duration) = self.duration { duration.count } else { None };
        for_each!(magnitude in [seconds, self.duration_scale, self.chance] => {
            if let Some(magnitude) = magnitude {
                refuse(name, magnitude.flaw_if_read_once());
            }
        });
        refuse(name, self.stacking_flaw());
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
        let times = !rule.restarts_duration || !matches!(rule.expiry, StackExpiry::Clear);
        Some(if times && self.duration.is_none() {
            "has no duration for `.keep_duration()` or `.expiry(…)`; remove the call"
        } else if !rule.restarts_period && self.period.is_none() {
            "has no period for `.keep_period()`; remove the call"
        } else if rule.limit == u32::MAX && !(refreshes && self.on_overflow.is_empty()) {
            "has a stack with no limit, which never overflows; give it a limit"
        } else if rule.limit == 1 && !refreshes && !(rule.restarts_duration && rule.restarts_period)
        {
            "refuses a second application, so it has no timer to keep; remove the `.keep_…()` call"
        } else if matches!(rule.expiry, StackExpiry::Restart) && !self.on_expire.is_empty() {
            "restarts rather than expires; remove `on_expire`, or choose another `StackExpiry`"
        } else {
            return None;
        })
    }

    /// Works out what the arguments imply, once all are there.
    #[must_use]
    pub const fn finish(mut self) -> Self {
        let removable = !self.removed_by.is_empty() || self.removal_query.is_some();
        self.follows_tags = removable || !self.ongoing.is_empty();
        self.guarded = removable
            || !(self.on_target.is_empty() && self.on_source.is_empty())
            || self.chance.is_some()
            || self.condition.is_some();
        for_each!(modifier in self.modifiers => {
            self.follows_tags |= !modifier.on_target.is_empty() && self.period.is_none();
            self.follows_attributes |= modifier.amount.live;
        });
        self.follows_attributes |= matches!(&self.period, Some(period) if period.is_live());
        self
    }

    /// Who is sent it while it lasts.
    #[cfg(feature = "net")]
    pub(crate) fn audience(&self) -> Replication {
        self.replication.unwrap_or(Replication::Owner)
    }

    /// Who may know of its hits, if its declaration says.
    #[cfg(feature = "net")]
    pub(crate) fn declared_audience(&self) -> Option<Replication> {
        self.replication
    }

    /// The attributes that its declared modifiers change.
    #[cfg(feature = "net")]
    pub(crate) fn modified(&self) -> impl Iterator<Item = crate::attribute::Attribute> {
        self.modifiers.iter().map(|modifier| modifier.attribute)
    }

    #[inline]
    pub(crate) const fn is_instant(&self) -> bool {
        self.duration.is_none() && !self.infinite
    }

    /// Whether its modifiers change current values, rather than hit bases.
    #[inline]
    pub(super) const fn is_lasting(&self) -> bool {
        !self.is_instant() && self.period.is_none()
    }

    /// Whether it may read the source's attributes after it has been applied.
    pub(super) fn reads_source_later(&self) -> bool {
        self.execution.is_some() || !self.on_expire.is_empty() || !self.on_early_removal.is_empty()
    }

    /// The tuning rows that it names.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> {
        let timings =
            [&self.duration, &self.period].into_iter().flatten().filter_map(Timing::magnitude);
        let amounts = self.modifiers.iter().map(|modifier| &modifier.amount);
        amounts
            .chain(timings)
            .chain(&self.duration_scale)
            .chain(&self.chance)
            .filter_map(Magnitude::row)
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
