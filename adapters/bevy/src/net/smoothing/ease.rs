//! The fading gap between where an actor was drawn and where news has put it.

use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

pub(super) struct Ease {
    shift: Vec3,
    turn: Quat,
    /// The share of its time that is left.
    left: f32,
}

impl Ease {
    /// Starts from `old`, or from where an ease that is under way shows `old`.
    pub(super) fn new(under_way: Option<Self>, old: Transform, new: Transform) -> Self {
        let shown = under_way.map_or(old, |ease| ease.apply(old));
        let turn = (shown.rotation * new.rotation.inverse()).normalize();
        Self { shift: shown.translation - new.translation, turn, left: 1.0 }
    }

    /// Lets a share of its time pass, and says whether any is left.
    pub(super) fn fade(&mut self, share: f32) -> bool {
        self.left -= share;
        self.left > 0.0
    }

    pub(super) fn apply(&self, place: Transform) -> Transform {
        let weight = self.left * self.left;
        Transform {
            translation: place.translation + self.shift * weight,
            rotation: Quat::IDENTITY.slerp(self.turn, weight) * place.rotation,
            scale: place.scale,
        }
    }
}
