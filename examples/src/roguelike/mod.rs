//! A turn-based fight with aimed darts, poison and a blade with rolled affixes.
//!
//! A turn is spent when an ability commits, so aiming, and thinking better of it, are free. Ticks
//! are only frames here: however many pass, nothing that counts turns moves.

mod commentary;
mod fight;
pub mod kit;

pub use fight::{Cast, Fight, Order};
