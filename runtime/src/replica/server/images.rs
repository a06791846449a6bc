//! Each actor's encoded parts, kept once for each audience and shared by all clients.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::id::ActorId;
use crate::replica::codec::{EncodeError, put};
use crate::replica::delta::{self, Stamped};
use crate::replica::parts::{self, Part, PartKey};
use crate::replica::rules::{Audience, Rules};
use crate::replica::view::View;
use crate::system::AbilitySystem;

/// The most bytes in one actor's parts.
const MAX_IMAGE: usize = 8 << 20;

/// What one audience is shown of a slot.
#[derive(Default)]
pub(super) struct Image {
    /// The first lists the indexes of the others, in order.
    parts: Vec<Stamped>,
    indexes: BTreeMap<PartKey, usize>,
    /// The ticks of its first bytes, and of its latest change.
    born: u64,
    pub(super) changed: u64,
    is_current: bool,
    /// Why parts are left out. Each is reported once.
    errors: Vec<EncodeError>,
    /// The deltas that this send has needed, by their bases.
    deltas: Vec<(Option<u64>, Arc<[u8]>)>,
}

impl Image {
    /// Returns the errors that are new.
    fn refresh(&mut self, view: View, rules: &Rules, tick: u64) -> Vec<EncodeError> {
        let filter = view.capture_filter(rules);
        let parts = parts::split(view);
        let indexes = self.assign_indexes(&parts, tick);
        let (mut list, mut bytes, mut size, mut errors) = (Vec::new(), Vec::new(), 0, Vec::new());
        filter.scope(|| {
            for (part, &index) in parts.iter().zip(&indexes) {
                bytes.clear();
                let is_sound = rules.codec.append(&mut bytes, part, part.name()).and_then(|()| {
                    match self.parts[index].bytes() {
                        _ if size + bytes.len() > MAX_IMAGE => Err(EncodeError::TooLarge),
                        old if old == bytes => Ok(()),
                        _ => part.check(&rules.codec),
                    }
                });
                match is_sound {
                    Ok(()) => put(&mut list, index),
                    Err(error) => {
                        errors.push(error);
                        bytes.clear();
                    }
                }
                size += bytes.len();
                self.parts[index].set(&bytes, tick);
            }
        });
        self.parts[0].set(&list, tick);
        self.changed = self.parts.iter().map(Stamped::changed).max().unwrap_or(tick);
        self.is_current = true;
        let known = std::mem::replace(&mut self.errors, errors.clone());
        errors.retain(|error| !known.contains(error));
        errors
    }

    /// A part keeps its index, and a new one takes the lowest that is free. That is often the index
    /// of a like part that has just gone, from which it differs little.
    fn assign_indexes(&mut self, parts: &[Part], tick: u64) -> Vec<usize> {
        let kept: Vec<_> =
            parts.iter().map(|part| self.indexes.get(&part.key()).copied()).collect();
        self.parts.resize_with(self.parts.len().max(parts.len() + 1), Stamped::default);
        let mut is_free = vec![true; self.parts.len()];
        kept.iter().flatten().for_each(|&index| is_free[index] = false);
        self.indexes.retain(|_, index| !is_free[*index]);
        let mut free = (1..is_free.len()).filter(|&index| is_free[index]);
        let assign = |(part, kept): (&Part, Option<usize>)| {
            let mut new =
                || free.next().inspect(|&index| _ = self.indexes.insert(part.key(), index));
            kept.or_else(&mut new).expect("there is an index for each part")
        };
        let indexes = parts.iter().zip(kept).map(assign).collect();
        free.for_each(|index| self.parts[index].set(&[], tick));
        indexes
    }
}

#[derive(Default)]
pub(super) struct Images {
    /// For each slot, what everyone is shown and what its owner is.
    slots: Vec<[Option<Box<Image>>; 2]>,
    /// The slots whose images hold deltas.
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

    pub(super) fn invalidate_all(&mut self) {
        self.slots.iter_mut().flatten().flatten().for_each(|image| image.is_current = false);
    }

    /// The image of an actor that is in the system, encoded if it has changed.
    pub(super) fn current(
        &mut self,
        (actor, audience): (ActorId, Audience),
        system: &AbilitySystem,
        rules: &Rules,
        tick: u64,
    ) -> &Image {
        if self.slots.len() <= actor.index() {
            self.slots.resize_with(actor.index() + 1, Default::default);
        }
        let image = self.slots[actor.index()][audience as usize]
            .get_or_insert_with(|| Box::new(Image { born: tick, ..Image::default() }));
        if !image.is_current
            && let Ok(record) = system.world().actors.get(actor)
        {
            let errors = image.refresh(View::of(actor, record, audience, rules), rules, tick);
            self.errors.extend(errors.into_iter().map(|error| (actor, error)));
        }
        image
    }

    /// What a client that has acknowledged the tick `base` lacks of an image that is current, and
    /// whether that is all of it.
    pub(super) fn delta(
        &mut self,
        slot: usize,
        audience: Audience,
        base: Option<u64>,
    ) -> Option<(Arc<[u8]>, bool)> {
        let image = self.slots.get_mut(slot)?[audience as usize].as_mut()?;
        let base = base.filter(|&base| base >= image.born);
        if let Some((_, delta)) = image.deltas.iter().find(|(known, _)| *known == base) {
            return Some((Arc::clone(delta), base.is_none()));
        }
        let mut bytes = Vec::new();
        delta::write(&image.parts, base, &mut bytes);
        self.with_deltas.extend(image.deltas.is_empty().then_some(slot));
        let (_, delta) = image.deltas.push_mut((base, bytes.into()));
        Some((Arc::clone(delta), base.is_none()))
    }

    pub(super) fn end_send(&mut self) {
        for slot in self.with_deltas.drain(..) {
            self.slots[slot].iter_mut().flatten().for_each(|image| image.deltas.clear());
        }
    }
}
