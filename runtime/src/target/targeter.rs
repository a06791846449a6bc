//! The trait behind every way of choosing targets.

use serde::{Deserialize, Serialize};

use super::filter::OTHERS;
use super::{ClaimCheck, Filter, Rejection, Scene, TargetData, TargetError};
use crate::id::Saveable;

/// When a targeter's selection becomes the ability's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Confirmation {
    /// At once.
    Instant,
    /// When the player confirms. The player can also cancel.
    UserConfirmed,
    /// When the ability, the game or the targeter itself confirms.
    Custom,
    /// Like `Custom`, but a series: targeting goes on after each result, and the ability's next
    /// `CustomMulti` wait takes the next. A confirm that comes between two waits is kept.
    CustomMulti,
}

/// Which machine's selection counts when a remote client owns the actor. For any other actor the
/// authority selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Producer {
    /// The client sends its data, and the server validates it.
    Client,
    /// The server selects, and the client sends only a confirm or a cancel.
    Server,
}

/// What a targeter makes of its own selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It may be confirmed.
    Ready,
    /// It may not be confirmed, as with a spot where nothing can be built.
    Refuse,
    /// It is the result, without waiting for a confirm.
    Confirm,
    /// There is nothing yet, and the targeter will confirm itself when there is.
    Searching,
}

/// What a series keeps of the actors in its results.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeriesKind {
    #[default]
    Strikes,
    Flight,
    Occupants,
}

/// A way of choosing targets. It is a plain value, saved with the script that waits on it.
pub trait Targeter: Saveable {
    /// What the series of its results means. A wait for another kind begins a new series.
    #[doc(hidden)]
    const __SERIES: SeriesKind = SeriesKind::Strikes;

    /// Fills `targets`, which starts empty, with what is aimed at now.
    ///
    /// It is called on each tick of aiming, for the preview, and on a confirm.
    ///
    /// # Errors
    /// An error ends the wait with that error. [`TargetError::NoTarget`] is the way to give up.
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError>;

    /// How far from the owner's eye a target can be.
    fn range(&self) -> f32;

    /// The actors that can be targets. By default, all but the owner.
    fn actor_filter(&self) -> &Filter {
        &OTHERS
    }

    /// Which machine's selection counts. By default, the client's.
    fn producer(&self) -> Producer {
        Producer::Client
    }

    /// Whether the world alone brings its results, as with a flight or a zone. Nobody can then
    /// confirm, cancel or supply it, and its owner does not count as aiming. The server and a
    /// predicting client each look for themselves, for as long as it takes.
    fn is_autonomous(&self) -> bool {
        false
    }

    /// Judges, and may edit, data that an untrusted machine says it selected. `scene` shows the
    /// tick that it saw. The numbers are finite and despawned actors are already dropped.
    ///
    /// By default it runs a [`ClaimCheck`] of range, line of sight and filter.
    ///
    /// # Errors
    /// A rejection ends the wait with [`TargetError::Rejected`].
    fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        ClaimCheck::of(self).run(scene, claim)
    }
}
