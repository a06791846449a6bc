//! The example games, shared by their binaries and their tests.

pub mod roguelike;
pub mod shooter;

/// What the games' own calls return.
pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;
