//! Draws that depend only on their cause, so that no other actor can shift them.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use crate::id::hash::mix;

/// The `draw`th number of the stream `seed`: at least 0 and below 1.
#[inline]
pub(crate) fn draw(seed: u64, draw: u64) -> f32 {
    // Keeps draws apart from the keys that derive from the same seed.
    const STREAM: u64 = 0x6472_6177_7321_7321;
    const BITS: u32 = f32::MANTISSA_DIGITS;
    (mix(seed ^ STREAM, draw) >> (64 - BITS)) as f32 / (1_u32 << BITS) as f32
}

/// How many numbers a stream has given.
///
/// It counts through a shared borrow, so that a script can draw within the arguments of a call that
/// changes its context. It is atomic only to stay `Sync`: whoever draws has the system to itself.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Draws(AtomicU32);

impl Draws {
    /// The next number of the stream `seed`.
    #[inline]
    pub(crate) fn next(&self, seed: u64) -> f32 {
        let count = self.0.load(Relaxed).wrapping_add(1);
        self.0.store(count, Relaxed);
        draw(seed, count.into())
    }
}

impl Clone for Draws {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}
