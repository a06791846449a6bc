//! The latest blows among all actors.

use std::collections::VecDeque;

use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_egui::egui::{Label, RichText, Ui};
use bevy_prowess::{ActorEvent, Prowess, ProwessTick, Restored};
use prowess::{ActorId, Event};

use crate::actors::Who;
use crate::history::Undo;
use crate::widgets::{Search, line, scrolled};

const MAX_ENTRIES: usize = 256;

/// It has the names of its time, since a blow may be an actor's last.
struct Entry {
    tick: u64,
    target: Who,
    source: Option<Who>,
    event: Event,
}

impl Entry {
    fn concerns(&self, actor: ActorId) -> bool {
        self.source.iter().chain([&self.target]).any(|who| who.actor == actor)
    }

    fn text(&self) -> String {
        let mut what = self.event.to_string();
        if let Some(source) = &self.source {
            what = what.replacen(&source.actor.to_string(), &source.short(), 1);
        }
        format!("{}: {what}", self.target.short())
    }

    fn show(&self, ui: &mut Ui, text: String) {
        ui.horizontal_top(|ui| {
            ui.weak(self.tick.to_string()).on_hover_text("The tick");
            let text = RichText::new(text);
            let text = if matches!(self.event, Event::Hit { .. }) { text.strong() } else { text };
            ui.add(Label::new(text).wrap()).on_hover_ui(|ui| {
                line(ui, &self.target);
                self.source.iter().for_each(|source| line(ui, format!("from {source}")));
            });
        });
    }
}

/// Newest first.
#[derive(Resource, Default)]
struct CombatLog(VecDeque<Entry>);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<CombatLog>()
        .add_systems(ProwessTick, undo.in_set(Undo))
        .add_observer(record)
        .add_observer(|_: On<Restored>, mut log: ResMut<CombatLog>| log.0.clear());
}

fn undo(prowess: Res<Prowess>, mut log: ResMut<CombatLog>) {
    log.0.retain(|entry| entry.tick <= prowess.system().tick());
}

fn record(news: On<ActorEvent>, mut world: DeferredWorld) {
    let system = world.resource::<Prowess>().system();
    let (actor, source) = match news.kind {
        // Regeneration at the full would push out everything else.
        Event::Hit { actor, source, ref changes, .. }
            if changes.is_empty() && source.is_none_or(|source| source == actor) =>
        {
            return;
        }
        // An instant effect is there as its hit.
        Event::EffectApplied { actor, effect, .. }
            if system.effects(actor).all(|active| active.effect() != effect) =>
        {
            return;
        }
        Event::Hit { actor, source, .. } | Event::EffectApplied { actor, source, .. } => {
            (actor, source)
        }
        Event::EffectRemoved { actor, .. }
        | Event::EffectBlocked { actor, .. }
        | Event::Intercepted { actor, .. }
        | Event::Detached { actor, .. } => (actor, None),
        _ => return,
    };
    let entry = Entry {
        tick: system.tick(),
        target: Who::of(&world, actor),
        source: source.map(|source| Who::of(&world, source)),
        event: news.kind.clone(),
    };
    let CombatLog(log) = &mut *world.resource_mut::<CombatLog>();
    log.truncate(MAX_ENTRIES - 1);
    log.push_front(entry);
}

#[derive(Default)]
pub(crate) struct Page {
    search: Search,
    is_for_one: bool,
}

impl Page {
    pub(crate) fn show(&mut self, ui: &mut Ui, world: &mut World, shown: Option<ActorId>) {
        self.search.show(ui);
        ui.horizontal(|ui| {
            if ui.button("Clear").clicked() {
                world.resource_mut::<CombatLog>().0.clear();
            }
            if let Some(actor) = shown {
                ui.checkbox(&mut self.is_for_one, format!("Only {}", Who::of(world, actor)));
            }
        });
        let (CombatLog(log), only) = (world.resource(), shown.filter(|_| self.is_for_one));
        if log.is_empty() {
            ui.weak("Nothing has been hit.");
        }
        let wanted = log.iter().filter(|entry| only.is_none_or(|actor| entry.concerns(actor)));
        let rows = wanted.map(|entry| (entry, entry.text()));
        let found = rows.filter(|(_, text)| self.search.finds(|| text.clone()));
        scrolled(ui, |ui| found.for_each(|(entry, text)| entry.show(ui, text)));
    }
}
