//! The game's colours.

use bevy::prelude::*;

use crate::rules::fighter::{Class, Fighter};

pub const NIGHT: Color = Color::srgb_u8(13, 16, 24);
pub const FLOOR: Color = Color::srgb_u8(23, 28, 41);
pub const GRID: Color = Color::srgb_u8(30, 37, 53);
pub const WALL: Color = Color::srgb_u8(62, 73, 100);
pub const SHADE: Color = Color::srgba(0.02, 0.03, 0.05, 0.88);
pub const TEXT: Color = Color::srgb_u8(230, 235, 245);
pub const FAINT: Color = Color::srgb_u8(136, 148, 175);
pub const CYAN: Color = Color::srgb_u8(86, 207, 240);
pub const GREEN: Color = Color::srgb_u8(112, 219, 140);
pub const GOLD: Color = Color::srgb_u8(250, 210, 95);
pub const ORANGE: Color = Color::srgb_u8(250, 150, 75);
pub const RED: Color = Color::srgb_u8(245, 95, 105);
pub const VIOLET: Color = Color::srgb_u8(185, 140, 250);

pub fn of(fighter: Fighter) -> Color {
    match fighter.class {
        Class::Hero => [CYAN, GREEN, GOLD, TEXT][fighter.number as usize % 4],
        Class::Turret => VIOLET,
        Class::Gunner => RED,
        Class::Bomber => ORANGE,
    }
}
