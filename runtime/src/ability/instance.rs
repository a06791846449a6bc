//! An ability's fields and the state of its script, held without their types.

use std::any::Any;

use serde::{Serialize, Serializer};

use crate::id::AbilityRef;

/// What can be done with them short of running the script. The `script` module implements it.
pub(crate) trait AnyInstance: Any + Send + Sync {
    /// The Rust type, which a pack's ability shares with the one that it extends.
    fn base(&self) -> AbilityRef;
    /// Puts the script at its start.
    fn restart(&mut self);
    fn saved(&self) -> Saved<'_>;
    fn fields(&self) -> &dyn Any;
    fn boxed(&self) -> Box<dyn AnyInstance>;
    /// A copy of the fields, with no script under way.
    fn boxed_idle(&self) -> Box<dyn AnyInstance>;
    /// Overwrites `target` and says so, if it has the same type.
    fn copy_into(&self, target: &mut dyn Any) -> bool;
}

/// What is written of an instance. The names of its fields are part of the save format.
#[derive(Serialize)]
#[serde(rename = "Typed")]
pub(crate) struct Saved<'a> {
    pub(crate) fields: &'a dyn erased_serde::Serialize,
    pub(crate) script: Option<&'a dyn erased_serde::Serialize>,
}

/// It is written as a map from its type's name to `{ fields, script }`.
pub(crate) struct Instance(pub(crate) Box<dyn AnyInstance>);

impl Clone for Instance {
    fn clone(&self) -> Self {
        Self(self.0.boxed())
    }

    fn clone_from(&mut self, source: &Self) {
        if !source.0.copy_into(&mut *self.0) {
            *self = source.clone();
        }
    }
}

impl Serialize for Instance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.0.base().name(), self.0.saved())])
    }
}

/// The fields that each grant of a pack's ability starts with.
#[cfg_attr(not(feature = "content"), allow(dead_code))]
pub(crate) struct Prototype {
    pub(crate) instance: Instance,
    /// As a save writes it.
    pub(crate) saved: Vec<u8>,
}
