//! The checks that an ability must pass, in the order in which they are reported.

use super::cooldown::{Cooldowns, Subject};
use super::cost::Payer;
use super::definition::{AbilityDef, NetPolicy};
use super::grant::Granted;
use super::mapping::TagRelationships;
use super::quote::Quote;
use super::refusal::Refusal;
use crate::effect::{Body, Record, World};
use crate::id::ActorId;
use crate::input::{Activation, BLOCKED};
use crate::tag::{HasTags, Tag, TagRequirement};
use crate::trigger::GameplayEvent;

/// Hears each refusal. It returns the refusal to stop at the first, or keeps it to hear them all.
pub(crate) trait Verdict: FnMut(Refusal) -> Result<(), Refusal> {}

impl<F: FnMut(Refusal) -> Result<(), Refusal>> Verdict for F {}

impl<R: Record> World<R> {
    /// Checks cooldowns and then costs, and makes a `quote` unless the terms are flat.
    #[inline(always)]
    pub(crate) fn check_commit(
        &self,
        payer: Payer,
        def: &'static AbilityDef,
        owner: &Body,
        cooldowns: &Cooldowns,
        quote: &mut Option<Quote>,
        refuse: &mut impl Verdict,
    ) -> Result<(), Refusal> {
        let own = cooldowns.get(Subject::Ability(def.ability, payer.item).key());
        if let Some(cooldown) = own.filter(|cooldown| cooldown.spent >= def.charges) {
            refuse(Refusal::OnCooldown { left: cooldown.progress(self.now_for(owner)).left })?;
        }
        let can_pay = |(attribute, amount)| owner.attributes.spendable(attribute) >= amount;
        match def.flat {
            Some(terms) if terms.cost.is_none_or(can_pay) => Ok(()),
            _ => self.check_quote(payer, def, owner, quote.insert(Quote::default()), refuse),
        }
    }

    #[inline(never)]
    fn check_quote(
        &self,
        payer: Payer,
        def: &'static AbilityDef,
        owner: &Body,
        quote: &mut Quote,
        refuse: &mut impl Verdict,
    ) -> Result<(), Refusal> {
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
    /// Checks that the owner's client may ask for a run. It may do what its player's keys could do,
    /// and what the declaration allows besides.
    pub(crate) fn check_client(&self, owner: &Body) -> Result<(), Refusal> {
        if self.def.client_starts || self.def.net == NetPolicy::Local {
            Ok(())
        } else if self.def.only_server_starts {
            Err(Refusal::Network)
        } else if self.input().is_none() || self.def.activation == Activation::OnSpawn {
            Err(Refusal::ClosedToClients)
        } else if owner.tags.has(BLOCKED) {
            Err(Refusal::InputBlocked)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(crate) fn check_tags(
        &self,
        owner: &Body,
        mapping: &TagRelationships,
        refuse: &mut impl Verdict,
    ) -> Result<(), Refusal> {
        let has_no_rules =
            !self.def.has_tag_rules && mapping.is_unset() && owner.derived.used().is_none();
        if has_no_rules { Ok(()) } else { self.check_tag_rules(owner, mapping, refuse) }
    }

    #[inline(never)]
    fn check_tag_rules(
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
