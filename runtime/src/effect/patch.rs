//! Fits a saved effect to its declaration, which may have been edited since.

use serde::{Deserialize, Serialize};

use super::active::{ActiveEffect, Applied};
use super::definition::{EffectDef, FieldDef};
use super::formula::Op;
use super::lifetime::{Lifetime, Timer};
use super::magnitude::{Magnitude, Origin, Timing};
use super::modifier::StatModifier;
use super::world::{Body, Record, World};
use crate::attribute::{Attribute, Operation};
use crate::event::EffectError;
use crate::id::EffectId;
use crate::id::hash::{hash_name, mix};
use crate::time::Span;

/// What an active effect's numbers and timers mean.
#[derive(Serialize, Deserialize)]
pub(crate) struct Layout {
    modifiers: Vec<SavedModifier>,
    timed: bool,
    periodic: bool,
    /// The period's unit, and a hash of what counts those. Where it is absent, it is taken as
    /// unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    period: Option<(Span, Option<u64>)>,
    stack_limit: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedModifier {
    attribute: String,
    operation: Operation,
    /// The attribute or the field that its amount comes from.
    reads: Option<String>,
    /// A hash of the rest of its amount.
    recipe: u64,
}

fn recipe(amount: &Magnitude, def: &EffectDef) -> u64 {
    let number = |hash, number: f32| mix(hash, number.to_bits().into());
    // A saved field follows the value that its pack gives it, and so must what reads it.
    let with_defaults = |hash, fields: &[FieldDef]| {
        let defaults =
            fields.iter().filter_map(|it| it.default.filter(|_| def.effect.0.is_loaded()));
        defaults.fold(hash, |hash, default| mix(hash, hash_name(&default().to_string())))
    };
    let origin = match amount.origin {
        Origin::Constant(value) => number(0, value),
        Origin::Curve(keys, interpolation) => keys
            .iter()
            .fold(interpolation.mix_into(1), |hash, key| number(number(hash, key.0), key.1)),
        Origin::Row(row) => hash_name(&row.name().to_ascii_lowercase()),
        Origin::Field(index) => with_defaults(3, def.fields.get(index..=index).unwrap_or(&[])),
        Origin::AbilityField(_) => 3,
        Origin::Attribute(side, _) => mix(4, side as u64),
        Origin::Code(_) => with_defaults(5, def.fields),
        Origin::Level => 6,
        Origin::Formula(ops) => ops.iter().fold(7, |hash, op| match op {
            Op::Number(value) => number(mix(hash, 0), *value),
            Op::Call(function) => mix(mix(hash, 1), *function as u64),
            Op::Read(input) => mix_named(hash, input, def),
        }),
    };
    let reading = mix(mix(origin, amount.part as u64), amount.live.into());
    number(number(reading, amount.factor), amount.offset)
}

/// Adds the recipe of `amount` to a hash, with the name that it reads.
fn mix_named(hash: u64, amount: &Magnitude, def: &EffectDef) -> u64 {
    mix(mix(hash, recipe(amount, def)), hash_name(&name(amount, def).unwrap_or_default()))
}

fn period(def: &EffectDef) -> Option<(Span, Option<u64>)> {
    def.period.map(|Timing { unit, count }| (unit, count.map(|it| mix_named(0, &it, def))))
}

/// The attribute or the field that `amount` is.
fn name(amount: &Magnitude, def: &EffectDef) -> Option<String> {
    match amount.origin {
        Origin::Attribute(_, attribute) => Some(attribute.to_string()),
        Origin::Field(index) => def.fields.get(index).map(|field| field.name.into()),
        _ => None,
    }
}

impl SavedModifier {
    fn new(modifier: &StatModifier, def: &EffectDef) -> Self {
        let reads = name(&modifier.amount, def);
        let (attribute, operation) = (modifier.stat.to_string(), modifier.operation);
        Self { attribute, operation, reads, recipe: recipe(&modifier.amount, def) }
    }

    fn is(&self, modifier: &StatModifier, def: &EffectDef) -> bool {
        let reads = self.reads.as_deref().unwrap_or_default();
        (self.operation, self.recipe) == (modifier.operation, recipe(&modifier.amount, def))
            && match modifier.stat.attribute() {
                Some(attribute) => Attribute::find(&self.attribute) == Ok(attribute),
                None => self.attribute == modifier.stat.to_string(),
            }
            && match modifier.amount.origin {
                Origin::Attribute(_, attribute) => Attribute::find(reads) == Ok(attribute),
                Origin::Field(index) => def.fields.get(index).is_some_and(|field| {
                    field.name == reads || field.renamed_from.contains(&reads)
                }),
                _ => true,
            }
    }
}

/// How a saved layout leads to the present one.
pub(crate) struct Refit {
    /// For each declared modifier, where its amount was, unless it is new or edited.
    places: Vec<Option<usize>>,
    saved_amounts: usize,
    saved_timers: (bool, bool),
    saved_limit: u32,
    has_new_period: bool,
    /// Whether the effect does anything else than it did. A new order does not count.
    pub(crate) is_edited: bool,
}

impl Layout {
    /// Far more than any declaration has. It bounds the search in [`Self::refit`].
    const MAX_MODIFIERS: usize = 1024;

