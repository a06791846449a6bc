//! Ties the keys and the mouse to the hero.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::rules::fighter::Fighter;
use crate::rules::grenade::THROW_RANGE;
use crate::rules::tags::Input;

/// The fighter that this window plays.
#[derive(Component)]
pub struct Player;

pub fn plugin(app: &mut App) {
    app.add_observer(take_hosts_hero)
        .add_observer(take_predicted_hero)
        .add_systems(PreUpdate, follow_cursor.after(ProwessSystems::Input));
}

fn take_hosts_hero(
    inserted: On<Insert, Fighter>,
    fighters: Query<&Fighter>,
    client: Option<Res<ProwessClient>>,
    mut commands: Commands,
) {
    if client.is_none() && fighters.get(inserted.entity).is_ok_and(|it| *it == Fighter::default()) {
        commands.entity(inserted.entity).insert_if_new((Player, bindings()));
    }
}

fn take_predicted_hero(added: On<Add, Predicted>, mut commands: Commands) {
    commands.entity(added.entity).insert((Player, bindings()));
}

fn bindings() -> InputBindings {
    InputBindings::new()
        .axis(AxisSource::WASD, Input::Move)
        .axis(AxisSource::ARROWS, Input::Move)
        .button(MouseButton::Left, Input::Fire)
        .button(KeyCode::Space, Input::Dash)
        .button(KeyCode::KeyE, Input::Heal)
        .button(KeyCode::KeyQ, Input::Grenade)
        .confirm(MouseButton::Left)
        .cancel(MouseButton::Right)
        .cancel(KeyCode::Escape)
}

fn follow_cursor(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    player: Single<(&Transform, &mut InputAxes), With<Player>>,
) {
    let ((camera, view), (transform, mut axes)) = (*camera, player.into_inner());
    let cursor = window.cursor_position().and_then(|at| camera.viewport_to_world_2d(view, at).ok());
    if let Some(cursor) = cursor {
        let reach = (cursor - transform.translation.truncate()) / THROW_RANGE;
        axes.set(Input::Cursor, reach.clamp_length_max(1.0));
    }
}
