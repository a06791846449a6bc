//! The record of one running ability.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::AbilitySystem;
use super::abilities::{EndReason, Instance};
use super::actor::{Abilities, Task};
use super::event::Event;
use crate::ability::{AbilityDef, Granted, Group, NetPolicy};
use crate::attribute::Attribute;
use crate::cue::Cue;
use crate::effect::News;
use crate::id::{AbilityRef, ActorId, EffectId, GrantId, Key, RunId};
use crate::random::Draws;
use crate::store::{Row, Sparse, Table};
use crate::tag::Tag;
use crate::target::Aiming;
use crate::time::{Length, Moment, NEVER};
use crate::trigger::GameplayEvent;

/// What a wait can [`listen`](super::AbilityContext::listen) to on an actor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topic {
    /// The count of this tag.
    Tag(Tag),
    /// The count of any tag.
    Tags,
    /// The current value of this attribute.
    Attribute(Attribute),
    /// Gameplay events with this tag, or one under it.
    Event(Tag),
    /// Effects being applied, hitting, stacking, ending or being blocked.
    Effects,
    /// Effects that the actor applies to anyone, and their hits.
    EffectsDealt,
    /// Abilities starting, committing or ending, and timelines starting.
    Abilities,
    /// Presses and releases. They wake the wait, and bring no event.
    Input,
    /// Confirming, cancelling and target data. They wake the wait, and bring no event.
    Target,
}

impl Topic {
    /// The kind of event that it brings.
    #[inline]
    pub(crate) const fn news(self) -> News {
        match self {
            Self::Tag(_) | Self::Tags => News::TAGS,
            Self::Attribute(_) => News::ATTRIBUTES,
            Self::Event(_) => News::GAMEPLAY,
            Self::Effects => News::EFFECTS,
            Self::EffectsDealt => News::DEALT,
            Self::Abilities => News::ABILITIES,
            Self::Input | Self::Target => News::NONE,
        }
    }

    /// Whether listening to this hears news of `news`.
    pub(super) fn covers(self, news: Self) -> bool {
        match (self, news) {
            (Self::Tags, Self::Tag(_)) => true,
            (Self::Event(wanted), Self::Event(tag)) => tag.matches(wanted),
            _ => self == news,
        }
    }
}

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
    #[serde(default)]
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
    pub(crate) instance: Option<Instance>,
    /// Set once its end is certain. It is never set between calls.
    #[serde(skip)]
    pub(crate) ending: Option<EndReason>,
    /// The earliest tick among its wakes, as the table last saw them.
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
    /// What it listened to and has not yet seen, oldest first.
    pub(crate) inbox: Vec<Event>,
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

    #[inline(always)]
    fn owns_nothing(&self) -> bool {
        !self.wakes.spilled() && self.extras.used().is_none() && self.instance.is_none()
    }
}

impl Table<Run> {
    /// Adds the record of a grant's next run.
    #[inline(always)]
    pub(super) fn open(
        &mut self,
        grant: &mut Granted<Instance>,
        started: Moment,
    ) -> (Key, &mut Run) {
        grant.activations = grant.activations.wrapping_add(1);
        let key = Key(self.free_key(grant.key.child(grant.activations.into()).0));
        let run = self.push_with(
            #[inline(always)]
            || Run::new(key, grant.key, grant.def, started),
        );
        grant.running += 1;
        (key, run)
    }
}

impl Run {
    #[inline(always)]
    fn new(key: Key, grant: Key, def: &'static AbilityDef, started: Moment) -> Self {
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
            instance: None,
            ending: None,
            due: NEVER,
            place: None,
        }
    }

    /// Whether the owner's client may ask for it to be cancelled.
    pub(crate) fn client_may_cancel(&self) -> bool {
        self.def.net == NetPolicy::Local || self.by_client && !self.def.only_server_cancels
    }

    pub(crate) fn timers(&self) -> impl Iterator<Item = Moment> {
        self.wakes
            .iter()
            .filter_map(|wake| if let Wake::At(moment) = wake { Some(*moment) } else { None })
    }

    pub(crate) fn interests(&self) -> impl Iterator<Item = (ActorId, Topic)> {
        self.wakes.iter().filter_map(|wake| {
            if let Wake::On(actor, topic) = *wake { Some((actor, topic)) } else { None }
        })
    }

    pub(crate) fn listens(&self, actor: ActorId, news: Topic) -> bool {
        self.interests().any(|(watched, topic)| watched == actor && topic.covers(news))
    }

    /// The tags that it gives its actor: the declared ones, then those that its script holds.
    pub(crate) fn held_tags(&self) -> impl Iterator<Item = Tag> {
        let held = self.extras.held.iter();
        let held =
            held.filter_map(|held| if let Held::Tag(tag) = *held { Some(tag) } else { None });
        self.def.grants.iter().copied().chain(held)
    }

    /// The effects that it holds, once for each hold.
    #[cfg(feature = "save")]
    pub(crate) fn held_effects(&self) -> impl Iterator<Item = EffectId> {
        let held = self.extras.held.iter();
        held.filter_map(|held| if let Held::Effect(id) = *held { Some(id) } else { None })
    }

    /// The cues that it holds.
    pub(crate) fn cues(&self, actor: ActorId) -> impl Iterator<Item = Cue> {
        self.extras.held.iter().filter_map(move |held| match *held {
            Held::Cue(tag, key) => Some(Cue::lasting(actor, tag, key)),
            _ => None,
        })
    }
}

