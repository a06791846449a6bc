//! A script's exact fingerprint. Saves from version 0.1.0 have no other.
//!
//! It hashes a body's tokens as they are written, and then the name of its state's type.

use std::collections::BTreeMap;

use super::script::Aliases;
use crate::id::hash::{hash_name, mix};
use crate::script::support::{Part, Version};

/// How many combinations of former names are tried: all, for up to twelve types renamed once.
const MAX_TRIES: usize = 1 << 12;

pub(super) fn of(version: &Version) -> u64 {
    with_names(version, &BTreeMap::new())
}

/// Whether `saved` is the fingerprint of `version`, under any names that its state's types had.
pub(super) fn matches(saved: u64, version: &Version, aliases: &Aliases) -> bool {
    let words = version.parts.iter().filter_map(|part| match *part {
        Part::Word(word, _) => Some((word, aliases.all(word).collect::<Vec<_>>())),
        Part::Body(_) => None,
    });
    let renamed: BTreeMap<_, _> = words.filter(|(_, names)| names.len() > 1).collect();
    let combinations = renamed.values().map(Vec::len).fold(1, usize::saturating_mul);
    (0..combinations.min(MAX_TRIES)).any(|mut choices| {
        let chosen = renamed.iter().map(|(&word, names)| {
            let name = names[choices % names.len()];
            choices /= names.len();
            (word, name)
        });
        with_names(version, &chosen.collect()) == saved
    })
}

fn with_names(version: &Version, names: &BTreeMap<&str, &str>) -> u64 {
    let [Part::Body(body), state @ ..] = &version.parts[..] else { return 0 };
    let mut parts = state.iter();
    let mut hash = *body;
    while let Some(part) = parts.next() {
        let text = match *part {
            Part::Word(word, mark) => [names.get(word).unwrap_or(&word), mark].concat(),
            // A helper's hash was the last parameter of its type, so a `>` closes its word.
            Part::Body(helper) => {
                parts.next();
                format!("{helper}>")
            }
        };
        hash = mix(hash, hash_name(&text));
    }
    hash
}