    pub(crate) fn of(def: &EffectDef) -> Self {
        Self {
            modifiers: def.modifiers.iter().map(|each| SavedModifier::new(each, def)).collect(),
            timed: def.is_timed(),
            periodic: def.period.is_some(),
            period: period(def),
            stack_limit: def.stack_limit(),
        }
    }

    pub(crate) fn refit(&self, def: &EffectDef) -> Refit {
        let mut places = Vec::new();
        for modifier in def.modifiers {
            let mut saved = self.modifiers.iter().enumerate().take(Self::MAX_MODIFIERS);
            let found =
                saved.find(|&(at, saved)| !places.contains(&Some(at)) && saved.is(modifier, def));
            places.push(found.map(|(at, _)| at));
        }
        let (saved_amounts, saved_timers) = (self.modifiers.len(), (self.timed, self.periodic));
        let has_new_period = self.period.is_some() && self.period != period(def);
        let is_edited = places.contains(&None)
            || has_new_period
            || places.len() != saved_amounts
            || saved_timers != (def.is_timed(), def.period.is_some());
        let saved_limit = self.stack_limit;
        Refit { places, saved_amounts, saved_timers, saved_limit, has_new_period, is_edited }
    }
}

impl EffectDef {
    pub(crate) fn is_timed(&self) -> bool {
        self.duration.is_some()
    }

    fn stack_limit(&self) -> u32 {
        self.stacking.map_or(1, |stacking| stacking.limit)
    }
}

impl Refit {
    /// Whether the declaration that was saved could have made `effect`. One that has lost some of
    /// its added modifiers still has their amounts.
    pub(crate) fn explains(&self, effect: &ActiveEffect, has_loss: bool) -> bool {
        let amounts = self.saved_amounts + effect.spec.extra_modifiers().len();
        (effect.amounts.len() == amounts || has_loss && effect.amounts.len() > amounts)
            && (effect.life.length().is_some(), effect.hit.is_some()) == self.saved_timers
            && effect.stacks <= self.saved_limit
    }

    /// Puts the amounts where they now belong, and says whether the stacks or the inhibition had to
    /// change. New amounts and timers wait for [`World::finish_refit`].
    pub(crate) fn begin(&self, effect: &mut ActiveEffect) -> bool {
        let def = effect.spec.def();
        let kept = self.places.iter().map(|at| at.map_or(0.0, |at| effect.amounts[at].amount));
        let added = effect.spec.extra_modifiers().iter().map(|&(.., amount)| amount);
        let amounts = kept.chain(added).map(|amount| Applied { amount, counted: false });
        effect.amounts = amounts.collect();
        let before = (effect.stacks, effect.inhibited);
        effect.drop_stacks(effect.stacks.saturating_sub(def.stack_limit()));
        effect.inhibited &= def.follows_tags || def.rivals.is_some();
        before != (effect.stacks, effect.inhibited)
    }

    pub(crate) fn is_new(&self, modifier: usize) -> bool {
        self.places.get(modifier) == Some(&None)
    }
}

impl Body {
    /// Works out again which modifiers count, apart from those that `is_pending`.
    pub(crate) fn choose_counted(&mut self, is_pending: impl Fn(&ActiveEffect, usize) -> bool) {
        for effect in self.effects.iter_mut() {
            for index in 0..effect.amounts.len() {
                effect.amounts[index].counted =
                    effect.should_count(index, &self.tags) && !is_pending(effect, index);
            }
        }
    }
}

impl<R: Record> World<R> {
    /// Works out the amounts and timers that an edit added, as if the effect were applied now.
    pub(crate) fn finish_refit(&mut self, id: EffectId, refit: &Refit) -> Result<(), EffectError> {
        let Some(effect) = self.effect(id) else { return Ok(()) };
        let (def, now) = (effect.spec.def(), self.now(id.actor));
        let cx = self.for_effect(self.body(id.actor)?, &effect.spec);
        let mut amounts = effect.amounts.clone();
        for (index, modifier) in def.modifiers.iter().enumerate() {
            if refit.is_new(index) {
                amounts[index].amount = modifier.amount(|| cx)?;
            }
        }
        let mut life = effect.life;
        match (&def.duration, life.left(now).zip(life.length())) {
            (None, _) => life = Lifetime::Infinite,
            // The edit may have put it on another clock.
            (Some(_), Some((left, length))) => life.set(def, now, left, length),
            (Some(duration), None) => {
                let scale = def.duration_scale.as_ref().map_or(Ok(1.0), |it| cx.evaluate(it))?;
                life = Lifetime::new(def, now, Some(duration.length(|| cx, scale, now)?));
            }
        }
        let hit = match (&def.period, effect.hit) {
            (Some(period), kept) if kept.is_none() || refit.has_new_period => {
                let new = Timer::starting(now, period.length(|| cx, 1.0, now)?);
                // The hit that is coming is not put off.
                let kept = kept.filter(|kept| kept.is_on_clock_of(new));
                Some(Timer { at: kept.map_or(new.at, |kept| kept.at.min(new.at)), ..new })
            }
            (period, kept) => kept.filter(|_| period.is_some()),
        };
        if hit.is_some_and(|hit| hit.length.is_too_short_to_repeat()) {
            return Err(EffectError::PeriodTooShort);
        }
        self.update_effect(id, |effect| {
            (effect.amounts, effect.life, effect.hit) = (amounts, life, hit)
        });
        Ok(())
    }
}
