//! An egui window that shows why a Prowess actor is as it is.
//!
//! Add [`InspectorPlugin`], and press F1. The guide is `docs/inspector.md` in the repository.

mod actors;
mod combat;
mod give;
mod history;
#[cfg(feature = "net")]
mod network;
mod pages;
mod report;
mod spawns;
mod widgets;
mod window;

use bevy::prelude::*;
pub use pages::inspector_ui;
pub use window::InspectorPlugin;

/// All but the window, for a game that calls [`inspector_ui`] in an editor of its own.
#[derive(Debug, Default)]
pub struct EmbeddedInspectorPlugin;

impl Plugin for EmbeddedInspectorPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Inspector>()
            .init_resource::<pages::Pages>()
            .add_plugins((history::plugin, combat::plugin));
    }
}

/// Opens the inspector and picks its actor. The window's own controls write to it too.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspector {
    /// Whether the window is shown.
    pub open: bool,
    /// The actor to show. While this is `None` or no actor, the player's is shown, or else the first.
    pub selected: Option<Entity>,
    /// The key that opens and closes the window. The default is F1.
    pub key: Option<KeyCode>,
}

impl Default for Inspector {
    fn default() -> Self {
        Self { open: false, selected: None, key: Some(KeyCode::F1) }
    }
}

impl Inspector {
    /// Opens the window if it is closed, and closes it if it is open.
    pub fn toggle(&mut self) {
        self.open = !self.open;
    }

    /// Opens the window on `entity`.
    pub fn show(&mut self, entity: Entity) {
        (self.open, self.selected) = (true, Some(entity));
    }
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod guide {}
