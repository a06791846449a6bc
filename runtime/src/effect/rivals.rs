//! Of effects that are rivals, only the strongest counts. The others are inhibited until it goes.

use smallvec::SmallVec;

use super::active::ActiveEffect;
use super::definition::EffectDef;
use super::derived::EffectIndex;
use super::world::{Body, Record, World};
use crate::attribute::Write;
use crate::id::{ActorId, EffectId, Key};
use crate::tag::Tag;

/// Which effects compete with one.
#[derive(Clone, Copy)]
pub(crate) enum Rivals {
    OwnKind,
    /// Those that name the same tag.
    Group(Tag),
}

impl EffectDef {
    fn rival_group(&self) -> Option<u64> {
        Some(match self.rivals? {
            Rivals::OwnKind => self.effect.0.identity,
            Rivals::Group(tag) => tag.hash_bits(),
        })
    }
}

impl Body {
    /// The declared `strength`, or else by how much the first modifier alone would move its base.
    fn strength(&self, effect: &ActiveEffect) -> f64 {
        /// Stands in for a base that would make every percentage count for nothing.
        const NOMINAL_BASE: f32 = 100.0;
        let (spec, stacks) = (&effect.spec, effect.stacks);
        if let Some(strength) = &spec.def().strength {
            return f64::from(strength.of_spec(spec)) * f64::from(stacks);
        }
        let Some(first) = effect.amounts.first() else { return 0.0 };
        let (stat, operation) = spec.modifier(0);
        let base = match stat.attribute() {
            Some(attribute) => self.attributes.read(attribute).map_or(0.0, |it| it.base),
            None => 1.0,
        };
        let base = f64::from(if base == 0.0 { NOMINAL_BASE } else { base });
        let new = Write { operation, amount: first.amount, stacks }.apply(base);
        new.map_or(f64::MAX, |new| (new - base).abs())
    }

    /// The strongest of each group, among those that tags do not inhibit. The older wins a tie.
    fn winners(&self) -> SmallVec<[(u64, f64, &ActiveEffect); 4]> {
        let mut winners = SmallVec::<[(u64, f64, _); 4]>::new();
        for effect in self.effects_in(EffectIndex::HasRivals) {
            let def = effect.spec.def();
            let Some(group) = def.rival_group().filter(|_| def.ongoing.is_met(&self.tags)) else {
                continue;
            };
            let entry = (group, self.strength(effect), effect);
            match winners.iter_mut().find(|winner| winner.0 == group) {
                Some(winner) if entry.1 > winner.1 => *winner = entry,
                Some(_) => {}
                None => winners.push(entry),
            }
        }
        winners
    }

    /// The rival that keeps `effect` from counting. It need not have been added yet.
    pub(crate) fn stronger_than(&self, effect: &ActiveEffect) -> Option<&ActiveEffect> {
        let group = effect.spec.def().rival_group()?;
        let (_, strength, winner) = self.winners().into_iter().find(|it| it.0 == group)?;
        (winner.key != effect.key && strength >= self.strength(effect)).then_some(winner)
    }

    /// The rivals that must be switched, with whether each is inhibited now.
    pub(super) fn misranked(&self) -> SmallVec<[(Key, bool); 4]> {
        let winners = self.winners();
        let wins = |effect: &ActiveEffect| winners.iter().any(|it| it.2.key == effect.key);
        let wrong = self.effects_in(EffectIndex::HasRivals).filter(|it| wins(it) == it.inhibited);
        wrong.map(|effect| (effect.key, effect.inhibited)).collect()
    }
}

impl<R: Record> World<R> {
    /// Makes the changes `first` and `last` to an effect of `def` from `source`. Between them its
    /// rivals are switched, so that neither a value nor a tag dips while one takes over from another.
    #[inline(always)]
    pub(super) fn with_rivals(
        &mut self,
        actor: ActorId,
        (def, source): (&EffectDef, Option<ActorId>),
        first: impl FnOnce(&mut Self),
        last: impl FnOnce(&mut Self),
    ) {
        let swap = def.rivals.and_then(|_| self.begin_swap(actor));
        first(self);
        if def.rivals.is_some() {
            self.switch_rivals(actor);
        }
        last(self);
        if swap.is_some() {
            self.end_swap(swap, source);
        }
        if def.scales_time {
            self.follow_time_scale(actor);
        }
    }

    fn switch_rivals(&mut self, actor: ActorId) {
        let Ok(body) = self.body(actor) else { return };
        let mut switches = body.misranked();
        switches.retain(|(key, _)| !body.summary().pinned.contains(key));
        switches.sort_by_key(|&(_, is_inhibited)| !is_inhibited);
        for (key, was_inhibited) in switches {
            self.inhibit(EffectId { actor, key }, !was_inhibited);
        }
    }

    /// Ranks the actor's rivals again, after a change of its tags or bases. One that takes over from
    /// another keeps its phase, or a group would hit twice in a period. Any other resumes.
    pub(crate) fn rank_rivals(&mut self, actor: ActorId) {
        let has_rivals = |it: &&Body| it.derived.has(EffectIndex::HasRivals);
        let Some(body) = self.body(actor).ok().filter(has_rivals) else { return };
        let switches = body.misranked();
        let Some(&(first, _)) = switches.first().filter(|_| !self.is_proxy(actor)) else { return };
        let group = |key: Key| body.effects.get(key.0).and_then(|it| it.spec.def().rival_group());
        let takes_over = |key| switches.iter().any(|it| !it.1 && group(it.0) == group(key));
        let resumed = switches.iter().filter(|&&(key, is_off)| is_off && !takes_over(key));
        let resumed: SmallVec<[_; 2]> = resumed.map(|&(key, _)| EffectId { actor, key }).collect();
        // Updating one ranks them all.
        self.update_effect(EffectId { actor, key: first }, |_| {});
        for id in resumed {
            if self.effect(id).is_some_and(|effect| !effect.inhibited) {
                self.resume(id);
            }
        }
    }
}
