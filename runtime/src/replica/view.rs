//! What a client is sent of an actor. Hidden state has no influence on the encoded bytes.

use serde::{Deserialize, Serialize};

use super::rules::{Audience, Rules};
use crate::ability::{AbilityDef, NetPolicy, Run, Subject, Task};
use crate::actor::Actor;
use crate::cue::Cue;
use crate::effect::CaptureFilter;
use crate::id::ActorId;
use crate::init::{Controller, Role};
use crate::input::Activation;
use crate::snapshot::checksum_of;
use crate::store::{Row, Table, guard};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct View {
    pub(crate) id: ActorId,
    pub(crate) record: Actor,
    /// The lasting cues of effects and runs that are left out.
    pub(crate) cues: Vec<Cue>,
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
        record.state.edit().values.extend(states.cloned());
        if audience == Audience::Owner {
            (record.role, record.controller) = (Role::Owner, Controller::LocalPlayer);
            record.input.clone_from(&whole.input);
            record.abilities.clone_from(&whole.abilities);
            keep_predicted(&mut record);
        } else {
            record.body.seed = 0;
            record.body.attributes.forget_bases();
        }
        local_runs(whole)
            .flat_map(Run::held_tags)
            .for_each(|tag| record.body.tags.remove(tag, |_, _, _| {}));
        keep_shown(id, &mut record, audience, rules);

        let is_foreign =
            |cue: &Cue| !record.cues(id).any(|own| (own.tag, own.key) == (cue.tag, cue.key));
        let is_local = |cue: &Cue| local_runs(whole).any(|run| run.cues(id).any(|own| own == *cue));
        let cues = whole.cues(id).filter(|cue| is_foreign(cue) && !is_local(cue));
        let cues = cues.filter_map(|cue| rules.show_cue(cue, audience)).collect();
        Self { id, record, cues }
    }

    /// Shows only what specs captured of the owner's own actor, and of that only what it may see.
    pub(crate) fn capture_filter(&self, rules: &Rules) -> CaptureFilter {
        let rules = rules.clone();
        let audience = if self.is_owned() { Audience::Owner } else { Audience::Everyone };
        CaptureFilter {
            source: self.is_owned().then_some(self.id),
            shows_tag: Box::new(move |tag| rules.shows_tag(tag, audience)),
            shows_attribute: Box::new(move |it| audience >= it.replication().into()),
        }
    }

    pub(crate) fn is_owned(&self) -> bool {
        self.record.role == Role::Owner
    }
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
    let shown = all.iter().filter(|effect| audience >= effect.spec.def().audience().into());
    for (effect, order) in shown.zip(0..) {
        let mut effect = effect.clone();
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

fn is_local(def: &AbilityDef) -> bool {
    def.net == NetPolicy::Local
}

fn is_local_cooldown(subject: Subject) -> bool {
    matches!(subject, Subject::Ability(ability, _) if is_local(ability.0.definition()))
}

fn local_runs(record: &Actor) -> impl Iterator<Item = &Run> {
    record.abilities.runs.iter().filter(|run| is_local(run.def))
}

fn policy_of(task: &Task, record: &Actor) -> Option<NetPolicy> {
    match task {
        Task::Resume { run } => record.abilities.runs.get(run.0).map(|run| run.def.net),
        Task::Start { grant, .. } => {
            record.abilities.grants.get(grant.0).map(|grant| grant.def.net)
        }
    }
}

/// Leaves out the runs that only one of the two machines has.
fn keep_predicted(record: &mut Actor) {
    let mut tasks = std::mem::take(&mut record.abilities.edit().tasks);
    tasks.retain(|task| policy_of(task, record) == Some(NetPolicy::Predicted));
    let own = record.abilities.edit();
    own.tasks = tasks;
    retain(&mut own.runs, |run| run.def.net == NetPolicy::Predicted);
    retain(&mut own.cooldowns, |cooldown| !is_local_cooldown(cooldown.subject));
    for grant in own.grants.iter_mut().filter(|grant| grant.def.net != NetPolicy::Predicted) {
        grant.activations = 0;
        grant.instance.take_if(|_| grant.def.net == NetPolicy::Server);
    }
}

/// The hash by which a prediction and the server's state are compared. It ignores the order of maps.
pub(crate) fn comparable(id: ActorId, record: &Actor, rules: &Rules) -> Option<u64> {
    let mut view = View { cues: Vec::new(), ..View::of(id, record, Audience::Owner, rules) };
    let grants = view.record.abilities.edit().grants.iter_mut();
    for grant in grants.filter(|grant| is_local(grant.def)) {
        grant.instance = None;
    }
    view.capture_filter(rules).scope(|| guard(|| checksum_of(&view)).ok())
}

/// Carries a client's local abilities over from its own record into the server's.
pub(crate) fn merge_local_abilities(record: &mut Actor, previous: Option<&Actor>) {
    let respawned = previous.is_some_and(|old| {
        (old.deaths, old.body.has_avatar) != (record.deaths, record.body.has_avatar)
    });
    let own = record.abilities.edit();
    for grant in own.grants.iter_mut().filter(|grant| is_local(grant.def)) {
        let old = previous
            .and_then(|old| old.abilities.grants.get(grant.key.0))
            .filter(|old| old.def.ability == grant.def.ability);
        if let Some(old) = old {
            (grant.activations, grant.instance) = (old.activations, old.instance.clone());
        }
        let goes_on = old.is_some() && (!respawned || grant.def.survives_death);
        let runs = previous.into_iter().flat_map(local_runs);
        for run in runs.filter(|run| goes_on && run.grant == grant.key) {
            if own.runs.get(run.key.0).is_none() {
                run.held_tags().for_each(|tag| record.body.tags.add(tag, |_, _, _| {}));
                own.runs.push(run.clone());
            }
        }
        if !goes_on && record.body.has_avatar && grant.def.activation == Activation::OnSpawn {
            own.tasks.push_back(Task::Start { grant: grant.key, event: None });
        }
    }
    let Some(old) = previous else { return };
    let is_local_task = |task: &&Task| policy_of(task, old) == Some(NetPolicy::Local);
    own.tasks.extend(old.abilities.tasks.iter().filter(is_local_task).cloned());
    for cooldown in old.abilities.cooldowns.iter() {
        if is_local_cooldown(cooldown.subject) && own.cooldowns.get(cooldown.key()).is_none() {
            own.cooldowns.push(cooldown.clone());
        }
    }
}
