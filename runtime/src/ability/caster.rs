//! All that the rules of an ability can reach: one actor's abilities, and the world of effects.
//!
//! They cannot run a script, ask the game, react to an event or touch another actor's abilities.
//! A rule that would end runs returns them, and the system calls their `end` hooks.

use super::granted::Granted;
use super::recharge::Backdating;
use super::state::{Abilities, Task};
use crate::effect::{Body, EffectSpec, Record, World};
use crate::id::{ActorId, StaleActor};
use crate::init::Ownership;
use crate::store::Worklist;

/// One actor's abilities, lent out of its record.
pub(crate) struct Caster<'a, R> {
    pub(crate) actor: ActorId,
    pub(crate) ownership: Ownership,
    pub(crate) own: &'a mut Abilities,
    pub(crate) world: &'a mut World<R>,
    /// The slots of the actors that have tasks queued.
    pub(crate) woken: &'a mut Worklist,
    /// Only a server or a client has it.
    pub(crate) backdating: Option<&'a mut Backdating>,
}

/// As [`Caster`], for the rules that only read.
pub(crate) struct CasterRef<'a, R> {
    pub(crate) actor: ActorId,
    pub(crate) ownership: Ownership,
    pub(crate) own: &'a Abilities,
    pub(crate) body: &'a Body,
    pub(crate) world: &'a World<R>,
}

impl<R> Clone for CasterRef<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for CasterRef<'_, R> {}

impl<R: Record> CasterRef<'_, R> {
    /// Lends `spec` the grant's ability and tags, unless it has its own. Unless it names a source, it also gets the owner,
    /// the item and the level.
    #[inline]
    pub(crate) fn spec(&self, grant: &Granted, mut spec: EffectSpec) -> EffectSpec {
        if spec.source.is_none() {
            spec.source = Some(self.actor);
            (spec.item, spec.level) = (spec.item.or(grant.item), spec.level.or(Some(grant.level)));
            self.world.credit(&mut spec, self.actor, grant.scope());
        }
        spec.ability = spec.ability.or(Some(grant.def.ability));
        self.world.lend_tags(&mut spec, grant.scope());
        spec
    }
}

impl<R: Record> Caster<'_, R> {
    pub(super) fn reader(&self) -> Result<CasterRef<'_, R>, StaleActor> {
        let (actor, ownership, body) = (self.actor, self.ownership, self.world.body(self.actor)?);
        Ok(CasterRef { actor, ownership, own: self.own, body, world: self.world })
    }

    pub(super) fn has_avatar(&self) -> bool {
        self.world.body(self.actor).is_ok_and(|body| body.has_avatar)
    }

    #[inline(always)]
    pub(super) fn queue(&mut self, task: Task) {
        self.own.tasks.push_back(task);
        self.woken.add(self.actor.index());
    }
}
