//! Puts repaired records into a system, and does what needs the system: cancelling, releasing and
//! granting. Nothing here can fail.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::{Edits, granted_abilities};
use super::repair::{Cleanup, Repaired};
use super::{LoadChange, LoadReport};
use crate::ability::grant::Grant;
use crate::ability::{Run, StartOn};
use crate::effect::RemovalReason;
use crate::event::EndReason;
use crate::id::{ActorId, EffectId, GrantId, Key, RunId};
use crate::input::Activation;
use crate::system::AbilitySystem;

struct Resumption<'a> {
    system: &'a mut AbilitySystem,
    changes: &'a mut Vec<LoadChange>,
}

impl AbilitySystem {
    /// Call it in a batch. `borrowed` are effects on the loaded actors that no run will ever release.
    pub(super) fn resume_loaded(
        &mut self,
        records: Vec<Repaired>,
        borrowed: &[EffectId],
        edits: &Edits,
        report: &mut LoadReport,
    ) {
        let mut pending = Vec::with_capacity(records.len());
        for Repaired { id, record, cleanup } in records {
            self.install(id, record);
            pending.push((id, cleanup));
        }
        let released = pending.iter().flat_map(|(_, cleanup)| &cleanup.released).chain(borrowed);
        self.count_holds(pending.iter().map(|&(actor, _)| actor), released.copied());
        let mut work = Resumption { system: self, changes: &mut report.changes };
        for (actor, cleanup) in &pending {
            work.refit_effects(*actor, &cleanup.edited_effects, edits);
        }
        for &(actor, ref cleanup) in &pending {
            let Ok(body) = work.system.world().body(actor) else { continue };
            work.changes.extend(cleanup.readings.iter().filter_map(|&(attribute, old)| {
                let new = body.attributes.read(attribute).filter(|&new| new != old)?.current;
                Some(LoadChange::AttributeChanged { actor, attribute, old: old.current, new })
            }));
        }
        work.release(borrowed);
        for (actor, cleanup) in &pending {
            work.release(&cleanup.released);
            cleanup.thawed.iter().for_each(|&id| _ = work.system.thaw_effect(id));
            work.update_effect_grants(*actor, &cleanup.givers);
            work.end_runs(*actor, cleanup);
        }
        let is_patched = report.changes.iter().any(|it| {
            !matches!(it, LoadChange::TickRateConverted { .. } | LoadChange::PastShortened { .. })
        });
        for &(actor, _) in &pending {
            self.change_world(|world| world.follow_tags(actor));
            if is_patched {
                self.recheck_dependents(actor);
            }
        }
    }

    /// Counts the holds of the actors' runs and sets, and `others`, on the effects that they hold.
    fn count_holds(
        &mut self,
        actors: impl Iterator<Item = ActorId>,
        others: impl Iterator<Item = EffectId>,
    ) {
        let mut holds = BTreeMap::<EffectId, u32>::new();
        let records =
            actors.filter_map(|actor| Some((actor, self.world().actors.get(actor).ok()?)));
        let held = records.flat_map(|(actor, record)| {
            let own = &record.abilities;
            let of_sets = own.sets.iter().flat_map(|set| &set.effects);
            let of_runs = own.runs.iter().flat_map(Run::held_effects);
            of_sets.map(move |&key| EffectId { actor, key }).chain(of_runs)
        });
        held.chain(others).for_each(|id| *holds.entry(id).or_default() += 1);
        self.change_world(|world| {
            for (id, holds) in holds {
                let record = world.actors.edit(id.actor).ok();
                let effect = record.and_then(|record| record.body.effects.get_mut(id.key.0));
                if let Some(effect) = effect.filter(|effect| effect.spec.def().stacking.is_some()) {
                    effect.claims.raise_to(holds, effect.stacks);
                }
            }
        });
    }

    /// A repair changes tags and attributes without events, so what depends on them is checked again.
    fn recheck_dependents(&mut self, actor: ActorId) {
        self.change_world(|world| {
            world.follow_attributes(actor);
            world.follow_time_scale(actor);
        });
        self.cast(actor, |caster| caster.follow_recharge_rates()).ok();
        self.wake_init(actor);
        self.wake_runs(actor, |_| true);
    }
}

