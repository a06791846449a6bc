//! The fighters' bodies, with their health bars, cast bars and signs of status.

use bevy::math::vec2;
use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::{Thick, palette};
use crate::rules::effects::Casting;
use crate::rules::fighter::{Class, Fighter, RADIUS, Stats};
use crate::rules::tags::Status;

/// A fighter's picture: a child, which can grow and shrink without changing the synced pose.
#[derive(Component)]
struct Figure;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, ((dress, resize).chain(), draw_bars, draw_status));
}

fn dress(
    fighters: Query<(Entity, &Fighter), Changed<Fighter>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    for (entity, fighter) in &fighters {
        // After a load, the same entity may be another class of fighter.
        commands.entity(entity).despawn_children().insert_if_new(Visibility::default());
        let shape = |radius| match fighter.class {
            Class::Hero => Mesh::from(Circle::new(radius)),
            Class::Turret => Rectangle::from_length(radius * 1.75).into(),
            Class::Gunner => Mesh::from(RegularPolygon::new(radius * 1.2, 3))
                .rotated_by(Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2)),
            Class::Bomber => RegularPolygon::new(radius * 1.1, 6).into(),
        };
        let color = palette::of(*fighter);
        let mut part = |mesh: Mesh, color: Color, x: f32, layer: f32| {
            let paint = MeshMaterial2d(materials.add(color));
            (Mesh2d(meshes.add(mesh)), paint, Transform::from_xyz(x, 0.0, layer))
        };
        let barrel = part(Rectangle::new(RADIUS, 6.0).into(), palette::TEXT, RADIUS, 1.0);
        let body = part(shape(RADIUS), color, 0.0, 2.0);
        let core = part(shape(RADIUS * 0.45), palette::NIGHT, 0.0, 3.0);
        commands.spawn((
            Figure,
            ChildOf(entity),
            Transform::from_scale(Vec3::ZERO),
            Visibility::default(),
            children![barrel, body, core],
        ));
    }
}

fn resize(
    time: Res<Time>,
    fighters: Query<&ActorTags>,
    mut figures: Query<(&ChildOf, &mut Transform), With<Figure>>,
) {
    for (fighter, mut shown) in &mut figures {
        let Ok(tags) = fighters.get(fighter.parent()) else { continue };
        let size = if tags.has(Status::Down::Dead) { Vec3::Z } else { Vec3::ONE };
        shown.scale.smooth_nudge(&size, 16.0, time.delta_secs());
    }
}

fn draw_bars(
    prowess: Res<Prowess>,
    fighters: Query<(Entity, &Transform), With<Fighter>>,
    mut gizmos: Gizmos<Thick>,
) {
    for (fighter, shown) in &fighters {
        let Ok(actor) = prowess.actor(fighter) else { continue };
        let mut bar = |rise: f32, share: f32, color: Color| {
            let start = shown.translation.truncate() + vec2(-22.0, rise);
            let (filled, end) = (start + Vec2::X * 44.0 * share, start + Vec2::X * 44.0);
            gizmos.line_2d(start, filled, color);
            gizmos.line_2d(filled, end, palette::WALL);
        };
        let value = |attribute| prowess.value(fighter, attribute).unwrap_or(1.0);
        let health = value(Stats::HEALTH) / value(Stats::MAX_HEALTH);
        if health > 0.0 {
            let color = if health < 0.35 { palette::RED } else { palette::GREEN };
            bar(RADIUS + 15.0, health, color);
        }
        let cast = prowess.system().effects(actor).find(|effect| effect.effect().is(Casting));
        if let Some(cast) = cast.and_then(|cast| cast.progress()) {
            bar(-RADIUS - 15.0, cast.fraction(), palette::GOLD);
        }
    }
}

fn draw_status(
    time: Res<Time>,
    fighters: Query<(&ActorTags, &Transform), With<Fighter>>,
    mut gizmos: Gizmos,
) {
    for (tags, shown) in &fighters {
        let place = shown.translation.truncate();
        if tags.has(Status::Shielded) {
            gizmos.circle_2d(place, RADIUS + 8.0, palette::CYAN);
        }
        let orbits = [
            (Status::Burning, palette::ORANGE, 7),
            (Status::Down::Stunned, palette::GOLD, 3),
            (Status::Busy::Casting, palette::GREEN, 4),
        ];
        for (_, color, count) in orbits.into_iter().filter(|&(tag, ..)| tags.has(tag)) {
            for mote in 0..count {
                let turns = time.elapsed_secs() * 0.7 + mote as f32 / count as f32;
                let offset = Rot2::turn_fraction(turns) * Vec2::X * (RADIUS + 8.0);
                gizmos.circle_2d(place + offset, 2.0, color).resolution(6);
            }
        }
    }
}
