//! Waits for attributes.

use std::hash::Hash;
use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::ready_or_listen;
use crate::ability::listen::Topic;
use crate::attribute::Attribute;
use crate::event::Event;
use crate::id::ActorId;
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::tag::Tag;

/// A test of a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Threshold {
    /// Less than this.
    Below(f32),
    /// This or less.
    AtMost(f32),
    /// This or more.
    AtLeast(f32),
    /// More than this.
    Above(f32),
}

impl Threshold {
    fn bits(self) -> impl Hash + Copy {
        let (Self::Below(limit) | Self::AtMost(limit) | Self::AtLeast(limit) | Self::Above(limit)) =
            self;
        (std::mem::discriminant(&self), limit.to_bits())
    }

    fn holds(self, value: f32) -> bool {
        match self {
            Self::Below(limit) => value < limit,
            Self::AtMost(limit) => value <= limit,
            Self::AtLeast(limit) => value >= limit,
            Self::Above(limit) => value > limit,
        }
    }
}

/// What a [`WaitChange`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValueChange {
    /// The current value before.
    pub old: f32,
    /// The current value after.
    pub new: f32,
    /// Who caused it, if that is known.
    pub source: Option<ActorId>,
}

/// Waits for an attribute's current value to change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitChange {
    pub(super) actor: ActorId,
    attribute: Attribute,
    threshold: Option<Threshold>,
    source_tag: Option<Tag>,
}

impl WaitChange {
    /// Only a change to a value that passes `threshold`.
    pub fn to(self, threshold: Threshold) -> Self {
        Self { threshold: Some(threshold), ..self }
    }

    /// Only a change whose source has `tag`.
    pub fn source_tagged(self, tag: Tag) -> Self {
        Self { source_tag: Some(tag), ..self }
    }
}

impl Wait for WaitChange {
    type Output = ValueChange;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<ValueChange> {
        let filter = ("change", self.actor, self.attribute, self.threshold.map(Threshold::bits));
        while let Some((old, new, source)) = cx.take_filtered(filter, |event| match *event {
            Event::AttributeChanged { actor, attribute, old, new, source } => {
                let passes = self.threshold.is_none_or(|threshold| threshold.holds(new));
                (passes && (actor, attribute) == (self.actor, self.attribute))
                    .then_some((old, new, source))
            }
            _ => None,
        }) {
            if self
                .source_tag
                .is_none_or(|tag| source.is_some_and(|source| cx.system().has_tag(source, tag)))
            {
                return Poll::Ready(ValueChange { old, new, source });
            }
        }
        ready_or_listen(cx, None, self.actor, Topic::Attribute(self.attribute))
    }
}

/// Waits until an attribute, or the ratio of two, passes a test, and gives that number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitThreshold {
    pub(super) actor: ActorId,
    attribute: Attribute,
    over: Option<Attribute>,
    threshold: Threshold,
}

impl Wait for WaitThreshold {
    type Output = f32;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<f32> {
        let value = |attribute| cx.system().value(self.actor, attribute).ok();
        let divisor = self.over.map_or(Some(1.0), value).filter(|&divisor| divisor != 0.0);
        let number = value(self.attribute).zip(divisor).map(|(value, divisor)| value / divisor);
        let passed = number.filter(|&number| self.threshold.holds(number));
        if let (None, Some(over)) = (passed, self.over) {
            cx.listen(self.actor, Topic::Attribute(over));
        }
        ready_or_listen(cx, passed, self.actor, Topic::Attribute(self.attribute))
    }
}

impl AbilityContext<'_> {
    /// Waits for one of the owner's attributes to change.
    pub fn wait_change(&self, attribute: Attribute) -> WaitChange {
        WaitChange { actor: self.actor(), attribute, threshold: None, source_tag: None }
    }

    /// Waits until one of the owner's attributes passes `threshold`. It is ready at once if it does.
    pub fn wait_value(&self, attribute: Attribute, threshold: Threshold) -> WaitThreshold {
        WaitThreshold { actor: self.actor(), attribute, over: None, threshold }
    }

    /// Waits until `attribute / over` passes `threshold`. It is ready at once if it does.
    pub fn wait_ratio(
        &self,
        attribute: Attribute,
        over: Attribute,
        threshold: Threshold,
    ) -> WaitThreshold {
        WaitThreshold { over: Some(over), ..self.wait_value(attribute, threshold) }
    }
}
