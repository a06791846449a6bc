//! The record of one running ability.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::inbox::Inbox;
use super::instance::InstanceSlot;
use super::listen::Topic;
use crate::ability::{AbilityDef, Group};
use crate::cue::Cue;
use crate::event::EndReason;
use crate::id::{ActorId, EffectId, Key, RunId};
use crate::random::Draws;
use crate::store::{Row, Sparse};
use crate::tag::Tag;
use crate::target::Aiming;
use crate::time::{Length, Moment, NEVER};
use crate::trigger::GameplayEvent;

/// What a pending wait asked for on its latest poll.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Wake {
    At(Moment),
    On(ActorId, Topic),
    /// Wakes nothing; shows the wait as a cast bar.
    Progress {
        label: Tag,
        length: Length,
        end: Moment,
    },
}

/// What a run gives up when it ends.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Held {
    /// One hold of an effect.
    Effect(EffectId),
    Tag(Tag),
    /// A block that came from the tag mapping, which may change while it runs.
    Block(Tag),
    Cue(Tag, Key),
    /// One freeze of an effect's duration.
    Freeze(EffectId),
    Grant(Key),
    /// A charge that it has committed, whose cooldown starts at its end.
    Charge,
    /// Its cooldown has been started or reset, so paying a cost puts off no other.
    Settled,
}

/// The phase of a repeating wait.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Beat {
    pub(crate) period: Length,
    pub(crate) due: Moment,
    pub(crate) struck: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) key: Key,
    pub(crate) grant: Key,
    #[serde(rename = "ability")]
    pub(crate) def: &'static AbilityDef,
    pub(crate) started: Moment,
    /// How many keys and draws it has taken.
    pub(crate) ordinal: u32,
    pub(crate) draws: Draws,
    pub(crate) secret_draws: Draws,
    pub(crate) group: Group,
    #[serde(rename = "cancelable")]
    pub(crate) cancellable: bool,
    /// Whether the owner's client began it, itself or through its predicted scripts.
    pub(crate) by_client: bool,
    /// Whether a task to resume it is queued.
    pub(crate) woken: bool,
    /// Whether its targeting has found an actor since on-hit costs were last paid.
    pub(crate) has_hit: bool,
    /// Whether it has committed, and its on-hit costs wait for a hit.
    pub(crate) owes_on_hit: bool,
    pub(crate) wakes: SmallVec<[Wake; 4]>,
    pub(crate) extras: Sparse<RunExtras>,
    /// A concurrent run's copy of the grant's fields and script.
    pub(crate) instance: InstanceSlot,
    /// Set once its end is certain. It is never set between calls.
    #[serde(skip)]
    pub(crate) ending: Option<EndReason>,
    /// The earliest of its timers, as the table last saw them.
    #[serde(skip)]
    pub(crate) due: u64,
    /// The file and line of the `.await` at which it waits.
    #[serde(skip)]
    pub(crate) place: Option<(&'static str, u32)>,
}

clone_in_place!(Run {
    key,
    grant,
    def,
    started,
    ordinal,
    draws,
    secret_draws,
    group,
    cancellable,
    by_client,
    woken,
    has_hit,
    owes_on_hit,
    wakes,
    extras,
    instance,
    ending,
    due,
    place
});

/// What only some runs need.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RunExtras {
    pub(crate) trigger: Option<GameplayEvent>,
    pub(crate) held: SmallVec<[Held; 4]>,
    pub(crate) beats: SmallVec<[Beat; 2]>,
    pub(crate) inbox: Inbox,
    pub(crate) aiming: Aiming,
}

clone_in_place!(RunExtras { trigger, held, beats, inbox, aiming });
blank!(RunExtras);

impl Row for Run {
    #[inline]
    fn key(&self) -> u64 {
        self.key.0
    }

    #[inline]
    fn group(&self) -> u64 {
        self.grant.0
    }

    #[inline]
    fn due(&self) -> u64 {
        self.due
    }
}

impl Run {
    pub(super) fn new(key: Key, grant: Key, def: &'static AbilityDef, started: Moment) -> Self {
        Self {
            key,
            grant,
            def,
            started,
            ordinal: 0,
            draws: Draws::default(),
            secret_draws: Draws::default(),
            group: def.group,
            cancellable: !def.uncancellable,
            by_client: false,
            woken: false,
            has_hit: false,
            owes_on_hit: false,
            wakes: SmallVec::new(),
            extras: Sparse::default(),
            instance: InstanceSlot::default(),
            ending: None,
            due: NEVER,
            place: None,
        }
    }

