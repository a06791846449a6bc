//! The ways in which a script can name whom it acts on.

use crate::id::ActorId;
use crate::target::{Hit, TargetData};

/// Whom an effect is applied to: target data, a hit, an actor, or an option or slice of actors.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name targets",
    note = "pass `&targets`, `&hit`, an `ActorId`, an `Option` of one, or a borrowed list of them",
    note = "`wait_target` gives a `Result`, so write `.await?`"
)]
pub trait Targets {
    /// Each actor once, with where it was hit if that is known.
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)>;
}

impl Targets for &TargetData {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        TargetData::places(self)
    }
}

/// One pellet's victim, so that an effect can be applied for each hit rather than each actor.
impl Targets for &Hit {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.actor.map(|actor| (actor, Some(self.point))).into_iter()
    }
}

impl Targets for ActorId {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        Some(self).places()
    }
}

impl Targets for Option<ActorId> {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.into_iter().map(|actor| (actor, None))
    }
}

impl Targets for &[ActorId] {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.iter().map(|&actor| (actor, None))
    }
}

impl Targets for &Vec<ActorId> {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.as_slice().places()
    }
}

impl<const N: usize> Targets for &[ActorId; N] {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.as_slice().places()
    }
}
