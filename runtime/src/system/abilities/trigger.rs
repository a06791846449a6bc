//! Starts and cancels abilities in response to gameplay events and tags.

use smallvec::SmallVec;

use crate::ability::{AbilityDef, StartOn};
use crate::id::{ActorId, GrantId, StaleActor};
use crate::system::actor::Task;
use crate::system::{AbilitySystem, Event};
use crate::tag::Tag;
use crate::trigger::GameplayEvent;

/// A gameplay event could not be sent. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The magnitude of the event with this tag is NaN or infinite.
    #[error("the event `{0}` has a magnitude that is not a finite number")]
    NotFinite(Tag),
}

impl AbilitySystem {
    /// Sends the actor a gameplay event. It triggers abilities, most specific tag first, and then
    /// reaches waiting scripts. Those run in the next `step` or `settle`.
    ///
    /// Returns how many abilities it triggered. Each may still be refused when its turn comes.
    ///
    /// # Errors
    /// If the actor is gone, or the event's magnitude is not finite.
    pub fn send_event(
        &mut self,
        actor: ActorId,
        event: impl Into<GameplayEvent>,
    ) -> Result<usize, SendError> {
        self.world.actors.get(actor)?;
        let event = event.into();
        if !event.magnitude().is_finite() {
            return Err(SendError::NotFinite(event.tag()));
        }
        let triggered = self.triggered_by(actor, event.tag()).len();
        self.emit(Event::Gameplay { actor, event });
        self.react();
        Ok(triggered)
    }

    fn reactive_grants(
        &self,
        actor: ActorId,
    ) -> impl Iterator<Item = (GrantId, &'static AbilityDef)> {
        let keys = self
            .world
            .actors
            .get(actor)
            .into_iter()
            .flat_map(|record| record.abilities.reactive.iter());
        keys.map(move |&key| GrantId { actor, key })
            .filter_map(|id| Some((id, self.granted(id)?.def)))
    }

    fn triggered_by(&self, actor: ActorId, event: Tag) -> SmallVec<[GrantId; 4]> {
        let mut grants = SmallVec::new();
        for tag in event.lineage() {
            for (grant, def) in self.reactive_grants(actor) {
                // Each comes once, under the most specific of its triggers.
                let is_trigger = |&tag: &Tag| def.triggers.contains(&StartOn::Event(tag));
                if event.lineage().find(is_trigger).is_some_and(|first| first.is(tag)) {
                    grants.push(grant);
                }
            }
        }
        grants
    }

    pub(crate) fn trigger_on_event(&mut self, actor: ActorId, event: &GameplayEvent) {
        for grant in self.triggered_by(actor, event.tag()) {
            self.queue_start(grant, Some(event.clone()));
        }
    }

    pub(crate) fn trigger_on_tag(&mut self, actor: ActorId, tag: Tag, gained: bool) {
        let grants: SmallVec<[_; 8]> = self.reactive_grants(actor).collect();
        for (grant, def) in grants {
            let follows = def.triggers.contains(&StartOn::TagPresent(tag));
            if gained && (follows || def.triggers.contains(&StartOn::TagAdded(tag))) {
                self.queue_start(grant, None);
            }
            if !gained
                && follows
                && let Ok(record) = self.world.actors.edit(actor)
            {
                // The tag came and went before the ability could start.
                let is_pending = |task: &Task| matches!(task, Task::Start { grant: key, event: None } if *key == grant.key);
                record.abilities.edit().tasks.retain(|task| !is_pending(task));
            }
            if if gained { def.cancelled_by.contains(&tag) } else { follows } {
                self.cancel_selected(actor, grant.into(), Self::try_cancel);
            }
        }
    }

    pub(crate) fn queue_start(&mut self, grant: GrantId, event: Option<GameplayEvent>) {
        let record = self.world.actors.get(grant.actor).ok();
        if record
            .zip(self.granted(grant))
            .is_some_and(|(record, granted)| record.may_start(granted.def))
        {
            self.queue_task(grant.actor, Task::Start { grant: grant.key, event });
        }
    }
}
