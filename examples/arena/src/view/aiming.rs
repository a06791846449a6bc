//! What is about to hurt: the hero's aim preview, and bots' warning lines.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::missiles::lifted;
use super::palette;
use crate::controls::Player;
use crate::rules::abilities::GUN_RANGE;
use crate::rules::effects::Warning;
use crate::rules::fighter::{Fighter, RADIUS};
use crate::rules::grenade::{BLAST_RADIUS, Fuse, THROW_RANGE, rise};
use crate::rules::{flat, map};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (draw_preview, draw_warnings));
}

/// A point on a grenade's path, from 0 to 1.
fn arc(from: Vec2, to: Vec2, share: f32) -> Vec2 {
    lifted(from.lerp(to, share), rise(share))
}

fn draw_preview(
    prowess: Res<Prowess>,
    player: Single<(Entity, &Transform), With<Player>>,
    mut gizmos: Gizmos,
) {
    let (player, from) = (player.0, player.1.translation.truncate());
    let Some(preview) = prowess.preview(player) else { return };
    let Some(to) = preview.targets.point() else { return };
    let aim = Fuse { to, prey: preview.targets.actor() };
    let to = flat(aim.goal(prowess.system()));
    gizmos.circle_2d(from, THROW_RANGE, palette::CYAN.with_alpha(0.06)).resolution(96);
    gizmos.circle_2d(to, BLAST_RADIUS, palette::CYAN).resolution(64);
    for dash in 1..14 {
        let [start, end] = [0.0, 0.5].map(|part| arc(from, to, (dash as f32 + part) / 14.0));
        gizmos.line_2d(start, end, palette::CYAN);
    }
    if aim.prey.is_some() {
        gizmos.rect_2d(
            Isometry2d::new(to, Rot2::FRAC_PI_4),
            Vec2::splat(RADIUS * 3.0),
            palette::GOLD,
        );
    }
}

fn draw_warnings(
    prowess: Res<Prowess>,
    fighters: Query<(Entity, &Fighter, &Transform)>,
    mut gizmos: Gizmos,
) {
    for (entity, fighter, transform) in &fighters {
        let Ok(actor) = prowess.actor(entity) else { continue };
        let color = palette::of(*fighter);
        for effect in prowess.system().effects(actor) {
            let share = effect.progress().map_or(0.0, |progress| progress.fraction());
            if effect.effect().is(Warning)
                && let Ok(facing) = Dir2::new(transform.right().truncate())
            {
                let from = transform.translation.truncate();
                let end = from + facing * map::clear_distance(from, facing, GUN_RANGE);
                let color = color.with_alpha(0.05 + 0.55 * share * share);
                gizmos.line_2d(from + facing * RADIUS, end, color);
            }
        }
    }
}
