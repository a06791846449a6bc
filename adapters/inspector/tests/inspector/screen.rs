//! Runs egui with no window, and reads the texts that it paints.

use bevy::prelude::App;
use bevy_egui::egui::{self, Event, Pos2, Rect, Shape};
use prowess_inspector::inspector_ui;

pub(crate) struct Screen {
    pub(crate) app: App,
    context: egui::Context,
    /// Each with a point near its start.
    painted: Vec<(String, Pos2)>,
}

impl Screen {
    pub(crate) fn new(app: App) -> Self {
        let mut screen = Self { app, context: egui::Context::default(), painted: Vec::new() };
        screen.frames(2);
        screen
    }

    fn frame(&mut self, events: Vec<Event>) {
        self.app.update();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(900.0, 8000.0)));
        let input = egui::RawInput { screen_rect, events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| inspector_ui(ui, self.app.world_mut()));
        output.textures_delta.clear();
        let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some((text.galley.text().into(), text.pos + egui::vec2(4.0, 6.0))),
            _ => None,
        });
        self.painted = texts.collect();
    }

    pub(crate) fn frames(&mut self, count: usize) -> &mut Self {
        (0..count).for_each(|_| self.frame(Vec::new()));
        self
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.painted.iter().map(|(text, _)| text.as_str())
    }

    pub(crate) fn count(&self, part: &str) -> usize {
        self.texts().filter(|text| text.contains(part)).count()
    }

    /// Fails the test unless a text has `part`.
    #[track_caller]
    pub(crate) fn find(&self, part: &str) -> Pos2 {
        match self.painted.iter().find(|(text, _)| text.contains(part)) {
            Some(&(_, place)) => place,
            None => panic!("no {part:?} in {:#?}", self.texts().collect::<Vec<_>>()),
        }
    }

    #[track_caller]
    pub(crate) fn click(&mut self, part: &str) -> &mut Self {
        let (pos, button) = (self.find(part), egui::PointerButton::Primary);
        self.frame(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let modifiers = egui::Modifiers::NONE;
            self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.frames(2)
    }

    #[track_caller]
    pub(crate) fn search(&mut self, words: &str) -> &mut Self {
        self.click("Search").frame(vec![Event::Text(words.into())]);
        self.frames(1)
    }
}
