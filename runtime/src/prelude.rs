//! The names that most games need: `use prowess::prelude::*;`.

pub use prowess_macros::*;

pub use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, GrantId, RunId};
pub use crate::init::prelude::*;
pub use crate::input::prelude::*;
pub use crate::tag::prelude::*;
pub use crate::target::prelude::*;
pub use crate::time::{Span, micros, millis, per_minute, secs, ticks, turns};
pub use crate::tuning::prelude::*;
