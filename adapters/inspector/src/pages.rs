//! The pages, and the choice of one and of an actor.

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use bevy_prowess::{InputBindings, Prowess, ProwessWorld};
use prowess::ActorId;

use crate::actors::{self, Who};
use crate::history::History;
use crate::widgets::scrolled;
use crate::{Inspector, combat, give, report, spawns};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    Actors,
    #[default]
    Report,
    Give,
    Combat,
    #[cfg(feature = "net")]
    Network,
}

/// What has been typed and chosen on each page.
#[derive(Resource, Default)]
pub(crate) struct Pages {
    shown: Page,
    actors: actors::Page,
    give: give::Page,
    combat: combat::Page,
    #[cfg(feature = "net")]
    network: crate::network::Page,
}

/// Draws the inspector's contents.
///
/// # Panics
/// If the app has neither [`EmbeddedInspectorPlugin`](crate::EmbeddedInspectorPlugin) nor
/// [`InspectorPlugin`](crate::InspectorPlugin).
pub fn inspector_ui(ui: &mut Ui, world: &mut World) {
    if !world.contains_resource::<Prowess>() {
        ui.weak("The app has no `ProwessPlugin`.");
        return;
    }
    world.resource_scope(|world, mut pages: Mut<Pages>| {
        tabs(ui, &mut pages.shown);
        ui.separator();
        let picked = ui.push_id(pages.shown as u8, |ui| page(ui, world, &mut pages)).inner;
        if let Some(entity) = picked.and_then(|actor| world.resource::<Prowess>().entity(actor)) {
            world.resource_mut::<Inspector>().selected = Some(entity);
            pages.shown = Page::Report;
        }
    });
}

fn tabs(ui: &mut Ui, shown: &mut Page) {
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(shown, Page::Actors, "Actors");
        ui.selectable_value(shown, Page::Report, "Report");
        ui.selectable_value(shown, Page::Give, "Give");
        ui.selectable_value(shown, Page::Combat, "Combat");
        #[cfg(feature = "net")]
        ui.selectable_value(shown, Page::Network, "Network");
    });
}

/// Gives the actor that was clicked, if any.
fn page(ui: &mut Ui, world: &mut World, pages: &mut Pages) -> Option<ActorId> {
    match (pages.shown, shown_actor(world)) {
        #[cfg(feature = "net")]
        (Page::Network, _) => pages.network.show(ui, world),
        (Page::Combat, actor) => pages.combat.show(ui, world, actor),
        (_, None) => _ = ui.weak("There are no actors."),
        (Page::Actors, Some(actor)) => return pages.actors.show(ui, world, actor),
        (Page::Report, Some(actor)) => return report_page(ui, world, actor),
        (Page::Give, Some(actor)) => pages.give.show(ui, world, actor),
    }
    None
}

fn shown_actor(world: &mut World) -> Option<ActorId> {
    let mut players = world.query_filtered::<Entity, With<InputBindings>>();
    let (prowess, selected) = (world.resource::<Prowess>(), world.resource::<Inspector>().selected);
    let tied = selected.into_iter().chain(players.iter(world)).flat_map(|it| prowess.actor(it));
    tied.chain(prowess.system().actors()).find(|&actor| prowess.system().contains(actor))
}

fn report_page(ui: &mut Ui, world: &World, actor: ActorId) -> Option<ActorId> {
    let History(log) = world.resource();
    let report = world.view_game(|prowess, game| prowess.system().inspect(actor, game).ok())?;
    let report = report.with_events(log);
    ui.horizontal(|ui| {
        ui.strong(Who::of(world, actor).to_string());
        if ui.button("Log").on_hover_text("Writes this report to the game's log").clicked() {
            info!("{report}");
        }
    });
    let avatar = if report.has_avatar { "" } else { ", no avatar" };
    ui.weak(format!("tick {}, {:?}{avatar}", report.tick, report.role));
    scrolled(ui, |ui| {
        report::faults(ui, log.of(None));
        let maker = spawns::origin(ui, world, actor);
        report::state(ui, &report);
        // These come and go quickly, and would shake all that stood below them.
        let made = spawns::made_by(ui, world, actor);
        report::events(ui, &report);
        maker.or(made)
    })
}
