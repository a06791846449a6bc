//! Puts a whole record into a system: from a snapshot, a save or the network.

use super::run::Held;
use super::{AbilitySystem, Actor};
use crate::effect::Derived;
use crate::id::ActorId;
use crate::time::{Moment, NEVER};

/// A decoded record contradicts itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Contradiction(pub(crate) &'static str);

fn require(holds: bool, what: &'static str) -> Result<(), Contradiction> {
    if holds { Ok(()) } else { Err(Contradiction(what)) }
}

impl Actor {
    /// Checks a decoded record, and works out the fields that are not serialized.
    pub(crate) fn rebuild(&mut self) -> Result<(), Contradiction> {
        let mut derived = Derived::default();
        self.rebuild_effects(&mut derived)?;
        self.rebuild_abilities(&mut derived)?;
        if self.body.derived.used().is_some()
            || !derived.reactive.is_empty()
            || !derived.blocks.is_empty()
        {
            *self.body.derived.edit() = derived;
        }
        Ok(())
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
            if def.is_reactive() {
                derived.reactive.push(effect.key);
            }
            for &tag in def.blocks.iter().filter(|_| !effect.inhibited) {
                derived.blocks.add(tag, |_, _, _| {});
            }
        }
        self.body.count_modifiers();
        Ok(())
    }

    fn rebuild_abilities(&mut self, derived: &mut Derived) -> Result<(), Contradiction> {
        let Some(own) = self.abilities.used_mut() else { return Ok(()) };
        own.reactive.clear();
        for grant in own.grants.iter_mut() {
            let fits =
                grant.instance.as_ref().is_some_and(|code| code.0.ability() == grant.def.ability);
            require(fits, "a grant has another ability's fields")?;
            grant.running = 0;
            own.has_rates |= grant.def.recharge_rate.is_some();
            if grant.def.is_reactive() {
                own.reactive.push(grant.key);
            }
        }
        own.has_rates |= own.cooldowns.iter().next().is_some();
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
            run.interests().for_each(|(_, topic)| own.topics |= topic.bit());
        }
        for key in own.runs.keys_where(|_| true) {
            own.runs
                .update(key, |run| run.due = run.timers().map(Moment::tick).min().unwrap_or(NEVER));
        }
        Ok(())
    }
}

impl AbilitySystem {
    /// Makes `record` the actor `id`, whatever its slot held. It sends no events.
    pub(crate) fn install(&mut self, id: ActorId, record: Actor) {
        self.world.actors.put(id, Some(record));
        self.reindex(id);
    }

    /// Enters an actor whose record was overwritten in every queue and index that needs it.
    pub(crate) fn reindex(&mut self, id: ActorId) {
        let Ok(record) = self.world.actors.get(id) else { return };
        self.world.timers.schedule(id.index(), record.next_due());
        if !record.abilities.tasks.is_empty() || record.init.is_woken() {
            self.agenda.woken.add(id);
        }
        if record.input.needs_pass() {
            self.agenda.input.add(id);
        }
        let watched: smallvec::SmallVec<[ActorId; 8]> =
            record.watched().filter(|&other| other != id).collect();
        watched.into_iter().for_each(|other| self.world.watch(id, other));
    }
}
