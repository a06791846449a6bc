//! The window, and its choice of actor.

use bevy::prelude::*;
use bevy_egui::{EguiContext, PrimaryEguiContext, egui};
use bevy_prowess::{Prowess, ProwessWorld};
use prowess::ActorId;
use prowess::inspect::Report;

use crate::history::History;
use crate::{Inspector, sections};

const WIDTH: f32 = 360.0;
const MARGIN: f32 = 12.0;

/// Exclusive, because an ability's `can_activate` may read any part of the game.
pub(crate) fn show(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
) {
    let Ok(context) = contexts.single_mut(world).map(|mut egui| egui.get_mut().clone()) else {
        return;
    };
    let mut inspector = world.resource::<Inspector>().clone();
    let screen = context.content_rect();
    egui::Window::new("Inspector")
        .open(&mut inspector.open)
        .pivot(egui::Align2::RIGHT_TOP)
        .default_pos(screen.right_top() + egui::vec2(-MARGIN, MARGIN))
        .default_size([WIDTH, screen.height() * 0.8])
        .show(&context, |ui| contents(ui, world, &mut inspector.selected));
    world.resource_mut::<Inspector>().set_if_neq(inspector);
}

fn contents(ui: &mut egui::Ui, world: &World, selected: &mut Option<Entity>) {
    let (prowess, History(log)) = (world.resource::<Prowess>(), world.resource());
    let chosen = selected.and_then(|entity| prowess.actor(entity).ok());
    let report = chosen
        .or_else(|| prowess.system().actors().next())
        .and_then(|actor| world.view_game(|_, game| prowess.system().inspect(actor, game).ok()));
    let Some(report) = report.map(|report| report.with_events(log)) else {
        ui.weak("There are no actors.");
        return;
    };
    ui.horizontal(|ui| {
        picker(ui, world, report.actor, selected);
        log_button(ui, &report);
    });
    let avatar = if report.has_avatar { "" } else { ", no avatar" };
    ui.weak(format!("tick {}, {:?}{avatar}", report.tick, report.role));
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        sections::faults(ui, log.of(None));
        sections::report(ui, &report);
    });
}

fn picker(ui: &mut egui::Ui, world: &World, shown: ActorId, selected: &mut Option<Entity>) {
    let prowess = world.resource::<Prowess>();
    let title = |actor| match prowess.entity(actor).and_then(|entity| world.get::<Name>(entity)) {
        Some(name) => format!("{name} ({actor})"),
        None => format!("{actor}"),
    };
    egui::ComboBox::from_id_salt("actor").selected_text(title(shown)).show_ui(ui, |ui| {
        for actor in prowess.system().actors() {
            if ui.selectable_label(actor == shown, title(actor)).clicked() {
                *selected = prowess.entity(actor);
            }
        }
    });
}

fn log_button(ui: &mut egui::Ui, report: &Report) {
    if ui.button("Log").on_hover_text("Writes this report to the game's log").clicked() {
        info!("{report}");
    }
}
