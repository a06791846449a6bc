//! Answers Prowess's traces, overlaps and sweeps from avian's colliders.
//!
//! Turn on the feature `2d` or `3d`, and add `dim2::ProwessAvianPlugin` or
//! `dim3::ProwessAvianPlugin`. The guide is `docs/avian.md` in the repository.

#![allow(clippy::duplicate_mod, reason = "each dimension compiles `shared` against its own avian")]

#[cfg(feature = "2d")]
pub mod dim2;
#[cfg(feature = "3d")]
pub mod dim3;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod guide {}
