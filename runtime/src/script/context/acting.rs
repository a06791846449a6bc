//! What a run can hold, show and send.

use super::{RunContext, Targets};
use crate::ability::{Held, NetPolicy};
use crate::attribute::Replication;
use crate::cue::{Cue, CuePhase, one_off_key, switched};
use crate::event::{Fault, SendError};
use crate::id::data::Data;
use crate::id::{GameData, Key};
use crate::system::{Emitted, Note};
use crate::tag::Tag;
use crate::trigger::GameplayEvent;

impl RunContext<'_> {
    /// Gives the owner `tag` until this run ends or releases it.
    pub fn hold_tag(&mut self, tag: Tag) {
        self.extras().held.push(Held::Tag(tag));
        self.system.change_world(|world| world.hold_tags(self.run.actor, &[tag], true));
    }

    /// Takes back one [`hold_tag`](Self::hold_tag).
    pub fn release_tag(&mut self, tag: Tag) {
        self.release(|held| matches!(held, Held::Tag(other) if *other == tag));
    }

    /// Plays a one-off cue on the owner.
    pub fn cue(&mut self, tag: Tag) {
        self.play_cue(tag, None);
    }

    /// Plays a one-off cue of the owner's at a place.
    pub fn cue_at(&mut self, tag: Tag, place: [f32; 3]) {
        self.play_cue(tag, Some(place));
    }

    fn play_cue(&mut self, tag: Tag, place: Option<[f32; 3]>) {
        let key = one_off_key(self.next_key());
        let is_local = self.def.net == NetPolicy::Local;
        let cue = Cue { place, is_local, ..Cue::lasting(self.actor(), tag, key) };
        cue.play(&[CuePhase::Executed], self.system.cues_mut());
    }

    /// Keeps a cue on the owner until this run ends or releases it.
    pub fn hold_cue(&mut self, tag: Tag) {
        let key = self.next_key();
        self.extras().held.push(Held::Cue(tag, key));
        if self.system.has_avatar(self.actor()) {
            Cue::lasting(self.actor(), tag, key).play(switched(true), self.system.cues_mut());
        }
    }

    /// Takes back one [`hold_cue`](Self::hold_cue).
    pub fn release_cue(&mut self, tag: Tag) {
        self.release(|held| matches!(held, Held::Cue(other, _) if *other == tag));
    }

    pub(super) fn release(&mut self, is_it: impl Fn(&Held) -> bool) {
        let held = &mut self.extras().held;
        if let Some(released) = held.iter().rposition(is_it).map(|at| held.remove(at)) {
            self.cast(|caster| caster.release(released));
        }
    }

    /// Tells the game to do something, such as drop an item. The game reads it with
    /// [`take_messages`](crate::AbilitySystem::take_messages), under the key that this returns.
    pub fn emit<M: Clone + Send + Sync + 'static>(&mut self, message: M) -> Key {
        let (actor, key) = (self.actor(), self.next_key());
        self.system.post(self.run, Emitted { actor, key, message });
        key
    }

    /// As [`emit`](Self::emit), and a server also sends the message to the owner's client, or to
    /// every client that sees the owner. Each gets it once, and in order. A client that has
    /// predicted it does not get it again.
    pub fn emit_to<M: GameData>(&mut self, to: Replication, message: M) -> Key {
        let (actor, key) = (self.actor(), self.next_key());
        if self.def.net != NetPolicy::Local {
            let (run, ordinal) = (self.run.key, self.record().ordinal);
            let copy = || Data::new(message.clone());
            self.system.note(|| Note::Message { actor, to, run, ordinal, message: copy() });
        }
        self.system.post(self.run, Emitted { actor, key, message });
        key
    }

    /// Sends a gameplay event to each of `targets`. Unless it names another, its instigator is the
    /// owner's. A magnitude that is not finite is a fault event.
    pub fn send_event(&mut self, targets: impl Targets, event: impl Into<GameplayEvent>) {
        let event = event.into();
        let instigator = event.instigator().unwrap_or(self.instigator());
        let event = event.with_instigator(instigator);
        for (actor, _) in targets.places() {
            // A target that is gone is skipped, as it is by `apply`.
            if let Err(error @ SendError::NotFinite(_)) =
                self.system.send_event(actor, event.clone())
            {
                return self.system.fault(self.run.actor, Fault::Send(error));
            }
        }
    }
}
