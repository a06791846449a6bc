//! Rays against balls, boxes and planes, for games without a physics engine.

use super::vector::{along, distance, dot, minus, scaled, unit};
use super::{Hit, OverlapQuery, TraceQuery};
use crate::id::ActorId;

impl TraceQuery<'_> {
    /// Where the ray meets an actor shaped like a ball, if it [stops at](Self::stops_at) that
    /// actor. A ray that starts inside hits at once. With a [radius](Self::radius), the hit's point is
    /// the middle of the swept ball as it touches.
    pub fn against_ball(&self, actor: ActorId, center: [f32; 3], radius: f32) -> Option<Hit> {
        let radius = radius + self.radius;
        let closest = dot(minus(center, self.origin), self.direction);
        // Measured from the closest point, which stays accurate for a small ball far away.
        let offset = minus(center, self.at(closest));
        let half_chord = (radius * radius - dot(offset, offset)).sqrt();
        let entry = (closest - half_chord).max(0.0);
        (closest + half_chord >= 0.0 && entry <= self.range && self.stops_at(actor)).then(|| {
            let point = self.at(entry);
            let normal = unit(minus(point, center)).unwrap_or(scaled(self.direction, -1.0));
            Hit::on_actor(actor, point, normal)
        })
    }

    /// Where the ray enters scenery shaped like an axis-aligned box with these opposite corners.
    pub fn against_box(&self, corner: [f32; 3], opposite: [f32; 3]) -> Option<Hit> {
        let (mut entry, mut exit) = (f32::NEG_INFINITY, self.range);
        let mut normal = [0.0; 3];
        for axis in 0..3 {
            let (near, far) =
                (corner[axis] - self.origin[axis], opposite[axis] - self.origin[axis]);
            let speed = self.direction[axis];
            if near.is_nan() || far.is_nan() {
                return None;
            }
            if speed == 0.0 {
                if near.min(far) > 0.0 || near.max(far) < 0.0 {
                    return None;
                }
                continue;
            }
            let (near, far) = (near / speed, far / speed);
            if near.min(far) > entry {
                entry = near.min(far);
                normal = [0.0; 3];
                normal[axis] = -speed.signum();
            }
            exit = exit.min(near.max(far));
        }
        (0.0..=exit).contains(&entry).then(|| Hit::on_scenery(self.at(entry), normal))
    }

    /// Where the ray meets the front of a plane through `point`. `normal` has length 1.
    pub fn against_plane(&self, point: [f32; 3], normal: [f32; 3]) -> Option<Hit> {
        let approach = dot(self.direction, normal);
        let entry = dot(minus(point, self.origin), normal) / approach;
        (approach < 0.0 && (0.0..=self.range).contains(&entry)).then(|| {
            // Put back on the plane, so that rounding never leaves a hit beneath it.
            let near = self.at(entry);
            Hit::on_scenery(along(near, normal, dot(minus(point, near), normal)), normal)
        })
    }

    /// The first of `hits` along the ray, whatever their order. Scenery wins a tie, then the
    /// lower id.
    pub fn nearest(&self, hits: impl IntoIterator<Item = Hit>) -> Option<Hit> {
        let reach = |hit: &Hit| distance(self.origin, hit.point);
        hits.into_iter().min_by(|a, b| reach(a).total_cmp(&reach(b)).then(a.actor.cmp(&b.actor)))
    }

    fn at(&self, distance: f32) -> [f32; 3] {
        along(self.origin, self.direction, distance)
    }
}

impl OverlapQuery {
    /// Whether it touches another ball.
    pub fn touches_ball(&self, center: [f32; 3], radius: f32) -> bool {
        distance(self.center, center) <= self.radius + radius
    }
}
