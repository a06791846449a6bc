//! Changes a grant's level, and remembers it for when the grant is taken and given back.

use serde::{Deserialize, Serialize};

use super::caster::Caster;
use super::granted::Granted;
use super::run::Run;
use super::state::Abilities;
use crate::effect::Record;
use crate::event::Event;
use crate::id::{AbilityRef, ActorId, GrantId, Key};

/// The level that the game has given an ability which a set, an effect or a run gave.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rank {
    pub(crate) ability: AbilityRef,
    pub(crate) item: Option<ActorId>,
    /// The level at which it was given. A giver that lists another means that one.
    pub(crate) listed: f32,
    pub(crate) level: f32,
}

blank!(Vec<Rank>);

impl Rank {
    fn is_of(&self, grant: &Granted) -> bool {
        (self.ability, self.item) == (grant.def.ability, grant.item) && grant.giver().is_some()
    }
}

impl Abilities {
    /// The level that a new grant had when it was taken back.
    pub(super) fn rank_of(&self, grant: &Granted) -> Option<f32> {
        let mut ranks = self.ranks.iter();
        ranks.find(|rank| rank.is_of(grant) && rank.listed == grant.level).map(|rank| rank.level)
    }
}

impl<R: Record> Caster<'_, R> {
    pub(crate) fn set_level(&mut self, key: Key, level: f32) {
        if let Some(grant) = self.own.grants.get(key.0).filter(|it| it.giver().is_some()) {
            let ranks = self.own.ranks.edit();
            let earlier = ranks.iter().find(|it| it.is_of(grant) && it.level == grant.level);
            let listed = earlier.map_or(grant.level, |rank| rank.listed);
            let is_there = |item| self.world.actors.get(item).is_ok();
            ranks.retain(|rank| !rank.is_of(grant) && rank.item.is_none_or(is_there));
            ranks.push(Rank { ability: grant.def.ability, item: grant.item, listed, level });
        }
        self.move_level(key, level);
    }

    /// Gives a grant the input and tags of the entry that its giver now has for it, and `level`
    /// unless the game has set one. Says whether that changed it.
    #[cfg(feature = "save")]
    pub(crate) fn relist(&mut self, key: Key, entry: &Granted, level: Option<f32>) -> bool {
        let Some(grant) = self.own.grants.get_mut(key.0) else { return false };
        let is_rebound = grant.bind_as(entry);
        let is_ranked = self.own.ranks.iter().any(|it| it.is_of(grant) && it.level == grant.level);
        let level = level.filter(|&level| !is_ranked && level != grant.level);
        level.into_iter().for_each(|level| self.move_level(key, level));
        is_rebound || level.is_some()
    }

    fn move_level(&mut self, key: Key, level: f32) {
        let mut pending = vec![(key, self.own.grants.get(key.0).map(|grant| grant.level))];
        while let Some((key, old)) = pending.pop() {
            self.relevel(key, old, level, &mut pending);
        }
    }

    /// Moves a grant that is at the level `old`, and the effects that it has lent that level. It adds
    /// the grants that those give to `pending`.
    fn relevel(
        &mut self,
        key: Key,
        old: Option<f32>,
        level: f32,
        pending: &mut Vec<(Key, Option<f32>)>,
    ) {
        let (actor, grant) = (self.actor, self.own.grants.get_mut(key.0));
        let Some(grant) = grant.filter(|it| Some(it.level) == old && it.level != level) else {
            return;
        };
        grant.level = level;
        let (ability, grant) = (grant.def.ability, GrantId { actor, key });
        self.world.events.push(Event::LevelChanged { actor, level, ability, grant });
        for id in self.own.runs.in_group(key.0).flat_map(Run::held_effects) {
            let spec = self.world.effect(id).map(|effect| &effect.spec);
            let Some(spec) = spec.filter(|it| it.level == old && it.source == Some(actor)) else {
                continue;
            };
            pending.extend(
                id.grants(spec.def()).filter(|it| it.actor == actor).map(|it| (it.key, old)),
            );
            self.world.set_effect_level(id, level);
        }
    }
}
