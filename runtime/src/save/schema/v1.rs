//! Version 1 of the format. The names and types of these fields are the format, so none may be
//! changed or removed. When a runtime field is renamed, say so with `from`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::convert::{Required, Restored, as_they_are, conversions, enums, structs};
use super::{Salvaged, Stores, Versioned};
use crate::ability::listen::Topic;
use crate::ability::{self, AbilityDef, Group, Instance, TagRelationships};
use crate::actor::validate::{Contradiction, require};
use crate::attribute::{Attribute, Attributes};
use crate::effect::{self, EffectSpec, Lifetime};
use crate::event::Event;
use crate::id::data::StateMap;
use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, FeatureRef, Key};
use crate::init::{self, Controller, Role};
use crate::input::{self, InputConfig};
use crate::random::Draws;
use crate::save::manifest::Manifest;
use crate::store::{Shared, Sparse};
use crate::tag::{Tag, TagCounts, TagSet};
use crate::target::{self, TargetData};
use crate::time::{ActorClock, Length, Moment};
use crate::trigger::GameplayEvent;
use crate::tuning::Tuning;

/// What a save holds. `R` is a record, or its place. A load decodes the entries one by one, apart
/// from the rest.
#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Contents<R> {
    pub(in crate::save) tick_rate: u32,
    pub(in crate::save) tick: u64,
    pub(in crate::save) scope: Scope,
    pub(in crate::save) declarations: Manifest,
    pub(in crate::save) actors: Vec<Entry<R>>,
    /// Which form it has of the types that have a compact one and a readable one.
    #[serde(default)]
    pub(in crate::save) human_readable: bool,
    /// The names of the system's packs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::save) packs: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::save) enum Scope {
    /// Every slot is listed, in order.
    System {
        seed: u64,
        secret: u64,
        tuning: Tuning,
        /// The names of the game features that were on.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        features: Vec<String>,
    },
    /// The first that is listed is the actor, and the rest came with it. `borrowed` are the effects
    /// on them that runs left behind were holding, and `frozen` those that they kept frozen.
    Actor {
        borrowed: Vec<EffectId>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        frozen: Vec<EffectId>,
    },
}

#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Entry<R> {
    /// Without a record, the id that the slot gives next.
    pub(in crate::save) id: ActorId,
    pub(in crate::save) record: Option<R>,
    /// What each of its granted sets listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::save) sets: Vec<(Key, Listing)>,
}

impl<R: DeserializeOwned> Versioned for Contents<R> {
    const SINCE: u32 = 1;
    type Previous = Self;

    fn migrate(same: Self) -> Self {
        same
    }
}

impl<R: DeserializeOwned> Versioned for Entry<R> {
    const SINCE: u32 = 1;
    type Previous = Self;

    fn migrate(same: Self) -> Self {
        same
    }
}

impl Versioned for Actor {
    const SINCE: u32 = 1;
    type Previous = Self;

    fn migrate(same: Self) -> Self {
        same
    }
}

// Games keep most of these in their own data too, so each has one serde form wherever it stands.
as_they_are! {
    bool, u32, u64, f32, String, Cow<'static, str>, Key, ActorId, EffectId, Length, Moment, Draws,
    Tag, TagSet, TagCounts, Attribute, Attributes, AbilityRef, &'static AbilityDef, FeatureRef,
    EffectSpec, Event, GameplayEvent, TargetData, Topic, Group, TagRelationships, InputConfig,
    Role, Controller, Instance, StateMap, Shared<effect::Capture>, target::Presence,
    target::SeriesKind,
}

