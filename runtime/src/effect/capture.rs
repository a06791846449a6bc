//! Freezes a source's tags and attributes in a spec, in buffers that are used again.

use std::sync::Arc;

use super::magnitude::Side;
use super::spec::{Capture, EffectSpec};
use super::world::{Record, World};

const MAX_RESERVED: usize = 64;
const MAX_SPARE: usize = 4096;

impl<R: Record> World<R> {
    /// Freezes the source's tags in the spec, and its attributes too if asked, unless it has them.
    pub(crate) fn capture(&mut self, spec: &mut EffectSpec, attributes: bool) {
        let Some(source) = spec.source.and_then(|source| self.actors.get(source).ok()).map(R::body)
        else {
            return;
        };
        let had_tags = spec.capture.is_some();
        let had_attributes =
            spec.capture.as_ref().is_some_and(|capture| !capture.attributes.is_empty());
        if had_attributes || !attributes && (had_tags || source.tags.is_empty()) {
            return;
        }
        let shared =
            spec.capture.get_or_insert_with(|| self.spare_captures.pop().unwrap_or_default());
        let capture = Arc::make_mut(shared);
        if !had_tags {
            // Reserve for the most tags seen so far, so that pooled buffers stop allocating early
            // on.
            self.max_captured_tags =
                self.max_captured_tags.max(source.tags.iter().len().min(MAX_RESERVED));
            capture.tags.reserve(self.max_captured_tags);
            source.tags.explicit_into(&mut capture.tags);
        }
        if attributes {
            let item = spec.item.and_then(|item| self.actors.get(item).ok()).map(R::body);
            for (side, body) in [(Side::Source, Some(source)), (Side::Item, item)] {
                let values = body.into_iter().flat_map(|body| body.attributes.iter());
                capture
                    .attributes
                    .extend(values.map(|(attribute, value)| (side, attribute, value)));
            }
        }
    }

    /// Keeps the buffers of a spec that is done with.
    #[inline]
    pub(crate) fn recycle(&mut self, capture: Option<Arc<Capture>>) {
        if let Some(mut shared) = capture
            && self.spare_captures.len() < MAX_SPARE
            && let Some(capture) = Arc::get_mut(&mut shared)
        {
            capture.tags.clear();
            capture.attributes.clear();
            self.spare_captures.push(shared);
        }
    }
}
