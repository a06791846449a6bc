//! Plays cues: tracers, blasts and sparks.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::{Thick, palette};
use crate::notice::Notice;
use crate::rules::fighter::{Fighter, RADIUS};
use crate::rules::flat;
use crate::rules::grenade::BLAST_RADIUS;
use crate::rules::tags::{Show, Status};

/// Something that is drawn for a moment, and then despawned.
#[derive(Component)]
pub struct Fading(pub Timer);

impl Fading {
    pub fn over(seconds: f32) -> Self {
        Self(Timer::from_seconds(seconds, TimerMode::Once))
    }
}

#[derive(Component)]
enum Flash {
    Tracer { from: Vec2, to: Vec2, color: Color },
    Burst { at: Vec2, radius: f32, color: Color },
    Trail { at: Vec2, color: Color },
}

/// The cue that something shows, so that it can be taken back if it was predicted wrongly.
#[derive(Component, Clone, Copy, PartialEq)]
struct Shows(ActorId, prowess::Key);

pub fn plugin(app: &mut App) {
    app.add_observer(play)
        .add_observer(retract)
        .add_systems(Update, (leave_trails, draw_flashes, fade).chain());
}

fn play(
    event: On<CueEvent>,
    fighters: Query<(&Fighter, &Transform)>,
    mut notices: MessageWriter<Notice>,
    mut commands: Commands,
) {
    let cue = event.cue;
    if cue.phase != CuePhase::Executed {
        return;
    }
    // A missile's cue has a place, and no fighter.
    let fighter = fighters.get(event.entity).ok();
    let color = fighter.map_or(palette::TEXT, |(fighter, _)| palette::of(*fighter));
    let body = fighter.map_or(Vec2::ZERO, |(_, transform)| transform.translation.truncate());
    let (place, shows) = (cue.place.map_or(body, flat), Shows(cue.actor, cue.key));
    let mut flash = |flash, seconds| _ = commands.spawn((flash, Fading::over(seconds), shows));
    match cue.tag {
        Show::Shot => {
            flash(
                Flash::Tracer { from: body.move_towards(place, RADIUS * 1.5), to: place, color },
                0.13,
            );
            flash(Flash::Burst { at: place, radius: 12.0, color }, 0.15);
        }
        Show::Spark => flash(Flash::Burst { at: place, radius: 14.0, color }, 0.15),
        Show::Blast => {
            flash(Flash::Burst { at: place, radius: BLAST_RADIUS, color: palette::GOLD }, 0.4)
        }
        Show::Death => flash(Flash::Burst { at: body, radius: 55.0, color }, 0.5),
        Show::Hurt => flash(Flash::Burst { at: body, radius: 26.0, color: palette::TEXT }, 0.12),
        Show::Healed => flash(Flash::Burst { at: body, radius: 45.0, color: palette::GREEN }, 0.5),
        Show::TargetLost => {
            notices
                .write(Notice::news("The grenade's target is gone; it lands where it was aimed"));
        }
        _ => {}
    }
}

fn retract(event: On<CueEvent>, shown: Query<(Entity, &Shows)>, mut commands: Commands) {
    if event.cue.phase == CuePhase::Retracted {
        let wrong = Shows(event.cue.actor, event.cue.key);
        for (entity, _) in shown.iter().filter(|&(_, &shows)| shows == wrong) {
            commands.entity(entity).try_despawn();
        }
    }
}

fn leave_trails(fighters: Query<(&Fighter, &Transform, &ActorTags)>, mut commands: Commands) {
    for (fighter, transform, _) in fighters.iter().filter(|(.., tags)| tags.has(Status::Dashing)) {
        let (at, color) = (transform.translation.truncate(), palette::of(*fighter));
        commands.spawn((Flash::Trail { at, color }, Fading::over(0.25)));
    }
}

fn draw_flashes(flashes: Query<(&Flash, &Fading)>, mut gizmos: Gizmos, mut thick: Gizmos<Thick>) {
    for (flash, Fading(timer)) in &flashes {
        let left = timer.fraction_remaining();
        match *flash {
            Flash::Tracer { from, to, color } => {
                thick.line_gradient_2d(
                    from,
                    to,
                    color.with_alpha(0.1 * left),
                    color.with_alpha(left),
                );
            }
            Flash::Burst { at, radius, color } => {
                let (reach, color) = (radius * (1.0 - 0.6 * left * left), color.with_alpha(left));
                gizmos.circle_2d(at, reach, color).resolution(48);
                for ray in 0..10 {
                    let out = Rot2::turn_fraction(ray as f32 / 10.0) * Vec2::X * reach;
                    gizmos.line_2d(at + out * (1.0 - 0.6 * left), at + out, color);
                }
            }
            Flash::Trail { at, color } => {
                gizmos.circle_2d(at, RADIUS * left, color.with_alpha(0.5 * left));
            }
        }
    }
}

fn fade(time: Res<Time>, mut fading: Query<(Entity, &mut Fading)>, mut commands: Commands) {
    for (entity, mut fading) in &mut fading {
        if fading.0.tick(time.delta()).is_finished() {
            commands.entity(entity).try_despawn();
        }
    }
}