structs! {
    Actor = crate::actor::Actor {
        body: Body, abilities: Box<Abilities>, state: Box<StateMap>, input: Box<InputState>,
        init: Box<InitProgress>, role: Role, controller: Controller, deaths: u32, calls: u64,
        #[serde(default, skip_serializing_if = "Lineage::is_empty")] lineage: Box<Lineage>,
    };
    #[derive(Default)]
    Lineage = crate::actor::Lineage { origin: Required<Option<Origin>>, spawns: Vec<Made> } without [leases];
    Origin = crate::actor::Origin {
        kind: Cow<'static, str>, depth: u32, ends: Option<Moment>, is_going: bool,
        capture: Shared<effect::Capture>, presence: target::Presence,
    };
    Made = crate::actor::Made { id: ActorId, holder: Option<Key> };
    Body = effect::Body {
        seed: u64, turn: u64, has_avatar: bool, tags: TagCounts, attributes: Attributes,
        effects: Vec<Salvaged<Effect, Keyed>>,
        #[serde(default, rename = "$clock", skip_serializing_if = "Option::is_none")]
        clock from time: Option<Clock>,
    } without [derived];
    Effect = effect::ActiveEffect {
        key: Key, end from life: Option<End>, hit: Option<Timer>, stacks: u32, #[serde(default)] claims: Claims,
        hits: u32, order: u32, inhibited: bool, amounts: Vec<Applied>, spec: EffectSpec,
    };
    Timer = effect::Timer { at: Moment, length: Length };
    #[derive(Default)]
    Claims = effect::Claims { holds: u32, surplus: u32 };

    Abilities = ability::Abilities {
        grants: Vec<Salvaged<Grant, Keyed>>, runs: Vec<Salvaged<Run, LostRun>>,
        cooldowns: Vec<Cooldown>, tasks: Box<Vec<Task>>, sets: Box<Vec<Set>>,
        mapping: TagRelationships, suspended: bool, timeline: Option<Key>,
        #[serde(default, rename = "$playing", skip_serializing_if = "LastTimeline::is_none")]
        last_timeline from timelines: LastTimeline,
        #[serde(default, skip_serializing_if = "Option::is_none")] pace: Option<Pace>,
        #[serde(default, skip_serializing_if = "is_empty")] ranks: Box<Vec<Rank>>,
    } without [reactive, subscriptions, follows_rates];
    Rank = ability::Rank { ability: AbilityRef, item: Option<ActorId>, listed: f32, level: f32 };
    Run = ability::Run {
        key: Key, grant: Key, ability from def: &'static AbilityDef, started: Moment, ordinal: u32,
        draws: Draws, secret_draws: Draws, group: Group, cancelable from cancellable: bool,
        #[serde(default)] by_client: bool, woken: bool, has_hit: bool, owes_on_hit: bool,
        wakes: Vec<Wake>, extras: Box<RunExtras>, instance: Required<Option<Instance>>,
    } without [ending, due, place];
    RunExtras = ability::RunExtras {
        trigger: Option<GameplayEvent>, held: Vec<Held>, beats: Vec<Beat>, inbox: Vec<Event>,
        aiming: Aiming,
    };
    Beat = ability::Beat { period: Length, due: Moment, struck: bool };
    #[derive(Default)]
    #[serde(default)]
    Aiming = target::Aiming {
        orders: Vec<Order>, player: Option<Answer>, game: Option<Answer>, series: Option<Series>,
        finished: u32,
    } without [preview, has_preview];
    Series = target::Series { started: Moment, targeted: Targeted, confirms: u32, cancelled: bool,
        #[serde(default)] kind: target::SeriesKind,
    };
    Cooldown = ability::Cooldown { subject: Subject, spent: u32, length: Length, recharge: Recharge };
    Set = ability::GrantedSet {
        key: Key, name: Cow<'static, str>, item: Option<ActorId>, attributes: Vec<Salvaged<Attribute, String>>,
        effects: Vec<Key>, abilities: Vec<AbilityRef>,
    } without [listing];
    #[derive(Clone)]
    Listing = ability::Listing { attributes: Vec<Cow<'static, str>>, effects: Vec<Cow<'static, str>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] version: Option<u64>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")] is_featured: bool,
    };

    InputState = input::InputState {
        configs: Configs, held: Vec<Hold>, pressed: Vec<Tag>, released: Vec<Tag>,
        buffer: Vec<Buffered>, keys: Keys,
    };
    #[serde(transparent)]
    Configs = input::Configs { stack: Vec<InputConfig> };
    Hold = input::Hold { action: Required<Option<Tag>>, route: Route };
    Buffered = input::Buffered { grant: Key, until: Moment };
    #[serde(transparent)]
    Keys = input::Keys { keys: Vec<(Tag, KeyState)> };
    KeyState = input::KeyState { presses: u32, releases: u32, down_since: Option<Moment> };

    InitProgress = init::InitProgress { members: Vec<Member>, facts: TagSet, woken: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] given: Vec<Given>,
    };
    Member = init::Member { feature: FeatureRef, state: Option<Tag>, status: Status };
}

