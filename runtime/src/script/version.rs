//! Tells one version of a lowered script from another.
//!
//! A version is read from the name of a type that holds the script's [`Body`] and its state. The
//! state holds the types of all locals and waits. A helper's type holds its own `Body`, so helpers
//! count too, however deeply they are nested or wrapped.

use std::any::type_name;
use std::marker::PhantomData;

use super::names::stable_name;
use crate::id::hash::{hash_name, mix};

/// Stands for the code of one script. `Names` is a tuple with an empty type for each capitalised
/// name in it, all from a module called `__names`. `Hashes` is a [`Hashes`].
pub struct Body<Names, Hashes>(PhantomData<(Names, Hashes)>);

/// The hashes of a body: of its normal form without the names, and of its tokens as written.
pub struct Hashes<const SHAPE: u64, const EXACT: u64>;

/// All that a saved run depends on.
#[cfg_attr(not(feature = "save"), allow(dead_code))]
pub struct Version {
    /// The hash of everything but the names.
    pub(crate) shape: u64,
    /// The capitalised names in the bodies and in the state's type, in order.
    pub(crate) names: Vec<&'static str>,
    /// The script's own body, and then its state's type.
    pub(crate) parts: Vec<Part>,
}

/// A piece of a type's name.
#[cfg_attr(not(feature = "save"), allow(dead_code))]
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// A name or a number, and the mark that follows it. Either may be empty.
    Word(&'static str, &'static str),
    /// The exact hash of a [`Body`].
    Body(u64),
}

impl Version {
    /// The version of the script with the body `B` and the state `S`.
    pub(super) fn of<B, S>() -> Self {
        Self::of_names(type_name::<B>(), type_name::<S>())
    }

    fn of_names(body: &'static str, state: &'static str) -> Self {
        let mut version = Self { shape: 0, names: Vec::new(), parts: Vec::new() };
        version.read(body);
        version.read(state);
        version
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.names.iter().fold(self.shape, |hash, name| mix(hash, hash_name(name)))
    }

    fn read(&mut self, text: &'static str) {
        let mut pieces = text.split(concat!(module_path!(), "::Body<"));
        pieces.next().into_iter().for_each(|before| self.read_types(before));
        for piece in pieces {
            let after = self.read_body(piece).expect("the macro writes a `Body` in this form");
            self.read_types(after);
        }
    }

    /// Reads the parameters of a [`Body`], and returns what follows them.
    fn read_body(&mut self, text: &'static str) -> Option<&'static str> {
        let (names, rest) = text.split_once(concat!(module_path!(), "::Hashes<"))?;
        let (hashes, rest) = rest.split_once('>')?;
        let (shape, exact) = hashes.split_once(',')?;
        let names = names.split("::__names::").skip(1);
        self.names.extend(names.filter_map(|name| name.split([',', ')']).next()));
        self.shape = mix(self.shape, shape.trim().parse().ok()?);
        self.parts.push(Part::Body(exact.trim().parse().ok()?));
        Some(rest.split_once('>')?.1)
    }

    /// Paths and lifetimes are left out: they change when code moves, and between compilers.
    fn read_types(&mut self, text: &'static str) {
        let is_mark = |c: char| !c.is_alphanumeric() && !"_:'".contains(c);
        for piece in text.split_inclusive(is_mark).map(str::trim) {
            let (path, mark) = piece.split_at(piece.find(is_mark).unwrap_or(piece.len()));
            let word = stable_name(path);
            if word.is_empty() && mark.is_empty() || word.starts_with('\'') {
                continue;
            }
            // Every state is made of those two, and listing them would only swell saves.
            if word.starts_with(char::is_uppercase) && !["Either", "Slot"].contains(&word) {
                self.names.push(word);
            } else {
                self.shape = mix(self.shape, hash_name(word));
            }
            self.shape = mix(self.shape, hash_name(mark));
            self.parts.push(Part::Word(word, mark));
        }
    }
}
