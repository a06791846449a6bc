//! What the macros generate: declarations, scripts and init states, and the reports on them.
//!
//! A binary of its own: it finds declarations by names that other tests also use.

mod declarations;
mod game_data;
mod hygiene;
mod init;
mod inspect;
mod like_derives;
mod script;

use prowess as engine;
