//! Splits a view into the parts that are encoded and compared one by one, and joins them again.

use std::mem::take;

use serde::{Deserialize, Serialize};

use super::activity::Activity;
use super::codec::{Codec, EncodeError};
use super::view::View;
use crate::ability::{Cooldown, Granted, Run, Task};
use crate::actor::Lease;
use crate::attribute::Attributes;
use crate::cue::Cue;
use crate::effect::{ActiveEffect, Summary};
use crate::id::Key;
use crate::id::data::Data;
use crate::init::Role;
use crate::input::InputState;
use crate::store::{Row, Sparse};
use crate::tag::TagCounts;
use crate::trigger::GameplayEvent;

/// A part is what can grow, come or go without moving the bytes of the others.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Part {
    /// All that has no part of its own. It comes first.
    Rest(Box<View>),
    Attributes(Attributes),
    Tags(TagCounts),
    Input(InputState),
    Cues(Vec<Cue>),
    Grant(Granted),
    State(Data),
    Cooldown(Cooldown),
    Effect(ActiveEffect),
    Run(Box<Run>),
    Activity(Activity),
    Summary(Sparse<Summary>),
    Leases(Vec<Option<Lease>>),
    Presses(Vec<(Key, u32)>),
}

/// Tells a part from the others of its view, for as long as it lasts.
pub(crate) type PartKey = (u8, u64);

impl Part {
    pub(crate) fn key(&self) -> PartKey {
        match self {
            Self::Rest(_) => (0, 0),
            Self::Attributes(_) => (1, 0),
            Self::Tags(_) => (2, 0),
            Self::Input(_) => (3, 0),
            Self::Cues(_) => (4, 0),
            Self::Grant(grant) => (5, grant.key()),
            Self::State(data) => (6, data.declaration.identity),
            Self::Cooldown(cooldown) => (7, cooldown.key()),
            Self::Effect(effect) => (8, effect.key()),
            Self::Run(run) => (9, run.key()),
            Self::Activity(_) => (10, 0),
            Self::Summary(_) => (11, 0),
            Self::Leases(_) => (12, 0),
            Self::Presses(_) => (13, 0),
        }
    }

    /// If it has one, a part with the same is equal.
    pub(crate) fn version(&self) -> Option<u64> {
        if let Self::State(data) = self { Some(data.version()) } else { None }
    }

    /// Whether `bytes` encode a part of the same kind.
    pub(crate) fn is_kind_of(&self, bytes: &[u8]) -> bool {
        bytes.first() == Some(&self.key().0)
    }

    /// What an error in it blames.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Grant(grant) => grant.def.ability.name(),
            Self::Run(run) => run.def.ability.name(),
            Self::State(data) => data.declaration.name,
            _ => "Actor",
        }
    }

    /// Checks that each value of the game's in it would arrive as it is.
    pub(crate) fn check(&self, codec: &Codec) -> Result<(), EncodeError> {
        let name = self.name();
        let check_payload =
            |event: &GameplayEvent| event.data().map_or(Ok(()), |data| codec.check_data(data));
        match self {
            Self::Rest(view) => {
                view.record.abilities.tasks.iter().try_for_each(|task| match task {
                    Task::Start { event: Some(event), .. } => check_payload(event),
                    _ => Ok(()),
                })
            }
            Self::State(data) => codec.check_data(data),
            Self::Grant(grant) => grant.instance.iter().try_for_each(|it| codec.check(it, name)),
            Self::Run(run) => {
                run.extras.trigger.iter().try_for_each(check_payload)?;
                run.instance.iter().try_for_each(|it| codec.check(it, name))?;
                run.extras.used().map_or(Ok(()), |it| codec.check(it, name))
            }
            _ => Ok(()),
        }
    }
}

/// The parts that come and go most are last, so that they move the least of the list of parts.
pub(crate) fn split(mut view: View, parts: &mut Vec<Part>) {
    parts.clear();
    let record = &mut view.record;
    let mut attributes = take(&mut record.body.attributes);
    if record.role == Role::Proxy {
        attributes.zero_bases();
    }
    parts.extend([
        Part::Attributes(attributes),
        Part::Tags(take(&mut record.body.tags)),
        Part::Cues(take(&mut view.cues)),
    ]);
    if record.role == Role::Owner {
        parts.push(Part::Input(take(record.input.edit())));
        parts.push(Part::Summary(take(&mut view.summary)));
    }
    let leases = record.lineage.used_mut().map(|lineage| take(&mut lineage.leases));
    if let Some(leases) = leases.filter(|it| !(it.ids.is_empty() && it.presses.is_empty())) {
        parts.extend([Part::Leases(leases.ids), Part::Presses(leases.presses)]);
    }
    let states = record.state.used_mut().map(|state| take(&mut state.values));
    let own = record.abilities.edit();
    parts.extend(take(&mut own.grants).into_rows().map(Part::Grant));
    parts.extend(states.into_iter().flatten().map(Part::State));
    parts.extend(Some(take(&mut view.activity)).filter(|it| !it.is_empty()).map(Part::Activity));
    // The list of parts gives the order, so that removing one effect changes no other.
    let effects = take(&mut record.body.effects).into_rows();
    parts.extend(effects.map(|effect| Part::Effect(ActiveEffect { order: 0, ..effect })));
    parts.extend(take(&mut own.cooldowns).into_rows().map(Part::Cooldown));
    parts.extend(take(&mut own.runs).into_rows().map(Box::new).map(Part::Run));
    parts.insert(0, Part::Rest(Box::new(view)));
}

/// Joins parts with distinct keys. `None` if they contradict each other. A run whose grant could not
/// be sent is left out.
pub(crate) fn join(mut parts: impl Iterator<Item = Part>) -> Option<View> {
    let Part::Rest(mut view) = parts.next()? else { return None };
    let (record, mut orders) = (&mut view.record, 0..);
    for part in parts {
        match part {
            Part::Rest(_) => return None,
            Part::Attributes(attributes) => record.body.attributes = attributes,
            Part::Tags(tags) => record.body.tags = tags,
            Part::Input(input) => *record.input.edit() = input,
            Part::Cues(cues) => view.cues = cues,
            Part::Activity(activity) => view.activity = activity,
            Part::Summary(summary) => view.summary = summary,
            Part::Leases(ids) => record.lineage.leases.ids = ids,
            Part::Presses(presses) => record.lineage.leases.presses = presses,
            Part::Grant(grant) => _ = record.abilities.grants.push(grant),
            Part::State(data) => record.state.values.push(data),
            Part::Cooldown(cooldown) => _ = record.abilities.cooldowns.push(cooldown),
            Part::Effect(effect) => {
                record.body.effects.push(ActiveEffect { order: orders.next()?, ..effect });
            }
            Part::Run(run) if record.abilities.grants.get(run.grant.0).is_none() => {}
            Part::Run(run) => _ = record.abilities.runs.push(*run),
        }
    }
    if record.role == Role::Proxy {
        record.body.attributes.forget_bases();
    }
    (record.role != Role::Authority && view.rebuild().is_ok()).then_some(*view)
}
