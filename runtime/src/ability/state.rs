//! One actor's grants, runs and cooldowns.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::activity::{Pace, Timelines};
use super::cooldown::Cooldowns;
use super::granted::{AbilitySelector, Granted};
use super::listen::EventMask;
use super::mapping::TagRelationships;
use super::rank::Rank;
use super::run::{Run, RunIds};
use super::set::GrantedSet;
use crate::id::{ActorId, GrantId, Key};
use crate::store::{Shared, Sparse, Table};
use crate::trigger::GameplayEvent;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Abilities {
    pub(crate) grants: Table<Granted>,
    pub(crate) runs: Table<Run>,
    pub(crate) cooldowns: Cooldowns,
    pub(crate) tasks: Sparse<VecDeque<Task>>,
    pub(crate) sets: Sparse<Vec<GrantedSet>>,
    pub(crate) mapping: TagRelationships,
    pub(crate) suspended: bool,
    /// The timeline that it began last.
    pub(crate) timeline: Option<Key>,
    /// Set once that timeline's rate has changed.
    pub(crate) pace: Option<Shared<Pace>>,
    pub(crate) ranks: Sparse<Vec<Rank>>,
    /// Saves hold the last of these. Checksums and views of the record leave them out.
    #[serde(skip)]
    pub(crate) timelines: Sparse<Timelines>,
    /// The grants that tags or events start or cancel.
    #[serde(skip)]
    pub(crate) reactive: SmallVec<[Key; 2]>,
    /// The kinds of event that its runs have listened to. It is never cleared.
    #[serde(skip)]
    pub(crate) subscriptions: EventMask,
    /// Whether a cooldown has followed an attribute. It is never cleared.
    #[serde(skip)]
    pub(crate) follows_rates: bool,
}

clone_in_place!(Abilities {
    grants,
    runs,
    cooldowns,
    tasks,
    sets,
    mapping,
    suspended,
    timeline,
    pace,
    ranks,
    timelines,
    reactive,
    subscriptions,
    follows_rates
});
blank!(Abilities);
blank!(VecDeque<Task>);
blank!(Vec<GrantedSet>);

/// Work that waits for a call that has the game.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    Resume { run: Key },
    Start { grant: Key, event: Option<GameplayEvent> },
}

impl Abilities {
    /// The grants that `which` means, oldest first. A grant that is named need not be there.
    pub(crate) fn select(&self, actor: ActorId, which: AbilitySelector) -> SmallVec<[GrantId; 2]> {
        let mut found = SmallVec::new();
        match which {
            AbilitySelector::Grant(grant) if grant.actor == actor => found.push(grant),
            AbilitySelector::Grant(_) => {}
            AbilitySelector::Ability(ability) => {
                for grant in self.grants.in_group(ability.0.identity) {
                    found.push(GrantId { actor, key: grant.key });
                }
            }
        }
        found
    }

    #[inline]
    pub(crate) fn grant_of(&self, run: Key) -> Option<&Granted> {
        self.grants.get(self.runs.get(run.0)?.grant.0)
    }

    /// The runs that pass `test`, oldest first.
    #[inline]
    pub(crate) fn runs_where(&self, actor: ActorId, mut test: impl FnMut(&Run) -> bool) -> RunIds {
        let mut ids = RunIds::new();
        self.runs.iter().filter(|run| test(run)).for_each(|run| ids.push(run.id(actor)));
        ids
    }

    /// The runs of the grants that pass `test`, oldest first.
    pub(crate) fn runs_of_grants(&self, actor: ActorId, test: impl Fn(&Granted) -> bool) -> RunIds {
        self.runs_where(actor, |run| self.grants.get(run.grant.0).is_some_and(&test))
    }

    pub(crate) fn runs_of(&self, grant: GrantId) -> RunIds {
        self.runs.in_group(grant.key.0).map(|run| run.id(grant.actor)).collect()
    }

    /// Works out the fields that are not serialized.
    #[cfg(any(feature = "net", feature = "save"))]
    pub(crate) fn rebuild(&mut self) {
        self.reactive =
            self.grants.iter().filter(|it| it.def.is_reactive()).map(|it| it.key).collect();
        self.follows_rates |= self.cooldowns.iter().any(|cooldown| cooldown.may_change_rate());
        self.grants.iter_mut().for_each(|grant| grant.running = 0);
        for key in self.runs.keys_where(|_| true) {
            self.runs.update(key, |run| {
                run.due = run.next_timer();
                run.topics().for_each(|(_, topic)| self.subscriptions.add(topic));
                self.grants.get_mut(run.grant.0).into_iter().for_each(|grant| grant.running += 1);
            });
        }
    }
}
