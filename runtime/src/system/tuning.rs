//! Tuning in the system.
