//! Damage and healing numbers. They follow health and not cues, because a client predicts the cue
//! of its own hit without knowing how much it hurts.

use bevy::math::vec2;
use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::cues::Fading;
use super::palette;
use crate::controls::Player;
use crate::rules::fighter::{Fighter, RADIUS, Stats};

/// Successive numbers start at these offsets, so that a burst of hits can be read.
const SCATTER: [f32; 5] = [0.0, 24.0, -12.0, 12.0, -24.0];

pub fn plugin(app: &mut App) {
    app.add_observer(raise).add_systems(Update, float);
}

fn raise(
    event: On<ActorEvent>,
    fighters: Query<(Has<Player>, &Transform), With<Fighter>>,
    mut raised: Local<usize>,
    mut commands: Commands,
) {
    let (Some(change), Ok((is_player, body))) =
        (Stats::health_change(&event), fighters.get(event.entity))
    else {
        return;
    };
    let color = match is_player {
        _ if change > 0.0 => palette::GREEN,
        true => palette::RED,
        false => palette::GOLD,
    };
    *raised = (*raised + 1) % SCATTER.len();
    let place = body.translation.truncate() + vec2(SCATTER[*raised], RADIUS + 30.0);
    commands.spawn((
        Text2d::new(format!("{change:+.0}")),
        TextFont::from_font_size(if change.abs() < 25.0 { 16.0 } else { 24.0 }),
        TextColor(color),
        Transform::from_translation(place.extend(10.0)),
        Fading::over(0.9),
    ));
}

fn float(time: Res<Time>, mut numbers: Query<(&mut Transform, &mut TextColor, &Fading)>) {
    for (mut transform, mut color, fading) in &mut numbers {
        transform.translation.y += 45.0 * time.delta_secs();
        color.set_alpha((fading.0.fraction_remaining() * 2.0).min(1.0));
    }
}
