//! Starts, shortens and finishes an actor's cooldowns.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::caster::{Caster, CasterRef};
use super::cooldown::{Cooldown, Subject};
use super::granted::{AbilitySelector, Granted};
use super::state::Abilities;
use crate::attribute::Attribute;
use crate::effect::{Clock, Record};
use crate::event::Event;
use crate::id::{ActorId, Key, StaleActor};
use crate::init::Controller;
use crate::store::Row;
use crate::time::{Elapsed, InvalidSpan, Length, Moment, Now, Progress};

/// A cooldown could not be shortened. Nothing changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CooldownError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The span is negative or not finite.
    #[error(transparent)]
    InvalidSpan(#[from] InvalidSpan),
}

/// Lets the cooldowns of a command that came late count from the tick that it was meant for.
#[derive(Clone, Default)]
pub(crate) struct Backdating {
    /// For an actor whose commands are running late on this tick, the tick that they were meant for.
    pub(crate) late: BTreeMap<ActorId, u64>,
    /// On a server, the tick and the moment at which each cooldown of a client's last restored a
    /// charge. A command is never
    /// backdated past that, so faked stamps cannot raise a rate of fire.
    pub(crate) recovered: BTreeMap<(ActorId, u64), (u64, Moment)>,
}

impl Backdating {
    fn date(&self, actor: ActorId, subject: Subject, now: Now) -> Option<Moment> {
        let meant = *self.late.get(&actor)?;
        let recovered = self.recovered.get(&(actor, subject.key()));
        let recovered = recovered.filter(|&&(tick, _)| meant <= tick);
        Some(recovered.map_or(Now { tick: meant, ..now }.on(false), |&(_, at)| at))
    }
}

impl Abilities {
    /// A cooldown that lacks a charge.
    pub(crate) fn cooldown(&self, subject: Subject) -> Option<&Cooldown> {
        self.cooldowns.get(subject.key()).filter(|cooldown| cooldown.spent > 0)
    }

    /// When the last of a grant's cooldowns ended, if that was between the last tick and this one.
    pub(crate) fn ready_within_tick(&self, grant: Key) -> Option<Moment> {
        let grant = self.grants.get(grant.0)?;
        let shared = grant.def.shared_cooldowns.iter().map(|shared| Subject::Shared(shared.tag));
        let subjects = shared.chain([grant.cooldown()]);
        subjects.filter_map(|subject| self.cooldowns.get(subject.key())?.ended()).max()
    }

    /// Whether a held grant may fire once more on this tick, as its cooldown is shorter than a tick.
    /// `ready` is when it last became ready, and is moved on.
    pub(crate) fn is_ready_again(&self, grant: Key, ready: &mut Option<Moment>) -> bool {
        let is_idle = |it: &Granted| it.running == 0 && self.cooldown(it.cooldown()).is_none();
        ready.is_some()
            && std::mem::replace(ready, self.ready_within_tick(grant)) != *ready
            && self.grants.get(grant.0).is_some_and(is_idle)
    }

    /// The own cooldowns of the grants that `which` means. Grants that share one give it once.
    pub(crate) fn subjects(
        &self,
        actor: ActorId,
        which: AbilitySelector,
    ) -> SmallVec<[Subject; 2]> {
        let mut subjects = SmallVec::<[Subject; 2]>::new();
        for grant in self.select(actor, which).iter().filter_map(|id| self.grants.get(id.key.0)) {
            if subjects.iter().all(|known| known.key() != grant.cooldown().key()) {
                subjects.push(grant.cooldown());
            }
        }
        subjects
    }
}

