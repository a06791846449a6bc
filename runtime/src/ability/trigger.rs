//! Starts and cancels abilities in response to gameplay events, tags and new avatars.

use smallvec::SmallVec;

use super::caster::Caster;
use super::definition::{AbilityDef, StartOn};
use super::granted::Granted;
use super::local::Listeners;
use super::run::RunIds;
use super::state::{Abilities, Task};
use crate::effect::Record;
use crate::id::{GrantId, Key};
use crate::input::Activation;
use crate::tag::{HasTags, Tag};
use crate::trigger::GameplayEvent;

impl Abilities {
    /// Whether gaining or losing `tag` starts or cancels any of the grants.
    pub(crate) fn reacts_to(&self, tag: Tag) -> bool {
        let starts = |on: &StartOn| matches!(*on, StartOn::TagAdded(it) | StartOn::TagPresent(it) if it == tag);
        self.reactive_grants()
            .any(|(_, def)| def.cancelled_by.has_exact(tag) || def.triggers.iter().any(starts))
    }

    fn reactive_grants(&self) -> impl Iterator<Item = (Key, &'static AbilityDef)> {
        self.reactive.iter().filter_map(|&key| Some((key, self.grants.get(key.0)?.def)))
    }

    /// The grants that an event starts, those with its most specific tag first.
    pub(crate) fn triggered_by(&self, event: Tag) -> SmallVec<[Key; 4]> {
        let mut grants = SmallVec::new();
        for tag in event.lineage() {
            for (grant, def) in self.reactive_grants() {
                // Each comes once, under the most specific of its triggers.
                let is_trigger = |&tag: &Tag| def.triggers.contains(&StartOn::Event(tag));
                if event.lineage().find(is_trigger).is_some_and(|first| first.is(tag)) {
                    grants.push(grant);
                }
            }
        }
        grants
    }
}

impl<R: Record> Caster<'_, R> {
    /// Queues a start, if this machine may make it.
    pub(crate) fn queue_start(&mut self, grant: Key, event: Option<GameplayEvent>) {
        if self.own.grants.get(grant.0).is_some_and(|grant| grant.def.may_start(self.ownership)) {
            self.queue(Task::Start { grant, event });
        }
    }

    /// Queues the starts of the `grants` that a gameplay event triggers.
    pub(crate) fn trigger(&mut self, grants: &[Key], event: &GameplayEvent, to: Listeners) {
        for &key in grants {
            if self.own.grants.get(key.0).is_some_and(|grant| to.include(grant.def)) {
                self.queue_start(key, Some(event.clone()));
            }
        }
    }

    /// Queues what gaining or losing `tag` starts, and returns the runs that it cancels.
    pub(crate) fn trigger_on_tag(&mut self, tag: Tag, gained: bool, to: Listeners) -> RunIds {
        let mut cancelled = RunIds::new();
        let grants = self.own.reactive_grants().filter(|(_, def)| to.include(def));
        for (key, def) in grants.collect::<SmallVec<[_; 8]>>() {
            let follows = def.triggers.contains(&StartOn::TagPresent(tag));
            if gained && (follows || def.triggers.contains(&StartOn::TagAdded(tag))) {
                self.queue_start(key, None);
            }
            if !gained && follows {
                // The tag came and went before the ability could start.
                let is_pending = |task: &Task| matches!(*task, Task::Start { grant, event: None } if grant == key);
                self.own.tasks.retain(|task| !is_pending(task));
            }
            if if gained { def.cancelled_by.contains(&tag) } else { follows } {
                cancelled.extend(self.own.runs_of(GrantId { actor: self.actor, key }));
            }
        }
        cancelled
    }

    /// Queues the `OnSpawn` abilities that are neither running nor queued.
    pub(crate) fn trigger_on_spawn(&mut self) {
        self.trigger_idle(|grant| grant.def.activation == Activation::OnSpawn);
    }

    /// Queues the local abilities that would be running had this machine controlled the actor all
    /// along.
    pub(crate) fn trigger_local(&mut self) {
        let Ok(body) = self.world.body(self.actor) else { return };
        let is_present =
            |on: &StartOn| matches!(*on, StartOn::TagPresent(tag) if body.tags.has(tag));
        let due = self.own.grants.keys_where(|&Granted { def, .. }| {
            let starts =
                def.activation == Activation::OnSpawn || def.triggers.iter().any(is_present);
            def.is_local() && body.has_avatar && starts
        });
        self.trigger_idle(|grant| due.iter().any(|&key| Key(key) == grant.key));
    }

    /// Queues the grants that pass `test`, and are neither running nor queued.
    pub(crate) fn trigger_idle(&mut self, test: impl Fn(&Granted) -> bool) {
        for key in self.own.grants.keys_where(|it| it.running == 0 && test(it)) {
            let is_queued =
                |task: &Task| matches!(task, Task::Start { grant, .. } if grant.0 == key);
            if !self.own.tasks.iter().any(is_queued) {
                self.queue_start(Key(key), None);
            }
        }
    }
}
