//! Prediction and replication, over simulated links.

mod connections;
mod permissions;
mod prediction;
mod replication;
mod stage;
mod targeting;
mod tuning;
