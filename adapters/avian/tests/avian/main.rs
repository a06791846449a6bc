//! The same tests in each dimension, on the XY plane, and those that only one has.

#![allow(clippy::duplicate_mod, reason = "each dimension compiles `shared` against its own avian")]

mod dim2;
mod dim3;
mod game;
