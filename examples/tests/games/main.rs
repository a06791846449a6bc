//! The examples, as libraries and as programs.

mod duel;
mod hero;
mod moba;
mod netsim;
mod roguelike;
mod rollback;
mod shooter;
