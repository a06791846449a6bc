//! Each actor's encoded parts, kept once for each audience and shared by all clients.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::id::ActorId;
use crate::replica::codec::{Codec, EncodeError, put};
use crate::replica::delta::{self, Base, Stamped};
use crate::replica::parts::{self, Part, PartKey};
use crate::replica::rules::{Audience, Rules};
use crate::replica::view::View;
use crate::system::AbilitySystem;

/// The most bytes in one actor's parts.
const MAX_IMAGE: usize = 8 << 20;
/// The most bytes that a buffer keeps between two sends.
const MAX_SPARE: usize = 2 << 20;

/// Room for encoding an image.
#[derive(Default)]
struct Scratch {
    parts: Vec<Part>,
    list: Vec<u8>,
    bytes: Vec<u8>,
}

/// What one audience is shown of a slot.
#[derive(Default)]
pub(super) struct Image {
    actor: Option<ActorId>,
    /// The first lists the indexes of the others, in order.
    parts: Vec<Stamped>,
    /// Each part's key and index, in order.
    indexes: Vec<(PartKey, usize)>,
    /// The versions of the states whose bytes it has.
    versions: Vec<u64>,
    /// The sends of its first bytes, and of its latest change.
    born: u64,
    pub(super) changed: u64,
    is_current: bool,
    /// Why parts are left out. Each is reported once.
    errors: Vec<EncodeError>,
    /// The deltas that this send has needed, by their bases.
    deltas: Vec<(Base, Range<usize>)>,
}

impl Image {
    /// Returns the errors that are new.
    fn refresh(
        &mut self,
        view: View,
        (rules, codec): (&Rules, &Codec),
        send: u64,
        Scratch { parts, list, bytes }: &mut Scratch,
    ) -> Vec<EncodeError> {
        let filter = view.capture_filter(rules);
        parts::split(view, parts);
        if !parts.iter().map(Part::key).eq(self.indexes.iter().map(|&(key, _)| key)) {
            self.assign_indexes(parts, send);
        }
        let (mut size, mut errors) = (0, Vec::new());
        let mut versions = SmallVec::<[u64; 8]>::new();
        list.clear();
        filter.scope(|| {
            for (part, &(_, index)) in parts.iter().zip(&self.indexes) {
                let (version, known) = (part.version(), self.parts[index].bytes().len());
                if version.is_some_and(|it| self.versions.contains(&it))
                    && size + known <= MAX_IMAGE
                {
                    put(list, index);
                    versions.extend(version);
                    size += known;
                    continue;
                }
                bytes.clear();
                let is_sound = codec.append(bytes, part, part.name()).and_then(|()| {
                    match self.parts[index].bytes() {
                        _ if size + bytes.len() > MAX_IMAGE => Err(EncodeError::TooLarge),
                        old if old == *bytes => Ok(()),
                        _ => part.check(codec),
                    }
                });
                match is_sound {
                    Ok(()) => {
                        put(list, index);
                        versions.extend(version);
                    }
                    Err(error) => {
                        errors.push(error);
                        bytes.clear();
                    }
                }
                size += bytes.len();
                self.parts[index].set(bytes, send);
            }
        });
        self.parts[0].set(list, send);
        versions[..].clone_into(&mut self.versions);
        self.changed = self.parts.iter().map(Stamped::changed).max().unwrap_or(send);
        self.is_current = true;
        let known = std::mem::replace(&mut self.errors, errors.clone());
        errors.retain(|error| !known.contains(error));
        errors
    }

