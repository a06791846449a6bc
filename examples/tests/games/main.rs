//! The examples, as libraries and as programs.

mod duel;
mod hero;
mod netsim;
mod roguelike;
mod rollback;
mod shooter;
