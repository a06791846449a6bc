//! Pays an ability's costs and starts its cooldowns.

use super::caster::Caster;
use super::cooldown::Subject;
use super::cost::Payer;
use super::definition::AbilityDef;
use super::granted::Granted;
use super::quote::Quote;
use super::run::{Held, Run};
use super::state::Abilities;
use crate::effect::{Clock, Record};
use crate::event::{Event, Fault, MagnitudeError, Refusal};
use crate::id::{Key, RunId};

/// What a commit checks and takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Commit {
    All,
    Costs,
    Cooldowns,
}

impl<R: Record> Caster<'_, R> {
    /// Checks a run's cooldowns or costs again, and pays.
    pub(crate) fn commit(&mut self, run: Key, what: Commit) -> Result<(), Refusal> {
        let grant = self.own.grant_of(run).ok_or(Refusal::NotGranted)?;
        if !grant.def.manual_commit {
            return Err(Refusal::NotManual);
        }
        let quote = self.reader()?.check_commit(grant, what, &mut Err)?;
        self.pay(run, grant.def, grant.payer(self.actor), &quote, what);
        Ok(())
    }

    pub(super) fn pay(
        &mut self,
        run: Key,
        def: &AbilityDef,
        payer: Payer,
        quote: &Quote,
        what: Commit,
    ) {
        let (actor, ability) = (self.actor, def.ability);
        let defers = def.cooldown_at_end && what != Commit::Cooldowns;
        if let Some(run) = self.own.runs.get_mut(run.0).filter(|_| def.cooldown_at_end) {
            let held = &mut run.extras.held;
            let is_charge = |held: &Held| matches!(held, Held::Charge | Held::Settled);
            if what != Commit::Costs || !held.iter().any(is_charge) {
                held.retain(|held| !is_charge(held));
                held.push(if defers { Held::Charge } else { Held::Settled });
            }
        }
        if what != Commit::Costs {
            if let Some(length) = quote.cooldown.filter(|_| !defers) {
                self.start_cooldown(
                    Subject::Ability(ability, payer.item),
                    length,
                    def.recharge_rate,
                );
            }
            for (shared, &length) in def.shared_cooldowns.iter().zip(&quote.shared_cooldowns) {
                self.start_cooldown(Subject::Shared(shared.tag), length, None);
            }
        }
        if what != Commit::Cooldowns {
            self.pay_costs(run, def, payer, quote);
        }
        let run = RunId { actor, key: run };
        self.world.events.push(Event::AbilityCommitted { actor, ability, run });
        self.recover_brief_cooldowns();
    }

    fn pay_costs(&mut self, run: Key, def: &AbilityDef, payer: Payer, quote: &Quote) {
        self.pay_bill(def, payer, quote, false);
        if quote.bill.has_on_hit()
            && let Some(run) = self.own.runs.get_mut(run.0)
        {
            run.owes_on_hit = !std::mem::take(&mut run.has_hit);
            if !run.owes_on_hit {
                self.pay_bill(def, payer, quote, true);
            }
        }
    }

    /// A cooldown that is shorter than a tick may be over already. One that a client's stamp has
    /// dated back waits for the next tick, so that false stamps buy no burst.
    fn recover_brief_cooldowns(&mut self) {
        let is_late = self.backdating.as_ref().is_some_and(|it| it.late.contains_key(&self.actor));
        if !is_late && self.own.cooldowns.next_due() <= self.world.now(self.actor).reading() {
            self.recover_cooldowns(Clock::Ticks);
        }
    }

    /// Lets the runs of the grants that have this cooldown end without starting it.
    pub(super) fn waive_held_charges(&mut self, subject: Subject) {
        let Abilities { grants, runs, .. } = &mut *self.own;
        let is_its = |grant: &Granted| grant.cooldown().key() == subject.key();
        for Run { grant, extras, .. } in runs.iter_mut() {
            for held in extras.used_mut().into_iter().flat_map(|extras| &mut extras.held) {
                if matches!(held, Held::Charge) && grants.get(grant.0).is_some_and(is_its) {
                    *held = Held::Settled;
                }
            }
        }
    }

    /// Starts the cooldown that a run of this grant has put off until its end.
    pub(super) fn spend_held_charge(&mut self, grant: Key) {
        let (Some(grant), Ok(reader)) = (self.own.grants.get(grant.0), self.reader()) else {
            return;
        };
        let (subject, def) = (grant.cooldown(), grant.def);
        match reader.cooldown_length(grant) {
            Ok(length) => {
                self.start_cooldown(subject, length.unwrap_or_default(), def.recharge_rate)
            }
            Err(error) => {
                let problem = format!("cannot work out its cooldown: {error}").into();
                self.world
                    .events
                    .fault(self.actor, Fault::Ability { ability: def.ability, problem });
            }
        }
    }

    fn pay_bill(&mut self, def: &AbilityDef, payer: Payer, quote: &Quote, on_hit: bool) {
        if let Err(message) = self.world.pay(payer, &quote.bill, on_hit) {
            let culprit = def.ability.name();
            self.world.events.fault(self.actor, Fault::Panicked { culprit, message });
        }
    }

    /// Notes whether a run's latest targeting found an actor, and pays what waited for that.
    pub(crate) fn pay_on_hit(&mut self, key: Key, found_actor: bool) -> Result<(), MagnitudeError> {
        let Some(run) = self.own.runs.get_mut(key.0) else { return Ok(()) };
        let is_owed = found_actor && std::mem::take(&mut run.owes_on_hit);
        run.has_hit = found_actor && !is_owed;
        if is_owed && let (Some(grant), Ok(reader)) = (self.own.grant_of(key), self.reader()) {
            let quote = reader.quote(grant)?;
            self.pay_bill(grant.def, grant.payer(self.actor), &quote, true);
        }
        Ok(())
    }
}
