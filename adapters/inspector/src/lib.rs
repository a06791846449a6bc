//! An egui window that shows why a Prowess actor is as it is.
//!
//! Add [`InspectorPlugin`], and open the window through the [`Inspector`] resource. The guide is
//! `docs/inspect.md` in the repository.

mod history;
mod sections;
mod window;

use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

/// Adds the inspector, closed. It adds `EguiPlugin` too, unless the game has done so before.
#[derive(Debug, Default)]
pub struct InspectorPlugin;

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        let is_open = |inspector: Res<Inspector>| inspector.open;
        app.init_resource::<Inspector>()
            .add_plugins(history::plugin)
            .add_systems(EguiPrimaryContextPass, window::show.run_if(is_open));
    }
}

/// Opens the inspector and picks its actor. The window's own controls write to it too.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Inspector {
    /// Whether the window is shown.
    pub open: bool,
    /// The actor to show. While this is `None` or no actor, the first actor is shown.
    pub selected: Option<Entity>,
}

impl Inspector {
    /// Opens the window if it is closed, and closes it if it is open.
    pub fn toggle(&mut self) {
        self.open = !self.open;
    }

    /// Opens the window on `entity`.
    pub fn show(&mut self, entity: Entity) {
        *self = Self { open: true, selected: Some(entity) };
    }
}
