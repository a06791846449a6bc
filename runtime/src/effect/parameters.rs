//! An effect's fields by name: in saves, and for an effect that is known only at run time.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::definition::EffectDef;
use super::field::{Value, Values};
use super::spec::EffectSpec;
use crate::id::catalog::Catalog;
use crate::id::declaration::Declaration;
use crate::id::{AbilityRef, EffectRef, NotLoaded};

/// An effect and its fields.
#[derive(Clone)]
pub(crate) struct Parameters {
    pub(crate) def: &'static EffectDef,
    pub(crate) values: Values,
}

/// An effect or an ability could not be made from its reference.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldError {
    /// This field of the effect has no default and was given no value, or was given one of another type.
    #[error(
        "`{0}` has no value of the right type for its field `{1}`; \
         give it one, or `#[field(default)]`"
    )]
    NoValue(EffectRef, &'static str),
    /// The effect has no field of this name.
    #[error("`{0}` has no field `{1}`")]
    Unknown(EffectRef, String),
    /// A field of the ability has no default. The text is serde's, which names the field.
    #[error("`{0}` cannot be made without values ({1}); give the field `#[field(default)]`")]
    NoDefault(AbilityRef, String),
}

impl Parameters {
    /// A field that `given` lacks, under its name and its former ones, takes its default.
    fn by_name(
        effect: EffectRef,
        given: impl Fn(&str) -> Option<Value>,
    ) -> Result<Self, FieldError> {
        let def: &EffectDef = effect.0.definition();
        let values = def.fields.iter().map(|field| {
            let value = field.names().find_map(&given).or(field.default.map(|default| default()));
            let value = value.filter(|&value| (field.accepts)(value));
            value.ok_or(FieldError::NoValue(effect, field.name))
        });
        Ok(Self { def, values: values.collect::<Result<_, _>>()? })
    }

    /// Makes it the version that `catalog` has. A field that was at its default takes the new one.
    #[inline]
    pub(crate) fn update(&mut self, catalog: &Catalog) -> Result<(), NotLoaded> {
        catalog.newer(self.def.effect.0)?.map_or(Ok(()), |newer| self.become_version(newer))
    }

    #[cold]
    fn become_version(&mut self, newer: &'static Declaration) -> Result<(), NotLoaded> {
        let chosen = |name: &str| {
            let (field, &value) =
                self.def.fields.iter().zip(&*self.values).find(|it| it.0.name == name)?;
            field.default.is_none_or(|default| default() != value).then_some(value)
        };
        *self =
            Self::by_name(EffectRef(newer), chosen).map_err(|_| NotLoaded { name: newer.name })?;
        Ok(())
    }
}

impl EffectRef {
    /// A spec of this effect, with each field at its `#[field(default)]`.
    ///
    /// # Errors
    /// If a field has no default.
    pub fn to_spec(self) -> Result<EffectSpec, FieldError> {
        self.to_spec_with(&[])
    }

    /// As [`to_spec`](Self::to_spec), with values for some fields: `[("amount", 5.0.into())]`.
    ///
    /// # Errors
    /// If a name is unknown, a value has the wrong type, or another field has no default.
    pub fn to_spec_with(self, fields: &[(&str, Value)]) -> Result<EffectSpec, FieldError> {
        let declared = self.0.definition::<EffectDef>().fields;
        let is_known = |name| declared.iter().any(|field| field.names().any(|it| it == name));
        if let Some(&(name, _)) = fields.iter().find(|&&(name, _)| !is_known(name)) {
            return Err(FieldError::Unknown(self, name.into()));
        }
        let given = |name: &str| fields.iter().rfind(|it| it.0 == name).map(|it| it.1);
        Parameters::by_name(self, given).map(EffectSpec::of)
    }
}

/// Fields are written by name, so that a patch may add, reorder and rename them.
#[derive(Serialize, Deserialize)]
struct Named<Fields> {
    #[serde(rename = "$effect")]
    effect: EffectRef,
    fields: Fields,
}

struct ByName<'a>(&'a Parameters);

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.0.def.fields.iter().map(|field| field.name).zip(&*self.0.values))
    }
}

impl Serialize for Parameters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Named { effect: self.def.effect, fields: ByName(self) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Parameters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Named { effect, fields } = Named::<BTreeMap<String, Value>>::deserialize(deserializer)?;
        Self::by_name(effect, |name| fields.get(name).copied()).map_err(serde::de::Error::custom)
    }
}
