//! The workloads that `cargo bench`, the peer comparison and the allocation tests share.

pub mod barrage;
pub mod battle;
mod case;
pub mod floor;
pub mod kit;
pub mod ours;
pub mod shared;
pub mod workload;

pub use case::{Case, Options};
