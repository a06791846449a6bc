//! A trace, in avian's terms.

use bevy::math::Vec3;
use prowess::target::{Hit, TraceQuery};

use super::avian::math::Vector;
use super::{from_avian, to_avian};

/// How far a vector leaves avian's world. In 3D that is 0.
pub(super) fn height(vector: Vec3) -> f32 {
    vector.z - from_avian(to_avian(vector)).z
}

/// Where a ray meets a collider.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub(super) distance: f32,
    pub(super) normal: Vector,
}

impl Contact {
    /// Its point and its normal. One that starts inside a collider has no normal of its own.
    pub(super) fn on(self, query: &TraceQuery<'_>) -> ([f32; 3], [f32; 3]) {
        let direction = Vec3::from(query.direction);
        let point = Vec3::from(query.origin) + direction * self.distance;
        (point.into(), from_avian(self.normal).normalize_or(-direction).into())
    }
}

/// Keeps the nearer hit. The normal decides between equals, so that their order never does.
pub(super) fn keep_first(query: &TraceQuery<'_>, first: &mut Option<Hit>, hit: Hit) {
    let mut both = [first.unwrap_or(hit), hit];
    both.sort_unstable_by_key(|it| it.normal.map(f32::to_bits));
    *first = query.nearest(both);
}
