//! Puts all that a game can observe into words.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{Display, Write};
use std::hash::Hash;

use prowess::prelude::*;
use prowess::time::Progress;
use prowess::{Event, Key};
use prowess_tests::Unread;

/// Numbers ids in the order in which they first appear, so that their bits are free to change.
struct Numbers<T>(HashMap<T, usize>);

impl<T> Default for Numbers<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Eq + Hash> Numbers<T> {
    fn of(&mut self, id: T) -> usize {
        let next = self.0.len();
        *self.0.entry(id).or_insert(next)
    }
}

#[derive(Default)]
pub struct Log {
    pub text: String,
    effects: Numbers<EffectId>,
    grants: Numbers<GrantId>,
    runs: Numbers<RunId>,
    keys: Numbers<Key>,
    /// What was last said of each actor.
    states: BTreeMap<(ActorId, &'static str), String>,
}

pub fn maybe(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}

fn progress(progress: Option<Progress>) -> String {
    maybe(progress.map(|Progress { left, total, .. }| {
        format!("{}s+{}t/{}s+{}t", left.secs(), left.turns(), total.secs(), total.turns())
    }))
}

fn sorted(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}

impl Log {
    pub fn line(&mut self, line: impl Display) {
        writeln!(self.text, "{line}").unwrap();
    }

    /// Takes and writes all that the system has queued.
    pub fn drain(&mut self, system: &mut AbilitySystem) -> Vec<Event> {
        let events = system.events();
        for event in &events {
            let details = self.details(event);
            self.line(format_args!("  {} {event}{details}", maybe(event.actor())));
        }
        for Cue { actor, tag, phase, magnitude, source, place, key, .. } in system.cues() {
            let (key, source) = (self.keys.of(key), maybe(source));
            let place = maybe(place.map(|place| format!("{place:?}")));
            self.line(format_args!(
                "  {actor} cue {tag} {phase:?} {magnitude} by {source} at {place} k{key}"
            ));
        }
        let mut messages = Vec::new();
        system.take_messages::<String>(&mut messages);
        for emitted in messages {
            let key = self.keys.of(emitted.key);
            self.line(format_args!("  {} says {} k{key}", emitted.actor, emitted.message));
        }
        events
    }

    /// What an event's `Display` leaves out.
    fn details(&mut self, event: &Event) -> String {
        match *event {
            Event::TagChanged { old, new, .. } if old + new > 1 && old * new == 0 => {
                format!(" x{}", old + new)
            }
            Event::EffectApplied { id, .. }
            | Event::StacksChanged { id, .. }
            | Event::InhibitionChanged { id, .. } => format!(" e{}", self.effects.of(id)),
            Event::EffectHit { id, source, .. } => {
                format!(" by {} e{}", maybe(source), self.effects.of(id))
            }
            Event::EffectRemoved { id, reason, .. } => {
                format!(" ({reason:?}) e{}", self.effects.of(id))
            }
            Event::EffectBlocked { source, .. } => format!(" from {}", maybe(source)),
            Event::AbilityGranted { grant, .. } | Event::AbilityRevoked { grant, .. } => {
                format!(" g{}", self.grants.of(grant))
            }
            Event::AbilityStarted { run, .. }
            | Event::AbilityCommitted { run, .. }
            | Event::AbilityEnded { run, .. }
            | Event::ConfirmRefused { run, .. } => format!(" r{}", self.runs.of(run)),
            Event::TimelineStarted { run, rate, start, .. } => {
                format!(" at x{rate} from {} r{}", maybe(start), self.runs.of(run))
            }
            Event::Gameplay { ref event, .. } => {
                format!(" to {} of {}", maybe(event.target()), event.magnitude())
            }
            Event::InitStateChanged { old, .. } => format!(" from {}", maybe(old)),
            _ => String::new(),
        }
    }

    /// Writes each part of each actor's state that has changed since it was last written.
    pub fn states(&mut self, system: &AbilitySystem) {
        for actor in system.actors() {
            let values = system.values(actor).map(|(attribute, value)| {
                let base = system.base(actor, attribute).unwrap();
                let base = if base == value { String::new() } else { format!(" (base {base})") };
                format!("{} {value}{base}", attribute.field())
            });
            let tags = system.tags(actor).unwrap().iter();
            let effects = system.effects(actor).map(|it| {
                let inhibited = if it.is_inhibited() { " inhibited" } else { "" };
                format!("{} x{} {}{inhibited}", it.effect(), it.stacks(), progress(it.progress()))
            });
            let cooling = system.abilities(actor).filter(|it| it.cooldown().is_some());
            let cooldowns = cooling.map(|it| {
                format!("{} x{} {}", it.ability(), it.charges(), progress(it.cooldown()))
            });
            let runs = system.runs(actor).map(|it| {
                let bar = progress(it.progress().map(|(_, bar)| bar));
                format!("{} for {} {bar}", it.ability(), it.elapsed().ticks())
            });
            let aim = system.preview(actor).map(|preview| preview.to_string());
            let parts = [
                ("values", sorted(values)),
                ("tags", sorted(tags.map(|(tag, count)| format!("{tag} x{count}")))),
                ("effects", effects.collect()),
                ("cooldowns", cooldowns.collect()),
                ("runs", runs.collect()),
                ("loops", system.active_cues(actor).map(|cue| cue.tag.to_string()).collect()),
                ("aim", aim.into_iter().collect()),
            ];
            for (part, items) in parts {
                let (now, before) =
                    (items.join(", "), self.states.entry((actor, part)).or_default());
                if now != *before {
                    before.clone_from(&now);
                    self.line(format_args!("  = {actor} {part}: [{now}]"));
                }
            }
        }
    }
}
