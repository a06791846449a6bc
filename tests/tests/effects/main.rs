//! Attributes, effects, cues, costs and cooldowns.

mod attributes;
mod bad_input;
mod conditions;
mod cooldowns;
mod costs;
mod cues;
mod executions;
mod holds;
mod hud;
mod magnitudes;
mod modifiers;
mod periods;
mod precision;
mod rig;
mod stacking;
mod timelines;
mod waits;
