//! Two against two, with shields, haste, recasts and spawns. The talents and the items come from a
//! pack, and a fifth champion from a mod.

pub mod check;
mod commentary;
mod crowd;
mod kit;
pub mod packs;
mod story;
mod world;

pub use crowd::{Crowd, Totals};
pub use story::story;
pub use world::{Champion, TICK_RATE, start_with_guests};
