//! Follows what a client tells its game, and checks that all that begins ends once.

use std::collections::BTreeSet;

use prowess::prelude::*;
use prowess::{Event, Key};

use super::kit::{Bulwark, Gash, Said};

#[derive(Default)]
pub struct Ledger {
    runs: BTreeSet<RunId>,
    effects: BTreeSet<EffectId>,
    loops: BTreeSet<(ActorId, Tag, Key)>,
    scripts: BTreeSet<RunId>,
    /// How many runs have started.
    pub starts: usize,
}

impl Ledger {
    /// Takes all that the system has to say, and returns the events.
    pub fn read(&mut self, system: &mut AbilitySystem) -> Vec<Event> {
        let (mut events, mut cues, mut said) = (Vec::new(), Vec::new(), Vec::new());
        system.take_events(&mut events);
        system.take_cues(&mut cues);
        system.take_messages::<Said>(&mut said);
        let tick = system.tick();
        for event in &events {
            assert!(self.accepts(event), "tick {tick}: {event:?} is out of turn");
        }
        for cue in cues {
            let is_in_turn = match cue.phase {
                CuePhase::Active => self.loops.insert((cue.actor, cue.tag, cue.key)),
                CuePhase::Removed => self.loops.remove(&(cue.actor, cue.tag, cue.key)),
                _ => true,
            };
            assert!(is_in_turn, "tick {tick}: {cue:?} is out of turn");
        }
        for said in said.into_iter().map(|emitted| emitted.message) {
            let is_in_turn = match said {
                Said::Began(run) => self.scripts.insert(run),
                Said::Ended(run) => self.scripts.remove(&run),
            };
            assert!(is_in_turn, "tick {tick}: {said:?} is out of turn");
        }
        events
    }

    fn accepts(&mut self, event: &Event) -> bool {
        match *event {
            Event::AbilityStarted { run, .. } => {
                self.starts += 1;
                self.runs.insert(run)
            }
            Event::AbilityEnded { run, .. } => self.runs.remove(&run),
            // An instant effect is never removed, and one that stacks is applied many times.
            Event::EffectApplied { effect, id, .. } if effect != Gash.into() => {
                self.effects.insert(id) || effect == Bulwark.into()
            }
            // An actor comes into view with its effects, and leaves with them, unannounced.
            Event::EffectRemoved { id, .. } => {
                self.effects.remove(&id);
                true
            }
            Event::Despawned { actor, .. } => {
                self.effects.retain(|effect| effect.actor() != actor);
                true
            }
            Event::Fault { .. } => false,
            _ => true,
        }
    }

    /// What has begun and not ended.
    pub fn unfinished(&self) -> Option<String> {
        let Self { runs, effects, loops, scripts, .. } = self;
        let count = runs.len() + effects.len() + loops.len() + scripts.len();
        (count > 0).then(|| format!("{runs:?} {effects:?} {loops:?} {scripts:?} never ended"))
    }
}
