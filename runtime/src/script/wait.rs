//! What a script can await.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::AbilityContext;
use crate::id::Saveable;

/// Something that a script can `.await`.
///
/// A wait is plain data rather than a future, so a waiting script can be cloned and saved.
#[must_use = "a wait does nothing until it is awaited"]
pub trait Wait: Saveable {
    /// What the `.await` gives.
    type Output;

    /// Gives the output if the wait is over.
    ///
    /// Otherwise it tells `cx` what should wake the script, anew on each call. It may be called
    /// when nothing has happened, and is not called again once it has given its output.
    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output>;

    /// Waits for whichever of the two is over first, and drops the other. `self` wins a tie.
    fn or<W: Wait>(self, other: W) -> Race<Self, W> {
        Race { first: self, second: other }
    }
}

/// Two waits, of which the first to be over counts. [`Wait::or`] makes one.
#[derive(Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct Race<A, B> {
    first: A,
    second: B,
}

clone_in_place!(Race<A, B> { first, second });

impl<A: Wait, B: Wait> Wait for Race<A, B> {
    type Output = Either<A::Output, B::Output>;

    #[inline]
    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        match self.first.poll(cx) {
            Poll::Ready(output) => Poll::Ready(Either::First(output)),
            Poll::Pending => self.second.poll(cx).map(Either::Second),
        }
    }
}

/// The winner of a [`Race`], with its output.
#[derive(Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Either<A, B> {
    /// The wait that `or` was called on.
    First(A),
    /// The wait that was passed to `or`.
    Second(B),
}

impl<A: Clone, B: Clone> Clone for Either<A, B> {
    fn clone(&self) -> Self {
        match self {
            Self::First(value) => Self::First(value.clone()),
            Self::Second(value) => Self::Second(value.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::First(value), Self::First(source)) => value.clone_from(source),
            (Self::Second(value), Self::Second(source)) => value.clone_from(source),
            (value, source) => *value = source.clone(),
        }
    }
}
