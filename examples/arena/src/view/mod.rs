//! Draws the game from shapes. Nothing here changes it.

mod action_bar;
mod aiming;
mod buffs;
mod connection;
mod cues;
mod figures;
mod headlines;
mod missiles;
mod numbers;
mod palette;
mod stage;

use bevy::prelude::*;

pub use stage::window;

/// Gizmos that are thick enough to be bars.
#[derive(Default, Reflect, GizmoConfigGroup)]
struct Thick;

pub fn plugin(app: &mut App) {
    let line = GizmoLineConfig { width: 5.0, ..default() };
    app.insert_gizmo_config(Thick, GizmoConfig { line, ..default() }).add_plugins((
        stage::plugin,
        figures::plugin,
        aiming::plugin,
        missiles::plugin,
        connection::plugin,
        cues::plugin,
        numbers::plugin,
        action_bar::plugin,
        buffs::plugin,
        headlines::plugin,
    ));
}

fn label(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size), TextColor(color))
}

/// Sets a text without laying it out again when it is the same.
fn rewrite(text: Mut<Text>, content: String) {
    text.map_unchanged(|text| &mut text.0).set_if_neq(content);
}

/// A row across the window, with its children in the middle.
fn centered_row() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        column_gap: px(10),
        ..default()
    }
}

/// Darkens the share of a node that is `left`, as a clock's hand would clear it.
fn sweep(left: f32) -> BackgroundGradient {
    let hand = (1.0 - left) * std::f32::consts::TAU;
    let stops = [Color::NONE, palette::SHADE].map(|color| AngularColorStop::new(color, hand));
    ConicGradient::new(UiPosition::CENTER, stops.into()).into()
}
