//! Puts a whole record into a system: from a snapshot, a save or the network.
// Snapshots need only `reindex`.
#![cfg_attr(not(any(feature = "net", feature = "save")), allow(dead_code))]

use super::{AbilitySystem, Actor, Held, Run};
use crate::ability::{AbilityDef, Cooldown, NetPolicy, Subject};
use crate::effect::{Derived, News};
use crate::id::ActorId;
use crate::init::Role;
use crate::time::{Moment, NEVER, Now};

/// A decoded record contradicts itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Contradiction(pub(crate) &'static str);

pub(crate) fn require(holds: bool, what: &'static str) -> Result<(), Contradiction> {
    if holds { Ok(()) } else { Err(Contradiction(what)) }
}

/// No clock gets this far: over a thousand years at 60 Hz. Near twice this, sums of times saturate.
pub(crate) const LAST_TICK: u64 = 1 << 41;
/// How many hits a periodic effect may be behind, all of which its next step deals.
const MOST_OVERDUE_HITS: f64 = 65_536.0;
/// How many charges may be missing, where the ability has fewer. Each comes back with an event.
const MOST_SPENT: u32 = 1024;

fn check_cooldown(cooldown: &Cooldown) -> Result<(), Contradiction> {
    let charges = match cooldown.subject {
        Subject::Ability(ability, _) => ability.0.definition::<AbilityDef>().charges,
        Subject::Shared(_) => 1,
    };
    require(cooldown.spent <= charges.max(MOST_SPENT), "a cooldown lacks too many charges")
}

impl Actor {
    /// Checks a decoded record against the tick that it will live in, so that no step can be made
    /// to catch up without end.
    pub(crate) fn check_clocks(&self, tick: u64, rate: u32) -> Result<(), Contradiction> {
        let now = Now { tick, turn: self.body.turn, rate };
        let mut hits = self.body.effects.iter().filter_map(|effect| effect.hit);
        let is_timely = hits.all(|hit| {
            now.on(hit.at.is_turns()).since(hit.at) <= hit.length.times(MOST_OVERDUE_HITS)
        });
        require(is_timely, "a periodic effect is far behind the clock")
    }

    /// Checks a decoded record, and works out the fields that are not serialized.
    pub(crate) fn rebuild(&mut self) -> Result<(), Contradiction> {
        let mut derived = Derived::default();
        require(self.body.turn <= LAST_TICK, "the turn is too great")?;
        self.rebuild_state()?;
        self.rebuild_effects(&mut derived)?;
        self.rebuild_abilities(&mut derived)?;
        if self.body.derived.used().is_some()
            || self.body.effects.iter().any(|effect| effect.spec.def().is_reactive)
            || !derived.blocks.is_empty()
        {
            *self.body.derived.edit() = derived;
        }
        Ok(())
    }

    fn rebuild_state(&mut self) -> Result<(), Contradiction> {
        if let Some(state) = self.state.used_mut() {
            // A type may have been renamed.
            state.values.sort_by_key(|data| data.declaration.name);
            let distinct =
                state.values.is_sorted_by(|a, b| a.declaration.name < b.declaration.name);
            require(distinct, "there are two values of one type")?;
        }
        let mut features: smallvec::SmallVec<[_; 16]> =
            self.init.members().iter().map(|member| member.feature.name()).collect();
        features.sort_unstable();
        require(features.is_sorted_by(|a, b| a < b), "a feature is there twice")
    }

    fn rebuild_effects(&mut self, derived: &mut Derived) -> Result<(), Contradiction> {
        for effect in self.body.effects.iter() {
            let def = effect.spec.def();
            require(
                effect.amounts.len() == effect.spec.modifier_count(),
                "an effect has the wrong number of amounts",
            )?;
            let finite = effect.spec.is_finite()
                && effect.amounts.iter().all(|applied| applied.amount.is_finite());
            require(finite, "an effect has a number that is not finite")?;
            require(effect.stacks > 0, "an effect has no stacks")?;
            require(
                effect.hit.is_none_or(|hit| !hit.length.is_too_short_to_repeat()),
                "a period is too short",
            )?;
            let mut timers = effect.end.iter().chain(&effect.hit);
            let agree = timers.all(|timer| timer.at.is_turns() == timer.length.is_turns());
            require(agree, "a timer mixes time and turns")?;
            derived.enter(def, effect.key);
            self.body.heeded |= def.heeds();
            for &tag in def.blocks.iter().filter(|_| !effect.inhibited) {
                derived.blocks.add(tag, |_, _, _| {});
            }
        }
        self.body.count_modifiers();
        Ok(())
    }

