//! Works out which runs began and ended between two records of an actor, so that the game hears one
//! start and one end of each.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::Gap;
use crate::ability::Granted;
use crate::actor::Actor;
use crate::event::{EndReason, Event};
use crate::id::{ActorId, Key, RunId};

/// How many of a grant's activations one correction accounts for.
const MAX_ACTIVATIONS: usize = 1024;

/// The reasons of the runs that a replay has ended, and whose `end` hooks it has thus called.
pub(super) type Replayed = BTreeMap<RunId, EndReason>;

/// The runs that a record knows of, with their grants.
pub(super) fn open(record: &Actor) -> impl Iterator<Item = (Key, &Granted)> {
    let own = &*record.abilities;
    let reported = record.body.summary().runs.iter().map(|run| (run.key, run.grant));
    let all = own.runs.iter().map(|run| (run.key, run.grant)).chain(reported);
    all.filter_map(|(run, grant)| Some((run, own.grants.get(grant.0)?)))
}

fn open_keys(record: &Actor) -> BTreeSet<Key> {
    open(record).map(|(key, _)| key).collect()
}

/// The keys of a grant's runs after its `from`th, up to its `to`th.
fn keys_between(grant: Key, from: u32, to: u32) -> impl Iterator<Item = Key> {
    (from..to).take(MAX_ACTIVATIONS).map(move |before| grant.child(u64::from(before) + 1))
}

pub(super) struct Runs<'a> {
    pub(super) actor: ActorId,
    pub(super) old: &'a Actor,
    pub(super) new: &'a Actor,
    pub(super) gap: Gap,
    pub(super) replayed: &'a Replayed,
}

impl Runs<'_> {
    /// The ends of the runs that only the old record has.
    pub(super) fn ended(&self, events: &mut Vec<Event>) {
        let remaining = open_keys(self.new);
        for (key, grant) in open(self.old).filter(|(key, _)| !remaining.contains(key)) {
            events.push(self.end(key, grant));
        }
    }

    /// The starts of the runs that the old record lacks, with the ends of those that are over already.
    pub(super) fn started(&self, events: &mut Vec<Event>) {
        let (known, remaining) = (open_keys(self.old), open_keys(self.new));
        let mut begun = BTreeSet::new();
        for grant in self.new.abilities.grants.iter().filter(|_| self.gap == Gap::Ticks) {
            let from = self.old.abilities.grants.get(grant.key.0).map_or(0, |it| it.activations);
            for key in keys_between(grant.key, from, grant.activations) {
                if remaining.contains(&key) {
                    begun.insert(key);
                } else if !known.contains(&key) {
                    self.start(key, grant, true, events);
                    events.push(self.end(key, grant));
                }
            }
        }
        for (key, grant) in open(self.new).filter(|(key, _)| !known.contains(key)) {
            self.start(key, grant, begun.contains(&key), events);
        }
    }

    /// `is_new` is false for a run that began before the old record, and so has committed before it.
    fn start(&self, key: Key, grant: &Granted, is_new: bool, events: &mut Vec<Event>) {
        let (actor, ability) = (self.actor, grant.def.ability);
        let run = RunId { actor, key };
        events.push(Event::AbilityStarted { actor, ability, run });
        if is_new && !grant.def.manual_commit {
            events.push(Event::AbilityCommitted { actor, ability, run });
        }
    }

    fn end(&self, key: Key, grant: &Granted) -> Event {
        let (actor, ability) = (self.actor, grant.def.ability);
        let run = RunId { actor, key };
        let reason = self.replayed.get(&run).copied().unwrap_or_else(|| self.reason(key, grant));
        Event::AbilityEnded { actor, ability, run, reason }
    }

    /// Why a run is not in the server's state.
    fn reason(&self, key: Key, grant: &Granted) -> EndReason {
        let never_began = |present: &Granted| {
            keys_between(grant.key, present.activations, grant.activations).any(|it| it == key)
        };
        let present = self.new.abilities.grants.get(grant.key.0);
        let latest = self.new.body.summary().ends.iter().find(|end| end.0 == grant.key);
        match latest {
            _ if self.gap == Gap::Jump || present.is_some_and(never_began) => EndReason::Corrected,
            _ if present.is_none() && !grant.leaving => EndReason::Revoked,
            Some(&(_, reason)) => reason,
            None => EndReason::Finished,
        }
    }
}
