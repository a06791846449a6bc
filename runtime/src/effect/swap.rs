//! Makes several changes to an actor's modifiers as one, with no value in between.

use smallvec::SmallVec;

use super::world::{Body, Record, World};
use crate::attribute::{Attribute, Cause, Observer, Reading, Report, Shift, Writer};
use crate::id::ActorId;

/// While one is open, the actor's bases are not clamped and its values are not reported.
#[must_use]
pub(crate) struct Swap {
    actor: ActorId,
    before: SmallVec<[(Attribute, Reading); 32]>,
}

impl<R: Record> World<R> {
    /// `None` within another swap, which then covers this one.
    pub(crate) fn begin_swap(&mut self, actor: ActorId) -> Option<Swap> {
        let body = self.body(actor).ok().filter(|_| self.swapping.is_none())?;
        let before = body.attributes.iter().collect();
        self.swapping = Some(actor);
        Some(Swap { actor, before })
    }

    /// Clamps the values, and reports how they differ from those before the swap.
    #[inline]
    pub(crate) fn end_swap(&mut self, swap: Option<Swap>, source: Option<ActorId>) {
        let Some(Swap { actor, before }) = swap else { return };
        self.swapping = None;
        let Ok(record) = self.actors.edit(actor) else { return };
        let Body { attributes, tags, .. } = record.body_mut();
        // The swap's own steps have reported any formula that fails.
        let observer = &mut |_: Report| {};
        Writer { actor, attributes, tags, cause: Cause::default(), observer }.refresh_all();
        let mut events = self.events.attribute_changes(actor, source);
        for (attribute, old) in before {
            let Some(new) = attributes.read(attribute) else { continue };
            let changed_by = new.base - old.base;
            events.report(Report::Stored(
                attribute,
                Shift { old, new, changed_by, is_derived: false },
            ));
        }
    }
}
