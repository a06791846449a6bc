//! What the declaring macros generate.

mod declarations;
mod game_data;
mod hygiene;

use prowess as engine;
