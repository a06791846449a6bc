//! Messages for the player, from any part of the game.

use bevy::prelude::*;

#[derive(Message, Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_trouble: bool,
}

impl Notice {
    pub fn news(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_trouble: false }
    }

    pub fn trouble(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_trouble: true }
    }
}