impl<R: Record> CasterRef<'_, R> {
    /// How far the grant's own cooldown has come towards a charge that it can use, if it lacks one.
    pub(crate) fn recharge(&self, grant: &Granted) -> Option<Progress> {
        let cooldown = self.own.cooldown(grant.cooldown())?;
        // Charges that were spent before a modifier took them away must come back first.
        let owed = cooldown.spent.saturating_sub(grant.max_charges(self.body));
        Some(cooldown.progress(self.world.now_for(self.body), owed))
    }

    /// The time until the grant has a charge, if it has none.
    pub(super) fn out_of_charges(&self, grant: &Granted) -> Option<Elapsed> {
        self.own
            .cooldown(grant.cooldown())
            .filter(|it| it.spent >= grant.max_charges(self.body))?;
        Some(self.recharge(grant)?.left)
    }
}

impl<R: Record> Caster<'_, R> {
    pub(super) fn start_cooldown(
        &mut self,
        subject: Subject,
        length: Length,
        rate: Option<Attribute>,
    ) {
        let Some(body) = self.world.body(self.actor).ok().filter(|_| !length.is_zero()) else {
            return;
        };
        let now = self.world.now_for(body);
        let present = now.on(length.is_turns());
        let backdating = self.backdating.as_ref().filter(|_| !length.is_turns());
        let from = backdating
            .and_then(|it| it.date(self.actor, subject, now))
            .map_or(present, |at| at.min(present));
        let is_new = self.own.cooldown(subject).is_none();
        self.own.follows_rates |= rate.is_some();
        let due = self.own.cooldowns.spend(subject, length, from, rate, &body.attributes);
        self.world.book(self.actor, due);
        if let (Subject::Shared(tag), true) = (subject, is_new) {
            self.world.hold_tags(self.actor, &[tag], true);
        }
    }

    /// Gives all its charges back.
    pub(crate) fn reset_cooldown(&mut self, subject: Subject) {
        self.waive_held_charges(subject);
        self.change_cooldown(subject.key(), |cooldown, _| cooldown.spent = 0);
    }

    pub(crate) fn reduce_cooldown(&mut self, subject: Subject, time: Length) {
        self.change_cooldown(subject.key(), |cooldown, now| cooldown.reduce(time, now));
    }

    /// Gives back the charges whose time has come.
    pub(crate) fn recover_cooldowns(&mut self, clock: Clock) {
        let due = match clock {
            Clock::Ticks => self.own.cooldowns.due_by(self.world.now(self.actor).reading()),
            Clock::Turns => self.own.cooldowns.keys_where(|cooldown| cooldown.length.is_turns()),
        };
        due.iter().for_each(|&key| self.change_cooldown(key, Cooldown::recover));
    }

    /// Brings running cooldowns up to their attributes' present rates.
    pub(crate) fn follow_recharge_rates(&mut self) {
        let Ok(body) = self.world.body(self.actor) else { return };
        self.own.cooldowns.follow_rates(body, self.world.now_for(body));
        self.world.book(self.actor, self.own.cooldowns.next_due());
    }

    fn change_cooldown(&mut self, key: u64, change: impl FnOnce(&mut Cooldown, Now)) {
        let (actor, now) = (self.actor, self.world.now(self.actor));
        let Some((before, cooldown)) = self.own.cooldowns.update(key, |cooldown| {
            let before = cooldown.spent;
            change(cooldown, now);
            (before, cooldown.clone())
        }) else {
            return;
        };
        if cooldown.spent == 0 && !cooldown.lingers(now) {
            self.own.cooldowns.remove(key);
        } else {
            self.world.book(actor, cooldown.due());
        }
        if cooldown.spent == before {
            return;
        }
        if self.ownership.controller == Controller::RemotePlayer
            && let Some(backdating) = &mut self.backdating
        {
            let present = now.on(false);
            backdating
                .recovered
                .insert((actor, key), (now.tick, cooldown.ended().unwrap_or(present).min(present)));
        }
        match cooldown.subject {
            Subject::Ability(ability, _) => {
                for _ in cooldown.spent..before {
                    self.world.events.push(Event::ChargeRestored { actor, ability });
                }
            }
            Subject::Shared(tag) if cooldown.spent == 0 => {
                self.world.hold_tags(actor, &[tag], false)
            }
            Subject::Shared(_) => {}
        }
    }
}
