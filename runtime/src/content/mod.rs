//! Packs: folders of TOML files and sheets that define tags, attribute sets, effects, abilities,
//! ability sets, pawns and game features. Needs the feature `content`.
//!
//! ```
//! use prowess::content::{Content, Pack};
//! use prowess::files::Source;
//! use prowess::prelude::*;
//!
//! let text = r#"
//!     [attributes.Body]
//!     health = { default = 100, min = 0 }
//!
//!     [effect.Graze]
//!     modifiers = [{ add = "Body.health", amount = "-5 * level" }]
//! "#;
//! // `Content::load(["content"])` would read a folder.
//! let content = Content::parse([Pack::new("base", [Source::new("rules.toml", text)])])?.value;
//!
//! let mut system = AbilitySystem::new(60);
//! system.set_content(&content)?;
//! let hero = system.spawn();
//! system.grant_set(hero, &content.attribute_set("Body")?)?;
//! system.apply(hero, content.effect("Graze")?.to_spec()?.with_level(2.0))?;
//! assert_eq!(system.value(hero, content.attribute("Body.health")?)?, 90.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod form;
#[macro_use]
mod arguments;

mod ability;
mod amount;
mod attributes;
pub mod command;
mod draft;
mod effect;
mod fields;
mod formula;
mod intern;
mod kit;
mod load;
mod reader;
mod schema;
mod trial;
mod watcher;

use std::fmt;
use std::path::Path;

pub use prowess_files::pack::{Mistake, Mistakes, Pack};
pub use watcher::ContentWatcher;

use crate::ability::feature::GameFeature;
use crate::ability::pawn::PawnData;
use crate::ability::set::AbilitySet;
use crate::attribute::Attribute;
use crate::files::Loaded;
use crate::id::catalog::Catalog;
use crate::id::declaration::Declaration;
use crate::id::{AbilityRef, DeclarationKind, EffectRef, NameError, registry};
use crate::save::LoadReport;
pub use crate::save::reload::ReloadError;
use crate::system::{AbilitySystem, MissingRows};

/// All that some packs define, checked and ready for [`AbilitySystem::set_content`]. A clone is
/// cheap, and two are equal if they define the same. The default is empty.
#[derive(Clone, Default)]
pub struct Content(pub(crate) Catalog);

