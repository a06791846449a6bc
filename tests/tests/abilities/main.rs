//! Granting, starting, ending and triggering abilities, and what their scripts can wait for.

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
mod triggers;
mod waits;
