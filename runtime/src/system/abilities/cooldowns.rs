//! Starts, shortens and finishes an actor's cooldowns.

use crate::ability::{AbilitySelector, Cooldown, Subject};
use crate::attribute::Attribute;
use crate::effect::{Clock, News};
use crate::id::{ActorId, GrantId, StaleActor};
use crate::store::Row;
use crate::system::{AbilitySystem, Event};
use crate::tag::Tag;
use crate::time::{InvalidSpan, Length, Moment, Progress, Span};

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

impl AbilitySystem {
    /// Gives an ability all its charges back. Its shared cooldowns run on.
    ///
    /// # Errors
    /// If the actor is gone.
    #[inline]
    pub fn reset_cooldown(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
    ) -> Result<(), StaleActor> {
        let which = ability.into();
        if let AbilitySelector::Grant(grant) = which
            && grant.actor == actor
            && self.reset_flat(actor, grant.key).is_some()
        {
            return Ok(());
        }
        self.world.actors.get(actor)?;
        self.change_own_cooldowns(actor, which, |cooldown| cooldown.spent = 0);
        Ok(())
    }

    /// Takes `time` off an ability's cooldown. Turns come only off a cooldown in turns, and time
    /// only off one in time.
    ///
    /// # Errors
    /// If the actor is gone, or the span is invalid.
    pub fn reduce_cooldown(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        time: Span,
    ) -> Result<(), CooldownError> {
        self.world.actors.get(actor)?;
        let now = self.world.now(actor);
        let time = now.length(time)?;
        self.change_own_cooldowns(actor, ability.into(), |cooldown| cooldown.reduce(time, now));
        Ok(())
    }

    /// How far a shared cooldown has come, if it is running.
    pub fn shared_cooldown(&self, actor: ActorId, tag: Tag) -> Option<Progress> {
        Some(self.cooldown_of(actor, Subject::Shared(tag))?.progress(self.world.now(actor)))
    }

    /// Ends a shared cooldown.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn reset_shared_cooldown(&mut self, actor: ActorId, tag: Tag) -> Result<(), StaleActor> {
        self.world.actors.get(actor)?;
        self.change_cooldown(actor, Subject::Shared(tag).key(), |cooldown| cooldown.spent = 0);
        self.react();
        Ok(())
    }

    /// Takes `time` off a shared cooldown.
    ///
    /// # Errors
    /// If the actor is gone, or the span is invalid.
    pub fn reduce_shared_cooldown(
        &mut self,
        actor: ActorId,
        tag: Tag,
        time: Span,
    ) -> Result<(), CooldownError> {
        self.world.actors.get(actor)?;
        let now = self.world.now(actor);
        let time = now.length(time)?;
        self.change_cooldown(actor, Subject::Shared(tag).key(), |cooldown| {
            cooldown.reduce(time, now)
        });
        self.react();
        Ok(())
    }

    pub(super) fn cooldown_of(&self, actor: ActorId, subject: Subject) -> Option<&Cooldown> {
        let cooldown = self.world.actors.get(actor).ok()?.abilities.cooldowns.get(subject.key());
        cooldown.filter(|cooldown| cooldown.spent > 0)
    }

    /// When the last of a grant's cooldowns ended, if that was between the last tick and this one.
    pub(crate) fn ready_within_tick(&self, id: GrantId) -> Option<Moment> {
        let (grant, own) = (self.granted(id)?, &self.world.actors.get(id.actor).ok()?.abilities);
        let shared = grant.def.shared_cooldowns.iter().map(|shared| Subject::Shared(shared.tag));
        let subjects = shared.chain([grant.cooldown()]);
        subjects.filter_map(|subject| own.cooldowns.get(subject.key())?.ended()).max()
    }

    #[inline]
    fn change_own_cooldowns(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        change: impl Fn(&mut Cooldown),
    ) {
        let grants = self.select(actor, which);
        for (index, &grant) in grants.iter().enumerate() {
            let key = |grant| self.granted(grant).map(|grant| grant.cooldown().key());
            // Two grants of one ability share a cooldown, which must change once.
            if let Some(own) = key(grant)
                .filter(|&own| grants[..index].iter().all(|&other| key(other) != Some(own)))
            {
                self.change_cooldown(actor, own, &change);
            }
        }
        self.react();
    }

    #[inline]
    fn change_cooldown(&mut self, actor: ActorId, key: u64, change: impl FnOnce(&mut Cooldown)) {
        let now = self.world.now(actor);
        let Some(own) = self.own_mut(actor) else { return };
        let Some((before, cooldown)) = own.cooldowns.update(key, |cooldown| {
            let before = cooldown.spent;
            change(cooldown);
            (before, cooldown.clone())
        }) else {
            return;
        };
        let (subject, after) = (cooldown.subject, cooldown.spent);
        if after == 0 && !cooldown.lingers(now) {
            own.cooldowns.remove(key);
        } else {
            self.world.timers.schedule(actor.index(), cooldown.due());
        }
        if after == before {
            return;
        }
        let present = now.on(false);
        self.note_recovery(actor, subject, cooldown.ended().map_or(present, |at| at.min(present)));
        match subject {
            Subject::Ability(ability, _) => {
                (after..before).for_each(|_| self.emit(Event::ChargeRestored { actor, ability }))
            }
            Subject::Shared(tag) if after == 0 => self.world.hold_tags(actor, &[tag], false),
            Subject::Shared(_) => {}
        }
    }

    #[inline(always)]
    pub(super) fn start_cooldown(
        &mut self,
        actor: ActorId,
        subject: Subject,
        length: Length,
        rate: Option<Attribute>,
    ) {
        let now = if length.is_turns() {
            self.world.now(actor).on(true)
        } else {
            Moment::at_tick(self.world.tick)
        };
        let from =
            if self.remote.is_some() { self.cooldown_date(actor, subject, now) } else { now };
        let Some(record) = self.world.actors.edit(actor).ok().filter(|_| !length.is_zero()) else {
            return;
        };
        let own = record.abilities.edit();
        own.has_rates |= rate.is_some();
        record.body.heeded |= News::ATTRIBUTES.when(rate.is_some());
        let due = own.cooldowns.spend(subject, length, from, rate, &record.body.attributes);
        self.world.timers.schedule(actor.index(), due);
    }

    pub(super) fn start_shared_cooldown(&mut self, actor: ActorId, tag: Tag, length: Length) {
        let is_new = self.cooldown_of(actor, Subject::Shared(tag)).is_none();
        self.start_cooldown(actor, Subject::Shared(tag), length, None);
        if is_new && !length.is_zero() {
            self.world.hold_tags(actor, &[tag], true);
        }
    }

    pub(crate) fn recover_cooldowns(&mut self, actor: ActorId, clock: Clock) {
        let now = self.world.now(actor);
        let Some(own) =
            self.world.actors.get(actor).ok().and_then(|record| record.abilities.used())
        else {
            return;
        };
        let due = match clock {
            Clock::Ticks => own.cooldowns.due_by(now.tick),
            Clock::Turns => own.cooldowns.keys_where(|cooldown| cooldown.length.is_turns()),
        };
        due.into_iter()
            .for_each(|key| self.change_cooldown(actor, key, |cooldown| cooldown.recover(now)));
    }

    pub(crate) fn follow_recharge_rates(&mut self, actor: ActorId) {
        let now = self.world.now(actor);
        if let Ok(record) = self.world.actors.edit(actor) {
            let cooldowns = &mut record.abilities.edit().cooldowns;
            cooldowns.follow_rates(&record.body.attributes, now);
            self.world.timers.schedule(actor.index(), cooldowns.next_due());
        }
    }
}
