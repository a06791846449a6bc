//! Tells one version of a lowered script from another.

use crate::id::hash::{hash_name, mix};

/// Mixes the hash of a body's tokens with the name of its state's type.
///
/// That name holds the types of all locals and waits. A helper's type has the hash of its own body
/// as a parameter, so helpers count too, however deeply they are nested or wrapped. Module paths
/// and lifetimes are left out: they change when code moves, and between compilers.
pub(super) fn fingerprint(body: u64, state_type: &str) -> u64 {
    state_type
        .split_inclusive(|c: char| !c.is_alphanumeric() && !"_:'".contains(c))
        .filter_map(|path| path.trim().rsplit("::").next())
        .filter(|name| !name.is_empty() && !name.starts_with('\''))
        .fold(body, |hash, name| mix(hash, hash_name(name)))
}
