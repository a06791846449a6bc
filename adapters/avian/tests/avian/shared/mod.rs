mod online;
mod queries;
pub(super) mod rig;

use super::{avian, ball, block, pieces, plugin, sheet};
