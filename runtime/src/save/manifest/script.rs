//! What a save notes of a script, so that its runs survive formatting and renames but no edit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::id::declaration::Declaration;
use crate::id::{DeclarationKind, registry};
use crate::script::support::Version;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedVersion {
    shape: u64,
    /// For each name in the script: itself, and the declared names that it stood for.
    names: Vec<Vec<String>>,
}

impl SavedVersion {
    pub(super) fn of(version: &Version, aliases: &Aliases) -> Self {
        let names =
            version.names.iter().map(|name| aliases.current(name).map(Into::into).collect());
        Self { shape: version.shape, names: names.collect() }
    }

    pub(super) fn is(&self, version: &Version, aliases: &Aliases) -> bool {
        let is_same = |(saved, &name): (&Vec<String>, &&'static str)| {
            aliases.all(name).any(|alias| saved.iter().any(|saved| saved == alias))
        };
        (self.shape, self.names.len()) == (version.shape, version.names.len())
            && self.names.iter().zip(&version.names).all(is_same)
    }
}

/// The declarations that have other names than their type's, by the type's.
pub(super) struct Aliases(BTreeMap<&'static str, Vec<&'static Declaration>>);

impl Aliases {
    pub(super) fn of_this_build() -> Self {
        use DeclarationKind::{Ability, Attributes, Data, Effect, Feature};
        let mut aliases = BTreeMap::<_, Vec<_>>::new();
        let kinds = [Ability, Attributes, Data, Effect, Feature];
        for declared in kinds.into_iter().flat_map(registry::all) {
            // An origin reads `module::Type (line 1)`.
            let name = declared.origin.rsplit("::").next().and_then(|it| it.split(' ').next());
            let is_aliased =
                |&name: &&str| name != declared.name || !declared.renamed_from.is_empty();
            if let Some(name) = name.filter(is_aliased) {
                aliases.entry(name).or_default().push(declared);
            }
        }
        Self(aliases)
    }

    fn declared(&self, name: &str) -> impl Iterator<Item = &'static Declaration> {
        self.0.get(name).into_iter().flatten().copied()
    }

    fn current(&self, name: &'static str) -> impl Iterator<Item = &'static str> {
        let declared = self.declared(name).map(|declared| declared.name);
        [name].into_iter().chain(declared.filter(move |&declared| declared != name))
    }

    /// `name` itself, and then all that the type is or was declared as.
    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &'static str> {
        let former = self.declared(name).flat_map(|declared| declared.renamed_from).copied();
        self.current(name).chain(former)
    }
}
