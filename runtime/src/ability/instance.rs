//! An ability's fields and the state of its script, held without their types.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize, Serializer};

use crate::id::AbilityRef;
use crate::store::{IdMap, MAX_SPARES};

/// What can be done with them short of running the script. The `script` module implements it.
pub(crate) trait AnyInstance: Any + Send + Sync {
    /// The Rust type, which a pack's ability shares with the one that it extends.
    fn base(&self) -> AbilityRef;
    /// Puts the script at its start.
    fn restart(&mut self);
    /// Drops the script, if one is under way.
    fn stop(&mut self);
    /// Whether its fields own something that the game expects to be released with the grant.
    fn needs_drop(&self) -> bool;
    fn saved(&self) -> Saved<'_>;
    fn fields(&self) -> &dyn Any;
    fn boxed(&self) -> Box<dyn AnyInstance>;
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

thread_local! {
    /// As in `store/spares.rs`, by the type of their fields. None has a script under way.
    static SPARES: RefCell<IdMap<TypeId, Vec<Instance>>> = RefCell::default();
}

impl Instance {
    /// One to overwrite, whose fields have this type.
    pub(crate) fn spare(fields: TypeId) -> Option<Self> {
        SPARES.try_with(|spares| spares.borrow_mut().get_mut(&fields)?.pop()).ok().flatten()
    }

    #[inline(never)]
    fn keep(mut self) {
        self.0.stop();
        if !self.0.needs_drop() {
            let keep = |spares: &RefCell<IdMap<_, Vec<_>>>| {
                let mut spares = spares.borrow_mut();
                let alike = spares.entry(self.0.fields().type_id()).or_default();
                alike.extend((alike.len() < MAX_SPARES).then_some(self));
            };
            SPARES.try_with(keep).ok();
        }
    }
}

impl Clone for Instance {
    fn clone(&self) -> Self {
        let Some(mut copy) = Self::spare(self.0.fields().type_id()) else {
            return Self(self.0.boxed());
        };
        self.0.copy_into(&mut *copy.0);
        copy
    }
}

impl Serialize for Instance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.0.base().name(), self.0.saved())])
    }
}

/// Where a grant or a run keeps its instance, which becomes a spare when this is dropped.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct InstanceSlot(pub(crate) Option<Instance>);

impl Clone for InstanceSlot {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        let is_copied = self.0.as_mut().zip(source.0.as_ref());
        if !is_copied.is_some_and(|(own, source)| source.0.copy_into(&mut *own.0)) {
            *self = source.clone();
        }
    }
}

impl Drop for InstanceSlot {
    #[inline]
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Instance::keep);
    }
}

impl Deref for InstanceSlot {
    type Target = Option<Instance>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for InstanceSlot {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The fields that each grant of a pack's ability starts with.
#[cfg_attr(not(feature = "content"), allow(dead_code))]
pub(crate) struct Prototype {
    pub(crate) instance: Instance,
    /// As a save writes it.
    pub(crate) saved: Vec<u8>,
}
