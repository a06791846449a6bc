//! Keeps what a server must pass on to its clients, and what a client need not hear again.

use crate::attribute::Replication;
use crate::cue::{Cue, CuePhase};
use crate::event::{Event, HitChanges};
use crate::id::data::Data;
use crate::id::{AbilityRef, ActorId, EffectRef, Key};
use crate::system::AbilitySystem;
use crate::trigger::GameplayEvent;

/// A copy of something that has happened on a server, since the game takes the original.
#[derive(Clone)]
pub(crate) enum Note {
    Cue(Cue),
    Hit {
        actor: ActorId,
        effect: EffectRef,
        ability: Option<AbilityRef>,
        source: Option<ActorId>,
        changes: HitChanges,
    },
    Event {
        actor: ActorId,
        event: GameplayEvent,
    },
    /// Its key is the `ordinal`th that the run has taken.
    Message {
        actor: ActorId,
        to: Replication,
        run: Key,
        ordinal: u32,
        message: Data,
    },
}

impl AbilitySystem {
    /// Notes the `index`th unread event, if it is of a kind that a server sends.
    #[inline(never)]
    pub(in crate::system) fn note_event(&mut self, index: usize) {
        match self.world.events.unread[index] {
            Event::Hit { actor, effect, ability, source, ref changes } => {
                let changes = changes.clone();
                self.note(|| Note::Hit { actor, effect, ability, source, changes });
            }
            Event::Gameplay { actor, ref event } => {
                let (tick, event) = (self.tick(), event.clone());
                if self.serves(actor) {
                    self.note(|| Note::Event { actor, event });
                } else if self.predicts(actor)
                    && let Some(client) = self.predicting_mut().filter(|it| !it.replaying)
                {
                    client.events.push((tick, actor, event));
                }
            }
            _ => {}
        }
    }

    pub(crate) fn note(&mut self, note: impl FnOnce() -> Note) {
        if let Some(server) = self.serving_mut() {
            server.notes.push(note());
        }
    }

    /// On a server, forgets what a load or a restore is about to undo.
    pub(in crate::system) fn note_restore(&mut self) {
        self.copy_cues();
        if let Some(server) = self.serving_mut() {
            server.notes.clear();
            server.stamp = None;
        }
    }

    /// Notes the one-off cues that a server has not seen yet.
    #[inline]
    pub(crate) fn copy_cues(&mut self) {
        if let Some(server) = self.remote.as_mut().and_then(|remote| remote.serving.as_mut()) {
            let new = self.world.cues.iter().skip(server.cues_copied);
            let one_offs = new.filter(|cue| cue.phase == CuePhase::Executed);
            server.notes.extend(one_offs.copied().map(Note::Cue));
            server.cues_copied = self.world.cues.len();
        }
    }
}
