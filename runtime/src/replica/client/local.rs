//! Carries a client's local abilities across a correction. They are never rolled back: the server's
//! record has none of their runs, a replay starts none, and afterwards they go on where they were.

use super::diff::Gap;
use crate::ability::listen::Topic;
use crate::ability::{AbilityDef, Granted, NetPolicy, Run, Subject};
use crate::actor::Actor;
use crate::event::EndReason;
use crate::id::{ActorId, Key};
use crate::input::{Activation, InputState};
use crate::store::Row;
use crate::system::AbilitySystem;

/// What the server's state means for local abilities, beyond the events that they hear.
#[derive(Default)]
pub(super) struct Changes {
    /// Whether they begin afresh, since the actor or the timeline is new to this client.
    is_fresh: bool,
    pub(super) has_died: bool,
    has_new_avatar: bool,
    granted: Vec<Key>,
    revoked: Vec<Key>,
    /// The grants whose input the server has let go of.
    released: Vec<Key>,
}

/// Copies the local abilities' state from `old` into the actor's record. It reports nothing.
pub(super) fn put_back(
    system: &mut AbilitySystem,
    actor: ActorId,
    old: &Actor,
    gap: Gap,
) -> Changes {
    let has_locals = |it: &Actor| it.abilities.grants.iter().any(|grant| grant.def.is_local());
    let Ok(new) = system.world().actors.get(actor) else { return Changes::default() };
    let has_died = new.deaths != old.deaths;
    let has_new_avatar = new.body.has_avatar && (has_died || !old.body.has_avatar);
    let mut changes =
        Changes { is_fresh: gap == Gap::Jump, has_died, has_new_avatar, ..Changes::default() };
    if has_locals(old) || has_locals(new) {
        system.change_world(|world| {
            let Ok(new) = world.actors.edit(actor) else { return };
            copy_grants(old, new, &mut changes);
            copy_runs(actor, old, new);
            // After a jump, times that were noted before it mean nothing.
            if gap == Gap::Ticks {
                copy_timers(old, new);
            }
            new.abilities.rebuild();
        });
        system.reindex(actor);
    }
    changes
}

/// An ability that a reload has changed begins afresh.
fn is_same(old: &AbilityDef, new: &AbilityDef) -> bool {
    old.ability == new.ability && old.ability.0.shape == new.ability.0.shape
}

fn copy_grants(old: &Actor, new: &mut Actor, changes: &mut Changes) {
    let own = new.abilities.edit();
    own.retain_tasks(|net| net != NetPolicy::Local);
    for grant in own.grants.iter_mut().filter(|grant| grant.def.is_local()) {
        match old.abilities.grants.get(grant.key.0).filter(|it| is_same(it.def, grant.def)) {
            Some(kept) => {
                (grant.activations, grant.instance) = (kept.activations, kept.instance.clone());
                grant.read_fields();
            }
            None => changes.granted.push(grant.key),
        }
        let is_down = |record: &InputState| {
            grant.input().is_some_and(|input| record.key(input).down_since.is_some())
        };
        changes.released.extend((is_down(&old.input) && !is_down(&new.input)).then_some(grant.key));
    }
    // A revoked grant stays until its runs have been ended.
    for grant in old.abilities.grants.iter().filter(|it| it.def.is_local() && it.running > 0) {
        if own.grants.get(grant.key.0).is_none() {
            own.grants.push(Granted { leaving: true, ..grant.clone() });
            changes.revoked.push(grant.key);
        }
    }
}

fn copy_runs(actor: ActorId, old: &Actor, new: &mut Actor) {
    let (own, body) = (new.abilities.edit(), &mut new.body);
    if old.abilities.timeline_run().is_some_and(|run| run.def.is_local())
        && !own.timeline_run().is_some_and(|run| run.listens(actor, Topic::Abilities))
    {
        (own.timeline, own.pace) = (old.abilities.timeline, old.abilities.pace.clone());
    }
    for run in old.abilities.local_runs() {
        let grant = own.grants.get(run.grant.0);
        if grant.is_some_and(|it| is_same(it.def, run.def)) && own.runs.get(run.key.0).is_none() {
            run.held_tags().for_each(|tag| body.tags.add(tag, |_, _, _| {}));
            run.blocks().for_each(|tag| body.derived.edit().blocks.add(tag, |_, _, _| {}));
            own.runs.push(run.clone());
        }
    }
    let is_local = |task: &&_| old.abilities.policy_of(task) == Some(NetPolicy::Local);
    own.tasks.extend(old.abilities.tasks.iter().filter(is_local).cloned());
}

/// Cooldowns and buffered presses.
fn copy_timers(old: &Actor, new: &mut Actor) {
    let own = new.abilities.edit();
    for cooldown in old.abilities.cooldowns.iter() {
        if old.abilities.is_local_cooldown(cooldown.subject)
            && own.cooldowns.get(cooldown.key()).is_none()
        {
            if let (Subject::Shared(tag), 1..) = (cooldown.subject, cooldown.spent) {
                new.body.tags.add(tag, |_, _, _| {});
            }
            own.cooldowns.push(cooldown.clone());
        }
    }
    for press in &old.input.buffer {
        if own.grants.get(press.grant.0).is_some_and(|grant| grant.def.is_local()) {
            new.input.edit().set_buffered(press.grant, Some(press.until));
        }
    }
}

/// Ends, wakes and starts local abilities as the same changes would have offline.
pub(super) fn follow(system: &mut AbilitySystem, actor: ActorId, changes: &Changes) {
    let own = system.world().abilities(actor);
    if !own.grants.iter().any(|grant| grant.def.is_local()) {
        return;
    }
    let fates: Vec<_> = own.local_runs().map(|run| (run.id(actor), fate(run, changes))).collect();
    for (run, reason) in fates {
        reason.into_iter().for_each(|reason| system.stop(run, reason));
    }
    system.wake_runs(actor, |run| {
        changes.released.contains(&run.grant) && run.listens(actor, Topic::Input)
    });
    let has_avatar = system.has_avatar(actor);
    let is_due = |grant: &Granted| {
        let is_new = changes.has_new_avatar || has_avatar && changes.granted.contains(&grant.key);
        is_new && grant.def.is_local() && grant.def.activation == Activation::OnSpawn
    };
    system
        .cast(
            actor,
            |it| if changes.is_fresh { it.trigger_local() } else { it.trigger_idle(is_due) },
        )
        .ok();
}

fn fate(run: &Run, changes: &Changes) -> Option<EndReason> {
    if changes.revoked.contains(&run.grant) {
        Some(EndReason::Revoked)
    } else {
        let dies = changes.has_died && !run.def.survives_death && run.can_be_cancelled();
        dies.then_some(EndReason::Cancelled)
    }
}
