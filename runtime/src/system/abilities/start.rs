//! Checks an ability, pays for it and begins a run.

use smallvec::SmallVec;

use super::code::{CheckContext, Instance};
use super::end::EndReason;
use super::grant::{Grant, GrantError};
use crate::ability::{AbilitySelector, Granted, Group, Quote, Refusal, Verdict};
use crate::effect::Revoke;
use crate::id::{AbilityRef, ActorId, GrantId, Key, RunId};
use crate::store::guard;
use crate::system::run::Held;
use crate::system::{AbilitySystem, Event};
use crate::tag::{OwnedTagQuery, Tag, TagSet};
use crate::target::Game;
use crate::time::Moment;
use crate::trigger::GameplayEvent;

impl AbilitySystem {
    /// Starts an ability and runs its script up to its first wait. Given a kind of ability, it
    /// starts the oldest grant that can start.
    ///
    /// # Errors
    /// The first reason why it cannot start. Nothing changes.
    #[inline]
    pub fn activate(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        let which = ability.into();
        if let Some(grant) = self.first_grant(actor, which)
            && let Some(key) = self.activate_flat(actor, grant, game)
        {
            return Ok(RunId { actor, key: Key(key) });
        }
        self.activate_selected(actor, which, None, game)
    }

    /// As [`activate`](Self::activate), with an event that the script reads from `cx.event()`.
    ///
    /// # Errors
    /// The first reason why it cannot start. Nothing changes.
    pub fn activate_with_event(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        event: GameplayEvent,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        self.activate_selected(actor, ability.into(), Some(event), game)
    }

    fn activate_selected(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        event: Option<GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        let run = self.begin_for_game(actor, which, event.as_ref(), game)?;
        self.resume(run, game);
        self.settle(game);
        Ok(run)
    }

    /// Begins a run that the game asks for. A client also asks the server, which takes no event from it.
    #[inline(always)]
    pub(crate) fn begin_for_game(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        match (self.predicts(actor), event) {
            (false, _) => self.begin_selected(actor, which, event, game),
            (true, None) => self.predict_activation(actor, which, game),
            (true, Some(_)) => Err(Refusal::Network),
        }
    }

    /// Tries every ability that is tagged with `tag`, and counts those that start.
    pub fn activate_tagged(&mut self, actor: ActorId, tag: Tag, game: &dyn Game) -> usize {
        self.activate_where(actor, game, |grant| grant.is_tagged(tag))
    }

    /// Tries every ability whose tags match `query`, and counts those that start.
    pub fn activate_matching(
        &mut self,
        actor: ActorId,
        query: impl Into<OwnedTagQuery>,
        game: &dyn Game,
    ) -> usize {
        let query = query.into();
        self.activate_where(actor, game, |grant| query.matches(grant))
    }

    fn activate_where(
        &mut self,
        actor: ActorId,
        game: &dyn Game,
        test: impl FnMut(&Granted<Instance>) -> bool,
    ) -> usize {
        let Ok(record) = self.world.actors.get(actor) else { return 0 };
        let keys = record.abilities.grants.keys_where(test);
        let grants = keys.into_iter().map(|key| GrantId { actor, key: Key(key) });
        grants.filter(|&grant| self.activate(actor, grant, game).is_ok()).count()
    }

    /// Grants an ability for one run. It is revoked when that ends, or at once if it is refused.
    ///
    /// # Errors
    /// The first reason why it cannot start.
    pub fn activate_once(
        &mut self,
        actor: ActorId,
        ability: impl Into<Grant>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        let grant = self.grant(actor, ability).map_err(|error| match error {
            GrantError::Stale(stale) => Refusal::Stale(stale),
            GrantError::Revoked(_) => Refusal::NotGranted,
            GrantError::NotFinite(_) => crate::effect::MagnitudeError::NotFinite.into(),
        })?;
        let run = self.begin(grant, None, game);
        self.revoke_as(grant, Revoke::WhenEnded).ok();
        run.iter().for_each(|&run| self.resume(run, game));
        self.react();
        self.settle(game);
        run
    }

    /// Every reason why an ability cannot start now; none if it can. Given a kind of ability with
    /// several grants, they are the reasons of the grant that has fewest.
    pub fn refusals(
        &self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        game: &dyn Game,
    ) -> Vec<Refusal> {
        let reasons = |grant| {
            let mut all = Vec::new();
            let mut keep = |refusal| {
                all.push(refusal);
                Ok(())
            };
            let last = self.check_for_game(grant, game, &mut keep).err();
            all.extend(last);
            all
        };
        let fewest =
            self.select(actor, ability.into()).into_iter().map(reasons).min_by_key(Vec::len);
        fewest.unwrap_or_else(|| vec![self.missing(actor)])
    }

