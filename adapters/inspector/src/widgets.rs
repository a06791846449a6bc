//! What the pages share.

use bevy_egui::egui::{self, Color32, RichText, Ui};

pub(crate) const GOOD: Color32 = Color32::from_rgb(110, 200, 130);
pub(crate) const BUSY: Color32 = Color32::from_rgb(110, 180, 250);
pub(crate) const HELD_BACK: Color32 = Color32::from_rgb(235, 170, 80);
pub(crate) const FAULT: Color32 = Color32::from_rgb(245, 100, 100);

/// A search box, which finds the texts that have all its words, in any case.
#[derive(Default)]
pub(crate) struct Search {
    typed: String,
    words: Vec<String>,
}

impl Search {
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.typed).hint_text("Search");
        if ui.add(field.desired_width(f32::INFINITY)).changed() {
            self.words = self.typed.split_whitespace().map(str::to_lowercase).collect();
        }
    }

    pub(crate) fn finds(&self, text: impl FnOnce() -> String) -> bool {
        self.words.is_empty() || {
            let text = text().to_lowercase();
            self.words.iter().all(|word| text.contains(word))
        }
    }
}

pub(crate) fn scrolled<T>(ui: &mut Ui, draw: impl FnOnce(&mut Ui) -> T) -> T {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, draw).inner
}

/// Rows of one line, of which only those in view are drawn.
pub(crate) fn list<T: Copy>(ui: &mut Ui, rows: &[T], mut draw: impl FnMut(&mut Ui, T)) {
    if rows.is_empty() {
        ui.weak("Nothing matches.");
    }
    let (area, height) = (egui::ScrollArea::vertical(), ui.spacing().interact_size.y);
    area.auto_shrink(false).show_rows(ui, height, rows.len(), |ui, in_view| {
        rows[in_view].iter().for_each(|&row| drop(ui.horizontal(|ui| draw(ui, row))));
    });
}

/// Rows under a title that folds them away. With no rows there is no title.
pub(crate) fn section<T>(
    ui: &mut Ui,
    title: &str,
    rows: impl IntoIterator<Item = T>,
    mut draw: impl FnMut(&mut Ui, T),
) {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_some() {
        egui::CollapsingHeader::new(RichText::new(title).strong())
            .default_open(true)
            .show(ui, |ui| rows.for_each(|row| draw(ui, row)));
    }
}

pub(crate) fn line(ui: &mut Ui, row: impl ToString) {
    ui.label(row.to_string());
}
