//! Granting, starting, ending, triggering and aiming abilities, and what their scripts wait for.
//!
//! A binary of its own: its assertions spell names that other tests also declare.

#[macro_use]
mod rig;

mod avatar;
mod checks;
mod ending;
mod faults;
mod grants;
mod groups;
mod random_play;
mod sets;
mod tag_rules;
mod targeting;
mod triggers;
mod waits;
