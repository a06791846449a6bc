//! Boxes around shapes and queries, wide enough that rounding never hides a hit of the exact tests.

use std::array::from_fn;

use crate::target::TraceQuery;
use crate::target::vector::{Vector, dot};

/// Beyond this the exact tests can overflow, and then hit at any distance.
const VAST: f32 = 1e15;
/// Below this they can underflow, and take a gap for none.
const TINY: f32 = 1e-15;
/// The share of a coordinate that rounding may cost them.
const ROUNDING: f32 = 16.0 * f32::EPSILON;
/// How far from 1 a direction's squared length may be.
const SKEW: f32 = 0.001;
/// The share of a size or range that covers that skew, and rounding.
const SLACK: f32 = 0.01;

/// An axis-aligned box. It holds no NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    low: Vector,
    high: Vector,
}

impl Bounds {
    const EVERYWHERE: Self = Self { low: [f32::NEG_INFINITY; 3], high: [f32::INFINITY; 3] };

    #[inline]
    pub(super) fn of_ball(center: Vector, radius: f32) -> Self {
        // A sum, so that a NaN shows in it.
        let reach = center[0].abs() + center[1].abs() + center[2].abs() + radius.abs();
        let half = (radius.abs() + reach * ROUNDING + TINY) * (1.0 + 2.0 * SLACK);
        let bounds = Self { low: center.map(|it| it - half), high: center.map(|it| it + half) };
        if reach <= VAST { bounds } else { Self::EVERYWHERE }
    }

    #[inline]
    pub(super) fn of_box(a: Vector, b: Vector) -> Self {
        if !(is_tame(a) && is_tame(b)) {
            return Self::EVERYWHERE;
        }
        let margin = rounding(a).max(rounding(b));
        let low = from_fn(|axis| lesser(a[axis], b[axis]) - margin);
        Self { low, high: from_fn(|axis| greater(a[axis], b[axis]) + margin) }.grown(SLACK)
    }

    /// With this share of its size added on every side.
    #[inline]
    pub(super) fn grown(&self, share: f32) -> Self {
        let margin = |axis: usize| (self.high[axis] - self.low[axis]) * share;
        Self {
            low: from_fn(|axis| self.low[axis] - margin(axis)),
            high: from_fn(|axis| self.high[axis] + margin(axis)),
        }
    }

    /// With this share of its size added ahead of it, as seen from where it `was`, and a little behind.
    #[inline]
    pub(super) fn leading(&self, was: &Self, share: f32) -> Self {
        let (now, before, around) = (self.center(), was.center(), self.grown(share));
        let shift = |axis: usize| {
            let most = 0.75 * (around.high[axis] - self.high[axis]);
            greater(lesser(now[axis] - before[axis], most), -most)
        };
        let low = from_fn(|axis| around.low[axis] + shift(axis));
        // The union drops the NaNs that an endless box gives.
        Self { low, high: from_fn(|axis| around.high[axis] + shift(axis)) }.union(self)
    }

    /// The sum of its sides.
    #[inline]
    pub(super) fn size(&self) -> f32 {
        let side = |axis: usize| self.high[axis] - self.low[axis];
        side(0) + side(1) + side(2)
    }

    #[inline]
    pub(super) fn union(&self, other: &Self) -> Self {
        Self {
            low: from_fn(|axis| lesser(self.low[axis], other.low[axis])),
            high: from_fn(|axis| greater(self.high[axis], other.high[axis])),
        }
    }

    #[inline]
    pub(super) fn center(&self) -> Vector {
        from_fn(|axis| (self.low[axis] + self.high[axis]) / 2.0)
    }

    #[inline]
    pub(super) fn contains(&self, other: &Self) -> bool {
        is_below(self.low, other.low) & is_below(other.high, self.high)
    }

    #[inline]
    pub(super) fn touches(&self, other: &Self) -> bool {
        is_below(self.low, other.high) & is_below(other.low, self.high)
    }
}

/// The box around a trace's ball, moving along its ray.
pub(super) struct Sweep {
    start: Bounds,
    /// The inverse of each part of the direction.
    slowness: Vector,
    range: f32,
}

impl Sweep {
    #[inline]
    pub(super) fn new(query: &TraceQuery<'_>) -> Self {
        if (dot(query.direction, query.direction) - 1.0).abs() <= SKEW {
            Self {
                start: Bounds::of_ball(query.origin, query.radius),
                slowness: query.direction.map(f32::recip),
                // To `against_box` a range of NaN is endless, and `min` makes it so here.
                range: query.range.min(f32::INFINITY) * (1.0 + SLACK),
            }
        } else {
            Self { start: Bounds::EVERYWHERE, slowness: [1.0; 3], range: 0.0 }
        }
    }

    #[inline]
    pub(super) fn touches(&self, bounds: &Bounds) -> bool {
        let (mut entry, mut exit) = (0.0, self.range);
        for axis in 0..3 {
            // A NaN here means a ray along the very edge of the margin, so either answer is right.
            let near = (bounds.low[axis] - self.start.high[axis]) * self.slowness[axis];
            let far = (bounds.high[axis] - self.start.low[axis]) * self.slowness[axis];
            entry = greater(lesser(near, far), entry);
            exit = lesser(greater(near, far), exit);
        }
        entry <= exit
    }
}

#[inline]
fn is_tame(point: Vector) -> bool {
    point.iter().all(|part| part.abs() <= VAST)
}

#[inline]
fn rounding([x, y, z]: Vector) -> f32 {
    greater(greater(x.abs(), y.abs()), z.abs()) * ROUNDING + TINY
}

#[inline]
fn is_below(a: Vector, b: Vector) -> bool {
    (a[0] <= b[0]) & (a[1] <= b[1]) & (a[2] <= b[2])
}

// Unlike `f32::min` and `max`, each of these is one instruction.
#[inline]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
