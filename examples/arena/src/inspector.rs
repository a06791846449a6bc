//! The inspector, which F1 opens on the hero.

use bevy::prelude::*;
use prowess_inspector::{Inspector, InspectorPlugin};

use crate::notice::Notice;
use crate::rules::fighter::Fighter;

pub fn plugin(app: &mut App) {
    app.add_plugins(InspectorPlugin)
        .add_systems(Update, note.run_if(resource_changed::<Inspector>))
        .add_observer(mourn);
}

fn note(inspector: Res<Inspector>) {
    debug!("the inspector is {}", if inspector.open { "open" } else { "closed" });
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
