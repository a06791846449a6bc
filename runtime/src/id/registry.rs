//! Finds declarations by name. Code that names a type does not need the registry.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use once_cell::sync::Lazy;

use super::catalog::Catalog;
use super::declaration::{Declaration, DeclarationKind, Declared};

/// What the macros submit to `inventory`.
pub struct Registration(pub &'static Declaration);

inventory::collect!(Registration);

/// Two declarations of one kind have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{first} and {second} are both the {kind} `{name}`; give one of them `name = \"…\"`")]
#[non_exhaustive]
pub struct NameClash {
    /// What they declare.
    pub kind: DeclarationKind,
    /// The name that they share.
    pub name: &'static str,
    /// Where one is declared.
    pub first: &'static str,
    /// Where the other is declared.
    pub second: &'static str,
}

/// A name does not lead to one declaration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// Nothing registered has the name.
    #[error(
        "no {kind} is named `{name}`{}; {}",
        nearest.map(|near| format!(" (did you mean `{near}`?)")).unwrap_or_default(),
        cure(*kind)
    )]
    #[non_exhaustive]
    Unknown {
        /// What was looked for.
        kind: DeclarationKind,
        /// The name that was asked for.
        name: String,
        /// A registered name that is spelt nearly alike.
        nearest: Option<&'static str>,
    },
    /// More than one declaration has the name.
    #[error(transparent)]
    Clash(#[from] NameClash),
}

fn cure(kind: DeclarationKind) -> &'static str {
    use DeclarationKind::{AbilitySet, GameFeature, PawnData};
    match kind {
        AbilitySet | PawnData | GameFeature => "load the pack that defines it",
        _ => {
            "if it is declared, link its crate (`use the_crate as _;`) or call `prowess::register` for it"
        }
    }
}

type Names = BTreeMap<&'static str, Vec<&'static Declaration>>;
type Registry = BTreeMap<DeclarationKind, Names>;

static REGISTRY: Lazy<RwLock<Registry>> = Lazy::new(|| {
    let mut registry = Registry::default();
    for Registration(declaration) in inventory::iter::<Registration> {
        insert(&mut registry, declaration);
    }
    RwLock::new(registry)
});

fn read() -> RwLockReadGuard<'static, Registry> {
    REGISTRY.read().unwrap_or_else(PoisonError::into_inner)
}

fn insert(registry: &mut Registry, declaration: &'static Declaration) {
    let names = registry.entry(declaration.kind).or_default();
    for name in declaration.names() {
        let holders = names.entry(name).or_default();
        // Sorted, so that results do not depend on link order.
        if let Err(place) = holders.binary_search_by_key(&declaration.origin, |d| d.origin) {
            holders.insert(place, declaration);
        }
    }
}

fn only(
    name: &'static str,
    holders: &[&'static Declaration],
) -> Result<&'static Declaration, NameClash> {
    match holders {
        [first, second, ..] => {
            Err(NameClash { kind: first.kind, name, first: first.origin, second: second.origin })
        }
        _ => Ok(holders[0]),
    }
}

/// Registers a declaration that the linker may have dropped, so that saves and packets can name it.
///
/// Native builds do this by themselves for every crate that the binary names. Registering twice
/// does no harm.
///
/// # Errors
/// If another declaration has its name. Nothing is registered.
pub fn register<T: Declared>() -> Result<(), NameClash> {
    let new = T::DECLARATION;
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    for name in new.names() {
        let holders = registry.get(&new.kind).and_then(|names| names.get(name));
        if let Some(other) = holders.into_iter().flatten().find(|d| d.identity != new.identity) {
            only(name, &[other, new])?;
        }
    }
    insert(&mut registry, new);
    Ok(())
}

/// Finds what is registered, or else what the [scoped](Catalog::scope) catalog has.
pub(crate) fn find(kind: DeclarationKind, name: &str) -> Result<&'static Declaration, NameError> {
    let registry = read();
    let names = registry.get(&kind);
    match names.and_then(|names| names.get_key_value(name)) {
        Some((name, holders)) => Ok(only(name, holders)?),
        None => Catalog::scoped().find(kind, name).ok_or_else(|| NameError::Unknown {
            kind,
            name: name.to_owned(),
            nearest: nearest(name, names.into_iter().flat_map(|names| names.keys().copied())),
        }),
    }
}

/// As [`find`], among what is registered alone. It suggests nothing, so a miss costs little.
#[cfg(feature = "content")]
pub(crate) fn get(kind: DeclarationKind, name: &str) -> Option<&'static Declaration> {
    read().get(&kind)?.get(name)?.first().copied()
}

/// Every registered declaration of a kind, sorted by name.
pub(crate) fn all(kind: DeclarationKind) -> Vec<&'static Declaration> {
    let registry = read();
    let names = registry.get(&kind).into_iter().flatten();
    names.flat_map(|(name, holders)| holders.iter().copied().filter(|d| d.name == *name)).collect()
}

pub(crate) fn clashes() -> Vec<NameClash> {
    let registry = read();
    let names = registry.values().flatten();
    names.filter_map(|(name, holders)| only(name, holders).err()).collect()
}

/// The candidate that `word` most likely misspells.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let most = word.len().div_ceil(3);
    candidates
        .into_iter()
        // This also skips the edit distance for a huge untrusted name.
        .filter(|name| name.len().abs_diff(word.len()) <= most)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= most)
        .min()
        .map(|(_, name)| name)
}
