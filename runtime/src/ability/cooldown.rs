//! Cooldowns and charges. They belong to the actor, so taking an ability back does not reset them.

use serde::{Deserialize, Serialize};

use super::definition::AbilityDef;
use crate::attribute::{Attribute, Attributes};
use crate::effect::{Body, Timing};
use crate::id::{AbilityRef, ActorId};
use crate::store::{Row, Table};
use crate::tag::Tag;
use crate::time::{Length, Moment, NEVER, Now, PARTS, Progress};

/// A cooldown that several abilities share. [`shared`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct SharedCooldown<L = Timing> {
    pub(crate) tag: Tag,
    pub(crate) length: L,
}

/// The ability gives its owner `tag` for `length`, and cannot start while the owner has it.
pub const fn shared<L: Copy>(tag: Tag, length: L) -> SharedCooldown<L> {
    SharedCooldown { tag, length }
}

impl<L: Copy> SharedCooldown<L> {
    pub(crate) const fn with_length(self, length: Timing) -> SharedCooldown {
        SharedCooldown { tag: self.tag, length }
    }
}

/// What a cooldown is for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Subject {
    /// Each item has its own, so two guns reload apart.
    Ability(AbilityRef, Option<ActorId>),
    Shared(Tag),
}

impl Subject {
    #[inline]
    pub(crate) fn key(self) -> u64 {
        match self {
            Self::Ability(ability, item) => ability.0.identity ^ item.map_or(0, ActorId::to_bits),
            Self::Shared(tag) => tag.hash_bits(),
        }
    }

