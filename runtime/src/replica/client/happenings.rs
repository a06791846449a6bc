//! Gives the game what has happened on the server.

use super::ReplicaClient;
use crate::cue::{Cue, CuePhase};
use crate::replica::happening::Happening;
use crate::system::AbilitySystem;

impl ReplicaClient {
    /// Call it once the state that came with them is in the system, and never during a replay.
    pub(super) fn hear_happenings(&mut self, system: &mut AbilitySystem) {
        for (_tick, actor, happening) in std::mem::take(&mut self.happenings) {
            match happening {
                Happening::Cue { tag, source, magnitude, place, key } => {
                    let (phase, cue) = (CuePhase::Executed, Cue::lasting(actor, tag, key));
                    self.cues.play(system, Cue { phase, source, magnitude, place, ..cue }, false);
                }
            }
        }
    }
}
