//! What an attribute's `before` and `after` hooks see.

use super::values::Attributes;
use super::write::{Cause, Nesting, Report, Writer};
use super::{Attribute, AttributeError, Write};
use crate::id::ActorId;
use crate::tag::{HasTags, Tag, TagCounts};
use crate::trigger::GameplayEvent;

/// A write to an attribute's base.
///
/// A `before` hook returns the value to write, or `None` to veto it. An `after` hook runs when the
/// base has really changed.
pub struct Change<'a> {
    /// Whose attribute it is.
    pub actor: ActorId,
    /// Which attribute it is.
    pub attribute: Attribute,
    /// The base before the write.
    pub old: f32,
    /// The base that is wanted (`before`), or that was stored after clamping (`after`).
    pub new: f32,
    pub(super) cause: Cause<'a>,
    pub(super) tags: &'a TagCounts,
    pub(super) values: Option<&'a Attributes>,
}

debug_fields!(Change { actor, attribute, old, new });

impl Change<'_> {
    /// The source of the effect that writes, if it has one.
    pub fn source(&self) -> Option<ActorId> {
        self.cause.source
    }

    /// Whether the actor has `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.tags.has(tag)
    }

    /// Whether the effect that writes is tagged with `tag`.
    pub fn effect_has_tag(&self, tag: Tag) -> bool {
        self.cause.tags.iter().any(|tags| tags.has(tag))
    }

    /// In a `before` hook, the current value of any of the actor's attributes. An `after` hook
    /// reads them from its [`HookContext`].
    pub fn value(&self, attribute: Attribute) -> Option<f32> {
        self.values?.value(attribute).ok()
    }
}

/// What an `after` hook can do to its actor. A write that fails is a fault event.
pub struct HookContext<'a> {
    pub(super) writer: Writer<'a>,
    pub(super) nesting: &'a mut Nesting,
    pub(super) attribute: Attribute,
    pub(super) at: usize,
}

debug_fields!(HookContext { attribute });

impl HookContext<'_> {
    /// The current value of an attribute, or 0 if the actor lacks it.
    pub fn value(&self, attribute: Attribute) -> f32 {
        self.writer.attributes.value(attribute).unwrap_or(0.0)
    }

    /// Adds to a base, and returns by how much it really changed.
    pub fn add(&mut self, attribute: Attribute, amount: f32) -> f32 {
        self.write(attribute, Write::add(amount))
    }

    /// Sets a base, and returns by how much it really changed. A hook that writes its own
    /// attribute does not run again.
    pub fn set(&mut self, attribute: Attribute, value: f32) -> f32 {
        self.write(attribute, Write::set(value))
    }

    /// Sends a gameplay event to `actor`, once the write is over.
    pub fn send_event(&mut self, actor: ActorId, event: impl Into<GameplayEvent>) {
        self.writer.observer.report(Report::Sent(actor, event.into()));
    }

    fn write(&mut self, attribute: Attribute, write: Write) -> f32 {
        let written = self.writer.prepare(attribute, write).and_then(|(at, wanted)| {
            if attribute == self.attribute {
                return Ok(Some(self.writer.store(self.at, wanted)));
            }
            self.writer.write_with_hooks(at, wanted, self.nesting)
        });
        match written {
            Ok(changed_by) => return changed_by.unwrap_or(0.0),
            Err(AttributeError::Missing(_)) => {}
            Err(error) => self.writer.observer.report(Report::Failed(error)),
        }
        0.0
    }
}