    /// Whether an ability could start now.
    pub fn can_activate(
        &self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        game: &dyn Game,
    ) -> bool {
        let mut grants = self.select(actor, ability.into()).into_iter();
        grants.any(|grant| self.check_for_game(grant, game, &mut Err).is_ok())
    }

    #[inline]
    pub(crate) fn select(&self, actor: ActorId, which: AbilitySelector) -> SmallVec<[GrantId; 2]> {
        let mut found = SmallVec::new();
        match (which, self.world.actors.get(actor)) {
            (AbilitySelector::Grant(grant), _) if grant.actor == actor => found.push(grant),
            (AbilitySelector::Ability(ability), Ok(record)) => {
                for grant in record.abilities.grants.in_group(ability.0.identity) {
                    found.push(GrantId { actor, key: grant.key });
                }
            }
            _ => {}
        }
        found
    }

    /// The first of what [`Self::select`] gives.
    #[inline(always)]
    fn first_grant(&self, actor: ActorId, which: AbilitySelector) -> Option<Key> {
        match which {
            AbilitySelector::Grant(grant) => (grant.actor == actor).then_some(grant.key),
            AbilitySelector::Ability(ability) => {
                let grants = &self.world.actors.get(actor).ok()?.abilities.grants;
                Some(grants.first_in_group(ability.0.identity)?.key)
            }
        }
    }

    fn missing(&self, actor: ActorId) -> Refusal {
        self.world.actors.get(actor).map_or_else(Refusal::Stale, |_| Refusal::NotGranted)
    }

    #[inline(always)]
    pub(crate) fn begin_selected(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        if let AbilitySelector::Grant(grant) = which
            && grant.actor == actor
        {
            return self.begin(grant, event, game);
        }
        self.begin_first(actor, which, event, game)
    }

    fn begin_first(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        let mut first = None;
        for &grant in &self.select(actor, which) {
            match self.begin(grant, event, game) {
                Ok(run) => return Ok(run),
                Err(refusal) => first = first.or(Some(refusal)),
            }
        }
        Err(first.unwrap_or_else(|| self.missing(actor)))
    }

    /// Starts a grant for a trigger, which has no caller to hear a refusal.
    pub(crate) fn start_or_report(
        &mut self,
        grant: GrantId,
        event: Option<GameplayEvent>,
        game: &dyn Game,
    ) {
        let Some(ability) = self.granted(grant).map(|grant| grant.def.ability) else { return };
        match self.begin(grant, event.as_ref(), game) {
            Ok(run) => self.resume(run, game),
            Err(refusal) => self.report_refusal(grant.actor, ability, refusal),
        }
    }

    pub(crate) fn report_refusal(&mut self, actor: ActorId, ability: AbilityRef, refusal: Refusal) {
        self.emit(Event::AbilityRefused { actor, ability, refusal });
        self.react();
    }

    /// The first reason why a grant cannot start now.
    pub(crate) fn refusal_of(&self, id: GrantId, game: &dyn Game) -> Option<Refusal> {
        self.check(id, None, game, &mut None, &mut Err).err()
    }

    /// As [`Self::check`], for a call of the game's. On a client, that asks the server.
    fn check_for_game(
        &self,
        id: GrantId,
        game: &dyn Game,
        refuse: &mut impl Verdict,
    ) -> Result<(), Refusal> {
        if self.predicts(id.actor) && self.agenda.executing.is_none() {
            match self.check_client(id) {
                // The checks below report these.
                Ok(()) | Err(Refusal::NotGranted | Refusal::Network) => {}
                Err(refusal) => refuse(refusal)?,
            }
        }
        self.check(id, None, game, &mut None, refuse).map(drop)
    }

    #[inline(always)]
    fn check(
        &self,
        id: GrantId,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
        quote: &mut Option<Quote>,
        refuse: &mut impl Verdict,
    ) -> Result<&Granted<Instance>, Refusal> {
        let (actor, record) = (id.actor, self.world.actors.get(id.actor)?);
        let Some(own) = record.abilities.used() else { return Err(Refusal::NotGranted) };
        let Some(grant) = own.grants.get(id.key.0).filter(|grant| !grant.leaving) else {
            return Err(Refusal::NotGranted);
        };
        let def = grant.def;
        if !record.body.has_avatar {
            refuse(Refusal::NoAvatar)?;
        }
        if !record.may_start(def) {
            refuse(Refusal::Network)?;
        }
        if own.suspended {
            refuse(Refusal::Suspended)?;
        }
        self.world.check_commit(
            grant.payer(actor),
            def,
            &record.body,
            &own.cooldowns,
            quote,
            refuse,
        )?;
        grant.check_tags(&record.body, &own.mapping, refuse)?;
        if let Some(event) = event {
            if !event.magnitude().is_finite() {
                refuse(crate::effect::MagnitudeError::NotFinite.into())?;
            }
            self.world.check_event(def, event, refuse)?;
        }
        if let Some(instance) = grant.instance.as_ref().filter(|_| !grant.lacks_hooks) {
            let cx = CheckContext { system: self, game, actor, item: grant.item, event };
            match guard(|| instance.0.can_activate(&cx)) {
                Ok(Ok(())) => {}
                Ok(Err(reason)) => refuse(Refusal::Custom(reason))?,
                Err(message) => refuse(Refusal::panicked(message))?,
            }
        }
        if def.group != Group::Independent
            && own.runs.iter().any(|run| run.group == Group::ExclusiveBlocking)
        {
            refuse(Refusal::GroupBlocked)?;
        }
        // A run whose own code is executing cannot be replaced.
        let replaceable = def.retrigger && grant.instance.is_some();
        if grant.running > 0 && !def.concurrent && !replaceable {
            refuse(Refusal::AlreadyRunning)?;
        }
        Ok(grant)
    }

