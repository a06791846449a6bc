//! Draws that depend only on their cause, so that no other actor can shift them.

use crate::id::hash::mix;

/// The `draw`th number of the stream `seed`: at least 0 and below 1.
#[inline]
pub(crate) fn draw(seed: u64, draw: u64) -> f32 {
    // Keeps draws apart from the keys that derive from the same seed.
    const STREAM: u64 = 0x6472_6177_7321_7321;
    const BITS: u32 = f32::MANTISSA_DIGITS;
    (mix(seed ^ STREAM, draw) >> (64 - BITS)) as f32 / (1_u32 << BITS) as f32
}
