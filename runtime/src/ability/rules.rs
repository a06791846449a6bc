//! The checks that an ability must pass, in the order in which they are reported.

use smallvec::SmallVec;

use super::cooldown::{Cooldowns, Subject};
use super::cost::{Bill, Payer};
use super::definition::AbilityDef;
use super::grant::Granted;
use super::mapping::TagRelationships;
use super::refusal::Refusal;
use crate::effect::{Body, MagnitudeError, Record, World};
use crate::id::ActorId;
use crate::tag::{HasTags, Tag, TagRequirement};
use crate::time::Length;
use crate::trigger::GameplayEvent;

/// Hears each refusal. It returns the refusal to stop at the first, or keeps it to hear them all.
pub(crate) trait Verdict: FnMut(Refusal) -> Result<(), Refusal> {}

impl<F: FnMut(Refusal) -> Result<(), Refusal>> Verdict for F {}

/// What a commit will take, worked out before anything changes.
#[derive(Default)]
pub(crate) struct Quote {
    pub(crate) bill: Bill,
    pub(crate) cooldowns: SmallVec<[(Subject, Length); 2]>,
}

impl<R: Record> World<R> {
    #[inline(always)]
    pub(crate) fn quote(
        &self,
        payer: Payer,
        def: &'static AbilityDef,
        owner: &Body,
        quote: &mut Quote,
    ) -> Result<(), MagnitudeError> {
        let (cx, now) = (self.for_ability(owner, payer.item, payer.level), self.now(payer.actor));
        for cost in def.cost {
            quote.bill.add(cost, cx.evaluate(&cost.amount)?);
        }
        if let Some(cooldown) = &def.cooldown {
            quote
                .cooldowns
                .push((Subject::Ability(def.ability, payer.item), cx.length(cooldown, 1.0, now)?));
        }
        for shared in def.shared_cooldowns {
            quote
                .cooldowns
                .push((Subject::Shared(shared.tag), cx.length(&shared.length, 1.0, now)?));
        }
        Ok(())
    }

    /// Checks cooldowns and then costs, and fills in `quote`.
    #[inline(always)]
    pub(crate) fn check_commit(
        &self,
        payer: Payer,
        def: &'static AbilityDef,
        cooldowns: &Cooldowns,
        quote: &mut Quote,
        refuse: &mut impl Verdict,
    ) -> Result<(), Refusal> {
        let owner = self.body(payer.actor)?;
        let own = cooldowns.get(Subject::Ability(def.ability, payer.item).key());
        if let Some(cooldown) = own.filter(|cooldown| cooldown.spent >= def.charges) {
            refuse(Refusal::OnCooldown { left: cooldown.progress(self.now(payer.actor)).left })?;
        }
        for shared in def.shared_cooldowns.iter().filter(|shared| owner.tags.has(shared.tag)) {
            refuse(Refusal::OnSharedCooldown(shared.tag))?;
        }
        if let Err(error) = self.quote(payer, def, owner, quote) {
            return refuse(error.into());
        }
        for (cost, needed) in quote.bill.totals() {
            match self.balance(payer, cost) {
                Ok(available) if available >= needed => {}
                Ok(available) => {
                    refuse(Refusal::CannotAfford { price: cost.price, needed, available })?
                }
                Err(refusal) => refuse(refusal)?,
            }
        }
        Ok(())
    }

    /// Checks the tags of an event's instigator and target. One that is absent has none.
    pub(crate) fn check_event(
        &self,
        def: &AbilityDef,
        event: &GameplayEvent,
        refuse: &mut impl Verdict,
    ) -> Result<(), Refusal> {
        let meets = |actor: Option<ActorId>, rule: &TagRequirement| match actor
            .and_then(|actor| self.body(actor).ok())
        {
            Some(body) => rule.is_met(&body.tags),
            None => rule.is_met(&[] as &[Tag]),
        };
        if !meets(event.instigator(), &def.on_source) {
            refuse(Refusal::SourceUnmet)?;
        }
        if !meets(event.target(), &def.on_target) {
            refuse(Refusal::TargetUnmet)?;
        }
        Ok(())
    }
}

impl<I> Granted<I> {
    #[inline]
    pub(crate) fn check_tags(
        &self,
        owner: &Body,
        mapping: &TagRelationships,
        refuse: &mut impl Verdict,
    ) -> Result<(), Refusal> {
        let mut require = |tags: &[Tag]| {
            let mut missing = tags.iter().filter(|&&tag| !owner.tags.has(tag));
            missing.try_for_each(|&tag| refuse(Refusal::MissingTag(tag)))
        };
        require(self.def.requires)?;
        self.relationships(mapping).try_for_each(|row| require(row.requires.as_slice()))?;

        let mut forbid = |tags: &[Tag]| {
            let mut forbidden = tags.iter().filter(|&&tag| owner.tags.has(tag));
            forbidden.try_for_each(|&tag| refuse(Refusal::BlockedByTag(tag)))
        };
        forbid(self.def.blocked_by)?;
        self.relationships(mapping).try_for_each(|row| forbid(row.blocked_by.as_slice()))?;

        if self.def.requires_query.is_some_and(|query| !query.matches(&owner.tags)) {
            refuse(Refusal::QueryUnmet)?;
        }
        if let Some(derived) = owner.derived.used().filter(|derived| !derived.blocks.is_empty()) {
            let lineages =
                self.tags().flat_map(|tag| std::iter::successors(Some(tag), |tag| tag.parent()));
            let mut blocked = lineages.filter(|&tag| derived.blocks.has_exact(tag));
            blocked.try_for_each(|tag| refuse(Refusal::AbilityBlocked(tag)))?;
        }
        Ok(())
    }
}
