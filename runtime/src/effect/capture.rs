//! Freezes a source's tags and attributes in a spec.

use std::cell::Cell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::magnitude::Side;
use super::scope::Scope;
use super::spec::{Capture, EffectSpec};
use super::world::{Record, World};
use crate::attribute::{Attribute, Reading};
use crate::id::ActorId;
use crate::store::{Shareable, Shared};

impl Shareable for Capture {
    spares!(Arc<Capture>);

    /// Makes it as roomy as the roomiest spare so far, or the spares would grow one at a time.
    fn prepare(&mut self) {
        const MAX_RESERVED: usize = 64;
        thread_local!(static MOST: Cell<[usize; 3]> = const { Cell::new([0; 3]) });
        let held = [self.tags.len(), self.attributes.len(), self.ability_tags.len()];
        let most = MOST.get();
        let most = [0, 1, 2].map(|at| most[at].max(held[at].min(MAX_RESERVED)));
        MOST.set(most);
        self.tags.reserve(most[0]);
        self.attributes.reserve(most[1].saturating_sub(held[1]));
        self.ability_tags.reserve(most[2]);
    }
}

/// New values for a capture's attributes, by their places.
type Recaptured = SmallVec<[(usize, Reading); 4]>;

impl EffectSpec {
    pub(super) fn recapture(&mut self, changes: Recaptured) {
        for (at, new) in changes {
            self.capture.iter_mut().for_each(|it| it.edit().attributes[at].2 = new);
        }
    }
}

impl<R: Record> World<R> {
    /// Freezes the source's tags in the spec, and its attributes too if asked, unless it has them.
    #[inline(always)]
    pub(crate) fn capture(&self, spec: &mut EffectSpec, attributes: bool) {
        let Some(source) = spec.source.and_then(|source| self.body(source).ok()) else { return };
        let lacks = match &spec.capture {
            Some(capture) => attributes && capture.attributes.is_empty(),
            None => attributes || !source.tags.is_empty(),
        };
        if lacks {
            self.fill_capture(spec, attributes);
        }
    }

    #[inline(never)]
    fn fill_capture(&self, spec: &mut EffectSpec, attributes: bool) {
        let Some(source) = spec.source.and_then(|source| self.actors.get(source).ok()).map(R::body)
        else {
            return;
        };
        let had_tags = spec.capture.is_some();
        let (def, extras) = (spec.def(), spec.extras.as_deref());
        let capture = spec.capture.get_or_insert_default().edit();
        if !had_tags {
            source.tags.explicit_into(&mut capture.tags);
        }
        if attributes {
            let item = spec.item.and_then(|item| self.actors.get(item).ok()).map(R::body);
            for (side, body) in [(Side::Source, Some(source)), (Side::Item, item)] {
                let Some(body) = body else { continue };
                let added = extras.map_or(&[][..], |extras| extras.tags.as_slice());
                let scope = Scope([def.tags, added, capture.ability_tags.as_slice()]);
                capture.attributes.extend(body.attributes.iter().map(|(attribute, plain)| {
                    let scoped = body.has_scoped().then(|| body.read_for(attribute, &scope));
                    (side, attribute, scoped.flatten().unwrap_or(plain))
                }));
            }
        }
    }

    /// All that a spawn takes from `maker`, whose ability has the tags `scope`.
    pub(crate) fn bequeath(
        &self,
        maker: ActorId,
        item: Option<ActorId>,
        scope: Scope<'_>,
    ) -> Shared<Capture> {
        let mut shared = Shared::<Capture>::default();
        let (capture, record) = (shared.edit(), self.actors.get(maker).ok());
        if let Some((_, inherited)) = record.and_then(R::heritage) {
            capture.tags.extend(&inherited.tags);
            capture.attributes.extend_from_slice(&inherited.attributes);
            capture.ability_tags.extend(&inherited.ability_tags);
        }
        capture.ability_tags.extend(scope.0.into_iter().flatten());
        capture.tags.extend(record.into_iter().flat_map(|it| it.body().tags.iter()).map(|it| it.0));
        let item = item.and_then(|item| self.body(item).ok());
        for (side, body) in [(Side::Source, record.map(R::body)), (Side::Item, item)] {
            let Some(body) = body else { continue };
            capture.attributes.retain(|it| it.0 != side || body.attributes.read(it.1).is_none());
            let scope = capture.ability_tags.as_slice();
            capture.attributes.extend(body.attributes.iter().map(|(attribute, plain)| {
                (side, attribute, body.read_for(attribute, scope).unwrap_or(plain))
            }));
        }
        shared
    }

    /// Makes a spec of a spawn's the instigator's. Where the spawn lacks an attribute of its own,
    /// the spec reads the one that was captured.
    pub(crate) fn credit(&self, spec: &mut EffectSpec, spawn: ActorId, scope: Scope<'_>) {
        let Ok(record) = self.actors.get(spawn) else { return };
        let Some((instigator, inherited)) = record.heritage() else { return };
        spec.source = Some(instigator);
        spec.capture = Some(self.bequeath(spawn, None, scope));
        let mut changes = self.rescoped(spec, Scope([&[], &[], inherited.ability_tags.as_slice()]));
        let captured = spec.capture.as_ref().map_or(&[][..], |it| &it.attributes);
        changes.retain(|&mut (at, _)| record.body().attributes.read(captured[at].1).is_none());
        spec.recapture(changes);
    }

    /// The value that a spawn's maker had when it was made.
    pub(crate) fn inherited_value(&self, spawn: ActorId, attribute: Attribute) -> Option<f32> {
        let mut captured = self.actors.get(spawn).ok()?.heritage()?.1.attributes.iter();
        captured.find(|it| (it.0, it.1) == (Side::Source, attribute)).map(|it| it.2.current)
    }

    /// Gives the spec the tags of the ability that makes it, unless it has some. If it has captured
    /// nothing yet, it captures its source's tags.
    pub(crate) fn lend_tags(&self, spec: &mut EffectSpec, Scope(tags): Scope<'_>) {
        if tags.iter().all(|tags| tags.is_empty()) || !spec.ability_tags().is_empty() {
            return;
        }
        let source = spec.source.filter(|_| spec.capture.is_none());
        let capture = spec.capture.get_or_insert_default().edit();
        if let Some(source) = source.and_then(|source| self.body(source).ok()) {
            source.tags.explicit_into(&mut capture.tags);
        }
        capture.ability_tags.extend(tags.into_iter().flatten());
        let [declared, added] = spec.tags();
        let changes = self.rescoped(spec, Scope([declared, added, &[]]));
        spec.recapture(changes);
    }

    /// A capture holds the source's values for the tags that it was made `for_scope`. This reads
    /// those again for which the spec's own tags make a difference.
    pub(super) fn rescoped(&self, spec: &EffectSpec, for_scope: Scope<'_>) -> Recaptured {
        let source = spec.source.and_then(|source| self.body(source).ok());
        let (Some(source), Some(capture)) = (source.filter(|it| it.has_scoped()), &spec.capture)
        else {
            return Recaptured::new();
        };
        let changes = capture.attributes.iter().enumerate().filter_map(|(at, &entry)| {
            let (Side::Source, attribute, _) = entry else { return None };
            let new = source.read_for(attribute, &spec.scope())?;
            (Some(new) != source.read_for(attribute, &for_scope)).then_some((at, new))
        });
        changes.collect()
    }
}