    /// Begins a run without running its script. The caller resumes or wakes it.
    pub(crate) fn begin(
        &mut self,
        id: GrantId,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        if event.is_none()
            && let Some(run) = self.begin_flat(id)
        {
            return Ok(run);
        }
        self.begin_in_full(id, event, game)
    }

    #[inline(never)]
    fn begin_in_full(
        &mut self,
        id: GrantId,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        let mut quote = None;
        let grant = self.check(id, event, game, &mut quote, &mut Err)?;
        let is_replacing = grant.running > 0 && grant.def.retrigger;
        if is_replacing {
            quote = self.retrigger(id, event, game)?;
        }

        let (actor, record) = (id.actor, self.world.actors.edit(id.actor)?);
        let own = record.abilities.edit();
        let Some(grant) = own.grants.get_mut(id.key.0) else { return Err(Refusal::NotGranted) };
        let (def, payer) = (grant.def, grant.payer(actor));
        let (key, run) = own.runs.open(grant, Moment::at_tick(self.world.tick));
        if def.concurrent {
            run.instance =
                grant.instance.as_ref().map(|original| self.spares.copy(def.ability, original));
        }
        if let Some(instance) = run.instance.as_mut().or(grant.instance.as_mut()) {
            instance.0.restart();
        }
        if event.is_some() {
            self.spares.extras(run).trigger = event.cloned();
        }
        let count = grant.activations;
        let is_mapped = !own.mapping.rows().is_empty() && grant.is_mapped(&own.mapping);

        let run = RunId { actor, key };
        self.note_start(run, def, id.key, count);
        self.world.hold_tags(actor, def.grants, true);
        self.emit(Event::AbilityStarted { actor, ability: def.ability, run });
        self.world.hold_blocks(actor, def.blocks, true);
        if !def.manual_commit {
            self.pay(run, def, payer, quote.as_ref());
        }
        if def.group != Group::Independent {
            self.cancel_replaceable(run);
        }
        if is_mapped || !def.cancels.is_empty() {
            self.block_and_cancel(id, run);
        }
        self.react();
        Ok(run)
    }

    /// Ends the grant's runs, and checks it again, as their `end` hooks may have changed anything.
    #[inline(never)]
    fn retrigger(
        &mut self,
        id: GrantId,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<Option<Quote>, Refusal> {
        self.runs_of(id).into_iter().for_each(|run| self.end_run(run, EndReason::Retriggered));
        self.react();
        let mut quote = None;
        self.check(id, event, game, &mut quote, &mut Err).map(|_| quote)
    }

    pub(crate) fn cancel_replaceable(&mut self, except: RunId) {
        for run in self.runs_where(except.actor, |run| {
            run.key != except.key && run.group == Group::ExclusiveReplaceable
        }) {
            self.try_cancel(run);
        }
    }

    fn block_and_cancel(&mut self, id: GrantId, run: RunId) {
        let (Ok(record), Some(grant)) = (self.world.actors.get(id.actor), self.granted(id)) else {
            return;
        };
        let rows = || grant.relationships(&record.abilities.mapping);
        let blocks: TagSet = rows().flat_map(|row| row.blocks.as_slice()).copied().collect();
        let cancels: TagSet = rows()
            .flat_map(|row| row.cancels.as_slice())
            .chain(grant.def.cancels)
            .copied()
            .collect();
        if let Some(extras) = self.run_extras(run) {
            extras.held.extend(blocks.as_slice().iter().copied().map(Held::Block));
            self.world.hold_blocks(id.actor, blocks.as_slice(), true);
        }
        let is_cancelled =
            |grant: &Granted<Instance>| cancels.as_slice().iter().any(|&tag| grant.is_tagged(tag));
        self.cancel_where(id.actor, Some(run), Self::try_cancel, is_cancelled);
    }
}
