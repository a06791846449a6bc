//! Draws that depend only on their cause, so that no other actor can shift them.

use std::hash::Hasher;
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

/// A stream of draws. In a preview it has no seed, and every draw is the middle one.
#[derive(Clone, Copy)]
pub(crate) struct Stream(pub(crate) Option<u64>);

impl Stream {
    #[inline]
    pub(crate) fn draw(self, ordinal: u64) -> f32 {
        self.0.map_or(0.5, |seed| draw(seed, ordinal))
    }
}

/// A server's key to the draws that no client may foresee.
#[derive(Clone, Copy)]
pub(crate) struct Secret([u64; 2]);

impl Secret {
    pub(crate) fn from_seed(seed: u64) -> Self {
        Self([seed, mix(seed, 0)])
    }

    /// `None` where the standard library has no source of randomness, and keys its hashers alike on
    /// every run.
    #[cfg(feature = "net")]
    pub(crate) fn from_os() -> Option<Self> {
        use std::hash::{BuildHasher, RandomState};
        let has_source = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        let keyed = has_source.then(RandomState::new)?;
        Some(Self([keyed.hash_one(0), keyed.hash_one(1)]))
    }
}

/// The seed to use in place of `seed`: the same one, unless there is a secret.
///
/// `mix` can be run backwards, so a few observed draws would give away a secret that was mixed in.
/// SipHash cannot be.
#[inline]
pub(crate) fn keyed(seed: u64, secret: Option<Secret>) -> u64 {
    let Some(Secret([low, high])) = secret else { return seed };
    // `DefaultHasher` takes no key, and may change between versions of Rust.
    #[allow(deprecated)]
    let mut hasher = std::hash::SipHasher::new_with_keys(low, high);
    hasher.write(&seed.to_le_bytes());
    hasher.finish()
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
    pub(crate) fn next(&self, seed: u64, secret: Option<Secret>) -> f32 {
        let count = self.0.load(Relaxed).wrapping_add(1);
        self.0.store(count, Relaxed);
        // Each draw is keyed apart, so that a long run's draws do not give away its later ones.
        let seed = if secret.is_some() { keyed(mix(seed, count.into()), secret) } else { seed };
        draw(seed, count.into())
    }
}

impl Clone for Draws {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}
