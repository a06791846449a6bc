//! Applies an effect or grants an ability by its name.

use std::error::Error;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use bevy_prowess::Prowess;
use prowess::{AbilityRef, AbilitySystem, ActorId, EffectRef};

use crate::actors::Who;
use crate::widgets::{FAULT, GOOD, HELD_BACK, Search, list};

#[derive(Clone, Copy)]
enum Gift {
    Effect(EffectRef),
    Ability(AbilityRef),
}

impl Gift {
    /// What its button says, and its name.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Effect(effect) => ["Apply", effect.name()],
            Self::Ability(ability) => ["Grant", ability.name()],
        }
    }

    fn give(
        self,
        system: &mut AbilitySystem,
        to: ActorId,
        level: f32,
    ) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Effect(effect) => _ = system.apply(to, effect.to_spec()?.with_level(level))?,
            Self::Ability(ability) => {
                _ = system.grant(to, ability.to_grant()?.with_level(level))?
            }
        }
        Ok(())
    }
}

pub(crate) struct Page {
    search: Search,
    level: f32,
    /// What the last click came to.
    outcome: Result<String, String>,
}

impl Default for Page {
    fn default() -> Self {
        Self { search: Search::default(), level: 1.0, outcome: Ok(String::new()) }
    }
}

impl Page {
    pub(crate) fn show(&mut self, ui: &mut Ui, world: &mut World, actor: ActorId) {
        let (who, mut prowess) = (Who::of(world, actor), world.resource_mut::<Prowess>());
        ui.horizontal(|ui| {
            ui.strong(format!("To {who}"));
            ui.add(
                egui::DragValue::new(&mut self.level).prefix("level ").range(0..=1000).speed(0.1),
            );
        });
        self.search.show(ui);
        let may_give = !prowess.is_client() && !prowess.has_rollback();
        match &self.outcome {
            _ if prowess.has_rollback() => {
                ui.colored_label(HELD_BACK, "Under rollback, a gift here would desync the peers.")
            }
            _ if !may_give => ui.colored_label(
                HELD_BACK,
                "This is a client. Only the server can apply an effect or grant an ability.",
            ),
            Ok(done) => ui.colored_label(GOOD, done),
            Err(problem) => ui.colored_label(FAULT, problem),
        };

        let effects = prowess.system().known_effects().into_iter().map(Gift::Effect);
        let abilities = prowess.system().known_abilities().into_iter().map(Gift::Ability);
        let is_found = |gift: &Gift| self.search.finds(|| gift.words().join(" "));
        let found: Vec<_> = effects.chain(abilities).filter(is_found).collect();
        list(ui, &found, |ui, gift| {
            let [verb, name] = gift.words();
            if ui.add_enabled(may_give, egui::Button::new(format!("{verb} {name}"))).clicked() {
                self.outcome = match gift.give(prowess.system_mut(), actor, self.level) {
                    Ok(()) => Ok(format!("Gave {name} to {who}.")),
                    Err(error) => Err(format!("Could not give {name}: {error}.")),
                };
            }
        });
    }
}
