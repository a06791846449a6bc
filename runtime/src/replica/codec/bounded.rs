//! A deserializer whose work and stack are bounded by the size of its input, whatever the types.
//!
//! Postcard trusts any length prefix, and a unit struct takes no bytes, so a few bytes could
//! describe an enormous list. It does not limit recursion either.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// How many fields, items and entries are allowed for each byte of input.
const PARTS_PER_BYTE: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    depth: u32,
    /// How many parts are allowed on top of `PARTS_PER_BYTE`.
    spare_parts: usize,
}

impl Limits {
    /// For one value of the game's, as its sender checks it.
    pub(super) const SENT: Self = Self { depth: 128, spare_parts: 256 };
    /// Leaves room for the record or the command around such a value.
    pub(super) const RECEIVED: Self = Self { depth: 160, spare_parts: 1024 };
}

/// What one decoding has left.
pub(super) struct Budget<'a> {
    /// What the numbers that stand for texts mean.
    names: &'a [Box<str>],
    bytes: usize,
    depth: Cell<u32>,
    parts: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(bytes: usize, limits: Limits, names: &'a [Box<str>]) -> Self {
        let parts = bytes.saturating_mul(PARTS_PER_BYTE).saturating_add(limits.spare_parts);
        Self { names, bytes, depth: limits.depth.into(), parts: parts.into() }
    }

    pub(super) fn bound<T>(&self, inner: T) -> Bounded<'_, T> {
        Bounded { inner, budget: self }
    }

    fn descend<T, E: Error>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let depth = self.depth.get();
        self.depth.set(depth.checked_sub(1).ok_or_else(|| E::custom("nested too deep"))?);
        let value = read();
        self.depth.set(depth);
        value
    }

    /// Drops a size hint that the input cannot fill, since visitors allocate by it.
    fn plausible(&self, length: Option<usize>) -> Option<usize> {
        length.filter(|&length| length <= self.bytes)
    }
}

/// A deserializer, or anything that passes between one and a type, which draws on a [`Budget`].
pub(super) struct Bounded<'a, T> {
    inner: T,
    budget: &'a Budget<'a>,
}

macro_rules! requests {
    ($($method:ident($($argument:ident: $kind:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($argument: $kind,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            self.inner.$method($($argument,)* self.budget.bound(visitor))
        }
    )*};
}

type Name = &'static str;
type Names = &'static [&'static str];

impl<'a: 'de, 'de, D: Deserializer<'de>> Deserializer<'de> for Bounded<'a, D> {
    type Error = D::Error;

    requests! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier()
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_bytes() deserialize_byte_buf()
        deserialize_unit() deserialize_option() deserialize_seq() deserialize_map()
        deserialize_unit_struct(name: Name)
        deserialize_newtype_struct(name: Name)
        deserialize_tuple(length: usize)
        deserialize_tuple_struct(name: Name, length: usize)
        deserialize_struct(name: Name, fields: Names)
        deserialize_enum(name: Name, variants: Names)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        self.inner.deserialize_enum("", &[], Text(visitor, self.budget.names))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        self.deserialize_str(visitor)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

/// Reads a text as `Interned` wrote it.
struct Text<'de, V>(V, &'de [Box<str>]);

impl<'de, V: Visitor<'de>> Visitor<'de> for Text<'de, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, text: A) -> Result<V::Value, A::Error> {
        let (number, rest) = text.variant::<u32>()?;
        self.0.visit_borrowed_str(match number.checked_sub(1) {
            Some(at) => self.1.get(at as usize).ok_or_else(|| Error::custom("no such name"))?,
            None => rest.newtype_variant()?,
        })
    }
}

macro_rules! leaves {
    ($($method:ident($($kind:ty)?))*) => {$(leaves!(@one $method $(value: $kind)?);)*};
    (@one $method:ident $($value:ident: $kind:ty)?) => {
        fn $method<E: Error>(self $(, $value: $kind)?) -> Result<Self::Value, E> {
            self.inner.$method($($value)?)
        }
    };
}

macro_rules! compounds {
    ($($method:ident($access:ident))*) => {$(
        fn $method<A: $access<'de>>(self, parts: A) -> Result<Self::Value, A::Error> {
            self.budget.descend(|| self.inner.$method(self.budget.bound(parts)))
        }
    )*};
}

impl<'a: 'de, 'de, V: Visitor<'de>> Visitor<'de> for Bounded<'a, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    leaves! {
        visit_none() visit_unit() visit_bool(bool) visit_char(char) visit_f32(f32) visit_f64(f64)
        visit_i8(i8) visit_i16(i16) visit_i32(i32) visit_i64(i64) visit_i128(i128)
        visit_u8(u8) visit_u16(u16) visit_u32(u32) visit_u64(u64) visit_u128(u128)
        visit_str(&str) visit_borrowed_str(&'de str) visit_string(String)
        visit_bytes(&[u8]) visit_borrowed_bytes(&'de [u8]) visit_byte_buf(Vec<u8>)
    }

    compounds! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

/// Every field, item, key and variant is read through a seed, so this is where they are counted.
impl<'a: 'de, 'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Bounded<'a, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<S::Value, D::Error> {
        let left = self.budget.parts.get().checked_sub(1);
        self.budget.parts.set(left.ok_or_else(|| Error::custom("too many parts for its size"))?);
        self.inner.deserialize(self.budget.bound(input))
    }
}

impl<'a: 'de, 'de, A: SeqAccess<'de>> SeqAccess<'de> for Bounded<'a, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(self.budget.bound(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.budget.plausible(self.inner.size_hint())
    }
}

impl<'a: 'de, 'de, A: MapAccess<'de>> MapAccess<'de> for Bounded<'a, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(self.budget.bound(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.budget.bound(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.budget.plausible(self.inner.size_hint())
    }
}

impl<'a: 'de, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Bounded<'a, A> {
    type Error = A::Error;
    type Variant = Bounded<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (value, variant) = self.inner.variant_seed(self.budget.bound(seed))?;
        Ok((value, self.budget.bound(variant)))
    }
}

impl<'a: 'de, 'de, A: VariantAccess<'de>> VariantAccess<'de> for Bounded<'a, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.budget.bound(seed))
    }

    requests! {
        tuple_variant(length: usize)
        struct_variant(fields: Names)
    }
}