    pub(crate) fn id(&self, actor: ActorId) -> RunId {
        RunId { actor, key: self.key }
    }

    /// Whether a cancel would end it now.
    pub(crate) fn can_be_cancelled(&self) -> bool {
        self.cancellable && self.ending.is_none()
    }

    /// Says whether it may become cancellable or not, as a replaceable run must stay so.
    pub(crate) fn set_cancellable(&mut self, cancellable: bool) -> bool {
        let is_allowed = cancellable || self.group != Group::ExclusiveReplaceable;
        if is_allowed {
            self.cancellable = cancellable;
        }
        is_allowed
    }

    /// The key of the next thing that it causes.
    pub(crate) fn next_key(&mut self) -> Key {
        self.ordinal = self.ordinal.wrapping_add(1);
        self.key.child(self.ordinal.into())
    }

    /// Prepares it for its `end` hook, whose keys do not depend on how far the script got. So a
    /// client and a server that end it on different ticks still agree on them.
    pub(crate) fn begin_end(&mut self) {
        self.wakes.clear();
        self.ordinal = 1 << 31;
    }

    /// When its earliest timer is due.
    pub(super) fn next_timer(&self) -> u64 {
        self.timers().map(Moment::due).min().unwrap_or(NEVER)
    }

    /// Whether the owner's client may ask for it to be cancelled.
    pub(crate) fn client_may_cancel(&self) -> bool {
        self.def.is_local() || self.by_client && !self.def.only_server_cancels
    }

    pub(crate) fn timers(&self) -> impl Iterator<Item = Moment> {
        self.wakes
            .iter()
            .filter_map(|wake| if let Wake::At(moment) = wake { Some(*moment) } else { None })
    }

    pub(crate) fn topics(&self) -> impl Iterator<Item = (ActorId, Topic)> {
        self.wakes.iter().filter_map(|wake| {
            if let Wake::On(actor, topic) = *wake { Some((actor, topic)) } else { None }
        })
    }

    #[inline(always)]
    pub(crate) fn listens(&self, actor: ActorId, about: Topic) -> bool {
        let hears = |wake: &Wake| matches!(*wake, Wake::On(it, topic) if it == actor && topic.covers(about));
        self.wakes.iter().any(hears)
    }

    /// The tags that it gives its actor: the declared ones, then those that its script holds.
    pub(crate) fn held_tags(&self) -> impl Iterator<Item = Tag> {
        let held = self.extras.held.iter();
        let held =
            held.filter_map(|held| if let Held::Tag(tag) = *held { Some(tag) } else { None });
        self.def.grants.iter().copied().chain(held)
    }

    /// The effects that it holds, once for each hold.
    pub(crate) fn held_effects(&self) -> impl Iterator<Item = EffectId> {
        let held = self.extras.held.iter();
        held.filter_map(|held| if let Held::Effect(id) = *held { Some(id) } else { None })
    }

    /// The effects that it keeps frozen, once for each freeze.
    #[cfg(feature = "save")]
    pub(crate) fn frozen_effects(&self) -> impl Iterator<Item = EffectId> {
        let held = self.extras.held.iter();
        held.filter_map(|held| if let Held::Freeze(id) = *held { Some(id) } else { None })
    }

    /// Whether it is in a wait for a press of its input.
    pub(crate) fn awaits_press(&self) -> bool {
        self.topics().any(|(_, topic)| topic == Topic::Press)
    }

    /// The ability tags that it blocks: the declared ones, then those of the tag mapping.
    #[cfg(any(feature = "net", feature = "save"))]
    pub(crate) fn blocks(&self) -> impl Iterator<Item = Tag> {
        let held = self.extras.held.iter();
        let held =
            held.filter_map(|held| if let Held::Block(tag) = *held { Some(tag) } else { None });
        self.def.blocks.iter().copied().chain(held)
    }

    /// The cues that it holds.
    pub(crate) fn cues(&self, actor: ActorId) -> impl Iterator<Item = Cue> {
        self.extras.held.iter().filter_map(move |held| match *held {
            Held::Cue(tag, key) => Some(Cue::lasting(actor, tag, key)),
            _ => None,
        })
    }
}

/// A copy of some runs' ids, so that the runs can be changed while it is walked.
pub(crate) type RunIds = SmallVec<[RunId; 4]>;
