//! The words on screen: the score, a prompt for what the hero is doing, and notices.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::{centered_row, label, palette, rewrite};
use crate::controls::Player;
use crate::notice::Notice;
use crate::rules::Match;
use crate::rules::abilities::Fire;
use crate::rules::fighter::{Fighter, Stats};
use crate::rules::tags::{Cast, Status};

const MOST_NOTICES: usize = 4;
/// The log has the rest of a longer notice.
const MOST_LETTERS: usize = 240;

#[derive(Component)]
struct Score;

#[derive(Component)]
struct Prompt;

#[derive(Component)]
struct Board;

#[derive(Component)]
struct Posted(Timer);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build)
        .add_systems(Update, (show_score, show_prompt, (post_notices, expire_notices).chain()))
        .add_observer(explain_refusal)
        .add_observer(report_fault);
}

fn build(mut commands: Commands) {
    let corner = |top| Node {
        position_type: PositionType::Absolute,
        left: px(30),
        top: px(top),
        ..default()
    };
    commands.spawn((Score, corner(20), label("Connecting...", 20.0, palette::TEXT)));
    let board = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Start,
        row_gap: px(4),
        max_width: percent(55),
        margin: UiRect::left(px(10)),
        ..corner(70)
    };
    commands.spawn((Board, board));
    let prompt = (Prompt, label("", 15.0, palette::GOLD));
    commands.spawn((Node { bottom: px(119), ..centered_row() }, children![prompt]));
}

fn show_score(
    state: Single<&Match>,
    player: Single<(&Fighter, &ActorAttributes), With<Player>>,
    text: Single<(&mut Text, &mut TextColor), With<Score>>,
) {
    let ((&fighter, player), (text, mut color)) = (*player, text.into_inner());
    // The name and its colour say which of the heroes is the player's.
    color.set_if_neq(TextColor(palette::of(fighter)));
    let [kills, deaths] = [Stats::KILLS, Stats::DEATHS].map(|stat| player.get(stat).unwrap_or(0.0));
    let wave = match **state {
        Match { wave, calm: 0, .. } if wave > 0 => format!("Wave {wave}"),
        Match { wave, .. } => format!("Wave {} is coming", wave + 1),
    };
    rewrite(text, format!("{fighter}   {wave}   Kills {kills}   Deaths {deaths}"));
}

fn show_prompt(
    prowess: Res<Prowess>,
    player: Single<Entity, With<Player>>,
    text: Single<&mut Text, With<Prompt>>,
) {
    let Ok(actor) = prowess.actor(*player) else { return };
    let prompt = match prowess.system().runs(actor).find_map(|run| run.progress()) {
        Some((Cast::Respawn, wait)) => format!("You fell. Back in {:.0}", wait.left.secs().ceil()),
        Some((Cast::Heal, cast)) => format!("Healing {:.1}", cast.left.secs()),
        _ if prowess.has_tag(*player, Status::Busy::Aiming) => {
            "Click to throw, right-click to cancel".into()
        }
        _ => String::new(),
    };
    rewrite(text.into_inner(), prompt);
}

fn explain_refusal(
    event: On<ActorEvent>,
    players: Query<(), With<Player>>,
    mut notices: MessageWriter<Notice>,
) {
    // A held trigger is refused between every two shots.
    if let prowess::Event::AbilityRefused { ability, refusal, .. } = &event.kind
        && players.contains(event.entity)
        && !ability.is(Fire)
    {
        notices.write(Notice::news(format!("{ability}: {refusal}")));
    }
}

fn report_fault(event: On<FaultEvent>, mut notices: MessageWriter<Notice>) {
    notices.write(Notice::trouble(event.fault.to_string()));
}

fn post_notices(
    mut notices: MessageReader<Notice>,
    board: Single<Entity, With<Board>>,
    mut commands: Commands,
) {
    for notice in notices.read() {
        let (color, seconds) =
            if notice.is_trouble { (palette::RED, 10.0) } else { (palette::TEXT, 3.0) };
        let text: String = notice.text.chars().take(MOST_LETTERS).collect();
        commands.spawn((
            ChildOf(*board),
            Posted(Timer::from_seconds(seconds, TimerMode::Once)),
            Node {
                padding: UiRect::axes(px(8), px(4)),
                border_radius: BorderRadius::all(px(4)),
                ..default()
            },
            BackgroundColor(palette::SHADE),
            children![label(text, 13.0, color)],
        ));
    }
}

fn expire_notices(
    time: Res<Time>,
    board: Single<&Children, With<Board>>,
    mut posted: Query<&mut Posted>,
    mut commands: Commands,
) {
    for (newer, notice) in board.iter().rev().enumerate() {
        let is_stale = posted
            .get_mut(notice)
            .is_ok_and(|mut posted| posted.0.tick(time.delta()).is_finished());
        if is_stale || newer >= MOST_NOTICES {
            commands.entity(notice).despawn();
        }
    }
}