    fn rate_attribute(self) -> Option<Attribute> {
        let Self::Ability(ability, _) = self else { return None };
        ability.0.definition::<AbilityDef>().recharge_rate
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Recharge {
    Running { ready: Moment, rate: f32 },
    Paused { work: Length },
}

impl Recharge {
    #[inline]
    fn new(from: Moment, work: Length, rate: f32) -> Self {
        match rate {
            1.0 => Self::Running { ready: from.plus(work), rate },
            _ if rate > 0.0 => {
                Self::Running { ready: from.plus(work.times(1.0 / f64::from(rate))), rate }
            }
            _ => Self::Paused { work },
        }
    }

    #[inline]
    fn due(self) -> u64 {
        if let Self::Running { ready, .. } = self { ready.due() } else { NEVER }
    }

    fn rate(self) -> f32 {
        if let Self::Running { rate, .. } = self { rate } else { 0.0 }
    }

    /// The time that would be left at a rate of 1.
    fn work(self, now: Now) -> Length {
        match self {
            Self::Running { ready, rate } => now.until(ready).times(rate.into()),
            Self::Paused { work } => work,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cooldown {
    pub(crate) subject: Subject,
    /// How many charges are missing. They come back one after another. With none missing, the
    /// cooldown [lingers](Self::lingers).
    pub(crate) spent: u32,
    /// What one charge takes at a rate of 1.
    pub(crate) length: Length,
    pub(crate) recharge: Recharge,
}

impl Row for Cooldown {
    #[inline]
    fn key(&self) -> u64 {
        self.subject.key()
    }

    #[inline]
    fn due(&self) -> u64 {
        self.recharge.due().saturating_add(if self.spent == 0 { PARTS } else { 0 })
    }
}

impl Cooldown {
    /// When its last charge came back, if all are back.
    pub(crate) fn ended(&self) -> Option<Moment> {
        match self.recharge {
            Recharge::Running { ready, .. } if self.spent == 0 => Some(ready),
            _ => None,
        }
    }

    /// Whether it ended between the last tick and this one. It is then kept for this tick, so that
    /// the next use counts from that moment, and a rate of fire is not rounded down to whole ticks.
    pub(crate) fn lingers(&self, now: Now) -> bool {
        self.ended().is_some_and(|at| !at.is_turns() && at < now.on(false) && !now.has_passed(at))
    }

    /// Whether its rate needs checking. One from another build may have a rate that is no longer
    /// declared.
    #[cfg(any(feature = "net", feature = "save"))]
    pub(super) fn may_change_rate(&self) -> bool {
        self.subject.rate_attribute().is_some() || self.recharge.rate() != 1.0
    }

    /// Towards the charge that comes after `skipped` others.
    pub(crate) fn progress(&self, now: Now, skipped: u32) -> Progress {
        let (each, ready) = match self.recharge {
            Recharge::Running { ready, rate } => (self.length.times(1.0 / f64::from(rate)), ready),
            Recharge::Paused { work } => (self.length, now.after(work)),
        };
        let more = each.times(skipped.into());
        now.progress(each.max(now.until(ready)).plus(more), ready.plus(more))
    }

    /// Gives back the charges whose time has come.
    pub(crate) fn recover(&mut self, now: Now) {
        while let Recharge::Running { ready, rate } = self.recharge
            && self.spent > 0
            && now.has_reached(ready)
        {
            self.spent -= 1;
            if self.spent > 0 {
                self.recharge = Recharge::new(ready, self.length, rate);
            }
        }
    }

    /// Takes `time` off. What the next charge does not need goes to those after it.
    pub(crate) fn reduce(&mut self, mut time: Length, now: Now) {
        let rate = self.recharge.rate();
        while self.spent > 0 && time.is_turns() == self.length.is_turns() {
            let left = match self.recharge {
                Recharge::Running { ready, .. } => now.until(ready),
                Recharge::Paused { work } => work,
            };
            if time < left {
                self.recharge = match self.recharge {
                    Recharge::Running { .. } => {
                        Recharge::Running { ready: now.after(left.minus(time)), rate }
                    }
                    Recharge::Paused { .. } => Recharge::Paused { work: left.minus(time) },
                };
                return;
            }
            time = time.minus(left);
            self.spent -= 1;
            self.recharge = Recharge::new(now.on(time.is_turns()), self.length, rate);
        }
    }
}

/// One actor's running cooldowns.
pub(crate) type Cooldowns = Table<Cooldown>;

#[inline]
pub(crate) fn rate_of(attribute: Option<Attribute>, attributes: &Attributes) -> f32 {
    attribute.and_then(|attribute| attributes.value(attribute).ok()).unwrap_or(1.0).max(0.0)
}

impl Cooldowns {
    /// Those that lack a charge.
    pub(crate) fn running(&self) -> impl Iterator<Item = &Cooldown> {
        self.iter().filter(|cooldown| cooldown.spent > 0)
    }

    /// Spends a charge as of `from`, and returns when the next one is restored.
    #[inline]
    pub(crate) fn spend(
        &mut self,
        subject: Subject,
        length: Length,
        mut from: Moment,
        rate: Option<Attribute>,
        attributes: &Attributes,
    ) -> u64 {
        let rate = rate_of(rate, attributes);
        if let Some(cooldown) = self.get_mut(subject.key()) {
            if cooldown.spent > 0 {
                cooldown.spent = cooldown.spent.saturating_add(1);
                // Or an ability that is never at full charges would keep its first length for good.
                if length.is_turns() == cooldown.length.is_turns() {
                    cooldown.length = length;
                }
                return cooldown.due();
            }
            if !length.is_turns() && !length.times(1.0 / f64::from(rate)).is_too_short_to_repeat() {
                from = cooldown.ended().map_or(from, |ended| ended.min(from));
            }
            self.remove(subject.key());
        }
        let recharge = Recharge::new(from, length, rate);
        self.push(Cooldown { subject, spent: 1, length, recharge });
        recharge.due()
    }

    /// Brings running cooldowns up to their attributes' present rates. A client that is not sent an
    /// attribute keeps the server's rate.
    pub(crate) fn follow_rates(&mut self, body: &Body, now: Now) {
        let rate = |cooldown: &Cooldown| match cooldown.subject.rate_attribute() {
            Some(it) if body.summary().is_received && body.attributes.read(it).is_none() => {
                cooldown.recharge.rate()
            }
            attribute => rate_of(attribute, &body.attributes),
        };
        for key in self.keys_where(|it| it.spent > 0 && it.recharge.rate() != rate(it)) {
            self.update(key, |cooldown| {
                let work = cooldown.recharge.work(now);
                cooldown.recharge = Recharge::new(now.on(work.is_turns()), work, rate(cooldown));
            });
        }
    }
}
