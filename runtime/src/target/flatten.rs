//! Compares values that promise only to be serializable.

use std::fmt::Error;

use serde::ser::{self, Serialize, Serializer};

/// Bytes that are equal for two values of one type when all that they save is equal.
pub(super) fn flatten(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut flat = Flat(Vec::new());
    value.serialize(&mut flat).map(|()| flat.0)
}

struct Flat(Vec<u8>);

type Done = Result<(), Error>;

impl Flat {
    fn put(&mut self, bytes: &[u8]) -> Done {
        self.0.extend(bytes);
        Ok(())
    }

    /// A mark before each part and another after the last keep different shapes apart.
    fn part(&mut self, value: &(impl Serialize + ?Sized)) -> Done {
        self.put(&[1])?;
        value.serialize(self)
    }
}

macro_rules! numbers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Done {
            self.put(&value.to_le_bytes())
        }
    )*};
}

macro_rules! openers {
    ($($method:ident($($skipped:ty),* $(; $variant:ident)?) -> $name:ident;)*) => {$(
        type $name = Self;

        fn $method(
            self $(, _: $skipped)* $(, $variant: u32, _: &'static str, _: usize)?
        ) -> Result<Self, Error> {
            $(self.put(&$variant.to_le_bytes())?;)?
            Ok(self)
        }
    )*};
}

impl Serializer for &mut Flat {
    type Ok = ();
    type Error = Error;

    numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    numbers!(serialize_i128: i128, serialize_u128: u128, serialize_f32: f32, serialize_f64: f64);

    openers! {
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_struct(&'static str, usize) -> SerializeStruct;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str; variant) -> SerializeTupleVariant;
        serialize_struct_variant(&'static str; variant) -> SerializeStructVariant;
    }

    fn serialize_bool(self, value: bool) -> Done {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.put(&value.len().to_le_bytes())?;
        self.put(value)
    }

    fn serialize_none(self) -> Done {
        self.put(&[0])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.part(value)
    }

    fn serialize_unit(self) -> Done {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Done {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &'static str, variant: u32, _: &'static str) -> Done {
        self.serialize_u32(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        self.part(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        variant: u32,
        _: &'static str,
        value: &T,
    ) -> Done {
        self.part(&(variant, value))
    }
}

macro_rules! compounds {
    ($($name:ident { $($method:ident($($key:ident)?)),* })*) => {$(
        impl ser::$name for &mut Flat {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(
                &mut self, $($key: &'static str,)? value: &T
            ) -> Done {
                $(self.part($key)?;)?
                self.part(value)
            })*

            fn end(self) -> Done {
                self.put(&[0])
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
