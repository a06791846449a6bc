//! The window, its key and its camera.

use bevy::prelude::*;
use bevy_camera::Camera;
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext, egui,
};
use bevy_prowess::ProwessSystems;

use crate::{EmbeddedInspectorPlugin, Inspector, inspector_ui};

const WIDTH: f32 = 360.0;
const MARGIN: f32 = 12.0;

/// Adds the inspector, closed. It sets egui up too, unless the game has added `EguiPlugin` before.
#[derive(Debug, Default)]
pub struct InspectorPlugin;

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        let is_open = |inspector: Res<Inspector>| inspector.open;
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default())
                .add_systems(Last, find_camera.run_if(is_open).after(toggle));
            // A click or a search in the window must not cast a spell.
            let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
            settings.enable_absorb_bevy_input_system = true;
        }
        app.add_plugins(EmbeddedInspectorPlugin)
            .configure_sets(PreUpdate, ProwessSystems::Input.after(EguiPreUpdateSet::ProcessInput))
            .add_systems(Last, toggle)
            .add_systems(EguiPrimaryContextPass, show.run_if(is_open));
    }
}

fn toggle(
    keys: Option<Res<ButtonInput<KeyCode>>>,
    mut inspector: ResMut<Inspector>,
    mut was_open: Local<bool>,
) {
    let is_pressed = keys.zip(inspector.key).is_some_and(|(keys, key)| keys.just_pressed(key));
    // A game may answer the same key itself.
    if is_pressed && inspector.open == *was_open {
        inspector.toggle();
    }
    *was_open = inspector.open;
}

/// egui draws on the first camera that a game spawns, which may have gone with its menu.
fn find_camera(
    contexts: Query<(), With<PrimaryEguiContext>>,
    cameras: Query<(Entity, Ref<Camera>)>,
    mut commands: Commands,
) {
    // egui itself may yet take a new one.
    let settled = cameras.iter().filter(|(_, camera)| camera.is_active && !camera.is_added());
    if contexts.is_empty()
        && let Some((camera, _)) = settled.max_by_key(|(_, camera)| camera.order)
    {
        commands.entity(camera).try_insert((EguiContext::default(), PrimaryEguiContext));
    }
}

/// Exclusive, because an ability's `can_activate` may read any part of the game.
fn show(world: &mut World, contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>) {
    let Ok(context) = contexts.single_mut(world).map(|mut egui| egui.get_mut().clone()) else {
        return;
    };
    let (screen, mut open) = (context.content_rect(), true);
    egui::Window::new("Inspector")
        .open(&mut open)
        .pivot(egui::Align2::RIGHT_TOP)
        .default_pos(screen.right_top() + egui::vec2(-MARGIN, MARGIN))
        .default_size([WIDTH, screen.height() * 0.8])
        .show(&context, |ui| inspector_ui(ui, world));
    if !open {
        world.resource_mut::<Inspector>().open = false;
    }
}
