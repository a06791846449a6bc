//! What the declaring macros generate.

mod game_data;
