//! How a declared type is named and referred to.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::hash::{hash_name, mix};
use super::registry::{self, NameError};

/// Reads a value whose type is known only at run time.
pub(crate) type Decode<T> =
    fn(&mut dyn erased_serde::Deserializer<'_>) -> Result<T, erased_serde::Error>;

/// What a declaration declares. Each kind has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DeclarationKind {
    /// `#[ability]`
    Ability,
    /// `#[effect]`
    Effect,
    /// `#[attributes]`
    Attributes,
    /// `#[init_feature]`
    Feature,
    /// `#[game_data]`
    Data,
    /// A pack's `[set.…]`
    AbilitySet,
    /// A pack's `[pawn.…]`
    PawnData,
    /// A pack's `[game_feature.…]`
    GameFeature,
}

impl fmt::Display for DeclarationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ability => "ability",
            Self::Effect => "effect",
            Self::Attributes => "attribute set",
            Self::Feature => "feature",
            Self::Data => "game data",
            Self::AbilitySet => "ability set",
            Self::PawnData => "pawn",
            Self::GameFeature => "game feature",
        })
    }
}

/// A declared type's names, and the way to its definition.
#[derive(Debug)]
pub struct Declaration {
    pub(crate) kind: DeclarationKind,
    pub(crate) name: &'static str,
    /// Where it is declared, for the error when two share a name.
    pub(crate) origin: &'static str,
    pub(crate) renamed_from: &'static [&'static str],
    /// The hash of the name: the same in every build.
    pub(crate) id: u64,
    /// Tells apart two types that share a name. It never leaves the process.
    pub(crate) identity: u64,
    /// The hash of its arguments and fields as they are written, or 0 if its macro gives none.
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    pub(crate) shape: u64,
    /// Runs the type's `Deserialize`, from which the handshake learns its layout.
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    pub(crate) read: Option<Decode<()>>,
    definition: Definition,
}

/// Neither way is a plain reference, since definitions name each other in circles.
#[derive(Debug)]
enum Definition {
    Declared(fn() -> &'static dyn Any),
    #[cfg(feature = "content")]
    Loaded(&'static dyn LateBound),
}

/// Holds a loaded definition, which is made after its declaration.
#[cfg(feature = "content")]
pub(crate) trait LateBound: Sync + std::panic::RefUnwindSafe + fmt::Debug {
    fn definition(&self) -> &dyn Any;
}

impl Declaration {
    /// Called by the macros.
    pub const fn new(
        kind: DeclarationKind,
        name: &'static str,
        origin: &'static str,
        renamed_from: &'static [&'static str],
        definition: fn() -> &'static dyn Any,
    ) -> Self {
        let id = hash_name(name);
        let identity = id ^ hash_name(origin);
        let definition = Definition::Declared(definition);
        Self { kind, name, origin, renamed_from, id, identity, shape: 0, read: None, definition }
    }

    /// All versions of a loaded definition have one identity, so a reference outlives a reload.
    #[cfg(feature = "content")]
    pub(crate) fn loaded(
        kind: DeclarationKind,
        (name, renamed_from): (&'static str, &'static [&'static str]),
        shape: u64,
        definition: &'static dyn LateBound,
    ) -> Self {
        let definition = Definition::Loaded(definition);
        Self { shape, definition, ..Self::new(kind, name, "a pack", renamed_from, || &()) }
    }

    /// Whether it comes from a pack.
    #[inline]
    pub(crate) fn is_loaded(&self) -> bool {
        !matches!(self.definition, Definition::Declared(_))
    }

    /// Called by the macros.
    #[must_use]
    pub const fn with_shape(self, parts: &[u64]) -> Self {
        let mut shape = 0;
        for_each!(part in parts => {
            shape = mix(shape, *part);
        });
        Self { shape, ..self }
    }

    /// Called by the macros.
    #[must_use]
    pub const fn with_layout<T: DeserializeOwned>(mut self) -> Self {
        if cfg!(feature = "net") {
            self.read = Some(|input| erased_serde::deserialize::<T>(input).map(drop));
        }
        self
    }

    #[inline]
    pub(crate) fn definition<T: Any>(&self) -> &'static T {
        let definition = match self.definition {
            Definition::Declared(definition) => definition(),
            #[cfg(feature = "content")]
            Definition::Loaded(slot) => slot.definition(),
        };
        definition.downcast_ref().expect("each kind has one type of definition")
    }

    /// Its name, and then those that it was renamed from.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.renamed_from.iter().copied())
    }
}

/// A type with a stable name. The macros implement it.
pub trait Declared: 'static {
    #[doc(hidden)]
    const DECLARATION: &'static Declaration;

    /// The name in saves, packets and messages: the type's own, or the one given as `name = "…"`.
    const NAME: &'static str = Self::DECLARATION.name;
}

/// A value that stands for a declared type, such as `Fireball` in `activate(hero, Fireball, …)`.
///
/// The macros implement it. The bare name of a struct with fields works too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as `{R}`",
    note = "declare it with `#[ability]`, `#[effect]` or `#[init_feature]`, whichever is meant"
)]
pub trait Names<R> {
    /// The reference to the type.
    const REF: R;
}

/// The type of the hidden constant that lets a struct with fields be named without them.
pub struct Named<T>(pub PhantomData<fn() -> T>);

impl<T> Clone for Named<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Named<T> {}

impl<R, T: Names<R>> Names<R> for Named<T> {
    const REF: R = T::REF;
}

macro_rules! references {
    ($($(#[$doc:meta])* $name:ident = $kind:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(pub(crate) &'static Declaration);

        impl $name {
            /// The reference to the type that `value` names.
            pub const fn of<T: Names<Self>>(value: T) -> Self {
                // A generic value cannot be dropped in a constant.
                std::mem::forget(value);
                T::REF
            }

            #[doc(hidden)]
            pub const fn __declared<T: Declared>() -> Self {
                Self(T::DECLARATION)
            }

            /// Finds a declaration by its name, or by a name that it was renamed from. What packs
            /// define belongs to one system, so ask its `content()` for that.
            ///
            /// # Errors
            /// If nothing registered has the name, or more than one thing has.
            pub fn find(name: &str) -> Result<Self, NameError> {
                registry::find(DeclarationKind::$kind, name).map(Self)
            }

            /// The stable name.
            pub const fn name(self) -> &'static str {
                self.0.name
            }

            /// Whether `other` names the same type.
            pub fn is(self, other: impl Into<Self>) -> bool {
                self == other.into()
            }
        }

        impl<T: Names<$name>> From<T> for $name {
            #[inline]
            fn from(_: T) -> Self {
                T::REF
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.0.identity == other.0.identity
            }
        }

        impl Eq for $name {}

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.id.hash(state);
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_newtype_struct(stringify!($name), self.name())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = String::deserialize(deserializer)?;
                Self::find(&name).map_err(|error| super::lookup::failed(&name, error))
            }
        }
    )*};
}

references! {
    /// A kind of ability.
    AbilityRef = Ability;
    /// A kind of effect.
    EffectRef = Effect;
    /// A kind of init feature.
    FeatureRef = Feature;
}
