//! Hashes how a type is laid out in packets, with all the types within it.
//!
//! A macro sees only the names of its fields' types. So this asks each `Deserialize` what it
//! expects: a probe goes down one path, notes what is asked for at the end, and gives up there.

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, PoisonError};

use serde::de::value::{Error, StrDeserializer, U32Deserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Visitor};

use crate::id::data::Decode;
use crate::id::declaration::Declaration;
use crate::id::hash::{hash_name, mix};
use crate::store::guard;

/// These limits stop the search in an unnamed recursive type. Deeper parts are not hashed.
const MAX_DEPTH: usize = 32;
const MAX_PARTS: usize = 4096;
/// The bytes that stand in for a value which the probe must pass, such as a map's key.
const FILLERS: [&[u8]; 2] = [&[0; 256], &[1; 256]];

/// The hash of the declared type's layout, or 0 if it has no `Deserialize`.
pub(super) fn of(declared: &Declaration) -> u64 {
    static KNOWN: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());
    let Some(read) = declared.read else { return 0 };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry(declared.identity).or_insert_with(|| hash_layout(read))
}

fn hash_layout(read: Decode<()>) -> u64 {
    let (mut hash, mut pending) = (0, VecDeque::from([(Vec::new(), Vec::new())]));
    for _ in 0..MAX_PARTS {
        let Some((path, mut outer)) = pending.pop_front() else { break };
        let found = FILLERS.iter().find_map(|filler| {
            let found = Cell::new(None);
            let probe = Probe { path: &path, filler, found: &found };
            _ = guard(|| read(&mut <dyn erased_serde::Deserializer<'_>>::erase(probe)));
            found.get()
        });
        let Some(part) = found else { continue };
        hash = mix(hash, part.hash);
        if path.len() < MAX_DEPTH && !(part.is_named && outer.contains(&part.hash)) {
            outer.push(part.hash);
            pending.extend((0..part.inner).map(|at| ([&path[..], &[at]].concat(), outer.clone())));
        }
    }
    hash
}

/// What a `Deserialize` asked for.
#[derive(Clone, Copy)]
struct Part {
    hash: u64,
    /// How many parts it has.
    inner: usize,
    is_named: bool,
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    /// Which part to enter at each level.
    path: &'a [usize],
    filler: &'static [u8],
    found: &'a Cell<Option<Part>>,
}

type Names = &'static [&'static str];

fn stop() -> Error {
    Error::custom("a probe reads no values")
}

impl<'a> Probe<'a> {
    /// Descends into the next part of the path. At the path's end, it records this part and fails.
    fn enter(
        self,
        kind: &str,
        name: &str,
        names: Names,
        inner: usize,
    ) -> Result<Access<'a>, Error> {
        if let Some((&at, path)) = self.path.split_first() {
            return Ok(Access { at, name: names.get(at).copied(), probe: Self { path, ..self } });
        }
        let words = [kind, name].into_iter().chain(names.iter().copied());
        let hash = words.map(hash_name).fold(inner as u64, mix);
        self.found.set(Some(Part { hash, inner, is_named: !name.is_empty() }));
        Err(stop())
    }

    fn leaf<T>(self, kind: &str) -> Result<T, Error> {
        self.enter(kind, "", &[], 0).and(Err(stop()))
    }
}

macro_rules! leaves {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            self.leaf(stringify!($method))
        }
    )*};
}

/// Each is a method with its parameters, the arguments of `enter`, and the call of the visitor.
macro_rules! branches {
    ($($method:ident($($parameter:ident: $ty:ty),*) => ($($about:expr),*), |$access:ident| $visit:ident($to:expr);)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($parameter: $ty,)* visitor: V) -> Result<V::Value, Error> {
            let $access = self.enter(stringify!($method), $($about),*)?;
            visitor.$visit($to)
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    leaves! {
        deserialize_any deserialize_bool deserialize_char deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_str deserialize_string deserialize_bytes deserialize_byte_buf
        deserialize_unit deserialize_identifier deserialize_ignored_any
    }

    branches! {
        deserialize_option() => ("", &[], 1), |access| visit_some(access.probe);
        deserialize_newtype_struct(name: &'static str) => (name, &[], 1), |access| visit_newtype_struct(access.probe);
        deserialize_seq() => ("", &[], 1), |access| visit_seq(access);
        deserialize_tuple(len: usize) => ("", &[], len), |access| visit_seq(access);
        deserialize_tuple_struct(name: &'static str, len: usize) => (name, &[], len), |access| visit_seq(access);
        deserialize_map() => ("", &[], 2), |access| visit_map(access);
        deserialize_struct(name: &'static str, fields: Names) => (name, fields, fields.len()), |access| visit_map(access);
        deserialize_enum(name: &'static str, variants: Names) => (name, variants, variants.len()), |access| visit_enum(access);
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: V,
    ) -> Result<V::Value, Error> {
        self.leaf("deserialize_unit")
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Leads a visitor to one of its parts.
struct Access<'a> {
    /// How many parts come before it.
    at: usize,
    /// Its name, if it is a field or a variant.
    name: Option<&'static str>,
    probe: Probe<'a>,
}

impl<'de> de::SeqAccess<'de> for Access<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.at.checked_sub(1) else {
            return seed.deserialize(self.probe).map(Some);
        };
        self.at = left;
        let filler = &mut postcard::Deserializer::from_bytes(self.probe.filler);
        seed.deserialize(filler).map(Some).map_err(|_| stop())
    }
}

impl<'de> de::MapAccess<'de> for Access<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        match self.name {
            Some(field) => seed.deserialize(StrDeserializer::new(field)).map(Some),
            None => de::SeqAccess::next_element_seed(self, seed),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.probe)
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Access<'a> {
    type Error = Error;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Probe<'a>), Error> {
        let index = U32Deserializer::new(u32::try_from(self.at).map_err(|_| stop())?);
        Ok((seed.deserialize(index)?, self.probe))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.leaf("deserialize_unit")
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}
