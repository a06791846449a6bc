//! The hashes behind ids, keys and draws. Saves and packets depend on them, so they never change.

/// FNV-1a, finished so that the low bits are usable as a table index.
pub(crate) const fn hash_name(name: &str) -> u64 {
    let (mut bytes, mut hash) = (name.as_bytes(), 0xcbf2_9ce4_8422_2325_u64);
    // It makes no calls, which are slow in the constant of each declaration.
    while let [byte, rest @ ..] = bytes {
        hash = ((hash ^ *byte as u64) as u128 * 0x0100_0000_01b3) as u64;
        bytes = rest;
    }
    scramble(hash)
}

/// Derives a value from `seed`. Different `value`s give different results.
#[inline]
pub(crate) const fn mix(seed: u64, value: u64) -> u64 {
    scramble(seed.wrapping_add(value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

/// The finaliser of SplitMix64.
#[inline]
const fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
