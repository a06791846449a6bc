//! The definitions that packs have given one system, by their names.
//!
//! A loaded definition is known by its name. One that the game kept from before a reload stands for
//! the system's present version of it.

// Only the loader of packs fills one, and only the network reads all of it.
#![cfg_attr(not(all(feature = "content", feature = "net")), allow(dead_code))]

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use super::declaration::{Declaration, DeclarationKind};
use super::hash::hash_name;

#[derive(Clone, Default)]
pub(crate) struct Catalog(Option<Arc<Entries>>);

struct Entries {
    /// By the hash of each name, former ones included, and by kind.
    by_name: HashMap<u64, &'static Declaration, BuildHasherDefault<Prehashed>>,
    declarations: Vec<&'static Declaration>,
    about: About,
}

/// What a catalog knows besides its definitions.
pub(crate) struct About {
    /// The same for the same definitions, in every build.
    pub(crate) hash: u64,
    /// The packs' names, in order.
    pub(crate) packs: Vec<String>,
    /// The names that the packs say are gone for good.
    pub(crate) removed: Vec<String>,
    /// The names of the tags that they define, in any order.
    pub(crate) tags: Vec<&'static str>,
    /// What the loader keeps of the files.
    pub(crate) sources: Box<dyn Any + Send + Sync>,
}

#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("the keys are `u64`s")
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

fn key(kind: DeclarationKind, id: u64) -> u64 {
    id.wrapping_add(kind as u64)
}

impl Catalog {
    pub(crate) fn new(declarations: Vec<&'static Declaration>, about: About) -> Self {
        let names = |&it: &&'static Declaration| {
            it.names().map(move |name| (key(it.kind, hash_name(name)), it))
        };
        let by_name = declarations.iter().flat_map(names).collect();
        Self(Some(Arc::new(Entries { by_name, declarations, about })))
    }

    pub(crate) fn about(&self) -> Option<&About> {
        self.0.as_ref().map(|entries| &entries.about)
    }

    pub(crate) fn hash(&self) -> Option<u64> {
        self.about().map(|about| about.hash)
    }

    /// In the order of their packs.
    pub(crate) fn declarations(&self) -> &[&'static Declaration] {
        self.0.as_ref().map_or(&[], |entries| &entries.declarations)
    }

    pub(crate) fn find(&self, kind: DeclarationKind, name: &str) -> Option<&'static Declaration> {
        let found = self.0.as_ref()?.by_name.get(&key(kind, hash_name(name))).copied();
        found.filter(|it| it.kind == kind && it.names().any(|known| known == name))
    }

    /// The version that is in force, if `declaration` is another one of a loaded definition.
    #[inline]
    pub(crate) fn newer(
        &self,
        declaration: &'static Declaration,
    ) -> Result<Option<&'static Declaration>, NotLoaded> {
        if !declaration.is_loaded() {
            return Ok(None);
        }
        let &Declaration { kind, id, name, .. } = declaration;
        let current = self.0.as_ref().and_then(|entries| entries.by_name.get(&key(kind, id)));
        let current = *current.ok_or(NotLoaded { name })?;
        Ok((!std::ptr::eq(current, declaration)).then_some(current))
    }

    /// Lets all that `work` looks up or deserializes by name find these definitions too. It is
    /// thread-local because a name may stand anywhere in the game's own types.
    pub(crate) fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        /// Puts the outer catalog back, even if the game's `Deserialize` panics.
        struct Restore(Option<Catalog>);

        impl Drop for Restore {
            fn drop(&mut self) {
                self.0.take().into_iter().for_each(|outer| SCOPED.set(outer));
            }
        }

        // A game may save from a thread-local destructor, after `SCOPED` has been dropped.
        let _restore = Restore(SCOPED.try_with(|scoped| scoped.replace(self.clone())).ok());
        work()
    }

    /// The catalog of the innermost [scope](Self::scope).
    pub(crate) fn scoped() -> Self {
        SCOPED.try_with(|scoped| scoped.borrow().clone()).unwrap_or_default()
    }
}

thread_local! {
    static SCOPED: RefCell<Catalog> = const { RefCell::new(Catalog(None)) };
}

/// Something came from a pack, but the system's content no longer has it, or never had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the system's content has no `{name}`; call `set_content` with the pack that defines it")]
#[non_exhaustive]
pub struct NotLoaded {
    /// Its name.
    pub name: &'static str,
}
