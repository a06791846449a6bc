//! Input: a game's actions become tags, which reach native handlers or start abilities.

mod config;
mod keys;
mod state;
mod value;

use serde::{Deserialize, Serialize};

use crate::tag::support::{TagNode, TagRegistration};
use crate::tag::{Tag, TagTable};

pub use config::InputConfig;
pub(crate) use config::Route;
pub(crate) use keys::KeyState;
pub(crate) use state::{Edges, InputCommand, InputState, Native, Natives};
pub use value::{AxisValue, InputError, InputPhase};
#[cfg(feature = "save")]
pub(crate) use {config::Configs, keys::Keys, state::Buffered, state::Hold};

const GAMEPLAY: Tag = TagNode::new("Gameplay", None).tag();

/// `Gameplay.AbilityInputBlocked`: while an actor has it, presses start nothing.
pub const BLOCKED: Tag = TagNode::new("Gameplay.AbilityInputBlocked", Some(GAMEPLAY)).tag();

pub(crate) const TAGS: TagTable =
    TagTable::__new(module_path!(), &[GAMEPLAY, BLOCKED], &["", "Presses start nothing."], &[]);

inventory::submit!(TagRegistration(TAGS));

/// When an ability starts without being told to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Activation {
    /// Once for each press of its input.
    #[default]
    OnInputTriggered,
    /// On every tick on which its input is held and it is not running.
    WhileInputActive,
    /// When it is granted, and on each new avatar.
    OnSpawn,
}
