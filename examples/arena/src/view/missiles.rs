//! Grenades and bolts. Each is a spawn, whose entity the plugin moves.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::{Thick, palette};
use crate::rules::abilities::BOLT_RADIUS;
use crate::rules::fighter::Fighter;
use crate::rules::flat;
use crate::rules::grenade::{BLAST_RADIUS, Fuse, THROW_HEIGHT};

#[derive(Component)]
struct BoltLook(Color);

#[derive(Component)]
struct BombLook(Color);

pub fn plugin(app: &mut App) {
    app.add_observer(dress).add_systems(Update, (draw_bolts, draw_bombs));
}

/// Where something is drawn that is this far above a place.
pub fn lifted(place: Vec2, height: f32) -> Vec2 {
    place + Vec2::Y * height
}

fn dress(
    added: On<Add, Spawned>,
    spawns: Query<&Spawned>,
    fighters: Query<&Fighter>,
    mut commands: Commands,
) {
    let Ok(spawned) = spawns.get(added.entity) else { return };
    let thrower = spawned.instigator().and_then(|entity| fighters.get(entity).ok());
    let color = thrower.map_or(palette::TEXT, |fighter| palette::of(*fighter));
    let mut entity = commands.entity(added.entity);
    match spawned.kind() {
        "Bolt" => entity.insert(BoltLook(color)),
        _ => entity.insert(BombLook(color)),
    };
}

fn draw_bolts(bolts: Query<(&BoltLook, &Transform)>, mut thick: Gizmos<Thick>) {
    for (&BoltLook(color), transform) in &bolts {
        let (place, facing) = (transform.translation.truncate(), transform.right().truncate());
        thick.line_gradient_2d(place - facing * 32.0, place, color.with_alpha(0.0), color);
        thick.circle_2d(place, BOLT_RADIUS - 1.0, color);
        thick.circle_2d(place, 1.0, palette::TEXT);
    }
}

fn draw_bombs(
    prowess: Res<Prowess>,
    bombs: Query<(&BombLook, &Spawned, &Transform)>,
    mut gizmos: Gizmos,
    mut thick: Gizmos<Thick>,
) {
    for (&BombLook(color), spawned, transform) in &bombs {
        let (place, height) = (transform.translation.truncate(), transform.translation.z);
        gizmos.ellipse_2d(place, Vec2::new(6.0, 3.0), color.with_alpha(0.3));
        thick.circle_2d(lifted(place, height - THROW_HEIGHT), 5.0, color);
        for effect in prowess.system().effects(spawned.actor()) {
            let Some(fuse) = effect.spec().fields::<Fuse>() else { continue };
            let to = flat(fuse.goal(prowess.system()));
            let share = effect.progress().map_or(0.0, |progress| progress.fraction());
            gizmos.circle_2d(to, BLAST_RADIUS, color.with_alpha(0.6)).resolution(64);
            gizmos.circle_2d(to, BLAST_RADIUS * share, color.with_alpha(0.2)).resolution(64);
        }
    }
}
