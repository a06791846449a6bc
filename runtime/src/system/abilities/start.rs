//! Starts abilities, for the game, a player, a script or a trigger.

use crate::ability::grant::{Grant, GrantError};
use crate::ability::{AbilitySelector, Granted, NetPolicy, OnRefusal, Quote, Starter};
use crate::event::{EndReason, Event, MagnitudeError, Refusal, SendError};
use crate::id::{AbilityRef, ActorId, GrantId, Key, RunId};
use crate::script::ability::CheckContext;
use crate::script::code::AbilityCode;
use crate::store::guard;
use crate::system::AbilitySystem;
use crate::tag::{OwnedTagQuery, Tag};
use crate::target::Game;
use crate::trigger::GameplayEvent;

impl AbilitySystem {
    /// Starts an ability and runs its script up to its first wait. Given a kind of ability, it
    /// starts the oldest grant that can start.
    ///
    /// # Errors
    /// The first reason why it cannot start. Nothing changes.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[ability(cooldown = secs(5.0))]
    /// struct Dash;
    /// # #[script]
    /// # impl Ability for Dash {
    /// #     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    /// #         cx.wait(secs(1.0)).await;
    /// #         Ok(())
    /// #     }
    /// # }
    ///
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// system.grant(hero, Dash)?;
    /// system.activate(hero, Dash, &())?;
    /// assert!(system.is_running(hero, Dash));
    ///
    /// let again = system.activate(hero, Dash, &());
    /// assert!(matches!(again, Err(Refusal::OnCooldown { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn activate(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        self.activate_selected(actor, ability.into(), None, game)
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
        self.activate_selected(actor, ability.into(), Some(&event), game)
    }

    fn activate_selected(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        let run = self.start_for_game(actor, which, event, game)?;
        self.resume(run, game);
        self.settle(game);
        Ok(run)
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
        test: impl FnMut(&Granted) -> bool,
    ) -> usize {
        let keys = self.world.abilities(actor).grants.keys_where(test);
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
            GrantError::Revoked(_) | GrantError::NotLoaded(_) => Refusal::NotGranted,
            GrantError::NotFinite(_) => MagnitudeError::NotFinite.into(),
        })?;
        let run = self.start(grant, None, Starter::Game, game);
        self.revoke_when_ended(grant).ok();
        run.iter().for_each(|&run| self.resume(run, game));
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
        let grants = self.world.abilities(actor).select(actor, ability.into());
        let fewest = grants.into_iter().map(reasons).min_by_key(Vec::len);
        fewest.unwrap_or_else(|| vec![self.missing(actor)])
    }

    /// Whether an ability could start now.
    pub fn can_activate(
        &self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        game: &dyn Game,
    ) -> bool {
        let mut grants = self.world.abilities(actor).select(actor, ability.into()).into_iter();
        grants.any(|grant| self.check_for_game(grant, game, &mut Err).is_ok())
    }

    /// Sends the actor a gameplay event. It triggers abilities, most specific tag first, and then
    /// reaches waiting scripts. Those run in the next `step` or `settle`.
    ///
    /// Returns how many abilities it triggered. Each may still be refused when its turn comes.
    ///
    /// # Errors
    /// If the actor is gone, or the event's magnitude is not finite.
    pub fn send_event(
        &mut self,
        actor: ActorId,
        event: impl Into<GameplayEvent>,
    ) -> Result<usize, SendError> {
        let event: GameplayEvent = event.into();
        let triggered = self.world.actors.get(actor)?.abilities.triggered_by(event.tag()).len();
        self.change_world(|world| world.events.send(actor, event))?;
        Ok(triggered)
    }

    fn missing(&self, actor: ActorId) -> Refusal {
        self.world.actors.get(actor).map_or_else(Refusal::Stale, |_| Refusal::NotGranted)
    }

    /// As [`Self::check`], for a call of the game's. On a client, that asks the server.
    fn check_for_game(
        &self,
        id: GrantId,
        game: &dyn Game,
        refuse: &mut impl OnRefusal,
    ) -> Result<(), Refusal> {
        if self.predicts(id.actor) && self.agenda.executing.is_none() {
            let is_servers =
                self.world.granted(id).is_some_and(|it| it.def.net == NetPolicy::Server);
            match self.world.caster(id.actor)?.check_client(id.key) {
                // The client may ask for it, though it cannot begin the run itself.
                Ok(()) if is_servers => {
                    let refuse = &mut |it| if it == Refusal::Network { Ok(()) } else { refuse(it) };
                    return self.check(id, None, game, refuse).map(drop);
                }
                // The checks below report these.
                Ok(()) | Err(Refusal::NotGranted | Refusal::Network) => {}
                Err(refusal) => refuse(refusal)?,
            }
        }
        self.check(id, None, game, refuse).map(drop)
    }

    /// Makes the checks before a start, with the ability's own among them.
    pub(in crate::system) fn check(
        &self,
        id: GrantId,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
        refuse: &mut impl OnRefusal,
    ) -> Result<Quote, Refusal> {
        let can_activate = |grant: &Granted| {
            let Some(instance) = &*grant.instance else { return Ok(()) };
            let cx = CheckContext { system: self, game, actor: id.actor, grant, event };
            let answer = guard(|| (AbilityCode::find(grant.def).can_activate)(instance, &cx));
            answer.map_err(Refusal::panicked)?.map_err(Refusal::Custom)
        };
        self.world.caster(id.actor)?.check_start(id.key, event, can_activate, refuse)
    }

    /// Starts a run that the game asks for. A client also asks the server, which takes no event
    /// from it.
    pub(in crate::system) fn start_for_game(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        event: Option<&GameplayEvent>,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        self.start_first(actor, which, |system, grant| match event {
            _ if !system.predicts(actor) || system.is_local(grant) => {
                system.start(grant, event, Starter::Game, game)
            }
            None => system.predict_start(grant, game),
            Some(_) => Err(Refusal::Network),
        })
    }

    fn is_local(&self, grant: GrantId) -> bool {
        self.world.granted(grant).is_some_and(|grant| grant.def.is_local())
    }

    /// Tries the grants that `which` means until one starts, or else gives the first's refusal.
    pub(crate) fn start_first(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        mut start: impl FnMut(&mut Self, GrantId) -> Result<RunId, Refusal>,
    ) -> Result<RunId, Refusal> {
        let mut first = None;
        for grant in self.world.abilities(actor).select(actor, which) {
            match start(self, grant) {
                Ok(run) => return Ok(run),
                Err(refusal) => first = first.or(Some(refusal)),
            }
        }
        Err(first.unwrap_or_else(|| self.missing(actor)))
    }

    /// The one way in which a run begins. The caller then resumes or wakes it.
    pub(crate) fn start(
        &mut self,
        id: GrantId,
        event: Option<&GameplayEvent>,
        starter: Starter,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        // Local abilities are not rolled back, so a replay must not start them again.
        if self.is_replaying() && self.is_local(id) {
            return Err(Refusal::Network);
        }
        let mut quote = self.check(id, event, game, &mut Err)?;
        if self.world.granted(id).is_some_and(|grant| grant.running > 0 && grant.def.retrigger) {
            for run in self.world.abilities(id.actor).runs_of(id) {
                self.stop(run, EndReason::Retriggered);
            }
            // Its `end` hook may have changed anything.
            quote = self.check(id, event, game, &mut Err)?;
        }
        self.change(|system| {
            let run =
                system.lend(id.actor, |caster| caster.start(id.key, event, starter, &quote))??;
            system.note_start(run, id);
            system.cancel_runs(system.world.abilities(id.actor).replaced_by(run));
            system.cancel_runs(system.world.abilities(id.actor).cancelled_by(run, id.key));
            Ok(run)
        })
    }

    /// Runs what was started, or reports the refusal, for a start that has no caller to hear it.
    pub(in crate::system) fn resume_or_report(
        &mut self,
        actor: ActorId,
        ability: AbilityRef,
        started: Result<RunId, Refusal>,
        game: &dyn Game,
    ) {
        match started {
            Ok(run) => self.resume(run, game),
            Err(refusal) => self.emit(Event::AbilityRefused { actor, ability, refusal }),
        }
    }
}
