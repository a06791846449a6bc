//! Hides captures from whoever a state is being encoded for.
//!
//! A spec can lie anywhere in the game's own types, as in a script's local. Only serialization
//! reaches it there, and serde passes no context along, so the thread holds the rule meanwhile.

use std::cell::RefCell;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::spec::{Capture, EffectSpec};
use crate::attribute::Attribute;
use crate::id::ActorId;
use crate::tag::Tag;

/// What may be shown of captures.
#[cfg_attr(not(feature = "net"), allow(dead_code))]
pub(crate) struct Veil {
    /// Nothing is shown that was captured of any other source.
    pub(crate) source: Option<ActorId>,
    pub(crate) shows_tag: Box<dyn Fn(Tag) -> bool>,
    pub(crate) shows_attribute: fn(Attribute) -> bool,
}

thread_local! {
    static VEIL: RefCell<Option<Veil>> = const { RefCell::new(None) };
}

impl Veil {
    /// Holds for every spec that `encode` serializes.
    #[cfg(feature = "net")]
    pub(crate) fn over<T>(self, encode: impl FnOnce() -> T) -> T {
        /// Lifts the veil even if the game's `Serialize` panics.
        struct Lift(Option<Veil>);

        impl Drop for Lift {
            fn drop(&mut self) {
                VEIL.set(self.0.take());
            }
        }

        let _lift = Lift(VEIL.replace(Some(self)));
        encode()
    }

    fn filter(&self, spec: &EffectSpec) -> Option<Arc<Capture>> {
        let is_shown = spec.source.is_some() && spec.source == self.source;
        let mut capture = Capture::clone(spec.capture.as_ref().filter(|_| is_shown)?);
        let tags = capture.tags.as_slice().iter().copied();
        capture.tags = tags.filter(|&tag| (self.shows_tag)(tag)).collect();
        capture.attributes.retain(|&(_, attribute, _)| (self.shows_attribute)(attribute));
        // An empty capture would show that something is hidden.
        (!capture.tags.is_empty() || !capture.attributes.is_empty()).then(|| Arc::new(capture))
    }
}

impl Serialize for EffectSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { effect, source, item, level, place, capture, extras } = self;
        // A game may save from a destructor, as its thread ends.
        let veiled = VEIL.try_with(|veil| Some(veil.borrow().as_ref()?.filter(self)));
        let mut out = serializer.serialize_struct("EffectSpec", 7)?;
        out.serialize_field("effect", effect)?;
        out.serialize_field("source", source)?;
        out.serialize_field("item", item)?;
        out.serialize_field("level", level)?;
        out.serialize_field("place", place)?;
        out.serialize_field("capture", veiled.ok().flatten().as_ref().unwrap_or(capture))?;
        out.serialize_field("extras", extras)?;
        out.end()
    }
}
