//! A serializer that writes each declared name as its number.
//!
//! Every text becomes a variant: 0 holds the text itself, and `n + 1` stands for the `n`th name.

use std::fmt::Display;

use serde::ser::{self, Serialize, Serializer};

use super::Codec;

/// A value, a serializer or one of its compounds.
pub(super) struct Interned<'a, T>(pub(super) T, pub(super) &'a Codec);

impl<T: Serialize + ?Sized> Serialize for Interned<'_, &T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Interned(serializer, self.1))
    }
}

type Name = &'static str;

macro_rules! leaves {
    ($($method:ident($($argument:ident: $kind:ty),*))*) => {$(
        #[inline]
        fn $method(self, $($argument: $kind),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument),*)
        }
    )*};
}

macro_rules! wrappers {
    ($($method:ident($($argument:ident: $kind:ty),*))*) => {$(
        #[inline]
        fn $method<T: Serialize + ?Sized>(
            self,
            $($argument: $kind,)*
            value: &T,
        ) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument,)* &Interned(value, self.1))
        }
    )*};
}

macro_rules! openers {
    ($($method:ident($($argument:ident: $kind:ty),*) -> $compound:ident)*) => {$(
        type $compound = Interned<'a, S::$compound>;

        #[inline]
        fn $method(self, $($argument: $kind),*) -> Result<Self::$compound, S::Error> {
            Ok(Interned(self.0.$method($($argument),*)?, self.1))
        }
    )*};
}

impl<'a, S: Serializer> Serializer for Interned<'a, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    leaves! {
        serialize_bool(value: bool) serialize_char(value: char) serialize_bytes(value: &[u8])
        serialize_i8(value: i8) serialize_i16(value: i16) serialize_i32(value: i32)
        serialize_i64(value: i64) serialize_i128(value: i128)
        serialize_u8(value: u8) serialize_u16(value: u16) serialize_u32(value: u32)
        serialize_u64(value: u64) serialize_u128(value: u128)
        serialize_f32(value: f32) serialize_f64(value: f64)
        serialize_none() serialize_unit() serialize_unit_struct(name: Name)
        serialize_unit_variant(name: Name, index: u32, variant: Name)
    }

    wrappers! {
        serialize_some()
        serialize_newtype_struct(name: Name)
        serialize_newtype_variant(name: Name, index: u32, variant: Name)
    }

    openers! {
        serialize_seq(length: Option<usize>) -> SerializeSeq
        serialize_tuple(length: usize) -> SerializeTuple
        serialize_map(length: Option<usize>) -> SerializeMap
        serialize_struct(name: Name, length: usize) -> SerializeStruct
        serialize_tuple_struct(name: Name, length: usize) -> SerializeTupleStruct
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize)
            -> SerializeTupleVariant
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize)
            -> SerializeStructVariant
    }

    fn serialize_str(self, text: &str) -> Result<S::Ok, S::Error> {
        match self.1.numbers.get(text) {
            Some(number) => self.0.serialize_unit_variant("", number + 1, ""),
            None => self.0.serialize_newtype_variant("", 0, "", text),
        }
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.serialize_str(&value.to_string())
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! compounds {
    ($($compound:ident { $($method:ident($($name:ident)?))* })*) => {$(
        impl<C: ser::$compound> ser::$compound for Interned<'_, C> {
            type Ok = C::Ok;
            type Error = C::Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(
                    &mut self,
                    $($name: Name,)?
                    value: &T,
                ) -> Result<(), C::Error> {
                    self.0.$method($($name,)? &Interned(value, self.1))
                }
            )*

            fn end(self) -> Result<C::Ok, C::Error> {
                self.0.end()
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
