//! Notes in an owned actor's summary what its state alone would not show a client.

use crate::ability::NetPolicy;
use crate::actor::Actor;
use crate::event::EndReason;
use crate::id::{ActorId, Key, RunId};
use crate::system::AbilitySystem;
use crate::tag::Tag;

/// How many revoked grants keep the reason for their last end.
const MAX_REVOKED: usize = 4;

impl Actor {
    /// How often it has exactly `tag` from anything but its local abilities.
    pub(crate) fn shared_count(&self, tag: Tag) -> u32 {
        let local = self.abilities.local_tags().filter(|held| held.is(tag)).count();
        self.body.tags.count_exact(tag).saturating_sub(local as u32)
    }
}

impl AbilitySystem {
    /// Counts a tag's coming or going. A client predicts the count, so the server's shows it those
    /// that it missed, however short they were.
    #[inline]
    pub(in crate::system) fn note_tag(&mut self, actor: ActorId, tag: Tag) {
        if self.remote.is_some()
            && (self.is_predicted_remotely(actor) || self.predicts(actor))
            && let Ok(record) = self.world.actors.edit(actor)
            && (record.shared_count(tag) > 0) != (record.body.summary().flips_of(tag) % 2 == 1)
        {
            record.body.summary_mut().flip(tag);
        }
    }

    /// On a server, keeps the reason why a run is ending for its owner's client.
    #[inline]
    pub(in crate::system) fn note_end(&mut self, run: RunId, reason: EndReason) {
        if self.is_predicted_remotely(run.actor)
            && let Ok(Actor { body, abilities, .. }) = self.world.actors.edit(run.actor)
            && let Some(grant) = abilities.grant_of(run.key).filter(|grant| grant.is_reported())
        {
            let ends = &mut body.summary_mut().ends;
            let at = ends.iter().position(|&(known, _)| known == grant.key);
            match (at, reason) {
                (Some(at), EndReason::Finished) => _ = ends.remove(at),
                (Some(at), _) => ends[at].1 = reason,
                (None, EndReason::Finished) => {}
                (None, _) => ends.push((grant.key, reason)),
            }
            // A revoked grant's entry stays for a while, since the client has yet to read it.
            let is_gone = |&(key, _): &(Key, _)| abilities.grants.get(key.0).is_none();
            let mut excess =
                ends.iter().filter(|end| is_gone(end)).count().saturating_sub(MAX_REVOKED);
            ends.retain(|end| {
                let is_dropped = excess > 0 && is_gone(end);
                excess -= usize::from(is_dropped);
                !is_dropped
            });
        }
    }

    /// On a server, follows a client taking the actor over, or giving it up.
    pub(in crate::system) fn hand_over(&mut self, actor: ActorId) {
        if !self.serves(actor) {
            self.cast(actor, |caster| caster.trigger_local()).ok();
            return;
        }
        for run in self.world.abilities(actor).runs_where(actor, |run| run.def.is_local()) {
            self.stop(run, EndReason::Cancelled);
        }
        let Ok(record) = self.world.actors.edit(actor) else { return };
        if let Some(own) = record.abilities.used_mut() {
            own.retain_tasks(|net| net != NetPolicy::Local);
        }
        let tags: Vec<_> = record.body.tags.iter().collect();
        tags.into_iter().for_each(|(tag, _)| self.note_tag(actor, tag));
    }
}
