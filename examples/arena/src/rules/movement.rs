//! Walking and turning. A client replays this, so it reads only input and the ability system.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::init::Role;

use super::fighter::{RADIUS, Stats};
use super::tags::{Input, Status};
use super::{TICK_RATE, map};

pub fn walk(prowess: Res<Prowess>, mut fighters: Query<(Entity, &InputAxes, &mut Transform)>) {
    for (entity, axes, mut transform) in &mut fighters {
        let role = prowess.actor(entity).map(|actor| prowess.system().role(actor));
        if role == Ok(Ok(Role::Proxy)) || prowess.has_tag(entity, Status::Down) {
            continue;
        }
        let mut moved = *transform;
        if let Some(facing) = axes.get(Input::Cursor).try_normalize() {
            moved.rotation = Quat::from_rotation_arc_2d(Vec2::X, facing);
        }
        let mut heading = axes.get(Input::Move).clamp_length_max(1.0);
        if prowess.has_tag(entity, Status::Dashing) {
            heading = heading.normalize_or(moved.right().truncate());
        }
        let stride = prowess.value(entity, Stats::SPEED).unwrap_or(0.0) / TICK_RATE as f32;
        let wanted = moved.translation.truncate() + heading * stride;
        moved.translation = map::fit(wanted, RADIUS).extend(0.0);
        transform.set_if_neq(moved);
    }
}
