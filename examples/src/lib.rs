//! The example games, shared by their binaries and their tests.

pub mod duel;
pub mod moba;
pub mod netsim;
pub mod roguelike;
pub mod shooter;
pub mod sync_test;

/// What the games' own calls return.
pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;
