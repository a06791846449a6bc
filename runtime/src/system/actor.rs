//! An actor's record. It holds all of the actor's state; every queue and index outside it, and
//! every field that is not serialized, can be rebuilt from the records.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::abilities::{GrantedSet, Instance};
use super::outbox::Events;
use super::run::Run;
use crate::ability::{Cooldowns, Granted, TagRelationships};
use crate::effect::{Body, News, Record};
use crate::id::Key;
use crate::id::data::StateMap;
use crate::init::{Controller, InitProgress, Role};
use crate::input::InputState;
use crate::store::{Sparse, Table};
use crate::time::NEVER;
use crate::trigger::GameplayEvent;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Actor {
    pub(crate) body: Body,
    pub(crate) abilities: Sparse<Abilities>,
    pub(crate) state: Sparse<StateMap>,
    pub(crate) input: Sparse<InputState>,
    pub(crate) init: Sparse<InitProgress>,
    pub(crate) role: Role,
    pub(crate) controller: Controller,
    /// How many avatars it has lost, so that a client notices a respawn between two updates.
    pub(crate) deaths: u32,
    /// How many keys calls from outside any script have taken.
    pub(crate) calls: u64,
}

clone_in_place!(Actor { body, abilities, state, input, init, role, controller, deaths, calls });
blank!(StateMap);

impl Actor {
    /// A key for something that the game gives the actor directly.
    #[inline]
    pub(crate) fn next_key(&mut self) -> Key {
        let key = self.coming_key();
        self.calls = self.calls.wrapping_add(1);
        key
    }

    /// What [`Self::next_key`] would give.
    #[inline]
    pub(crate) fn coming_key(&self) -> Key {
        Key(self.body.seed).child(self.calls.wrapping_add(1))
    }

    /// The next tick on which a timer of the actor's is due.
    #[inline]
    pub(crate) fn next_due(&self) -> u64 {
        self.body.effects.next_due().min(self.abilities_due())
    }

    /// The next tick on which a cooldown or a script is due.
    #[inline(always)]
    pub(super) fn abilities_due(&self) -> u64 {
        match self.abilities.used() {
            Some(own) => own.next_due(),
            None => NEVER,
        }
    }
}

impl Record for Actor {
    type Events = Events;

    #[inline]
    fn body(&self) -> &Body {
        &self.body
    }

    #[inline]
    fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }

    fn is_proxy(&self) -> bool {
        self.role == Role::Proxy
    }

    #[inline]
    fn state(&self) -> &StateMap {
        &self.state
    }

    fn state_mut(&mut self) -> &mut StateMap {
        self.state.edit()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Abilities {
    pub(crate) grants: Table<Granted<Instance>>,
    pub(crate) runs: Table<Run>,
    pub(crate) cooldowns: Cooldowns,
    pub(crate) tasks: Sparse<VecDeque<Task>>,
    pub(crate) sets: Sparse<Vec<GrantedSet>>,
    pub(crate) mapping: TagRelationships,
    pub(crate) suspended: bool,
    /// The timeline that it began last.
    pub(crate) timeline: Option<Key>,
    /// The grants that tags or events start or cancel.
    #[serde(skip)]
    pub(crate) reactive: SmallVec<[Key; 1]>,
    /// What a run may be listening to. It is never cleared.
    #[serde(skip)]
    pub(crate) topics: News,
    /// Whether a cooldown may follow an attribute. It is never cleared.
    #[serde(skip)]
    pub(crate) has_rates: bool,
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
    reactive,
    topics,
    has_rates
});
blank!(Abilities);
blank!(VecDeque<Task>);
blank!(Vec<GrantedSet>);

impl Abilities {
    fn next_due(&self) -> u64 {
        self.cooldowns.next_due().min(self.runs.next_due())
    }
}

/// Work that waits for a call that has the game.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    Resume { run: Key },
    Start { grant: Key, event: Option<GameplayEvent> },
}
