//! Prediction and replication, over simulated links.

mod connections;
mod draws;
mod game_data;
mod hidden;
mod permissions;
mod prediction;
mod replication;
mod stage;
mod targeting;
mod tuning;