enums! {
    Wake = ability::Wake {
        At(at: Moment), On(actor: ActorId, topic: Topic),
        Progress { label: Tag, length: Length, end: Moment },
    };
    Held = ability::Held {
        Effect(id: EffectId), Tag(tag: Tag), Block(tag: Tag), Cue(tag: Tag, key: Key),
        Freeze(id: EffectId), Grant(key: Key), Charge, Settled,
    };
    GivenPart = init::GivenPart { Attributes(set: Cow<'static, str>), Effect(key: Key), Grant(key: Key) };
    Answer = target::Answer { Confirm, Cancel };
    Order = target::Order {
        Answer(answer: Answer), Supplied(data: TargetData),
        Claimed { data: TargetData, seen_at: Option<Moment> },
    };
    Subject = ability::Subject { Ability(ability: AbilityRef, item: Option<ActorId>), Shared(tag: Tag) };
    Recharge = ability::Recharge { Running { ready: Moment, rate: f32 }, Paused { work: Length } };
    Task = ability::Task {
        Resume { run: Key }, Start { grant: Key, event: Required<Option<GameplayEvent>> },
    };
    Route = input::Route { Native(tag: Tag), Ability(tag: Tag) };
    Status = init::Status { Idle, Entering, Faulted };
}

#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Applied {
    amount: f32,
    counted: bool,
}

impl Lineage {
    fn is_empty(&self) -> bool {
        self.origin.0.is_none() && self.spawns.is_empty()
    }
}

fn is_empty<T>(list: &impl AsRef<Vec<T>>) -> bool {
    list.as_ref().is_empty()
}

/// An actor's clock reads `offset + tick × pace`, where `offset` wraps.
#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Clock {
    offset: u64,
    pace: u32,
    base: f32,
}

/// An effect's duration, which has exactly one of the three.
#[derive(Serialize, Deserialize)]
pub(in crate::save) struct End {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at: Option<Moment>,
    length: Length,
    #[serde(default, rename = "$unscaled", skip_serializing_if = "Option::is_none")]
    unscaled: Option<Moment>,
    /// The time left, and the number of freezes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frozen: Option<(Length, u32)>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Pace {
    planned_end: Moment,
    planned_rate: f32,
    end: Moment,
    rate: f32,
}

/// It is only for show, so the feature's name is plain text, and a load forgets it if that is gone.
#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Given(String, GivenPart);

impl Stores<(FeatureRef, init::GivenPart)> for Given {
    fn store((feature, part): &(FeatureRef, init::GivenPart)) -> Self {
        Self(feature.to_string(), Stores::store(part))
    }

    fn restore(self) -> Restored<(FeatureRef, init::GivenPart)> {
        let feature =
            FeatureRef::find(&self.0).map_err(|_| Contradiction("a feature is unknown"))?;
        Ok((feature, self.1.restore()?))
    }

    fn is_lost(&self) -> bool {
        FeatureRef::find(&self.0).is_err()
    }
}

#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Targeted(Vec<ActorId>);

#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Grant {
    pub(in crate::save) key: Key,
    ability: &'static AbilityDef,
    level: f32,
    item: Option<ActorId>,
    input: Option<Tag>,
    extra_tags: Option<Arc<TagSet>>,
    giver: Option<Key>,
    activations: u32,
    leaving: bool,
    instance: Required<Option<Instance>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::save) struct LastTimeline(Option<Playing>);

