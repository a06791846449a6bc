//! Tuning, alone and as a system's state.

mod table;
