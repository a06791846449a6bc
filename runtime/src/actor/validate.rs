//! Checks a record that a save or the network has brought, and works out what is not serialized.

use super::Actor;
use crate::ability::{AbilityDef, Cooldown, MAX_CHARGES, NetPolicy, Run, Subject};
use crate::effect::Derived;
use crate::init::Role;
use crate::store::Sparse;
use crate::time::{MAX_TIME_SCALE, Now, PARTS};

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
const MAX_OVERDUE_HITS: f64 = 65_536.0;

fn check_cooldown(cooldown: &Cooldown) -> Result<(), Contradiction> {
    let charges = match cooldown.subject {
        Subject::Ability(ability, _) => ability.0.definition::<AbilityDef>().charges,
        Subject::Shared(_) => 1,
    };
    require(cooldown.spent <= charges.max(MAX_CHARGES), "a cooldown lacks too many charges")
}

impl Actor {
    /// Checks a decoded record against the tick that it will live in, so that no step can be made
    /// to catch up without end.
    pub(crate) fn check_clocks(&self, tick: u64, rate: u32) -> Result<(), Contradiction> {
        let now = Now { tick, turn: self.body.turn, rate, clock: self.body.clock() };
        require(now.reading() <= 2 * LAST_TICK * PARTS, "the actor's clock is too far ahead")?;
        let mut hits = self.body.effects.iter().filter_map(|effect| effect.hit);
        let is_timely = hits.all(|hit| {
            now.on(hit.at.is_turns()).since(hit.at) <= hit.length.times(MAX_OVERDUE_HITS)
        });
        require(is_timely, "a periodic effect is far behind the clock")
    }

    /// Checks a decoded record, and works out the fields that are not serialized.
    pub(crate) fn rebuild(&mut self) -> Result<(), Contradiction> {
        require(self.body.turn <= LAST_TICK, "the turn is too great")?;
        let mut scales = self.body.time.iter().flat_map(|time| [time.base, time.clock.scale()]);
        let is_sound = scales.all(|scale| (0.0..=MAX_TIME_SCALE).contains(&scale));
        require(is_sound, "the time scale is out of range")?;
        let path = self.origin().and_then(|origin| origin.presence.path);
        require(path.is_none_or(|path| path.is_sound()), "a spawn's path is unsound")?;
        self.rebuild_state()?;
        self.check_effects()?;
        self.check_abilities()?;
        self.rebuild_indexes();
        self.body.count_modifiers();
        Ok(())
    }

    fn rebuild_indexes(&mut self) {
        let mut derived = Sparse::<Derived>::default();
        self.body.effects.iter().for_each(|it| derived.add_effect(&it.spec, it.key));
        let active = self.body.effects.iter().filter(|effect| !effect.inhibited);
        let of_effects = active.flat_map(|effect| effect.spec.def().blocks).copied();
        let of_runs = self.abilities.runs.iter().flat_map(Run::blocks);
        let blocks = of_effects.chain(of_runs).chain(self.body.summary().blocks.iter().copied());
        blocks.for_each(|tag| derived.edit().blocks.add(tag, |_, _, _| {}));
        if let Some(old) = self.body.derived.used_mut().filter(|old| old.summary.used().is_some()) {
            derived.edit().summary = std::mem::take(&mut old.summary);
        }
        self.body.derived = derived;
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

    fn check_effects(&self) -> Result<(), Contradiction> {
        for effect in self.body.effects.iter() {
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
            let agree = effect.hit.is_none_or(|hit| hit.at.is_turns() == hit.length.is_turns());
            require(agree && effect.life.is_sound(), "a timer mixes time and turns")?;
        }
        let finite = self.body.summary().modifiers.iter().all(|(_, it)| it.amount.is_finite());
        require(finite, "a hidden modifier is not finite")
    }

    fn check_abilities(&mut self) -> Result<(), Contradiction> {
        let is_authority = self.role == Role::Authority;
        let Some(own) = self.abilities.used_mut() else { return Ok(()) };
        own.cooldowns.iter().try_for_each(check_cooldown)?;
        let mut rates = own.pace.iter().flat_map(|pace| [pace.planned_rate, pace.rate]);
        require(rates.all(|it| it > 0.0 && it.is_finite()), "a timeline's rate is unsound")?;
        require(own.ranks.iter().all(|it| it.level.is_finite()), "a rank is not finite")?;
        own.rebuild();
        for grant in own.grants.iter() {
            // A client is never sent the fields of an ability that it does not predict.
            let may_lack = !is_authority && grant.def.net != NetPolicy::Predicted;
            let fields = grant.instance.as_ref().map(|code| code.0.base());
            let fits = fields.map_or(may_lack, |ability| ability == grant.def.base);
            require(fits, "a grant has another ability's fields")?;
            require(grant.level.is_finite(), "a grant's level is not finite")?;
        }
        for run in own.runs.iter() {
            let grant = own.grants.get(run.grant.0).ok_or(Contradiction("a run has no grant"))?;
            let copy = run.instance.as_ref().map(|code| code.0.base());
            let fits = run.def.ability == grant.def.ability
                && copy == run.def.concurrent.then_some(run.def.base)
                && (grant.running == 1 || run.def.concurrent);
            require(fits, "a run does not fit its grant")?;
        }
        Ok(())
    }
}
