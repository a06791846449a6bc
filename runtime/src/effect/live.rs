//! Which lasting effects follow which attributes, so that a change visits only those that read it.

use smallvec::SmallVec;

use super::active::ActiveEffect;
use super::derived::EffectIndex;
use super::magnitude::{Origin, Part, Side};
use super::spec::EffectSpec;
use super::world::{Body, Record, World};
use crate::attribute::Attribute;
use crate::event::EffectError;
use crate::id::hash::mix;
use crate::id::{ActorId, EffectId, Key};
use crate::store::{Row, Table};

type ActorAttribute = (ActorId, Attribute);

/// What a live magnitude reads of an actor: one attribute, or `None` for code, which may read any.
pub(crate) type Input = Option<Attribute>;

/// What ties an effect to an attribute.
#[derive(Clone, Copy)]
enum Tie {
    /// Of the actor in this slot, or else of the effect's target.
    Reads(Option<usize>, Input),
    Changes(Attribute),
}

impl Tie {
    #[inline]
    fn group(self) -> u64 {
        match self {
            Self::Reads(slot, input) => {
                mix(input.map_or(0, Attribute::identity), slot.map_or(0, |slot| slot as u64 + 1))
            }
            Self::Changes(attribute) => attribute.identity(),
        }
    }
}

#[derive(Clone, Copy)]
struct Link {
    key: u64,
    group: u64,
    effect: Key,
}

impl Row for Link {
    #[inline]
    fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    fn group(&self) -> u64 {
        self.group
    }
}

/// The ties of one actor's effects.
#[derive(Default)]
pub(super) struct Links {
    rows: Table<Link>,
}

clone_in_place!(Links { rows });

impl Links {
    pub(super) fn add(&mut self, effect: Key, spec: &EffectSpec) {
        let mut ordinal = 0;
        let mut link = |tie: Tie| {
            ordinal += 1;
            self.rows.push(Link { key: effect.child(ordinal).0, group: tie.group(), effect });
        };
        spec.for_inputs(|slot, input| link(Tie::Reads(slot, input)));
        let changed = spec.def().live_modifiers().filter_map(|modifier| modifier.stat.attribute());
        changed.for_each(|attribute| link(Tie::Changes(attribute)));
    }

    pub(super) fn remove(&mut self, effect: Key) {
        (1..).map_while(|ordinal| self.rows.remove(effect.child(ordinal).0)).for_each(drop);
    }
}

impl Body {
    fn tied(&self, tie: Tie) -> impl Iterator<Item = &ActiveEffect> {
        let links = self.derived.links.rows.in_group(tie.group());
        links.filter_map(|link| self.effects.get(link.effect.0))
    }

    /// The effects that read `input` of the actor in `slot`, which `is_own` or not.
    fn readers(
        &self,
        slot: usize,
        is_own: bool,
        input: Input,
    ) -> impl Iterator<Item = &ActiveEffect> {
        let as_target = is_own.then(|| self.tied(Tie::Reads(None, input)));
        self.tied(Tie::Reads(Some(slot), input)).chain(as_target.into_iter().flatten())
    }
}

impl EffectSpec {
    pub(super) fn actor_on(&self, side: Side, target: ActorId) -> Option<ActorId> {
        match side {
            Side::Source => self.source,
            Side::Item => self.item,
            Side::Target => Some(target),
        }
    }

    /// Visits what it follows while it lasts. The target is given as `None`.
    fn for_inputs(&self, mut visit: impl FnMut(Option<usize>, Input)) {
        let mut read = |side, input| match (side, self.source, self.item) {
            (Side::Target, ..) => visit(None, input),
            (Side::Source, Some(actor), _) | (Side::Item, _, Some(actor)) => {
                visit(Some(actor.index()), input);
            }
            _ => {}
        };
        for input in self.def().live_modifiers().flat_map(|modifier| modifier.amount.inputs()) {
            match input.origin {
                Origin::Attribute(side, attribute) => read(side, Some(attribute)),
                Origin::Code(_) => {
                    [Side::Target, Side::Source, Side::Item]
                        .into_iter()
                        .for_each(|it| read(it, None));
                }
                _ => {}
            }
        }
    }

