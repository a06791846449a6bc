//! Cosmetic notices for sound, particles and animation. They never affect the game's state.

mod router;

pub use router::CueRouter;
use serde::{Deserialize, Serialize};

use crate::id::replication::Replication;
use crate::id::{ActorId, Key};
use crate::tag::Tag;

/// What happened to a cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CuePhase {
    /// A lasting cue began just now: play its burst. `Active` follows.
    Started,
    /// A lasting cue is on: start its loop. A viewer who comes late gets only this.
    Active,
    /// A one-off, such as a hit.
    Executed,
    /// A lasting cue ended: stop its loop.
    Removed,
    /// A client predicted a cue that did not happen: take back what can be taken back.
    Retracted,
    /// A client predicted a cue with another magnitude than this, the server's. Update what shows
    /// it, and play nothing again.
    Corrected,
}

/// One notice.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cue {
    /// Whom it plays on.
    pub actor: ActorId,
    /// What to play.
    pub tag: Tag,
    /// What happened to it.
    pub phase: CuePhase,
    /// Who caused it.
    pub source: Option<ActorId>,
    /// How big it is. For a hit, the first real change to an attribute, so damage is negative.
    /// It is 0 on a client from which that attribute is hidden.
    pub magnitude: f32,
    /// Where it happened, if that is known more exactly than by the actor.
    pub place: Option<[f32; 3]>,
    /// With `actor` and `tag`, the same for every phase of one cue, on every machine.
    pub key: Key,
    /// Who is sent the magnitude.
    #[serde(skip)]
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    pub(crate) replication: Replication,
    /// Whether a local ability's script played it, so that no server will confirm it.
    #[serde(skip)]
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    pub(crate) is_local: bool,
}

impl PartialEq for Cue {
    fn eq(&self, other: &Self) -> bool {
        let public = |cue: &Self| {
            (cue.actor, cue.tag, cue.phase, cue.source, cue.magnitude, cue.place, cue.key)
        };
        public(self) == public(other)
    }
}

impl Cue {
    /// A cue that an actor keeps on itself.
    pub(crate) fn lasting(actor: ActorId, tag: Tag, key: Key) -> Self {
        Self {
            actor,
            tag,
            phase: CuePhase::Active,
            source: Some(actor),
            magnitude: 0.0,
            place: None,
            key,
            replication: Replication::Everyone,
            is_local: false,
        }
    }

    /// Queues this cue as each of `phases`.
    pub(crate) fn play(self, phases: &[CuePhase], queue: &mut Vec<Cue>) {
        queue.extend(phases.iter().map(|&phase| Self { phase, ..self }));
    }
}

/// The phases of a lasting cue that is switched on, or off.
pub(crate) fn switched(on: bool) -> &'static [CuePhase] {
    if on { &[CuePhase::Started, CuePhase::Active] } else { &[CuePhase::Removed] }
}

/// A one-off's key has 32 bits, since each is sent to every client that sees it.
#[inline]
pub(crate) fn one_off_key(key: Key) -> Key {
    Key(key.0 & u64::from(u32::MAX))
}
