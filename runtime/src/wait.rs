//! What a script can await.
//!
//! The methods of [`AbilityContext`](crate::AbilityContext) make these, so a game names them only
//! to keep one, to pass one to a helper, or to implement [`Wait`] itself.

pub use crate::ability::listen::Topic;
pub use crate::script::wait::{Either, Race, Wait};
pub use crate::script::waits::*;
