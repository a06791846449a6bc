//! What an action reports.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::id::StaleActor;
use crate::tag::Tag;

/// The position of a button, a trigger, a stick or a mouse: up to three axes, all 0 at rest.
///
/// It is made from a `bool`, an `f32`, an `[f32; 2]` or an `[f32; 3]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct AxisValue([f32; 3]);

impl AxisValue {
    /// The first axis; 1 for a button that is down.
    pub const fn x(self) -> f32 {
        self.0[0]
    }

    /// The first two axes.
    pub const fn xy(self) -> [f32; 2] {
        [self.0[0], self.0[1]]
    }

    /// All three axes.
    pub const fn xyz(self) -> [f32; 3] {
        self.0
    }

    /// Whether every axis is 0.
    pub fn is_at_rest(self) -> bool {
        self.0 == [0.0; 3]
    }

    pub(crate) fn is_finite(self) -> bool {
        self.0.iter().all(|axis| axis.is_finite())
    }
}

impl<'de> Deserialize<'de> for AxisValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Self::from(<[f32; 3]>::deserialize(deserializer)?);
        if value.is_finite() { Ok(value) } else { Err(de::Error::custom("an axis is not finite")) }
    }
}

impl From<[f32; 3]> for AxisValue {
    fn from(axes: [f32; 3]) -> Self {
        // Adding 0 turns -0 into 0, so that equal values have equal bits.
        Self(axes.map(|axis| axis + 0.0))
    }
}

impl From<[f32; 2]> for AxisValue {
    fn from([x, y]: [f32; 2]) -> Self {
        [x, y, 0.0].into()
    }
}

impl From<f32> for AxisValue {
    fn from(x: f32) -> Self {
        [x, 0.0].into()
    }
}

impl From<bool> for AxisValue {
    fn from(down: bool) -> Self {
        f32::from(down).into()
    }
}

/// Whether a native input began, continues or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputPhase {
    /// It has left rest.
    Pressed,
    /// It was reported again, still away from rest.
    Held,
    /// It is back at rest, or its binding is gone.
    Released,
}

/// An action could not be reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The actor does not exist.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// An axis of this action was infinite or not a number.
    #[error("the value of {0} is not finite")]
    NotFinite(Tag),
}
