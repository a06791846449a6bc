//! Attributes, effects, cues, costs and cooldowns.
//!
//! A binary of its own: its assertions spell names that other tests also declare.

mod attributes;
mod bad_input;
mod conditions;
mod cooldowns;
mod costs;
mod cues;
mod executions;
mod hits;
mod holds;
mod hud;
mod magnitudes;
mod model;
mod modifiers;
mod periods;
mod precision;
mod rig;
mod runaways;
mod stacking;
mod timelines;
mod waits;
