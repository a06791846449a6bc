//! The window, the camera, the floor and the walls.

use bevy::camera::ScalingMode;
use bevy::prelude::*;

use super::palette;
use crate::rules::map::{FLOOR, WALLS};

const WINDOW: UVec2 = UVec2::new(1120, 700);
/// The camera looks a little low, to leave room for the action bar.
const FOCUS: Vec3 = Vec3::new(0.0, -40.0, 0.0);
const TILE: f32 = 50.0;

pub fn window() -> WindowPlugin {
    let window = Window { title: "Prowess arena".into(), resolution: WINDOW.into(), ..default() };
    WindowPlugin { primary_window: Some(window), ..default() }
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(palette::NIGHT)).add_systems(Startup, build);
}

fn build(mut commands: Commands) {
    let scaling_mode =
        ScalingMode::AutoMin { min_width: WINDOW.x as f32, min_height: WINDOW.y as f32 };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), Transform::from_translation(FOCUS)));

    let mut paint = |area: Rect, color, layer| {
        let place = Transform::from_translation(area.center().extend(layer));
        commands.spawn((Sprite::from_color(color, area.size()), place));
    };
    paint(FLOOR, palette::FLOOR, -4.0);
    let lines = |half: f32| {
        let count = (half / TILE) as i32;
        (-count..=count).map(|line| line as f32 * TILE)
    };
    for x in lines(FLOOR.max.x) {
        paint(Rect::new(x, FLOOR.min.y, x + 1.0, FLOOR.max.y), palette::GRID, -3.0);
    }
    for y in lines(FLOOR.max.y) {
        paint(Rect::new(FLOOR.min.x, y, FLOOR.max.x, y + 1.0), palette::GRID, -3.0);
    }
    for wall in WALLS {
        paint(wall, palette::WALL, -2.0);
        paint(wall.inflate(-3.0), palette::WALL.darker(0.025), -1.0);
    }
}
