//! What a client is sent of an actor. Hidden state has no influence on the encoded bytes.

use serde::{Deserialize, Serialize};

use super::activity::Activity;
use super::rules::{Audience, Rules};
use super::summary;
use crate::ability::NetPolicy;
use crate::ability::listen::Topic;
use crate::actor::validate::Contradiction;
use crate::actor::{Actor, Lineage};
use crate::cue::Cue;
use crate::effect::{CaptureFilter, Summary};
use crate::id::ActorId;
use crate::id::data::Data;
use crate::init::{Controller, Role};
use crate::snapshot::checksum_of;
use crate::store::{Row, Sparse, Table, guard};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct View {
    pub(crate) id: ActorId,
    pub(crate) record: Actor,
    /// The lasting cues of effects and runs that are left out.
    pub(crate) cues: Vec<Cue>,
    /// Only the owner has one, so it is a part of its own.
    #[serde(skip)]
    pub(crate) summary: Sparse<Summary>,
    pub(crate) activity: Activity,
}

impl View {
    pub(crate) fn of(id: ActorId, whole: &Actor, audience: Audience, rules: &Rules) -> Self {
        let mut record = Actor {
            body: whole.body.clone(),
            deaths: whole.deaths,
            role: Role::Proxy,
            ..Actor::default()
        };
        let states = whole
            .state
            .values
            .iter()
            .filter(|data| rules.shows_state(data.declaration.name, audience));
        record.state.edit().values.extend(states.inspect(|data| _ = data.version()).cloned());
        let mut summary = Sparse::default();
        if audience == Audience::Owner {
            *summary = summary::of(id, whole, rules);
            record.role = Role::Owner;
            if !whole.is_unmanned() {
                record.controller = Controller::LocalPlayer;
            }
            record.input.clone_from(&whole.input);
            record.abilities.clone_from(&whole.abilities);
            keep_predicted(&mut record);
        } else {
            record.body.seed = 0;
            record.body.time.iter_mut().for_each(|time| time.edit().base = time.clock.scale());
            record.body.attributes.forget_bases();
        }
        whole.abilities.local_tags().for_each(|tag| record.body.tags.remove(tag, |_, _, _| {}));
        keep_shown(id, &mut record, audience, rules);
        if whole.lineage.used().is_some() {
            *record.lineage = lineage(id, whole, audience, rules);
        }

        let is_foreign =
            |cue: &Cue| !record.cues(id).any(|own| (own.tag, own.key) == (cue.tag, cue.key));
        let is_local =
            |cue: &Cue| whole.abilities.local_runs().any(|run| run.cues(id).any(|own| own == *cue));
        let cues = whole.cues(id).filter(|cue| is_foreign(cue) && !is_local(cue));
        let cues = cues.filter_map(|cue| rules.show_cue(cue, audience)).collect();
        Self { id, record, cues, summary, activity: Activity::of(whole, audience, rules) }
    }

    /// Checks a view that has been decoded, and makes its record fit to be simulated.
    pub(crate) fn rebuild(&mut self) -> Result<(), Contradiction> {
        if self.is_owned() {
            *self.record.body.summary_mut() =
                Summary { is_received: true, ..(*self.summary).clone() };
        }
        self.record.rebuild()?;
        if self.is_owned() {
            self.record.body.pin_switched();
        } else {
            // Its bases are its current values, which have the modifiers in them already.
            self.record.body.attributes.clear_modifiers();
        }
        Ok(())
    }

    pub(crate) fn capture_filter(&self, rules: &Rules) -> CaptureFilter {
        let audience = if self.is_owned() { Audience::Owner } else { Audience::Everyone };
        // An owner needs the tags of an enemy's ability to predict resistances and interceptors.
        let mut defs = self.record.body.effects.iter().map(|effect| effect.spec.def());
        let shows_abilities =
            self.is_owned() && defs.any(|def| def.has_scoped || !def.intercepts.is_empty());
        CaptureFilter { shows_abilities, ..rules.capture_filter(self.id, audience) }
    }

    pub(crate) fn is_owned(&self) -> bool {
        self.record.role == Role::Owner
    }
}

