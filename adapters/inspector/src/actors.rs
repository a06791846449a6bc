//! What actors are called, and the list of them.

use std::fmt;

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use bevy_prowess::Prowess;
use prowess::ActorId;

use crate::widgets::{Search, list};

/// An actor with its `Name`, or its kind if it is a spawn. It may outlast the actor.
pub(crate) struct Who {
    pub(crate) actor: ActorId,
    name: Option<String>,
}

impl Who {
    pub(crate) fn of(world: &World, actor: ActorId) -> Self {
        let prowess = world.resource::<Prowess>();
        let name = prowess.entity(actor).and_then(|entity| world.get::<Name>(entity));
        let kind = || prowess.system().spawned(actor).map(|spawn| spawn.kind());
        Self { actor, name: name.map(Name::as_str).or_else(kind).map(str::to_owned) }
    }

    /// Its name alone, if it has one.
    pub(crate) fn short(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.actor.to_string())
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name} ({})", self.actor),
            None => self.actor.fmt(f),
        }
    }
}

#[derive(Default)]
pub(crate) struct Page {
    search: Search,
}

impl Page {
    /// Gives the actor that was clicked, if any.
    pub(crate) fn show(&mut self, ui: &mut Ui, world: &World, shown: ActorId) -> Option<ActorId> {
        self.search.show(ui);
        let system = world.resource::<Prowess>().system();
        let title = |actor| Who::of(world, actor).to_string();
        let mut found: Vec<_> =
            system.actors().filter(|&actor| self.search.finds(|| title(actor))).collect();
        // Spawns come and go, and would move the others from under the pointer.
        found.sort_by_key(|&actor| system.spawned(actor).is_some());
        let mut picked = None;
        list(ui, &found, |ui, actor| {
            if ui.selectable_label(actor == shown, title(actor)).clicked() {
                picked = Some(actor);
            }
        });
        picked
    }
}