    fn rebuild_abilities(&mut self, derived: &mut Derived) -> Result<(), Contradiction> {
        let is_authority = self.role == Role::Authority;
        let Some(own) = self.abilities.used_mut() else { return Ok(()) };
        own.cooldowns.iter().try_for_each(check_cooldown)?;
        own.reactive = Default::default();
        for grant in own.grants.iter_mut() {
            // A client is never sent the fields of an ability that it does not predict.
            let may_lack = !is_authority && grant.def.net != NetPolicy::Predicted;
            let fields = grant.instance.as_ref().map(|code| code.0.ability());
            let fits = fields.map_or(may_lack, |ability| ability == grant.def.ability);
            require(fits, "a grant has another ability's fields")?;
            require(grant.level.is_finite(), "a grant's level is not finite")?;
            grant.running = 0;
            grant.lacks_hooks = grant.instance.as_ref().is_some_and(|code| code.0.lacks_hooks());
            own.has_rates |= grant.def.recharge_rate.is_some();
            if grant.def.is_reactive() {
                own.reactive.push(grant.key);
            }
        }
        own.has_rates |= own.cooldowns.iter().any(Cooldown::may_change_rate);
        for run in own.runs.iter() {
            let grant =
                own.grants.get_mut(run.grant.0).ok_or(Contradiction("a run has no grant"))?;
            grant.running += 1;
            let copy = run.instance.as_ref().map(|code| code.0.ability());
            let fits = run.def.ability == grant.def.ability
                && copy == run.def.concurrent.then_some(run.def.ability);
            require(
                fits && (grant.running == 1 || run.def.concurrent),
                "a run does not fit its grant",
            )?;
            let mapped = run
                .extras
                .held
                .iter()
                .filter_map(|held| if let Held::Block(tag) = held { Some(tag) } else { None });
            run.def
                .blocks
                .iter()
                .chain(mapped)
                .for_each(|&tag| derived.blocks.add(tag, |_, _, _| {}));
            run.interests().for_each(|(_, topic)| own.topics |= topic.news());
        }
        self.body.heeded |= own.topics
            | News::TAGS.when(!own.reactive.is_empty())
            | News::ATTRIBUTES.when(own.has_rates);
        for key in own.runs.keys_where(|_| true) {
            own.runs
                .update(key, |run| run.due = run.timers().map(Moment::tick).min().unwrap_or(NEVER));
        }
        Ok(())
    }
}

impl AbilitySystem {
    /// Makes `record` the actor `id`, whatever its slot held. It sends no events.
    pub(crate) fn install(&mut self, id: ActorId, mut record: Actor) {
        record.body.attributes.share_layout(&mut self.world.layouts);
        self.world.actors.put(id, Some(record));
        self.reindex(id);
    }

    /// Enters an actor whose record was overwritten in every queue and index that needs it.
    pub(crate) fn reindex(&mut self, id: ActorId) {
        let Ok(record) = self.world.actors.get(id) else { return };
        self.world.timers.schedule(id.index(), record.next_due());
        self.agenda.heeded |= News::DEALT.when(record.body.heeded.meets(News::DEALT));
        if !record.abilities.tasks.is_empty() || record.init.is_woken() {
            self.agenda.woken.add(id.index());
        }
        if record.input.needs_pass() {
            self.agenda.input.add(id.index());
        }
        let watched: smallvec::SmallVec<[ActorId; 8]> =
            record.watched().filter(|&other| other != id).collect();
        watched.into_iter().for_each(|other| self.world.watch(id, other));
    }

    /// Wakes the runs that wait on an actor which is not there, as its despawning would have.
    pub(crate) fn wake_if_bereft(&mut self, id: ActorId) {
        let is_bereft = |run: &Run| run.interests().any(|(other, _)| !self.contains(other));
        for run in self.runs_where(id, is_bereft) {
            self.wake_run(run);
        }
    }
}