    /// Each attribute that it keeps changing, with the current value that it follows.
    fn live_reads(&self, target: ActorId) -> impl Iterator<Item = (Attribute, ActorAttribute)> {
        // A value for other tags than the spec's is not the one that the spec reads.
        let live = self.def().live_modifiers().filter(|it| it.scope.is_met(&self.scope()));
        let inputs =
            live.flat_map(|modifier| modifier.amount.inputs().map(move |it| (modifier, it)));
        inputs.filter_map(move |(modifier, input)| {
            let (Origin::Attribute(side, read), Part::Current | Part::Bonus) =
                (input.origin, input.part)
            else {
                return None;
            };
            Some((modifier.stat.attribute()?, (self.actor_on(side, target)?, read)))
        })
    }
}

impl<R: Record> World<R> {
    /// Lists `actor` as a follower of all that `spec` reads.
    pub(super) fn watch_inputs(&mut self, actor: ActorId, spec: &EffectSpec) {
        let own = actor.index();
        spec.for_inputs(|slot, input| self.followers.add(slot.unwrap_or(own), input, own));
    }

    /// As [`Self::watch_inputs`], for each effect of a record that has been put in whole.
    pub(crate) fn watch_all_inputs(&mut self, actor: ActorId) {
        let (own, Ok(record)) = (actor.index(), self.actors.get(actor)) else { return };
        for ActiveEffect { spec, .. } in record.body().effects_in(EffectIndex::FollowsAttributes) {
            spec.for_inputs(|slot, input| self.followers.add(slot.unwrap_or(own), input, own));
        }
    }

    /// Ties a stack to the inputs of the spec that it has now.
    pub(super) fn relink(&mut self, id: EffectId) {
        let Ok((effects, holder)) = self.holder(id.actor) else { return };
        if let Some(effect) = effects.get(id.key.0) {
            holder.derived.links.remove(id.key);
            holder.derived.links.add(id.key, &effect.spec);
        }
    }

    /// Whether an effect may read what has `changed`, which is every attribute if it is `None`.
    #[inline]
    pub(crate) fn is_followed(&self, actor: ActorId, changed: Input) -> bool {
        self.followers.has_any(actor.index(), |input| concerns(changed, input))
    }

    /// Visits the effects that read what has `changed` on the actor in `slot`, with their order.
    /// One may come more than once.
    pub(crate) fn for_readers(
        &mut self,
        slot: usize,
        changed: Input,
        mut visit: impl FnMut(EffectId, u32),
    ) {
        let actors = &self.actors;
        let cares = |follower: usize, input| {
            let Some(actor) = actors.id_at(follower) else { return false };
            let bodies = actors.get(actor).into_iter().map(R::body);
            let readers = bodies.flat_map(|body| body.readers(slot, follower == slot, input));
            readers.map(|it| visit(EffectId { actor, key: it.key }, it.order)).count() > 0
        };
        self.followers.retain(slot, |input| concerns(changed, input), cares);
    }

    /// Refuses a live modifier that reads a value which depends on the one that it changes.
    pub(super) fn refuse_cycles(
        &self,
        target: ActorId,
        spec: &EffectSpec,
    ) -> Result<(), EffectError> {
        let inputs_of = |(actor, attribute): ActorAttribute| {
            let tied =
                self.body(actor).into_iter().flat_map(move |it| it.tied(Tie::Changes(attribute)));
            let specs = tied.map(|effect| &effect.spec).chain((actor == target).then_some(spec));
            let reads = specs.flat_map(move |spec| spec.live_reads(actor));
            let through_formulas = attribute.definition().sources().map(move |it| (actor, it));
            reads.filter(move |it| it.0 == attribute).map(|it| it.1).chain(through_formulas)
        };
        for (changed, read) in spec.live_reads(target) {
            let mut found: SmallVec<[ActorAttribute; 16]> = smallvec::smallvec![read];
            let mut next = 0;
            while let Some(&place) = found.get(next) {
                if place == (target, changed) {
                    return Err(EffectError::Cycle(changed));
                }
                next += 1;
                for input in inputs_of(place) {
                    // Most inputs depend on nothing, and would only make the list long.
                    let leads_on = input == (target, changed) || inputs_of(input).next().is_some();
                    if leads_on && !found.contains(&input) {
                        found.push(input);
                    }
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn concerns(changed: Input, input: Input) -> bool {
    changed.zip(input).is_none_or(|(changed, input)| changed == input)
}