fn lineage(id: ActorId, whole: &Actor, audience: Audience, rules: &Rules) -> Lineage {
    let is_owner = audience == Audience::Owner;
    let origin = whole.origin().cloned().map(|mut origin| {
        // A player who is given a pet must not learn the hidden values of its maker.
        origin.capture = match is_owner && whole.is_unmanned() {
            true => rules.capture_filter(id, audience).show((*origin.capture).clone()).into(),
            false => Default::default(),
        };
        origin.presence.course.take_if(|_| !is_owner);
        origin
    });
    Lineage { origin, ..if is_owner { (*whole.lineage).clone() } else { Lineage::default() } }
}

fn keep_shown(id: ActorId, record: &mut Actor, audience: Audience, rules: &Rules) {
    let body = &mut record.body;
    let hidden: Vec<_> =
        body.tags.iter().filter(|&(tag, _)| !rules.shows_tag(tag, audience)).collect();
    for (tag, count) in hidden {
        let loose = body.tags.remove_loose(tag, count, |_, _, _| {});
        (loose..count).for_each(|_| body.tags.remove(tag, |_, _, _| {}));
    }
    body.attributes.retain(|def| audience >= def.attribute.replication().into());

    let all = std::mem::take(&mut body.effects);
    let shown = all.into_rows().filter(|effect| audience >= effect.spec.def().audience().into());
    for (mut effect, order) in shown.zip(0..) {
        // Gaps in the order would show that effects are hidden.
        effect.order = order;
        if audience != Audience::Owner {
            // The holders may be hidden, and only the owner predicts when they release the effect.
            effect.claims = Default::default();
        }
        for (index, applied) in effect.amounts.iter_mut().enumerate() {
            let replication = match audience {
                Audience::Everyone => effect.spec.amount_replication(index, id),
                // The owner needs the amount to predict an attribute, whose value shows it anyway.
                _ => effect.spec.modifier(index).0.replication(),
            };
            if audience < replication.into() {
                *applied = Default::default();
            }
        }
        body.effects.push(effect);
    }
}

fn retain<T: Row>(table: &mut Table<T>, keep: impl Fn(&T) -> bool) {
    for key in table.keys_where(|row| !keep(row)) {
        table.remove(key);
    }
}

/// Leaves out the runs that only one of the two machines has.
fn keep_predicted(record: &mut Actor) {
    let own = record.abilities.edit();
    own.retain_tasks(|net| net == NetPolicy::Predicted);
    retain(&mut own.runs, |run| run.def.net == NetPolicy::Predicted);
    if own.timeline_run().is_none() {
        own.pace = None;
    }
    for key in own.cooldowns.keys_where(|cooldown| own.is_local_cooldown(cooldown.subject)) {
        own.cooldowns.remove(key);
    }
    for grant in own.grants.iter_mut() {
        grant.activations *= u32::from(grant.is_reported());
        grant.instance.take_if(|_| grant.def.net == NetPolicy::Server);
    }
    if let Some(input) = record.input.used_mut() {
        input.buffer.retain(|it| own.grants.get(it.grant.0).is_none_or(|it| !it.def.is_local()));
    }
}

/// Whether a client's record of an actor agrees with the one that the server sent.
pub(crate) fn is_same(id: ActorId, record: &Actor, sent: &Actor, rules: &Rules) -> bool {
    comparable(id, record, sent, rules) == comparable(id, sent, record, rules)
}

/// The hash by which a prediction and the server's state are compared. It ignores the order of maps.
/// It leaves out the states that are known to be the same in `other`.
fn comparable(id: ActorId, record: &Actor, other: &Actor, rules: &Rules) -> Option<u64> {
    let mut view = View { cues: Vec::new(), ..View::of(id, record, Audience::Owner, rules) };
    view.activity = Activity::default();
    view.summary.ends.clear();
    let is_shared =
        |data: &Data| other.state.values.iter().any(|it| it.version() == data.version());
    view.record.state.values.retain(|data| !is_shared(data));
    let own = view.record.abilities.edit();
    for grant in own.grants.iter_mut().filter(|grant| grant.def.is_local()) {
        *grant.instance = None;
        grant.set_numbers(Default::default());
    }
    // A timeline matters only while a predicted run waits on it.
    if !own.timeline_run().is_some_and(|run| run.listens(id, Topic::Abilities)) {
        (own.timeline, own.pace) = (None, None);
    }
    view.capture_filter(rules).scope(|| guard(|| checksum_of(&(&view, &view.summary))).ok())
}
