//! Prediction and replication, over simulated links.
//!
//! A binary of its own: it sends names that other tests also declare.

mod capacity;
mod connections;
mod drawing;
mod draws;
mod game_data;
mod handover;
mod hidden;
mod permissions;
mod prediction;
mod recovery;
mod replication;
mod soak;
mod stage;
mod story;
mod targeting;
mod tuning;
mod watched;
