//! An actor's record. It holds all of the actor's state; every queue and index outside it, and
//! every field that is not serialized, can be rebuilt from the records.

#[cfg(any(feature = "content", feature = "net"))]
mod difference;
mod lineage;
mod tags;
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) mod validate;
mod view;

#[cfg(feature = "net")]
pub(crate) use lineage::Lease;
pub use lineage::SpawnView;
pub(crate) use lineage::{Lineage, Made, Origin};
pub use tags::TagHolder;
pub use view::{AbilityView, RunView, TimelineView};

use serde::{Deserialize, Serialize};

use crate::ability::{Abilities, CasterRef, Granted, Run};
use crate::cue::Cue;
use crate::effect::{Body, Capture, Record, World};
use crate::id::arena::Resident;
use crate::id::data::StateMap;
use crate::id::{ActorId, GrantId, Key, RunId, StaleActor};
use crate::init::{Controller, InitProgress, Ownership, Role};
use crate::input::InputState;
use crate::store::{Blank, Sparse};
use crate::time::{Moment, NEVER};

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
    pub(crate) lineage: Sparse<Lineage>,
}

clone_in_place!(Actor {
    body,
    abilities,
    state,
    input,
    init,
    role,
    controller,
    deaths,
    calls,
    lineage
});
blank!(StateMap);

impl Actor {
    /// A key for something that the game gives the actor directly.
    #[inline]
    pub(crate) fn next_key(&mut self) -> Key {
        self.calls = self.calls.wrapping_add(1);
        Key(self.body.seed).child(self.calls)
    }

    #[inline]
    pub(crate) fn ownership(&self) -> Ownership {
        Ownership { role: self.role, controller: self.controller }
    }

    /// When its effects or its life, its cooldowns and its runs are next due, on its own clock.
    #[inline]
    fn dues(&self) -> [u64; 3] {
        let life = self.origin().and_then(|origin| origin.ends).map_or(NEVER, Moment::due);
        let own = self.abilities.used().map(|own| [own.cooldowns.next_due(), own.runs.next_due()]);
        let [cooldowns, runs] = own.unwrap_or([NEVER; 2]);
        [self.body.effects.next_due().min(life), cooldowns, runs]
    }

    /// The first tick, from `tick` on, on which one of these or an unscaled expiry is due.
    #[inline]
    fn tick_of(&self, [effects, cooldowns, runs]: [u64; 3], tick: u64) -> u64 {
        let next = self.body.clock().tick_of(effects.min(cooldowns).min(runs), tick);
        next.min(self.body.next_unscaled_expiry())
    }

    pub(crate) fn next_due(&self, tick: u64) -> u64 {
        self.tick_of(self.dues(), tick)
    }

    /// Whether it has tasks queued or init features to move, or is to be despawned.
    pub(crate) fn is_woken(&self) -> bool {
        !self.abilities.tasks.is_empty()
            || self.init.is_woken()
            || self.origin().is_some_and(|origin| origin.is_going)
    }

    /// The lasting cues that are on.
    pub(crate) fn cues(&self, id: ActorId) -> impl Iterator<Item = Cue> {
        let effects = self
            .body
            .effects
            .iter()
            .filter(|effect| !effect.inhibited)
            .flat_map(move |effect| effect.cues(id));
        let runs = self.abilities.runs.iter().flat_map(move |run| run.cues(id));
        effects.chain(runs).filter(|_| self.body.has_avatar)
    }
}

impl Resident for Actor {
    #[inline]
    fn is_spawn(&self) -> bool {
        self.origin().is_some()
    }
}

impl Record for Actor {
    #[inline]
    fn heritage(&self) -> Option<(ActorId, &Capture)> {
        self.origin().map(|origin| (origin.presence.instigator, &*origin.capture))
    }

    #[inline]
    fn body(&self) -> &Body {
        &self.body
    }

    #[inline]
    fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }

    #[inline]
    fn body_mut_and_state(&mut self) -> (&mut Body, &StateMap) {
        (&mut self.body, &self.state)
    }

    #[inline]
    fn is_proxy(&self) -> bool {
        self.role == Role::Proxy
    }

    #[inline]
    fn is_authority(&self) -> bool {
        self.role == Role::Authority
    }

    #[inline]
    fn state(&self) -> &StateMap {
        &self.state
    }

    fn state_mut(&mut self) -> &mut StateMap {
        self.state.edit()
    }
}

/// Which of an actor's timers are due on this tick.
#[derive(Clone, Copy)]
pub(crate) struct Due {
    pub(crate) effects: bool,
    pub(crate) cooldowns: bool,
    pub(crate) runs: bool,
}

impl World<Actor> {
    /// Says what the actor has due, or else books its next visit.
    pub(crate) fn book_visit(&mut self, actor: ActorId) -> Option<Due> {
        let (record, tick) = (self.actors.get(actor).ok()?, self.tick);
        let (dues, now) = (record.dues(), record.body.clock().read(tick));
        let [effects, cooldowns, runs] = dues.map(|due| due <= now);
        let effects = effects || record.body.next_unscaled_expiry() <= tick;
        if effects || cooldowns || runs {
            return Some(Due { effects, cooldowns, runs });
        }
        self.timers.schedule(actor.index(), record.tick_of(dues, tick));
        None
    }

    /// The actor's grants, runs and cooldowns. One that is gone has none.
    #[inline]
    pub(crate) fn abilities(&self, actor: ActorId) -> &Abilities {
        self.actors.get(actor).map_or_else(|_| Abilities::blank(), |record| &record.abilities)
    }

    #[inline]
    pub(crate) fn caster(&self, actor: ActorId) -> Result<CasterRef<'_, Actor>, StaleActor> {
        let record = self.actors.get(actor)?;
        let (ownership, own, body) = (record.ownership(), &*record.abilities, &record.body);
        Ok(CasterRef { actor, ownership, own, body, world: self })
    }

    #[inline]
    pub(crate) fn run(&self, id: RunId) -> Option<&Run> {
        self.abilities(id.actor).runs.get(id.key.0)
    }

    #[inline]
    pub(crate) fn granted(&self, id: GrantId) -> Option<&Granted> {
        self.abilities(id.actor).grants.get(id.key.0)
    }

    /// Each slot's id, or its next id, with its record.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (ActorId, Option<&Actor>)> {
        let slots = self.actors.slots.iter().zip(0..);
        slots.map(|(slot, index)| (ActorId::new(index, slot.generation), slot.record.as_ref()))
    }
}
