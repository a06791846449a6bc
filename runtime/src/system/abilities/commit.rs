//! Pays an ability's costs and starts its cooldowns.

use crate::ability::{AbilityDef, FlatTerms, Payer, Quote, Refusal, Subject};
use crate::effect::Clock;
use crate::id::{GrantId, RunId};
use crate::system::{AbilitySystem, Event, Fault, Run};

impl AbilitySystem {
    /// Checks cooldowns and costs again, and pays.
    pub(crate) fn commit(&mut self, id: RunId) -> Result<(), Refusal> {
        // A script that has been ended from outside must not pay, but its `end` hook may.
        let may_pay = |run: &&Run| run.ending.is_none() || self.agenda.executing != Some(id);
        let run = self.run(id).filter(may_pay).ok_or(Refusal::NotGranted)?;
        let record = self.world.actors.get(id.actor)?;
        let own = &record.abilities;
        let grant = own.grants.get(run.grant.0).ok_or(Refusal::NotGranted)?;
        let (def, payer, mut quote) = (grant.def, grant.payer(id.actor), None);
        if !def.manual_commit {
            return Err(Refusal::NotManual);
        }
        self.world.check_commit(payer, def, &record.body, &own.cooldowns, &mut quote, &mut Err)?;
        self.pay(id, def, payer, quote.as_ref());
        self.react();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pay(
        &mut self,
        run: RunId,
        def: &'static AbilityDef,
        payer: Payer,
        quote: Option<&Quote>,
    ) {
        match (quote, &def.flat) {
            (Some(quote), _) => self.pay_quote(run, def, payer, quote),
            (None, Some(terms)) => self.pay_flat(def, payer, terms),
            (None, None) => unreachable!("terms that are not flat are quoted"),
        }
        self.emit(Event::AbilityCommitted { actor: run.actor, ability: def.ability, run });
        // A cooldown that is shorter than a tick may be over already. One that a client's stamp has
        // dated back waits for the next tick, so that false stamps buy no burst.
        if !self.remote.as_ref().is_some_and(|remote| remote.late.contains_key(&run.actor)) {
            self.recover_cooldowns(run.actor, Clock::Ticks);
        }
    }

    #[inline(always)]
    fn pay_flat(&mut self, def: &AbilityDef, payer: Payer, terms: &FlatTerms) {
        if let Some(span) = terms.cooldown
            && let Ok(length) = span.length(self.world.rate)
        {
            let subject = Subject::Ability(def.ability, payer.item);
            self.start_cooldown(payer.actor, subject, length, def.recharge_rate);
        }
        if let Some((attribute, amount)) = terms.cost {
            self.world.spend(payer.actor, payer.actor, attribute, amount);
        }
    }

    #[inline(never)]
    fn pay_quote(&mut self, run: RunId, def: &AbilityDef, payer: Payer, quote: &Quote) {
        if let Some(length) = quote.cooldown {
            let subject = Subject::Ability(def.ability, payer.item);
            self.start_cooldown(run.actor, subject, length, def.recharge_rate);
        }
        for (shared, &length) in def.shared_cooldowns.iter().zip(&*quote.shared_cooldowns) {
            self.start_shared_cooldown(run.actor, shared.tag, length);
        }
        self.pay_bill(def, payer, quote, false);
        if quote.bill.has_on_hit() {
            self.pay_or_owe_on_hit(run, def, payer, quote);
        }
    }

    fn pay_or_owe_on_hit(&mut self, run: RunId, def: &AbilityDef, payer: Payer, quote: &Quote) {
        let Some(run) = self.run_mut(run) else { return };
        run.owes_on_hit = !std::mem::take(&mut run.has_hit);
        if !run.owes_on_hit {
            self.pay_bill(def, payer, quote, true);
        }
    }

    fn pay_bill(&mut self, def: &AbilityDef, payer: Payer, quote: &Quote, on_hit: bool) {
        if let Err(message) = self.world.pay(payer, &quote.bill, on_hit) {
            self.fault(payer.actor, Fault::Panicked { culprit: def.ability.name(), message });
        }
    }

    /// Notes whether a run's latest targeting found an actor, and pays what waited for that.
    pub(crate) fn note_targeting(&mut self, id: RunId, found_actor: bool) {
        let Some(run) = self.run_mut(id) else { return };
        let owed = found_actor && std::mem::take(&mut run.owes_on_hit);
        run.has_hit = found_actor && !owed;
        let grant = GrantId { actor: id.actor, key: run.grant };
        if owed && let (Some(grant), Ok(owner)) = (self.granted(grant), self.world.body(id.actor)) {
            let (def, payer, mut quote) = (grant.def, grant.payer(id.actor), Quote::default());
            match self.world.quote(payer, def, owner, &mut quote) {
                Ok(()) => self.pay_bill(def, payer, &quote, true),
                Err(error) => self.abandon(id, format_args!("cannot work out its cost: {error}")),
            }
            self.react();
        }
    }
}