    /// A part keeps its index, and a new one takes the lowest that is free. That is often the index
    /// of a like part that has just gone, from which it differs little.
    fn assign_indexes(&mut self, parts: &[Part], send: u64) {
        let old: BTreeMap<PartKey, usize> = self.indexes.drain(..).collect();
        self.parts.resize_with(self.parts.len().max(parts.len() + 1), Stamped::default);
        let mut is_free = vec![true; self.parts.len()];
        parts.iter().filter_map(|part| old.get(&part.key())).for_each(|&it| is_free[it] = false);
        let mut free = (1..is_free.len()).filter(|&index| is_free[index]);
        for key in parts.iter().map(Part::key) {
            let index = old.get(&key).copied().or_else(|| free.next());
            self.indexes.push((key, index.expect("there is an index for each part")));
        }
        free.for_each(|index| self.parts[index].set(&[], send));
    }
}

#[derive(Default)]
pub(super) struct Images {
    /// For each slot, what everyone is shown and what its owner is.
    slots: Vec<[Option<Box<Image>>; 2]>,
    scratch: Scratch,
    /// The bytes of this send's deltas, and the slots whose images point into them.
    deltas: Vec<u8>,
    with_deltas: Vec<usize>,
    pub(super) errors: Vec<(ActorId, EncodeError)>,
}

impl Images {
    /// Notes that a slot has changed, and drops the images that no one can need.
    pub(super) fn invalidate(&mut self, slot: usize, is_there: bool, is_owned: bool) {
        let Some(images) = self.slots.get_mut(slot) else { return };
        for (image, is_needed) in images.iter_mut().zip([is_there, is_there && is_owned]) {
            image.take_if(|_| !is_needed);
            image.iter_mut().for_each(|image| image.is_current = false);
        }
    }

    pub(super) fn clear(&mut self) {
        self.slots.clear();
    }

    pub(super) fn invalidate_all(&mut self) {
        self.slots.iter_mut().flatten().flatten().for_each(|image| image.is_current = false);
    }

    /// The image of an actor that is in the system, encoded if it has changed.
    pub(super) fn current(
        &mut self,
        (actor, audience): (ActorId, Audience),
        system: &AbilitySystem,
        (rules, codec): (&Rules, &Codec),
        send: u64,
    ) -> &Image {
        if self.slots.len() <= actor.index() {
            self.slots.resize_with(actor.index() + 1, Default::default);
        }
        let image = self.slots[actor.index()][audience as usize].get_or_insert_default();
        // Parts may arrive apart, so those of two actors must never meet.
        if image.actor != Some(actor) {
            **image = Image { actor: Some(actor), born: send, ..Image::default() };
        }
        if !image.is_current
            && let Ok(record) = system.world().actors.get(actor)
        {
            let errors = image.refresh(
                View::of(actor, record, audience, rules),
                (rules, codec),
                send,
                &mut self.scratch,
            );
            self.errors.extend(errors.into_iter().map(|error| (actor, error)));
        }
        image
    }

    /// What a client lacks of an image that is current, and
    /// whether that is all of it.
    pub(super) fn delta(
        &mut self,
        slot: usize,
        audience: Audience,
        base: Base,
    ) -> Option<(&[u8], bool)> {
        let image = self.slots.get_mut(slot)?[audience as usize].as_mut()?;
        let base = if base.acked >= image.born { base } else { Base::default() };
        let known = image.deltas.iter().find(|(known, _)| *known == base);
        let range = known.map(|(_, range)| range.clone()).unwrap_or_else(|| {
            let start = self.deltas.len();
            delta::write(&image.parts, base, &mut self.deltas);
            self.with_deltas.extend(image.deltas.is_empty().then_some(slot));
            image.deltas.push((base, start..self.deltas.len()));
            start..self.deltas.len()
        });
        Some((&self.deltas[range], base.acked == 0))
    }

    pub(super) fn end_send(&mut self) {
        for slot in self.with_deltas.drain(..) {
            self.slots[slot].iter_mut().flatten().for_each(|image| image.deltas.clear());
        }
        self.scratch.parts.clear();
        for buffer in [&mut self.scratch.bytes, &mut self.deltas] {
            buffer.clear();
            buffer.shrink_to(MAX_SPARE);
        }
    }
}
