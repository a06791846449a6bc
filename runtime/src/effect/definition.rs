//! What `#[effect]` expands to.

use std::any::Any;

use super::evaluate::MagnitudeContext;
use super::execution::{Execution, ExecutionContext};
use super::field::{Effect, Value};
use super::intercept::AnyInterceptor;
use super::magnitude::{Magnitude, Timing};
use super::modifier::StatModifier;
use super::query::EffectQuery;
use super::rivals::Rivals;
use super::spec::EffectSpec;
use super::stacking::{Resume, Revoke, Stacking};
use super::stat::Stat;
use crate::attribute::Replication;
use crate::id::EffectRef;
use crate::tag::{Tag, TagQuery, TagRequirement};
use crate::tuning::Row;

/// Makes an effect that another one applies. A function, so that effects can name each other.
pub type FollowUp = &'static (dyn Fn() -> EffectSpec + Sync);
/// Makes the grant of an ability. Its type is erased, since effects know nothing of abilities.
pub type MakeGrant = &'static (dyn Fn() -> Box<dyn Any> + Sync);

type Execute = fn(&[Value], &mut ExecutionContext<'_>);

/// A field's name, its former names, and a value of its type: the default, if it has one.
#[derive(Clone, Copy)]
pub struct FieldDef {
    pub(crate) name: &'static str,
    pub(crate) renamed_from: &'static [&'static str],
    #[cfg_attr(not(feature = "content"), allow(dead_code))]
    pub(crate) kind: &'static str,
    pub(crate) accepts: fn(Value) -> bool,
    pub(crate) default: Option<MakeValue>,
}

type MakeValue = &'static (dyn Fn() -> Value + Sync);

impl FieldDef {
    /// Called by the macro.
    pub const fn new<T: super::Field>(
        name: &'static str,
        renamed_from: &'static [&'static str],
        default: Option<MakeValue>,
    ) -> Self {
        let accepts = |value| T::from_value(value).is_some();
        Self { name, renamed_from, kind: T::__KIND, accepts, default }
    }

    /// Its name, and then those that it was renamed from.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.renamed_from.iter().copied())
    }
}

/// The definition of an effect. Each builder method is the macro argument of the same name.
#[derive(Clone, Copy)]
pub struct EffectDef {
    pub(crate) effect: EffectRef,
    /// The Rust type whose fields its own begin with. For a declared effect, that is itself.
    pub(crate) base: EffectRef,
    pub(crate) fields: &'static [FieldDef],
    pub(crate) duration: Option<Timing>,
    pub(crate) infinite: bool,
    pub(crate) duration_scale: Option<Magnitude>,
    pub(crate) period: Option<Timing>,
    pub(crate) hit_on_apply: bool,
    pub(crate) resume: Resume,
    pub(crate) modifiers: &'static [StatModifier],
    pub(crate) execution: Option<Execute>,
    pub(crate) intercepts: &'static [AnyInterceptor],
    pub(crate) stacking: Option<Stacking>,
    pub(crate) rivals: Option<Rivals>,
    pub(crate) strength: Option<Magnitude>,
    pub(crate) tags: &'static [Tag],
    pub(crate) grants: &'static [Tag],
    pub(crate) blocks: &'static [Tag],
    pub(crate) abilities: &'static [MakeGrant],
    pub(crate) revoke: Revoke,
    pub(crate) cues: &'static [Tag],
    pub(crate) on_target: TagRequirement,
    pub(crate) on_source: TagRequirement,
    pub(crate) chance: Option<Magnitude>,
    pub(crate) condition: Option<fn(&MagnitudeContext<'_>) -> bool>,
    pub(crate) ongoing: TagRequirement,
    pub(crate) removed_by: &'static [Tag],
    pub(crate) removal_query: Option<TagQuery>,
    pub(crate) immune_to: &'static [EffectQuery],
    pub(crate) removes: &'static [EffectQuery],
    pub(crate) on_apply: &'static [FollowUp],
    pub(crate) on_overflow: &'static [FollowUp],
    pub(crate) on_expire: &'static [FollowUp],
    pub(crate) on_early_removal: &'static [FollowUp],
    /// As declared. Without it, the effect goes to its owner and its cues' magnitudes to everyone.
    pub(crate) replication: Option<Replication>,
    /// Whether a change of the target's tags can change what it does.
    pub(super) follows_tags: bool,
    /// Whether it has a live magnitude.
    pub(super) follows_attributes: bool,
    /// Whether it has a modifier that is no part of a current value.
    pub(crate) has_scoped: bool,
    pub(crate) scales_time: bool,
    /// Whether it has any condition on being applied.
    pub(super) guarded: bool,
}

#[allow(missing_docs)]
impl EffectDef {
    pub const fn new(effect: EffectRef, fields: &'static [FieldDef]) -> Self {
        Self {
            effect,
            base: effect,
            fields,
            duration: None,
            infinite: false,
            duration_scale: None,
            period: None,
            hit_on_apply: false,
            resume: Resume::KeepPhase,
            modifiers: &[],
            execution: None,
            intercepts: &[],
            stacking: None,
            rivals: None,
            strength: None,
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
            has_scoped: false,
            scales_time: false,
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
        modifiers(modifiers: &'static [StatModifier]) => modifiers = modifiers;
        intercepts(hooks: &'static [AnyInterceptor]) => intercepts = hooks;
        stacking(stacking: Stacking) => stacking = Some(stacking);
        strength(strength: Magnitude) => strength = Some(strength);
        only_strongest() => rivals = Some(Rivals::OwnKind);
        only_strongest_of(group: Tag) => rivals = Some(Rivals::Group(group));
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

    /// Works out what the arguments imply, once all are there.
    #[must_use]
    pub const fn finish(mut self) -> Self {
        let removable = !self.removed_by.is_empty() || self.removal_query.is_some();
        self.follows_tags = removable || !self.ongoing.is_empty();
        self.guarded = removable
            || !(self.on_target.is_empty() && self.on_source.is_empty())
            || self.chance.is_some()
            || self.condition.is_some();
        (self.follows_attributes, self.has_scoped, self.scales_time) = (false, false, false);
        for_each!(modifier in self.modifiers => {
            self.follows_tags |= !modifier.on_target.is_empty() && self.period.is_none();
            self.follows_attributes |= modifier.amount.live;
            self.has_scoped |= modifier.is_scoped();
            self.scales_time |= matches!(modifier.stat, Stat::TimeScale);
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
    #[cfg(any(feature = "content", feature = "net"))]
    pub(crate) fn modified(&self) -> impl Iterator<Item = crate::attribute::Attribute> {
        self.modifiers.iter().filter_map(|modifier| modifier.stat.attribute())
    }

    #[inline]
    pub(crate) const fn is_instant(&self) -> bool {
        self.duration.is_none() && !self.infinite
    }

    /// Whether applying it hits at once.
    pub(crate) fn hits_at_once(&self) -> bool {
        self.is_instant() || self.hit_on_apply
    }

    /// Whether its modifiers change current values, rather than hit bases.
    #[inline]
    pub(super) const fn is_lasting(&self) -> bool {
        !self.is_instant() && self.period.is_none()
    }

    /// The modifiers that are worked out again whenever their inputs change.
    #[inline]
    pub(super) fn live_modifiers(&self) -> impl Iterator<Item = &'static StatModifier> + use<> {
        let all = if self.follows_attributes && self.is_lasting() { self.modifiers } else { &[] };
        all.iter().filter(|modifier| modifier.amount.live)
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
            .flat_map(Magnitude::rows)
    }
}
