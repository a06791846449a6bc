//! Tuning, alone and as a system's state.

mod system;
mod table;
