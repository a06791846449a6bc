//! A spawn's makers and flight, and an actor's spawns. Each gives the actor that was clicked.

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use bevy_prowess::Prowess;
use prowess::{ActorId, SpawnView};

use crate::actors::Who;
use crate::widgets::{line, section};

/// The page of actors has them all.
const MAX_LISTED: usize = 32;

pub(crate) fn origin(ui: &mut Ui, world: &World, actor: ActorId) -> Option<ActorId> {
    let (system, mut picked) = (world.resource::<Prowess>().system(), None);
    section(ui, "Spawn", system.spawned(actor), |ui, spawn| {
        let behind = Some(spawn.instigator()).filter(|&it| it != spawn.maker());
        for (words, maker) in [("made by", Some(spawn.maker())), ("on behalf of", behind)] {
            let Some(maker) = maker else { continue };
            if !system.contains(maker) {
                line(ui, format!("{words} {maker}, which is gone or out of view"));
            } else if ui.link(format!("{words} {}", Who::of(world, maker))).clicked() {
                picked = Some(maker);
            }
        }
        line(ui, flight(spawn));
        line(ui, if spawn.has_body() { "has a body" } else { "has no body" });
    });
    picked
}

pub(crate) fn made_by(ui: &mut Ui, world: &World, actor: ActorId) -> Option<ActorId> {
    let (system, mut picked) = (world.resource::<Prowess>().system(), None);
    let all = system.actors().filter_map(|id| Some((id, system.spawned(id)?)));
    let made: Vec<_> =
        all.filter(|(_, it)| [it.maker(), it.instigator()].contains(&actor)).collect();
    let (listed, rest) = made.split_at(made.len().min(MAX_LISTED));
    section(ui, "Spawns", listed, |ui, &(id, spawn)| {
        if ui.link(format!("{}: {}", Who::of(world, id), flight(spawn))).clicked() {
            picked = Some(id);
        }
    });
    if !rest.is_empty() {
        ui.weak(format!("and {} more", rest.len()));
    }
    picked
}

fn flight(spawn: SpawnView<'_>) -> String {
    let point = |[x, y, z]: [f32; 3]| format!("({x:.1}, {y:.1}, {z:.1})");
    let mut text = match (spawn.position(), spawn.direction().filter(|_| spawn.is_flying())) {
        (Some(at), Some(heading)) => format!("flying at {}, heading {}", point(at), point(heading)),
        (Some(at), None) => format!("at {}", point(at)),
        (None, _) => "on no path".to_owned(),
    };
    text.extend(spawn.life_left().map(|left| format!(", {:.2} s left", left.secs())));
    text
}
