//! Hides captures, added tags and added amounts from whoever a state is being encoded for.
//!
//! A spec can be anywhere in the game's own types, such as a script's local, so only its
//! `Serialize` can filter it. The filter is thread-local because a `Serializer` adapter would miss
//! a spec that the game's type encodes with another serializer, as into a JSON string.

use std::cell::RefCell;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::spec::{Capture, EffectSpec, Extras};
use crate::attribute::Attribute;
use crate::id::ActorId;
use crate::store::Shared;
use crate::tag::Tag;

/// What may be shown of a spec.
#[cfg_attr(not(feature = "net"), allow(dead_code))]
pub(crate) struct CaptureFilter {
    /// Captures of any other source are hidden.
    pub(crate) source: Option<ActorId>,
    /// Whether the tags of their abilities are shown all the same.
    pub(crate) shows_abilities: bool,
    pub(crate) shows_tag: Box<dyn Fn(Tag) -> bool>,
    pub(crate) shows_attribute: Box<dyn Fn(Attribute) -> bool>,
}

thread_local! {
    static CURRENT: RefCell<Option<CaptureFilter>> = const { RefCell::new(None) };
}

impl CaptureFilter {
    /// Applies the filter to every spec that `encode` serializes.
    #[cfg(feature = "net")]
    pub(crate) fn scope<T>(self, encode: impl FnOnce() -> T) -> T {
        /// Restores the previous filter even if the game's `Serialize` panics.
        struct Restore(Option<CaptureFilter>);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _restore = Restore(CURRENT.replace(Some(self)));
        encode()
    }

    pub(crate) fn show(&self, mut capture: Capture) -> Capture {
        capture.tags.retain(&self.shows_tag);
        capture.attributes.retain(|&(_, attribute, _)| (self.shows_attribute)(attribute));
        capture.ability_tags.retain(&self.shows_tag);
        capture
    }

    fn filter_capture(&self, spec: &EffectSpec) -> Option<Shared<Capture>> {
        let is_own = spec.source.is_some() && spec.source == self.source;
        let whole = spec.capture.as_ref().filter(|_| is_own || self.shows_abilities)?;
        let capture = self.show(match is_own {
            true => Capture::clone(whole),
            false => Capture { ability_tags: whole.ability_tags.clone(), ..Capture::default() },
        });
        // An empty capture would show that something is hidden.
        let Capture { tags, attributes, ability_tags } = &capture;
        (!tags.is_empty() || !attributes.is_empty() || !ability_tags.is_empty())
            .then(|| Shared::from(capture))
    }

    fn filter_extras(&self, spec: &EffectSpec) -> Option<Shared<Extras>> {
        let mut extras = Extras::clone(spec.extras.as_ref()?);
        extras.tags.retain(&self.shows_tag);
        for (attribute, _, amount) in &mut extras.modifiers {
            if !(self.shows_attribute)(*attribute) {
                *amount = 0.0;
            }
        }
        let Extras { tags, modifiers, duration_scale } = &extras;
        (!tags.is_empty() || !modifiers.is_empty() || duration_scale.is_some())
            .then(|| Shared::from(extras))
    }
}

impl Serialize for EffectSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { effect, source, item, level, place, capture, extras, ability, is_predicted: _ } =
            self;
        // A game may save from a thread-local destructor, after `CURRENT` has been dropped.
        let filtered = CURRENT.try_with(|filter| {
            filter
                .borrow()
                .as_ref()
                .map(|filter| (filter.filter_capture(self), filter.filter_extras(self)))
        });
        let filtered = filtered.ok().flatten();
        let (capture, extras) = filtered.as_ref().map_or((capture, extras), |it| (&it.0, &it.1));
        let ability = ability.filter(|_| filtered.is_none() && serializer.is_human_readable());
        let mut out =
            serializer.serialize_struct("EffectSpec", 7 + usize::from(ability.is_some()))?;
        out.serialize_field("effect", effect)?;
        out.serialize_field("source", source)?;
        out.serialize_field("item", item)?;
        out.serialize_field("level", level)?;
        out.serialize_field("place", place)?;
        out.serialize_field("capture", capture)?;
        out.serialize_field("extras", extras)?;
        if let Some(ability) = ability {
            out.serialize_field("ability", ability.name())?;
        }
        out.end()
    }
}
