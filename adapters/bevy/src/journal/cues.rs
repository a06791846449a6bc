//! Gives the game each cue once, by matching a replay's cues with those that it has had.

use std::collections::BTreeMap;

use bevy_platform::collections::HashMap;
use prowess::cue::{Cue, CuePhase};
use prowess::tag::Tag;
use prowess::{AbilitySystem, ActorId, Key};

use crate::{Actors, CueEvent};

/// A spawn's cue names no actor: a replay with one more spawn gives it another id, and the same key.
type Name = (Option<ActorId>, Key, Tag, CuePhase);

struct Played {
    event: CueEvent,
    frame: i64,
    /// Whether a rollback has undone it, and no frame has played it again.
    is_doubted: bool,
}

#[derive(Default)]
pub(super) struct CueLog {
    /// The cues of the frames that are not confirmed. A periodic cue has many under one name.
    played: HashMap<Name, Vec<Played>>,
    /// The loops that the game has on.
    showing: BTreeMap<(ActorId, Key, Tag), CueEvent>,
    /// What the game is to be sent.
    pub(super) ready: Vec<CueEvent>,
}

fn in_phase(mut event: CueEvent, phase: CuePhase) -> CueEvent {
    event.cue.phase = phase;
    event
}

fn is_switch(phase: CuePhase) -> bool {
    matches!(phase, CuePhase::Active | CuePhase::Removed)
}

impl CueLog {
    /// Takes a cue of the system's. One outside any frame cannot be undone.
    pub(super) fn offer(
        &mut self,
        event: CueEvent,
        is_on_spawn: bool,
        frame: Option<i64>,
        is_replay: bool,
    ) {
        let Cue { actor, key, tag, phase, magnitude, .. } = event.cue;
        if let Some(frame) = frame {
            let name = ((!is_on_spawn).then_some(actor), key, tag, phase);
            let namesakes = self.played.entry(name).or_default();
            let now = Played { event, frame, is_doubted: false };
            // A one-off may come later than was predicted. Loops are right once a replay is over.
            let can_repeat = is_replay || !is_switch(phase);
            if let Some(earlier) = namesakes.iter_mut().find(|it| it.is_doubted && can_repeat) {
                let predicted = std::mem::replace(earlier, now).event.cue.magnitude;
                if !is_switch(phase) && predicted != magnitude {
                    self.ready.push(in_phase(event, CuePhase::Corrected));
                }
                return;
            }
            namesakes.push(now);
        }
        self.play(event);
    }

    fn play(&mut self, event: CueEvent) {
        let name = (event.cue.actor, event.cue.key, event.cue.tag);
        match event.cue.phase {
            CuePhase::Active if self.showing.contains_key(&name) => {}
            CuePhase::Active => {
                self.showing.insert(name, event);
                self.ready.push(event);
            }
            CuePhase::Removed => {
                let shown = self.showing.remove(&name);
                self.ready.extend(shown.map(|shown| CueEvent { entity: shown.entity, ..event }));
            }
            _ => self.ready.push(event),
        }
    }

    pub(super) fn doubt_after(&mut self, frame: i64) {
        self.played.values_mut().flatten().for_each(|it| it.is_doubted |= it.frame > frame);
    }

    /// Makes the loops that the game has on those of the system. A loop whose actor has another
    /// entity by now moves to that, since whatever hung on the old one is gone.
    pub(super) fn review(&mut self, system: &AbilitySystem, actors: &Actors) {
        let is_stale = |shown: &&CueEvent| {
            let Cue { actor, key, tag, .. } = shown.cue;
            actors.entity(actor) != Some(shown.entity)
                || !system.active_cues(actor).any(|it| (it.key, it.tag) == (key, tag))
        };
        for shown in self.showing.values().filter(is_stale).copied().collect::<Vec<_>>() {
            self.play(in_phase(shown, CuePhase::Removed));
        }
        for cue in system.actors().flat_map(|actor| system.active_cues(actor)) {
            if let Some(entity) = actors.entity(cue.actor) {
                let source = cue.source.and_then(|source| actors.entity(source));
                self.play(CueEvent { entity, source, cue });
            }
        }
    }

    /// Forgets the frames up to `frame`, and retracts what they turned out not to play.
    pub(super) fn confirm(&mut self, frame: i64) {
        let mut wrong = Vec::new();
        self.played.retain(|_, namesakes| {
            let settled = namesakes.extract_if(.., |it| it.frame <= frame);
            wrong.extend(settled.filter(|it| it.is_doubted && !is_switch(it.event.cue.phase)));
            !namesakes.is_empty()
        });
        wrong.sort_by_key(|it| (it.frame, it.event.cue.key, it.event.cue.tag));
        self.ready.extend(wrong.into_iter().map(|it| in_phase(it.event, CuePhase::Retracted)));
    }
}