impl LastTimeline {
    fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

/// It is only for show, so its names are plain text, and a load forgets it if one is gone.
#[derive(Serialize, Deserialize)]
struct Playing {
    name: String,
    ability: String,
    run: Key,
    ordinal: u32,
    rate: f32,
    skipped: Length,
    began: Moment,
    length: Length,
    end: Moment,
    cut: bool,
}

conversions! {
    [] LastTimeline = Sparse<ability::Timelines>, |timelines| Self(timelines.last().map(|last| {
        let ability::Playing {
            name, ability, run, ordinal, rate, skipped, began, length, end, is_cut: cut,
        } = *last;
        let (name, ability) = (name.to_string(), ability.to_string());
        Playing { name, ability, run, ordinal, rate, skipped, began, length, end, cut }
    })), |Self(last)| {
        let mut timelines = Sparse::<ability::Timelines>::default();
        if let Some(Playing { name, ability, run, ordinal, rate, skipped, began, length, end, cut }) = last
            && let (Ok(name), Ok(ability)) = (Tag::find(&name), AbilityRef::find(&ability))
        {
            require(rate > 0.0 && rate.is_finite(), "a timeline's rate is unsound")?;
            timelines.edit().played.push(ability::Playing {
                name, ability, run, ordinal, rate, skipped, began, length, end, is_cut: cut,
            });
        }
        Ok(timelines)
    };
    [] Clock = Shared<effect::ScaledTime>, |time| {
        let effect::ScaledTime { clock: ActorClock { offset, pace }, base } = **time;
        Self { offset: offset.cast_unsigned(), pace, base }
    }, |Self { offset, pace, base }| {
        Ok(Shared::from(effect::ScaledTime { clock: ActorClock { offset: offset.cast_signed(), pace }, base }))
    };
    [] Option<End> = Lifetime, |&life| {
        let end = End { at: None, length: life.length()?, unscaled: None, frozen: None };
        Some(match life {
            Lifetime::Infinite => end,
            Lifetime::Timed(timer) => End { at: Some(timer.at), ..end },
            Lifetime::Unscaled(timer) => End { unscaled: Some(timer.at), ..end },
            Lifetime::Frozen { left, count, .. } => End { frozen: Some((left, count)), ..end },
        })
    }, |end| {
        let Some(End { at, length, unscaled, frozen }) = end else { return Ok(Lifetime::Infinite) };
        match (at, unscaled, frozen) {
            (Some(at), None, None) => Ok(Lifetime::Timed(effect::Timer { at, length })),
            (None, Some(at), None) => Ok(Lifetime::Unscaled(effect::Timer { at, length })),
            (None, None, Some((left, count))) => Ok(Lifetime::Frozen { left, length, count }),
            _ => Err(Contradiction("an effect's duration does not have one end")),
        }
    };
    [] Pace = Shared<ability::Pace>, |pace| {
        let ability::Pace { planned_end, planned_rate, end, rate } = **pace;
        Self { planned_end, planned_rate, end, rate }
    }, |Self { planned_end, planned_rate, end, rate }| {
        Ok(Shared::from(ability::Pace { planned_end, planned_rate, end, rate }))
    };
    [] Applied = effect::Applied,
        |&effect::Applied { amount, counted }| Self { amount, counted },
        |Self { amount, counted }| Ok(effect::Applied { amount, counted });
    [] Targeted = smallvec::SmallVec<[ActorId; 8]>, |ids| Self(ids.to_vec()), |Self(mut ids)| {
        // Targeting bisects the list, and `load_actor` may have changed the order of the ids.
        ids.sort_unstable();
        Ok(ids.into())
    };
    [] Grant = ability::Granted, |grant| {
        let &ability::Granted {
            key, def: ability, level, item, ref overrides, activations, leaving, running: _, ref instance,
        } = grant;
        let ability::Overrides { input, extra_tags, giver, numbers: _ } =
            overrides.as_deref().cloned().unwrap_or(ability::Overrides::plain(ability));
        let instance = Stores::store(instance);
        Self { key, ability, level, item, input, extra_tags, giver, activations, leaving, instance }
    }, |Self { key, ability: def, level, item, input, extra_tags, giver, activations, leaving, instance }| {
        let overrides = ability::Overrides { input, extra_tags, giver, numbers: Default::default() }.unless_plain(def);
        let instance = instance.restore()?;
        let mut grant = ability::Granted { key, def, level, item, overrides, activations, leaving, running: 0, instance };
        grant.read_fields();
        Ok(grant)
    };
}

/// The stub of a dropped effect or grant.
#[derive(Deserialize)]
pub(in crate::save) struct Keyed {
    pub(in crate::save) key: Key,
}

/// The stub of a dropped run.
#[derive(Deserialize)]
pub(in crate::save) struct LostRun {
    pub(in crate::save) key: Key,
    pub(in crate::save) grant: Key,
    pub(in crate::save) extras: LostExtras,
}

#[derive(Deserialize)]
pub(in crate::save) struct LostExtras {
    pub(in crate::save) held: Vec<LostHeld>,
}

#[derive(Deserialize)]
pub(in crate::save) enum LostHeld {
    Effect(EffectId),
    Tag(IgnoredAny),
    Block(IgnoredAny),
    Cue(IgnoredAny),
    Freeze(EffectId),
    Grant(IgnoredAny),
    Charge,
}

/// The names of an effect's saved fields, wherever a spec stands.
#[derive(Deserialize)]
pub(in crate::save) struct EffectFields {
    #[serde(rename = "$effect")]
    pub(in crate::save) effect: EffectRef,
    pub(in crate::save) fields: BTreeMap<String, IgnoredAny>,
}
