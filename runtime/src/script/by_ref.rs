//! Makes a grant of an ability that is known only at run time.

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};

use super::code::AbilityCode;
use crate::ability::grant::Grant;
use crate::ability::{AbilityDef, Granted};
use crate::effect::FieldError;
use crate::id::AbilityRef;

impl AbilityRef {
    /// A grant of this ability, with each field as its pack gives it, or at its `#[field(default)]`.
    /// The defaults are worked out once.
    ///
    /// # Errors
    /// If a field has no default.
    pub fn to_grant(self) -> Result<Grant, FieldError> {
        let def: &AbilityDef = self.0.definition();
        if let Some(prototype) = def.prototype {
            return Ok(Grant(Granted::new(def, Some(prototype.instance.clone()))));
        }
        let code = AbilityCode::find(def);
        // The defaults are serde's, so the ability is read as from a save that has none of its fields.
        let defaults = code.defaults.get_or_init(|| {
            let fields_and_script = SeqDeserializer::<_, Error>::new([Absent, Absent].into_iter());
            let input = &mut <dyn erased_serde::Deserializer>::erase(fields_and_script);
            (code.decode)(input).map_err(|error| error.to_string())
        });
        let instance = defaults.clone().map_err(|why| FieldError::NoDefault(self, why))?;
        Ok(Grant(Granted::new(def, Some(instance))))
    }
}

/// Reads as a unit, as `None`, or as a struct with no fields.
struct Absent;

impl IntoDeserializer<'_> for Absent {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Absent {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(std::iter::empty::<()>()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple map enum identifier ignored_any
    }
}
