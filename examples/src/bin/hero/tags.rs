//! The game's tags: the designers' from an Unreal `.ini`, and the programmers' from code.

use prowess::prelude::*;

pub(crate) use designers::InputTag;
pub(crate) use programmers::{Config, Has, Key, Movement, Status};

#[gameplay_tags(file = "src/bin/hero/tags.ini")]
mod designers {}

#[gameplay_tags]
mod programmers {
    /// What the game has handed to a pawn so far.
    pub enum Has {
        PawnData,
        PlayerState,
        Controller,
        /// The controller owns the pawn's player state.
        PairedController,
        InputComponent,
        LocalPlayer,
    }
    /// The player's devices.
    pub enum Key {
        Wasd,
        Mouse,
        RightStick,
        Ctrl,
        NumLock,
        B,
        Shift,
        Click,
        Q,
    }
    pub enum Config {
        OnFoot,
    }
    pub enum Movement {
        Standing,
        Walking,
        Crouching,
    }
    pub enum Status {
        Dashing,
        Stunned,
    }
}
