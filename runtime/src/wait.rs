//! What a script can await.
//!
//! The methods of [`AbilityContext`](crate::AbilityContext) make these, so a game names them only
//! to keep one, to pass one to a helper, or to implement [`Wait`] itself.

pub use crate::system::{
    Application, ConfirmWhen, Delay, Either, Every, Interrupted, OtherRun, Playback, Race,
    Threshold, Timeline, Topic, ValueChange, Wait, WaitAbility, WaitApplied, WaitBlocked,
    WaitChange, WaitConfirm, WaitEnded, WaitEvent, WaitMarker, WaitPress, WaitRelease, WaitStacks,
    WaitTag, WaitTagCount, WaitTagQuery, WaitTarget, WaitThreshold, Watching,
};
