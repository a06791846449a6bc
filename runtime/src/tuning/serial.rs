//! A tuning in saves and packets: a map from names to keys.
//!
//! Rows that are not linear are listed under one more name. A map's key is read before its value,
//! so this works in formats that do not describe themselves, and format 1 saves read unchanged.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::table::INTERPOLATIONS;
use super::{Interpolation, Tuning};

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let interpolations: BTreeMap<_, _> = self.interpolations().collect();
        let length = self.rows().len() + usize::from(!interpolations.is_empty());
        let mut map = serializer.serialize_map(Some(length))?;
        self.rows().try_for_each(|(name, keys)| map.serialize_entry(name, keys))?;
        if !interpolations.is_empty() {
            map.serialize_entry(INTERPOLATIONS, &interpolations)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Rows)
    }
}

/// Unlike a map type, it sees a name that is given twice.
struct Rows;

impl<'de> Visitor<'de> for Rows {
    type Value = Tuning;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from row names to keys")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tuning, A::Error> {
        let (mut rows, mut interpolations) = (Vec::new(), BTreeMap::new());
        while let Some(name) = map.next_key::<String>()? {
            if name == INTERPOLATIONS {
                interpolations.extend(map.next_value::<BTreeMap<String, Interpolation>>()?);
            } else {
                rows.push((name, map.next_value()?));
            }
        }
        let tuning = Tuning::from_rows(rows.into_iter().map(|(name, keys)| {
            let interpolation = interpolations.remove(&name).unwrap_or_default();
            (name, keys, interpolation)
        }))
        .map_err(de::Error::custom)?;
        match interpolations.keys().next() {
            Some(name) => Err(de::Error::custom(format!("row `{name}` has no values"))),
            None => Ok(tuning),
        }
    }
}
