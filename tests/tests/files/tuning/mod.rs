//! Tuning, alone and as a system's state.

mod interpolation;
mod system;
mod table;
