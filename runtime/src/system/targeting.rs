//! Targeting in the system.