/// The boxes of runs that have ended, for later runs to reuse. They are not state.
#[derive(Default)]
pub(super) struct Spares {
    extras: Vec<Sparse<RunExtras>>,
    instances: Vec<(AbilityRef, Instance)>,
}

impl Clone for Spares {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl Spares {
    const MOST: usize = 4096;

    pub(super) fn keep_extras(&mut self, mut kept: Sparse<RunExtras>) {
        if let Some(extras) = kept.used_mut().filter(|_| self.extras.len() < Self::MOST) {
            extras.trigger = None;
            extras.held.clear();
            extras.beats.clear();
            extras.inbox.clear();
            extras.aiming.clear();
            self.extras.push(kept);
        }
    }

    pub(super) fn keep_copy(&mut self, ability: AbilityRef, copy: Instance) {
        if self.instances.len() < Self::MOST {
            self.instances.push((ability, copy));
        }
    }

    #[inline]
    pub(super) fn extras<'a>(&mut self, run: &'a mut Run) -> &'a mut RunExtras {
        if run.extras.used().is_none() {
            run.extras = self.extras.pop().unwrap_or_default();
        }
        run.extras.edit()
    }

    pub(super) fn copy(&mut self, ability: AbilityRef, original: &Instance) -> Instance {
        let Some(at) = self.instances.iter().rposition(|spare| spare.0 == ability) else {
            return original.clone();
        };
        let (_, mut copy) = self.instances.swap_remove(at);
        copy.clone_from(original);
        copy
    }
}

impl AbilitySystem {
    /// The actor's grants, runs and cooldowns, if it ever had any.
    #[inline(always)]
    pub(super) fn own_mut(&mut self, actor: ActorId) -> Option<&mut Abilities> {
        self.world.actors.edit(actor).ok()?.abilities.used_mut()
    }

    #[inline]
    pub(crate) fn run(&self, id: RunId) -> Option<&Run> {
        self.world.actors.get(id.actor).ok()?.abilities.used()?.runs.get(id.key.0)
    }

    #[inline]
    pub(crate) fn run_mut(&mut self, id: RunId) -> Option<&mut Run> {
        self.own_mut(id.actor)?.runs.get_mut(id.key.0)
    }

    #[inline]
    pub(crate) fn run_extras(&mut self, id: RunId) -> Option<&mut RunExtras> {
        let run =
            self.world.actors.edit(id.actor).ok()?.abilities.used_mut()?.runs.get_mut(id.key.0)?;
        Some(self.spares.extras(run))
    }

    #[inline]
    pub(crate) fn granted(&self, id: GrantId) -> Option<&Granted<Instance>> {
        self.world.actors.get(id.actor).ok()?.abilities.used()?.grants.get(id.key.0)
    }

    #[inline]
    pub(crate) fn granted_mut(&mut self, id: GrantId) -> Option<&mut Granted<Instance>> {
        self.own_mut(id.actor)?.grants.get_mut(id.key.0)
    }

    /// The actor's runs that pass `test`, oldest first.
    pub(crate) fn runs_where<F: FnMut(&Run) -> bool>(&self, actor: ActorId, test: F) -> RunIds {
        let keys =
            self.world.actors.get(actor).map(|record| record.abilities.runs.keys_where(test));
        run_ids(actor, keys.unwrap_or_default())
    }

    /// Queues a run to be resumed, unless it is queued already.
    pub(crate) fn wake_run(&mut self, id: RunId) {
        if self.run_mut(id).is_some_and(|run| !std::mem::replace(&mut run.woken, true)) {
            self.queue_task(id.actor, Task::Resume { run: id.key });
        }
    }

    /// Wakes the actor's own runs that listen to `topic` on it.
    pub(crate) fn wake(&mut self, actor: ActorId, topic: Topic) {
        for run in self.runs_where(actor, |run| run.listens(actor, topic)) {
            self.wake_run(run);
        }
    }
}

/// A copy of some runs' ids, so that the runs can be changed while it is walked.
pub(crate) type RunIds = SmallVec<[RunId; 4]>;

pub(super) fn run_ids(actor: ActorId, keys: impl IntoIterator<Item = u64>) -> RunIds {
    // Pushing is several times cheaper than collecting into a `SmallVec`.
    let mut ids = RunIds::new();
    keys.into_iter().for_each(|key| ids.push(RunId { actor, key: Key(key) }));
    ids
}
