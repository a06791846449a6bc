//! Short cuts for abilities whose terms are flat, and which touch only their owner.
//!
//! On `None`, each has changed nothing, and the long way must decide. They take ids apart and give
//! keys as numbers, so that those travel in registers.

use super::code::Instance;
use super::end::EndReason;
use crate::ability::{Granted, Subject};
use crate::effect::{News, Outbox, World};
use crate::id::{AbilityRef, ActorId, GrantId, Key, RunId};
use crate::store::{Row, long_way};
use crate::system::outbox::Sink;
use crate::system::{AbilitySystem, Event, RunContext};
use crate::target::Game;
use crate::time::Moment;

/// What starting a run reports.
const OPENED: News = News::ABILITIES.and(News::ATTRIBUTES);

impl AbilitySystem {
    /// As [`Self::activate`].
    pub(super) fn activate_flat(
        &mut self,
        actor: ActorId,
        grant: Key,
        game: &dyn Game,
    ) -> Option<u64> {
        let take_code =
            |grant: &mut Granted<_>| (grant.instance.take(), grant.def, grant.item, grant.level);
        let Some((run, heeded, (Some(mut code), def, item, level))) =
            self.open_flat(GrantId { actor, key: grant }, take_code)
        else {
            return long_way();
        };
        if self.skip_undigested(actor, OPENED, heeded) {
            let reason = RunContext { system: self, run, grant, def, item, level }
                .execute(&mut code, true, game);
            self.follow_script(run, grant, def.ability, code, reason);
        } else {
            self.react_and_resume(run, code, game);
        }
        self.settle(game);
        Some(run.key.0)
    }

    #[cold]
    #[inline(never)]
    fn react_and_resume(&mut self, run: RunId, mut code: Instance, game: &dyn Game) {
        code.0.restart();
        self.return_code(run, code);
        self.react();
        self.resume(run, game);
    }

    /// Closes the run if its script has finished at once, and left nothing to release.
    #[inline(always)]
    fn follow_script(
        &mut self,
        run: RunId,
        grant: Key,
        ability: AbilityRef,
        code: Instance,
        reason: Option<EndReason>,
    ) {
        if reason == Some(EndReason::Finished)
            && let Ok(record) = self.world.actors.edit(run.actor)
            && let Some(own) = record.abilities.used_mut()
            && let Some(grant) = own.grants.get_mut(grant.0).filter(|grant| !grant.leaving)
            && own.runs.abandon_newest_if(|newest| newest.key == run.key && newest.ending.is_none())
        {
            std::mem::forget(grant.instance.replace(code));
            grant.running -= 1;
            let (actor, reason, heeded) = (run.actor, EndReason::Finished, record.body.heeded);
            self.world.events.queue.put(Event::AbilityEnded { actor, ability, run, reason });
            self.react_to_undigested(actor, News::ABILITIES, heeded);
        } else {
            long_way::<()>();
            self.pause_or_end(run, code, reason);
        }
    }

    /// As [`Self::begin`].
    #[inline(always)]
    pub(super) fn begin_flat(&mut self, id: GrantId) -> Option<RunId> {
        let restart = |grant: &mut Granted<Instance>| {
            grant.instance.iter_mut().for_each(|code| code.0.restart())
        };
        let Some((run, heeded, ())) = self.open_flat(id, restart) else { return long_way() };
        self.react_to_undigested(id.actor, OPENED, heeded);
        Some(run)
    }

    /// As [`Self::reset_cooldown`], for one missing charge of the newest cooldown.
    pub(super) fn reset_flat(&mut self, actor: ActorId, grant: Key) -> Option<()> {
        if self.remote.is_some() {
            return long_way();
        }
        let reset = self.world.actors.try_edit(
            actor,
            #[inline(always)]
            |record| {
                let own = record.abilities.used_mut()?;
                let grant = own.grants.get(grant.0)?;
                let (ability, key) = (grant.def.ability, grant.cooldown().key());
                let was_last = own
                    .cooldowns
                    .abandon_newest_if(|newest| newest.key() == key && newest.spent == 1);
                was_last.then_some(ability)
            },
        );
        let Some(ability) = reset else { return long_way() };
        self.world.events.queue.put(Event::ChargeRestored { actor, ability });
        self.react_to_undigested(actor, News::NONE, News::NONE);
        Some(())
    }

    /// Checks, pays and adds the run. Gives it, what its owner heeds, and what `then` makes.
    #[inline(always)]
    fn open_flat<T>(
        &mut self,
        id: GrantId,
        then: impl FnOnce(&mut Granted<Instance>) -> T,
    ) -> Option<(RunId, News, T)> {
        if self.remote.is_some() {
            return None;
        }
        let (actor, World { actors, events, timers, tick, rate, .. }) = (id.actor, &mut self.world);
        actors.try_edit(
            actor,
            #[inline(always)]
            |record| {
                let (role, controller) = (record.role, record.controller);
                let (body, own) = (&mut record.body, record.abilities.used_mut()?);
                let grant = own.grants.get_mut(id.key.0)?;
                let def = grant.def;
                let terms = def.flat.as_ref().filter(|_| def.starts_alone)?;
                let subject = Subject::Ability(def.ability, grant.item);
                let is_free = grant.lacks_hooks
                    && grant.running == 0
                    && grant.instance.is_some()
                    && !(grant.leaving || own.suspended)
                    && body.has_avatar
                    && def.may_start(role, controller)
                    && own.mapping.is_unset()
                    && own.cooldowns.position(subject.key()).is_none()
                    && grant.check_tags(body, &own.mapping, &mut Err).is_ok();
                if !is_free {
                    return None;
                }
                let length = match terms.cooldown {
                    Some(span) => Some(span.length(*rate).ok().filter(|it| !it.is_turns())?),
                    None => None,
                };
                // The last thing that can fail.
                let paid = match terms.cost {
                    Some((attribute, amount)) => {
                        Some((attribute, body.attributes.spend_plain(attribute, amount)?))
                    }
                    None => None,
                };

                let now = Moment::at_tick(*tick);
                let (key, _) = own.runs.open(grant, now);
                if let Some(length) = length.filter(|length| !length.is_zero()) {
                    timers.schedule(actor.index(), own.cooldowns.begin(subject, length, now, 1.0));
                }
                let (ability, run) = (def.ability, RunId { actor, key });
                let events = &mut events.queue;
                events.put(Event::AbilityStarted { actor, ability, run });
                if let Some((attribute, shift)) = paid {
                    events.shifted(actor, Some(actor), attribute, shift);
                }
                events.put(Event::AbilityCommitted { actor, ability, run });
                Some((run, body.heeded, then(grant)))
            },
        )
    }
}
