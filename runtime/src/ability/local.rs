//! The part of an actor's abilities that belongs to the machine which controls it.

use super::cooldown::Subject;
use super::definition::{AbilityDef, NetPolicy};
use super::run::Run;
use super::state::{Abilities, Task};
use crate::tag::Tag;

/// The abilities that are to hear of an event.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Listeners {
    All,
    /// For an event from the server, which has run the others.
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    Local,
}

impl Listeners {
    #[inline]
    pub(crate) fn include(self, def: &AbilityDef) -> bool {
        self == Self::All || def.is_local()
    }
}

impl AbilityDef {
    #[inline]
    pub(crate) fn is_local(&self) -> bool {
        self.net == NetPolicy::Local
    }
}

impl Abilities {
    pub(crate) fn local_runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| run.def.is_local())
    }

    /// A shared cooldown is local if only local abilities share it.
    pub(crate) fn is_local_cooldown(&self, subject: Subject) -> bool {
        match subject {
            Subject::Ability(ability, _) => ability.0.definition::<AbilityDef>().is_local(),
            Subject::Shared(tag) => {
                let defs = self.grants.iter().map(|grant| grant.def);
                let sharing =
                    defs.filter(|def| def.shared_cooldowns.iter().any(|it| it.tag == tag));
                sharing.map(AbilityDef::is_local).reduce(|a, b| a && b).unwrap_or(false)
            }
        }
    }

    /// The tags that local runs and cooldowns give the actor, once for each count.
    pub(crate) fn local_tags(&self) -> impl Iterator<Item = Tag> {
        let shared = self.cooldowns.running().filter_map(|cooldown| match cooldown.subject {
            Subject::Shared(tag) if self.is_local_cooldown(cooldown.subject) => Some(tag),
            _ => None,
        });
        self.local_runs().flat_map(Run::held_tags).chain(shared)
    }

    /// Where a task is to run, unless its run or grant is gone.
    pub(crate) fn policy_of(&self, task: &Task) -> Option<NetPolicy> {
        match task {
            Task::Resume { run } => self.runs.get(run.0).map(|run| run.def.net),
            Task::Start { grant, .. } => self.grants.get(grant.0).map(|grant| grant.def.net),
        }
    }

    pub(crate) fn retain_tasks(&mut self, keep: impl Fn(NetPolicy) -> bool) {
        let mut tasks = std::mem::take(&mut self.tasks);
        if let Some(tasks) = tasks.used_mut() {
            tasks.retain(|task| self.policy_of(task).is_some_and(&keep));
        }
        self.tasks = tasks;
    }

    /// The run that began the latest timeline, if it goes on.
    #[cfg(feature = "net")]
    pub(crate) fn timeline_run(&self) -> Option<&Run> {
        /// How many of a run's latest keys are looked at.
        const MAX_KEYS: usize = 1024;
        let timeline = self.timeline?;
        self.runs.iter().find(|run| {
            let mut ordinals = (1..=run.ordinal).rev().take(MAX_KEYS);
            ordinals.any(|ordinal| run.key.child(ordinal.into()) == timeline)
        })
    }
}
