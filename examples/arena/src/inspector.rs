//! F1 opens the inspector, on the hero.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_egui::EguiGlobalSettings;
use prowess_inspector::{Inspector, InspectorPlugin};

use crate::controls::Player;
use crate::notice::Notice;
use crate::rules::fighter::Fighter;

pub fn plugin(app: &mut App) {
    app.add_plugins(InspectorPlugin)
        .add_systems(Update, (toggle.run_if(input_just_pressed(KeyCode::F1)), fall_back_to_hero))
        .add_observer(mourn);
    // A click on the inspector is not a shot.
    app.world_mut().resource_mut::<EguiGlobalSettings>().enable_absorb_bevy_input_system = true;
}

fn toggle(mut inspector: ResMut<Inspector>) {
    inspector.toggle();
    debug!("the inspector is {}", if inspector.open { "open" } else { "closed" });
}

fn fall_back_to_hero(mut inspector: ResMut<Inspector>, hero: Single<Entity, With<Player>>) {
    inspector.selected.get_or_insert(*hero);
}

fn mourn(
    gone: On<Remove, Fighter>,
    fighters: Query<&Fighter>,
    mut inspector: ResMut<Inspector>,
    mut notices: MessageWriter<Notice>,
) {
    if inspector.selected.take_if(|selected| *selected == gone.entity).is_some()
        && let Ok(fighter) = fighters.get(gone.entity)
        && inspector.open
        && !fighter.is_hero()
    {
        notices.write(Notice::news(format!("{fighter} is gone; inspecting the hero")));
    }
}
