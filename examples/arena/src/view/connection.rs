//! On a client: how the connection is doing, and under `--lag` where the server has the hero.

use bevy::prelude::*;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;
use prowess::net::ClientEvent;

use super::{centered_row, label, palette, rewrite};
use crate::controls::Player;
use crate::notice::Notice;
use crate::online::Farewell;
use crate::rules::fighter::RADIUS;
use crate::rules::flat;

/// How long a correction shows.
const GLOW_SECONDS: f32 = 0.4;

#[derive(Component)]
struct Readout;

/// When the server last corrected the client, in seconds.
#[derive(Resource, Default)]
struct LastCorrection(Option<f32>);

pub fn plugin(app: &mut App) {
    app.init_resource::<LastCorrection>()
        .add_systems(Startup, build)
        .add_systems(Update, (show_stats, draw_server_view.run_if(resource_exists::<LocalServer>)))
        .add_systems(Update, show_farewell.run_if(resource_added::<Farewell>))
        .add_observer(hear);
}

fn build(mut commands: Commands) {
    let corner =
        Node { position_type: PositionType::Absolute, right: px(30), top: px(26), ..default() };
    commands.spawn((Readout, corner, label("", 13.0, palette::FAINT)));
}

fn hear(
    notice: On<ClientNotice>,
    time: Res<Time<Virtual>>,
    mut last: ResMut<LastCorrection>,
    mut notices: MessageWriter<Notice>,
) {
    let notice = match &notice.0 {
        ClientEvent::Corrected { .. } => {
            last.0 = Some(time.elapsed_secs());
            return;
        }
        ClientEvent::Rejected { ability, refusal, .. } => {
            Notice::news(format!("The server took back {ability}: {refusal}"))
        }
        ClientEvent::Lost { .. } => Notice::trouble("The connection is lost"),
        _ => return,
    };
    notices.write(notice);
}

/// It covers the fight, which is over.
fn show_farewell(farewell: Res<Farewell>, mut commands: Commands) {
    commands.spawn((
        Node { height: percent(100), padding: UiRect::all(px(60)), ..centered_row() },
        BackgroundColor(palette::SHADE),
        GlobalZIndex(1),
        children![label(&farewell.0, 20.0, palette::RED)],
    ));
}

fn show_stats(client: Option<Res<ProwessClient>>, text: Single<&mut Text, With<Readout>>) {
    let Some(client) = client else { return rewrite(text.into_inner(), String::new()) };
    let stats = client.stats();
    let readout = format!(
        "round trip {} ms   corrections {}   ticks replayed {}",
        stats.round_trip.as_millis(),
        stats.corrections,
        stats.replayed_ticks,
    );
    rewrite(text.into_inner(), readout);
}

/// A ghost where the server has the hero. It lights up on a correction.
fn draw_server_view(
    server: Res<LocalServer>,
    prowess: Res<Prowess>,
    player: Single<(Entity, &Transform), With<Player>>,
    time: Res<Time>,
    last: Res<LastCorrection>,
    mut gizmos: Gizmos,
) {
    let (player, predicted) = *player;
    let truth = server.world().resource::<Prowess>().system();
    let Some(pose) = prowess.actor(player).ok().and_then(|hero| truth.state::<Pose>(hero)) else {
        return;
    };
    let glow = last.0.map_or(0.0, |then| 1.0 - (time.elapsed_secs() - then) / GLOW_SECONDS);
    let color = palette::WALL.mix(&palette::GOLD, glow.clamp(0.0, 1.0));
    let ghost = flat(pose.translation);
    gizmos.circle_2d(ghost, RADIUS + 3.0, color);
    if glow > 0.0 {
        gizmos.line_2d(ghost, predicted.translation.truncate(), color);
    }
}
