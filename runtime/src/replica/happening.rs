//! What has happened to an actor, which no later state would show.

use serde::{Deserialize, Serialize};

use super::codec::EncodeError;
use super::rules::{Audience, Rules};
use crate::cue::{Cue, CuePhase};
use crate::id::{ActorId, Key};
use crate::system::AbilitySystem;
use crate::tag::Tag;

/// As a client is sent it, beside the actor that it happened to.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Happening {
    Cue { tag: Tag, source: Option<ActorId>, magnitude: f32, place: Option<[f32; 3]>, key: Key },
}

/// What a server has noted, before anything in it is hidden.
pub(crate) enum Noted {
    Cue(Cue),
}

impl Noted {
    /// Takes all that has happened since the last call, oldest first.
    pub(crate) fn take_all(system: &mut AbilitySystem) -> Vec<Self> {
        system.copy_cues();
        let cues = system.serving_mut().into_iter().flat_map(|serving| serving.cues.drain(..));
        cues.filter(|cue| cue.phase == CuePhase::Executed).map(Self::Cue).collect()
    }

    /// Whom it happened to. Only clients that see this actor are sent it.
    pub(crate) fn actor(&self) -> ActorId {
        match self {
            Self::Cue(cue) => cue.actor,
        }
    }

    /// Who caused it. For this actor's owner it goes first, as it does for the other's.
    pub(crate) fn source(&self) -> Option<ActorId> {
        match self {
            Self::Cue(cue) => cue.source,
        }
    }

    /// Whether every client that may see it must be sent it in order, and before cosmetic ones.
    pub(crate) fn is_ordered(&self) -> bool {
        match self {
            Self::Cue(_) => false,
        }
    }

    /// The bytes of the [`Happening`] that an audience of its actor is sent, if it is sent any.
    pub(crate) fn encode(
        &self,
        audience: Audience,
        rules: &Rules,
    ) -> Result<Option<Vec<u8>>, EncodeError> {
        let shown = match *self {
            Self::Cue(cue) => rules.show_cue(cue, audience).map(|cue| {
                let Cue { tag, source, magnitude, place, key, .. } = cue;
                Happening::Cue { tag, source, magnitude, place, key }
            }),
        };
        shown.map(|shown| rules.codec.encode(&shown, "Cue")).transpose()
    }
}
