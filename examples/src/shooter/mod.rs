//! A real-time shooter with guns, a bow, a dash, grenades, a combo and an aura.
//!
//! [`kit`] holds the declarations and scripts, [`world`] the little that the game itself does, and
//! [`Fight`] plays a planned skirmish with them. All that changes is kept in the system, so a fight
//! carries on from a saved or restored one.

mod commentary;
mod fight;
pub mod kit;
mod plan;
pub mod world;

pub use fight::{Cast, Fight, TICK_RATE};