impl Content {
    /// Reads each folder as a pack. A later pack may use and change what an earlier one defines.
    ///
    /// In a game's tests, `Content::load(["content"]).unwrap();` checks its packs.
    ///
    /// # Errors
    /// With every mistake in any of the files. Nothing has changed, and no tag has been made.
    ///
    /// # Examples
    /// ```no_run
    /// # use prowess::prelude::*;
    /// use prowess::content::Content;
    ///
    /// let loaded = Content::load(["content", "mods/frost"])?;
    /// for warning in &loaded.warnings {
    ///     eprintln!("{warning}");
    /// }
    /// let mut system = AbilitySystem::new(60);
    /// system.set_content(&loaded.value)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Loaded<Self>, Mistakes> {
        Self::parse(folders.into_iter().map(Pack::open).collect::<Result<Vec<_>, _>>()?)
    }

    /// As [`load`](Self::load), for packs that are already in memory.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse(packs: impl IntoIterator<Item = Pack>) -> Result<Loaded<Self>, Mistakes> {
        load::load(packs.into_iter().collect())
    }

    /// The packs that it was made from, in order.
    pub fn packs(&self) -> &[Pack] {
        packs_of(&self.0)
    }

    /// The names of the packs' definitions of one kind, in the order of the files.
    pub fn names(&self, kind: DeclarationKind) -> impl Iterator<Item = &'static str> {
        self.0.declarations().iter().filter(move |it| it.kind == kind).map(|it| it.name)
    }

    fn find(&self, kind: DeclarationKind, name: &str) -> Result<&'static Declaration, NameError> {
        self.0.find(kind, name).map_or_else(|| registry::find(kind, name), Ok).map_err(
            |mut error| {
                if let NameError::Unknown { nearest, .. } = &mut error {
                    *nearest = registry::nearest(name, self.names(kind).chain(*nearest));
                }
                error
            },
        )
    }

    /// The effect of this name, from a pack or from Rust.
    ///
    /// # Errors
    /// If there is none.
    pub fn effect(&self, name: &str) -> Result<EffectRef, NameError> {
        self.find(DeclarationKind::Effect, name).map(EffectRef)
    }

    /// The ability of this name, from a pack or from Rust.
    ///
    /// # Errors
    /// If there is none.
    pub fn ability(&self, name: &str) -> Result<AbilityRef, NameError> {
        self.find(DeclarationKind::Ability, name).map(AbilityRef)
    }

    /// The attribute of a name such as `Body.health`, from a pack or from Rust.
    ///
    /// # Errors
    /// If there is none.
    pub fn attribute(&self, name: &str) -> Result<Attribute, NameError> {
        self.find(DeclarationKind::Attributes, name.rsplit_once('.').map_or(name, |it| it.0))?;
        self.scope(|| Attribute::find(name))
    }

    /// An ability set that gives just the attribute set of this name, at its defaults.
    ///
    /// # Errors
    /// If there is none.
    pub fn attribute_set(&self, name: &str) -> Result<AbilitySet, NameError> {
        let declaration = self.find(DeclarationKind::Attributes, name)?;
        let attributes = vec![(declaration, attributes::defaults(declaration))];
        Ok(AbilitySet { attributes, ..AbilitySet::new(declaration.name) })
    }

    /// A pack's `[set.…]`.
    ///
    /// # Errors
    /// If there is none of this name.
    pub fn set(&self, name: &str) -> Result<&'static AbilitySet, NameError> {
        self.find(DeclarationKind::AbilitySet, name).map(Declaration::definition)
    }

    /// A pack's `[pawn.…]`.
    ///
    /// # Errors
    /// If there is none of this name.
    pub fn pawn(&self, name: &str) -> Result<&'static PawnData, NameError> {
        self.find(DeclarationKind::PawnData, name).map(Declaration::definition)
    }

    /// A pack's `[game_feature.…]`.
    ///
    /// # Errors
    /// If there is none of this name.
    pub fn game_feature(&self, name: &str) -> Result<&'static GameFeature, NameError> {
        self.find(DeclarationKind::GameFeature, name).map(Declaration::definition)
    }

    /// Lets `work` find and deserialize these definitions by name, as when the game reads a file of
    /// its own that holds an [`EffectRef`]. Saves and the network do this by themselves.
    pub fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.scope(work)
    }

    /// A JSON Schema for a pack's TOML files, with the names of the game and of these packs.
    pub fn schema(&self) -> String {
        format!("{:#}", schema::of(self))
    }
}

pub(crate) fn packs_of(catalog: &Catalog) -> &[Pack] {
    let packs = catalog.about().and_then(|about| about.sources.downcast_ref::<Vec<Pack>>());
    packs.map_or(&[], Vec::as_slice)
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        self.0.hash() == other.0.hash()
    }
}

impl Eq for Content {}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Content")
            .field("packs", &self.packs().iter().map(Pack::name).collect::<Vec<_>>())
            .field("definitions", &self.0.declarations().len())
            .finish()
    }
}

impl AbilitySystem {
    /// What packs have defined for this system. A new one has nothing.
    pub fn content(&self) -> Content {
        Content(self.world().catalog.clone())
    }

    /// Replaces the content, at once and for all actors.
    ///
    /// Actors that use a definition which has changed are patched as an old save would be, and what
    /// is no longer defined is taken from them. The report lists each change, and events tell of
    /// them as usual. A reference, spec, grant or set that the game has kept from the old content
    /// stands for the new one of its name.
    ///
    /// # Errors
    /// If a formula names a row that the tuning lacks, or an actor cannot be patched. The old
    /// content stays in force.
    ///
    /// # Examples
    /// ```standalone_crate
    /// # use prowess::prelude::*;
    /// use prowess::content::{Content, Pack};
    /// use prowess::files::Source;
    ///
    /// let text = r#"
    ///     [tags]
    ///     Warded = ""
    ///
    ///     [effect.Ward]
    ///     duration = "5s"
    ///     grants = ["Warded"]
    /// "#;
    /// let content = Content::parse([Pack::new("base", [Source::new("ward.toml", text)])])?.value;
    ///
    /// let mut system = AbilitySystem::new(60);
    /// system.set_content(&content)?;
    /// let hero = system.spawn();
    /// system.apply(hero, content.effect("Ward")?.to_spec()?)?;
    /// assert!(system.has_tag(hero, Tag::find("Warded")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_content(&mut self, content: &Content) -> Result<LoadReport, ReloadError> {
        MissingRows::check_loaded(self.tuning(), &content.0)?;
        self.install_catalog(content.0.clone())
    }
}
