//! Draws a report. The words are those of its text form.

use std::fmt::Display;

use bevy_egui::egui::{self, Ui};
use prowess::inspect::{AbilityReport, EffectReport, FeatureReport, LoggedEvent, Report};

use crate::widgets::{BUSY, FAULT, GOOD, HELD_BACK, line, section};

pub(crate) fn state(ui: &mut Ui, report: &Report) {
    section(ui, "Abilities", &report.abilities, ability);
    section(ui, "Aiming", &report.aiming, line);
    section(ui, "Attributes", &report.attributes, |ui, row| {
        ui.label(row.to_string());
        details(ui, &row.breakdown.parts);
    });
    section(ui, "Effects", &report.effects, effect);
    section(ui, "Tags", &report.tags, line);
    section(ui, "Init", &report.features, feature);
}

pub(crate) fn events(ui: &mut Ui, report: &Report) {
    section(ui, "Events, newest first", report.events.iter().rev(), event);
}

pub(crate) fn faults<'a>(ui: &mut Ui, faults: impl Iterator<Item = &'a LoggedEvent>) {
    section(ui, "Faults of the whole system", faults, event);
}

fn details(ui: &mut Ui, rows: &[impl Display]) {
    if !rows.is_empty() {
        ui.indent("details", |ui| rows.iter().for_each(|row| line(ui, row)));
    }
}

fn ability(ui: &mut Ui, row: &AbilityReport) {
    let colour = match (row.runs.is_empty(), row.refusals.is_empty()) {
        (false, _) => BUSY,
        (true, true) => GOOD,
        (true, false) => HELD_BACK,
    };
    ui.colored_label(colour, row.to_string());
    details(ui, &row.runs);
    details(ui, &row.refusals);
}

fn effect(ui: &mut Ui, row: &EffectReport) {
    ui.label(row.to_string());
    if let Some(progress) = row.progress {
        let colour = if row.inhibited { HELD_BACK } else { BUSY };
        ui.add(egui::ProgressBar::new(1.0 - progress.fraction()).desired_height(3.0).fill(colour));
    }
}

fn feature(ui: &mut Ui, row: &FeatureReport) {
    ui.colored_label(if row.stall.is_some() { HELD_BACK } else { GOOD }, row.to_string());
    row.stall.iter().for_each(|stall| details(ui, &stall.blockers));
}

fn event(ui: &mut Ui, row: &LoggedEvent) {
    match row.event {
        prowess::Event::Fault { .. } => ui.colored_label(FAULT, row.to_string()),
        prowess::Event::AbilityRefused { .. } => ui.colored_label(HELD_BACK, row.to_string()),
        _ => ui.label(row.to_string()),
    };
}
