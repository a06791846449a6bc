//! The checks that an ability must pass, in the order in which they are reported.

use super::caster::CasterRef;
use super::commit::Commit;
use super::definition::{AbilityDef, Group, NetPolicy};
use super::granted::Granted;
use super::quote::Quote;
use crate::effect::Record;
use crate::event::{MagnitudeError, Refusal};
use crate::id::{ActorId, Key};
use crate::init::Controller;
use crate::input::{Activation, BLOCKED};
use crate::tag::{HasTags, Tag, TagRequirement};
use crate::trigger::GameplayEvent;

/// A client cannot pile up more runs than this on an actor.
const MAX_CLIENT_RUNS: usize = 256;

/// Receives each refusal. It returns `Err` to stop at the first, or `Ok` to collect them all.
pub(crate) trait OnRefusal: FnMut(Refusal) -> Result<(), Refusal> {}

impl<F: FnMut(Refusal) -> Result<(), Refusal>> OnRefusal for F {}

impl<R: Record> CasterRef<'_, R> {
    /// Checks whether a grant can start, and works out what it would pay. `can_activate` asks the
    /// ability's own hook.
    pub(crate) fn check_start(
        &self,
        grant: Key,
        event: Option<&GameplayEvent>,
        can_activate: impl FnOnce(&Granted) -> Result<(), Refusal>,
        refuse: &mut impl OnRefusal,
    ) -> Result<Quote, Refusal> {
        let grant = self.own.grants.get(grant.0).filter(|grant| !grant.leaving);
        let grant = grant.ok_or(Refusal::NotGranted)?;
        let def = grant.def;
        if !self.body.has_avatar {
            refuse(Refusal::NoAvatar)?;
        }
        if !def.may_start(self.ownership) {
            refuse(Refusal::Network)?;
        }
        if self.own.suspended {
            refuse(Refusal::Suspended)?;
        }
        let quote = self.check_commit(grant, Commit::All, refuse)?;
        self.check_tags(grant, refuse)?;
        if let Some(event) = event {
            self.check_event(def, event, refuse)?;
        }
        can_activate(grant).or_else(&mut *refuse)?;
        if self.own.is_group_blocked(def.group, None)
            || def.group != Group::Independent && self.body.summary().blocks_groups
        {
            refuse(Refusal::GroupBlocked)?;
        }
        if grant.is_busy() {
            refuse(Refusal::AlreadyRunning)?;
        }
        Ok(quote)
    }

    /// Checks cooldowns and then costs.
    pub(super) fn check_commit(
        &self,
        grant: &Granted,
        what: Commit,
        refuse: &mut impl OnRefusal,
    ) -> Result<Quote, Refusal> {
        if what != Commit::Costs {
            if let Some(left) = self.out_of_charges(grant) {
                refuse(Refusal::OnCooldown { left })?;
            }
            let shared = grant.def.shared_cooldowns.iter();
            for shared in shared.filter(|it| self.body.tags.has(it.tag)) {
                refuse(Refusal::OnSharedCooldown(shared.tag))?;
            }
        }
        let quote = match self.quote(grant) {
            Ok(quote) => quote,
            Err(error) => return refuse(error.into()).map(|()| Quote::default()),
        };
        for (cost, needed) in quote.bill.totals().filter(|_| what != Commit::Cooldowns) {
            match self.world.balance(grant.payer(self.actor), cost) {
                Ok(available) if available >= needed => {}
                Ok(available) => {
                    refuse(Refusal::CannotAfford { price: cost.price, needed, available })?
                }
                Err(refusal) => refuse(refusal)?,
            }
        }
        Ok(quote)
    }

    /// Checks the owner's tags, and the blocks on the ability's own.
    pub(super) fn check_tags(
        &self,
        grant: &Granted,
        refuse: &mut impl OnRefusal,
    ) -> Result<(), Refusal> {
        let (def, tags) = (grant.def, &self.body.tags);
        let rows = || grant.relationships(&self.own.mapping);
        let required = def.requires.iter().chain(rows().flat_map(|row| row.requires.as_slice()));
        required
            .filter(|&&tag| !tags.has(tag))
            .try_for_each(|&tag| refuse(Refusal::MissingTag(tag)))?;
        let forbidden =
            def.blocked_by.iter().chain(rows().flat_map(|row| row.blocked_by.as_slice()));
        forbidden
            .filter(|&&tag| tags.has(tag))
            .try_for_each(|&tag| refuse(Refusal::BlockedByTag(tag)))?;
        if def.requires_query.is_some_and(|query| !query.matches(tags)) {
            refuse(Refusal::QueryUnmet)?;
        }
        if let Some(derived) = self.body.derived.used().filter(|it| !it.blocks.is_empty()) {
            let mut blocked =
                grant.tags().flat_map(Tag::lineage).filter(|&it| derived.blocks.has_exact(it));
            blocked.try_for_each(|tag| refuse(Refusal::AbilityBlocked(tag)))?;
        }
        Ok(())
    }

    /// Checks an event's magnitude, and the tags of its instigator and target. One that is absent
    /// has none.
    fn check_event(
        &self,
        def: &AbilityDef,
        event: &GameplayEvent,
        refuse: &mut impl OnRefusal,
    ) -> Result<(), Refusal> {
        let meets = |actor: Option<ActorId>, rule: &TagRequirement| {
            let body = actor.and_then(|actor| self.world.body(actor).ok());
            body.map_or_else(|| rule.is_met(&[] as &[Tag]), |body| rule.is_met(&body.tags))
        };
        if !event.magnitude().is_finite() {
            refuse(MagnitudeError::NotFinite.into())?;
        }
        if !meets(event.instigator(), &def.on_source) {
            refuse(Refusal::SourceUnmet)?;
        }
        if !meets(event.target(), &def.on_target) {
            refuse(Refusal::TargetUnmet)?;
        }
        Ok(())
    }

    /// Checks that the owner's client may ask for a run. It may do what its player's keys could do,
    /// and what the declaration allows besides.
    pub(crate) fn check_client(&self, grant: Key) -> Result<(), Refusal> {
        let grant = self.own.grants.get(grant.0).ok_or(Refusal::NotGranted)?;
        if grant.def.client_starts || grant.def.is_local() {
            Ok(())
        } else if grant.def.only_server_starts {
            Err(Refusal::Network)
        } else if !grant.is_open_to_clients() {
            Err(Refusal::ClosedToClients)
        } else if self.body.tags.has(BLOCKED) {
            Err(Refusal::InputBlocked)
        } else {
            Ok(())
        }
    }

    /// Whether the actor's player may begin a run of `def` on this machine.
    pub(crate) fn player_may_start(&self, def: &AbilityDef) -> bool {
        let is_barred =
            || def.only_server_starts || self.own.runs.iter().nth(MAX_CLIENT_RUNS - 1).is_some();
        def.may_start(self.ownership)
            && !(self.ownership.controller == Controller::RemotePlayer && is_barred())
    }
}

impl Granted {
    /// Whether the owner's client may ever ask the server to start it.
    fn is_open_to_clients(&self) -> bool {
        let is_bound = self.input().is_some() && self.def.activation != Activation::OnSpawn;
        self.def.client_starts || is_bound && !self.def.only_server_starts
    }

    /// Whether a server tells the owner's client when its runs start and end.
    pub(crate) fn is_reported(&self) -> bool {
        match self.def.net {
            NetPolicy::Predicted => true,
            NetPolicy::Server => self.is_open_to_clients(),
            NetPolicy::Local => false,
        }
    }

    /// Whether a run of it keeps another from starting.
    pub(crate) fn is_busy(&self) -> bool {
        // A run whose own code is executing cannot be replaced.
        let is_replaceable = self.def.retrigger && self.instance.is_some();
        self.running > 0 && !self.def.concurrent && !is_replaceable
    }
}
