//! Gives the game each cue once, whether it was predicted, replayed or sent by the server.

use std::collections::{BTreeMap, BTreeSet};

use crate::cue::{Cue, CuePhase};
use crate::id::{ActorId, Key, RunId};
use crate::replica::rules::{Audience, Rules};
use crate::system::AbilitySystem;
use crate::tag::Tag;

/// How long a cue is remembered, in seconds. It is well past any replay or late datagram.
const HISTORY_SECS: u64 = 8;
/// How many of a rejected run's first keys are looked for.
const FIRST_KEYS: u64 = 64;

type Name = (ActorId, Key, Tag);

fn name(cue: &Cue) -> Name {
    (cue.actor, cue.key, cue.tag)
}

/// A one-off, or the start of a lasting cue, that the game has been given.
struct Played {
    cue: Cue,
    tick: u64,
    /// Whether it is a prediction that the server has not confirmed.
    unconfirmed: bool,
    /// Whether a replay did not produce it again.
    missing: bool,
    retracted: bool,
}

#[derive(Default)]
pub(super) struct CueHistory {
    played: BTreeMap<(Name, bool), Played>,
    /// The lasting cues that the game has on.
    showing: BTreeMap<ActorId, Vec<Cue>>,
    /// The actors whose lasting cues may differ from those, and whether each has just appeared.
    to_review: BTreeMap<ActorId, bool>,
    /// No cue of the server's since this tick has been lost.
    lossless_since: u64,
    pruned_at: u64,
}

fn emit(system: &mut AbilitySystem, cue: Cue, phase: CuePhase) {
    let limit = system.queue_limit();
    if let Some(client) = system.predicting_mut() {
        if client.cues.len() >= limit {
            client.cues.drain(..limit / 2);
        }
        client.cues.push(Cue { phase, ..cue });
    }
}

fn is_shown(system: &AbilitySystem, rules: &Rules, cue: &Cue) -> bool {
    let audience = if system.predicts(cue.actor) { Audience::Owner } else { Audience::Everyone };
    rules.shows_tag(cue.tag, audience)
}

impl CueHistory {
    pub(super) fn review(&mut self, actor: ActorId, has_appeared: bool) {
        *self.to_review.entry(actor).or_default() |= has_appeared;
    }

    /// Gives the game a one-off or a start, unless it has had it.
    pub(super) fn play(&mut self, system: &mut AbilitySystem, cue: Cue, unconfirmed: bool) {
        let key = (name(&cue), cue.phase == CuePhase::Executed);
        if let Some(played) = self.played.get_mut(&key) {
            played.missing = false;
            played.unconfirmed &= unconfirmed;
        } else {
            self.played.insert(
                key,
                Played { cue, tick: system.tick(), unconfirmed, missing: false, retracted: false },
            );
            emit(system, cue, cue.phase);
        }
    }

    fn switch(&mut self, system: &mut AbilitySystem, cue: Cue, on: bool) {
        let showing = self.showing.entry(cue.actor).or_default();
        match (showing.iter().position(|shown| name(shown) == name(&cue)), on) {
            (None, true) => {
                showing.push(cue);
                emit(system, cue, CuePhase::Active);
            }
            (Some(at), false) => emit(system, showing.remove(at), CuePhase::Removed),
            _ => {}
        }
    }

    /// Takes the cues that the client's own system has made.
    pub(super) fn take_predicted(&mut self, system: &mut AbilitySystem, rules: &Rules) {
        let replaying = system.is_replaying();
        for cue in system.change_world(|world| std::mem::take(&mut world.cues)) {
            match cue.phase {
                _ if !is_shown(system, rules, &cue) => {}
                CuePhase::Executed if replaying => self.play(system, cue, true),
                // Lasting cues are reviewed once the replay is over.
                _ if replaying => {}
                CuePhase::Executed | CuePhase::Started => {
                    // A new attempt reuses a retracted cue's key, and must play again.
                    let key = (name(&cue), cue.phase == CuePhase::Executed);
                    if self.played.get(&key).is_some_and(|played| played.retracted) {
                        self.played.remove(&key);
                    }
                    self.play(system, cue, cue.phase == CuePhase::Executed);
                }

                phase => self.switch(system, cue, phase == CuePhase::Active),
            }
        }
    }

    pub(super) fn begin_replay(&mut self, from: u64) {
        for played in self.played.values_mut() {
            played.missing |= played.unconfirmed && played.tick > from;
        }
    }

    /// Retracts the starts of a rejected run's lasting cues. Its one-offs are retracted only when
    /// they time out, since the server may still begin the same run a little later.
    pub(super) fn retract_run(&mut self, system: &mut AbilitySystem, run: RunId) {
        let keys: BTreeSet<Key> = (1..=FIRST_KEYS).map(|ordinal| run.key.child(ordinal)).collect();
        self.retract(system, |played| {
            played.cue.phase == CuePhase::Started && keys.contains(&played.cue.key)
        });
    }

    fn retract(&mut self, system: &mut AbilitySystem, is_wrong: impl Fn(&Played) -> bool) {
        for played in
            self.played.values_mut().filter(|played| !played.retracted && is_wrong(played))
        {
            played.retracted = true;
            emit(system, played.cue, CuePhase::Retracted);
        }
    }

    /// Brings the lasting cues that the game has on up to date.
    pub(super) fn show(&mut self, system: &mut AbilitySystem, rules: &Rules) {
        for (actor, has_appeared) in std::mem::take(&mut self.to_review) {
            let active: Vec<Cue> =
                system.active_cues(actor).filter(|cue| is_shown(system, rules, cue)).collect();
            let shown = self.showing.get(&actor).cloned().unwrap_or_default();
            let is_among =
                |cue: &Cue, others: &[Cue]| others.iter().any(|other| name(other) == name(cue));
            for &cue in shown.iter().filter(|cue| !is_among(cue, &active)) {
                self.switch(system, cue, false);
            }
            for &cue in active.iter().filter(|cue| !is_among(cue, &shown)) {
                if !has_appeared {
                    self.play(system, Cue { phase: CuePhase::Started, ..cue }, false);
                }
                self.switch(system, cue, true);
            }
            if active.is_empty() {
                self.showing.remove(&actor);
            }
        }
    }

    /// The server has had its say on what was predicted before the tick `settled`, unless some of
    /// that was lost.
    pub(super) fn settle(&mut self, system: &mut AbilitySystem, settled: u64, some_lost: bool) {
        if some_lost {
            self.lossless_since = system.tick();
        }
        if std::mem::replace(&mut self.pruned_at, settled) != settled {
            // If the server's cue may have been lost, retract only when a replay did not produce it
            // either.
            let lossless_since = self.lossless_since;
            self.retract(system, |played| {
                played.unconfirmed
                    && played.tick < settled
                    && (played.missing || played.tick > lossless_since)
            });
            let long_ago = settled.saturating_sub(HISTORY_SECS * u64::from(system.tick_rate()));
            self.played.retain(|_, played| played.tick >= long_ago);
        }
    }
}
