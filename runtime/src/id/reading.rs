//! Reads the game's types through visitors that they all share.
//!
//! Behind an erased deserializer, each type of visitor costs about a hundred functions to compile.
//! These visitors are not generic over what they read: they fill in a [`Place`]. `erased_serde`
//! does not wrap a deserializer twice, so that costs no allocation.

use std::fmt;

use erased_serde::Error as ErasedError;
use serde::Deserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

/// Where a value goes when it is read.
pub trait Place {
    /// Reads the value and keeps it.
    fn read(&mut self, input: &mut dyn erased_serde::Deserializer<'_>) -> Result<(), ErasedError>;
}

impl<T: DeserializeOwned> Place for Option<T> {
    fn read(&mut self, input: &mut dyn erased_serde::Deserializer<'_>) -> Result<(), ErasedError> {
        match T::deserialize(input) {
            Ok(value) => *self = Some(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut (dyn Place + '_) {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let input = &mut <dyn erased_serde::Deserializer<'_>>::erase(deserializer);
        self.read(input).map_err(de::Error::custom)
    }
}

/// Reads the unit struct `name`, whose one value is `value`, as serde's derive would.
pub fn read_unit<'de, D: Deserializer<'de>, T>(
    input: D,
    name: &'static str,
    value: T,
) -> Result<T, D::Error> {
    struct Unit(&'static str);

    impl Visitor<'_> for Unit {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "unit struct {}", self.0)
        }

        fn visit_unit<E>(self) -> Result<(), E> {
            Ok(())
        }
    }

    input.deserialize_unit_struct(name, Unit(name))?;
    Ok(value)
}

/// One field of a struct that is being read.
pub struct Field<'a> {
    place: &'a mut dyn Place,
    is_optional: bool,
    is_read: bool,
}

impl<'a> Field<'a> {
    /// A field whose value goes to `place`. An optional one may be absent.
    pub fn new(place: &'a mut dyn Place, is_optional: bool) -> Self {
        Self { place, is_optional, is_read: false }
    }
}

type Names = &'static [&'static str];

/// Reads the struct `name`, as serde's derive would. If it succeeds, only the places of optional
/// fields may be left empty.
pub fn read_struct<'de, D: Deserializer<'de>>(
    input: D,
    name: &'static str,
    names: Names,
    fields: &mut [Field<'_>],
) -> Result<(), D::Error> {
    input.deserialize_struct(name, names, Struct { name, names, fields })
}

/// The value of a field that is not optional, once its struct is read.
pub fn filled<T>(place: Option<T>) -> T {
    match place {
        Some(value) => value,
        None => unreachable!("a field that is not optional has been read"),
    }
}

struct Struct<'a, 'p> {
    name: &'static str,
    names: Names,
    fields: &'a mut [Field<'p>],
}

impl<'de> Visitor<'de> for Struct<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", self.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let Self { name, names, fields } = self;
        for (at, field) in fields.iter_mut().enumerate() {
            if values.next_element_seed(&mut *field.place)?.is_none() && !field.is_optional {
                let (count, plural) = (names.len(), if names.len() == 1 { "" } else { "s" });
                let expected = format!("struct {name} with {count} element{plural}");
                return Err(de::Error::invalid_length(at, &expected.as_str()));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self { names, fields, .. } = self;
        while let Some(at) = entries.next_key_seed(Key(names))? {
            match fields.get_mut(at) {
                Some(Field { is_read: true, .. }) => {
                    return Err(de::Error::duplicate_field(names[at]));
                }
                Some(Field { place, is_read, .. }) => {
                    entries.next_value_seed(&mut **place)?;
                    *is_read = true;
                }
                None => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        let missing = fields.iter().position(|field| !field.is_read && !field.is_optional);
        missing.map_or(Ok(()), |at| Err(de::Error::missing_field(names[at])))
    }
}

/// Reads a key as its place among the names. An unknown key comes after them all.
struct Key(Names);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("field identifier")
    }

    fn visit_u64<E>(self, at: u64) -> Result<usize, E> {
        Ok(at.try_into().unwrap_or(usize::MAX))
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<usize, E> {
        self.visit_bytes(key.as_bytes())
    }

    fn visit_bytes<E>(self, key: &[u8]) -> Result<usize, E> {
        Ok(self.0.iter().position(|name| name.as_bytes() == key).unwrap_or(usize::MAX))
    }
}
