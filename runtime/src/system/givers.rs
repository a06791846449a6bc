//! Who gave an actor each of its parts.

use std::collections::BTreeSet;

use super::AbilitySystem;
use crate::ability::Run;
use crate::actor::Actor;
use crate::attribute::Attribute;
use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, FeatureRef, GrantId, Key};
use crate::init::GivenPart;

/// What gave an actor an attribute, an effect or an ability.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Giver {
    /// The [`AbilitySet`](crate::AbilitySet) of this name.
    Set(String),
    /// An effect that lists the ability.
    Effect(EffectRef),
    /// An ability's script.
    Ability(AbilityRef),
    /// An init feature's handler.
    Feature(FeatureRef),
}

impl Actor {
    fn feature_that_gave(&self, part: &GivenPart) -> Option<Giver> {
        self.init.given.iter().find(|it| it.1 == *part).map(|it| Giver::Feature(it.0))
    }
}

impl AbilitySystem {
    pub(super) fn parts(&self, actor: ActorId) -> impl Iterator<Item = GivenPart> {
        self.world.actors.get(actor).into_iter().flat_map(|Actor { body, abilities, .. }| {
            let sets =
                body.attributes.iter().map(|(it, _)| GivenPart::Attributes(it.set().name.into()));
            let effects = body.effects.iter().map(|effect| GivenPart::Effect(effect.key));
            sets.chain(effects).chain(abilities.grants.iter().map(|it| GivenPart::Grant(it.key)))
        })
    }

    /// Notes that `feature` gave the actor the parts that it has beyond those that it `had`.
    pub(super) fn note_given(
        &mut self,
        actor: ActorId,
        feature: FeatureRef,
        had: &BTreeSet<GivenPart>,
    ) {
        let has: BTreeSet<_> = self.parts(actor).collect();
        let Ok(record) = self.world.actors.edit(actor) else { return };
        let given = &mut record.init.edit().given;
        given.retain(|(_, part)| had.contains(part) && has.contains(part));
        given.extend(has.difference(had).map(|part| (feature, part.clone())));
    }

    pub(crate) fn giver_of_attribute(&self, actor: ActorId, attribute: Attribute) -> Option<Giver> {
        let (record, set) = (self.world.actors.get(actor).ok()?, attribute.set());
        let is_it = |held: &Attribute| held.set().identity == set.identity;
        match record.abilities.sets.iter().find(|given| given.attributes.iter().any(is_it)) {
            Some(given) => Some(Giver::Set(given.name.to_string())),
            None => record.feature_that_gave(&GivenPart::Attributes(set.name.into())),
        }
    }

    pub(crate) fn giver_of_effect(&self, id: EffectId) -> Option<Giver> {
        let record = self.world.actors.get(id.actor).ok()?;
        let set = record.abilities.sets.iter().find(|set| set.effects.contains(&id.key));
        let holds = |run: &&Run| run.held_effects().any(|held| held == id);
        let holder = || record.abilities.runs.iter().find(holds).map(|run| run.def.ability);
        (set.map(|set| Giver::Set(set.name.to_string())))
            .or_else(|| holder().or(self.world.effect(id)?.spec.ability).map(Giver::Ability))
            .or_else(|| record.feature_that_gave(&GivenPart::Effect(id.key)))
    }

    pub(crate) fn giver_of_grant(&self, id: GrantId) -> Option<Giver> {
        let record = self.world.actors.get(id.actor).ok()?;
        let Some(Key(giver)) = self.world.granted(id)?.giver() else {
            return record.feature_that_gave(&GivenPart::Grant(id.key));
        };
        let set = record.abilities.sets.iter().find(|set| set.key.0 == giver);
        (set.map(|set| Giver::Set(set.name.to_string())))
            .or_else(|| Some(Giver::Effect(record.body.effects.get(giver)?.spec.effect())))
            .or_else(|| Some(Giver::Ability(record.abilities.runs.get(giver)?.def.ability)))
    }
}