impl Resumption<'_> {
    fn refit_effects(&mut self, actor: ActorId, keys: &[Key], edits: &Edits) {
        self.system.change_world(|world| {
            for id in keys.iter().map(|&key| EffectId { actor, key }) {
                let Some(saved) = world.effect(id) else { continue };
                let (effect, Ok(edit)) = (saved.spec.effect(), edits.of_effect(saved)) else {
                    continue;
                };
                if world.finish_refit(id, &edit.refit).is_err() {
                    world.remove(id, RemovalReason::Early);
                    self.changes.push(LoadChange::EffectRemoved { actor, effect });
                }
            }
            if !keys.is_empty() {
                world.recount(actor);
            }
        });
    }

    fn release(&mut self, held: &[EffectId]) {
        for &id in held {
            if let Some(effect) = self.system.world().effect(id).map(|it| it.spec.effect()) {
                self.system.change_world(|world| world.release(id));
                self.changes.push(LoadChange::EffectRemoved { actor: id.actor, effect });
            }
        }
    }

    /// Revokes the abilities that these effects no longer grant, and grants their new ones.
    fn update_effect_grants(&mut self, actor: ActorId, givers: &[Key]) {
        let system = &mut *self.system;
        let (Ok(record), [_, ..]) = (system.world().actors.get(actor), givers) else { return };
        let givers: BTreeSet<_> = givers.iter().copied().collect();
        let mut unwanted = Vec::new();
        for grant in record.abilities.grants.iter() {
            let Some(giver) = grant.giver().filter(|giver| givers.contains(giver)) else {
                continue;
            };
            let def = record.body.effects.get(giver.0).map(|effect| effect.spec.def());
            let mut given = def.into_iter().flat_map(|def| {
                EffectId { actor, key: giver }.grants(def).zip(granted_abilities(def))
            });
            if !given.any(|(id, ability)| (id.key, ability) == (grant.key, grant.def.ability)) {
                unwanted.push((GrantId { actor, key: grant.key }, grant.def.ability));
            }
        }
        for (grant, ability) in unwanted {
            system.revoke(grant).ok();
            self.changes.push(LoadChange::AbilityRevoked { actor, ability });
        }
        for id in givers.into_iter().map(|key| EffectId { actor, key }) {
            let Some(spec) = system.world().effect(id).map(|it| &it.spec) else { continue };
            let (def, level) = (spec.def(), spec.level);
            // A pack's entries hold as they are now written.
            let entries = def.abilities.iter().filter(|_| def.effect.0.is_loaded());
            for (make, GrantId { key, .. }) in entries.zip(id.grants(def)) {
                if let Ok(entry) = make().downcast::<Grant>() {
                    let level = level.or(Some(entry.0.level));
                    system.cast(actor, |caster| caster.relist(key, &entry.0, level)).ok();
                }
            }
            system.follow_effect_grants(def, id);
        }
    }

    fn end_runs(&mut self, actor: ActorId, cleanup: &Cleanup) {
        let mut restarted = BTreeSet::new();
        let stale = cleanup.stale_runs.iter().map(|&key| RunId { actor, key });
        let stale = stale.filter_map(|id| Some((self.system.world().run(id)?.grant, Some(id))));
        let ended: Vec<_> =
            cleanup.interrupted.iter().map(|&(_, grant)| (grant, None)).chain(stale).collect();
        for (key, run) in ended {
            let grant = GrantId { actor, key };
            let Some(granted) = self.system.world().granted(grant) else { continue };
            let (def, leaving) = (granted.def, granted.leaving);
            match run {
                Some(run) => self.system.stop(run, EndReason::Cancelled),
                None if leaving => drop(self.system.revoke_when_ended(grant)),
                None => {}
            }
            let is_due = |trigger: &StartOn| matches!(*trigger, StartOn::TagPresent(tag) if self.system.has_tag(actor, tag));
            let is_passive =
                def.activation == Activation::OnSpawn || def.triggers.iter().any(is_due);
            let ability = def.ability;
            if is_passive && !leaving && self.system.has_avatar(actor) && restarted.insert(key) {
                self.system.cast(actor, |caster| caster.queue_start(key, None)).ok();
                self.changes.push(LoadChange::RunRestarted { actor, ability });
            } else {
                self.changes.push(LoadChange::RunCancelled { actor, ability });
            }
        }
        // After the restarts, or a spawn would seem to have nothing left to do.
        for &(key, _) in &cleanup.interrupted {
            self.system.end_spawns_with(RunId { actor, key });
        }
        // A projectile goes with its script, even one that can no longer be named.
        if !cleanup.interrupted.is_empty() && self.system.world().abilities(actor).grants.is_empty()
        {
            self.system.dismiss(actor);
        }
    }
}
