//! Gives the game each cue once, by matching predicted cues with replayed ones and the server's.

use std::collections::{BTreeMap, BTreeSet};

use crate::cue::{Cue, CuePhase};
use crate::id::{ActorId, Key, RunId};
use crate::replica::rules::{Audience, Rules};
use crate::system::AbilitySystem;
use crate::tag::Tag;

/// How long a cue is remembered once it is settled, in seconds. It is well past any replay.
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
    /// Whether it is a predicted one-off that the server has yet to send.
    is_awaited: bool,
}

#[derive(Default)]
pub(super) struct CueHistory {
    /// Only those that this client has predicted, or might.
    played: BTreeMap<Name, Played>,
    /// The lasting cues that the game has on.
    showing: BTreeMap<ActorId, Vec<Cue>>,
    /// The actors whose lasting cues may differ from those, and whether each has just appeared.
    to_review: BTreeMap<ActorId, bool>,
    /// Whether there has been a replay since the last review.
    is_corrected: bool,
    /// No cue of the server's since this tick has been lost.
    lossless_since: u64,
    settled: u64,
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

    fn play(&mut self, system: &mut AbilitySystem, cue: Cue, is_awaited: bool) {
        if is_awaited || cue.source.into_iter().chain([cue.actor]).any(|it| system.predicts(it)) {
            self.played.insert(name(&cue), Played { cue, tick: system.tick(), is_awaited });
        }
        emit(system, cue, cue.phase);
    }

    fn play_once(&mut self, system: &mut AbilitySystem, cue: Cue) {
        match self.played.get_mut(&name(&cue)) {
            // After a correction it may come later than was first predicted, and so may the server's.
            Some(played) => played.tick = played.tick.max(system.tick()),
            None => self.play(system, cue, cue.phase == CuePhase::Executed && !cue.is_local),
        }
    }

    /// Takes a one-off of the server's, each of which comes once. One of the client's own is kept, since
    /// it may be of an actor whose checkpoint is still on its way, and will then be predicted.
    pub(super) fn hear(&mut self, system: &mut AbilitySystem, cue: Cue, is_own: bool) {
        match self.played.get_mut(&name(&cue)).filter(|played| played.is_awaited) {
            Some(predicted) => {
                predicted.is_awaited = false;
                if predicted.cue.magnitude != cue.magnitude {
                    emit(system, cue, CuePhase::Corrected);
                }
            }
            None if is_own => {
                self.played
                    .insert(name(&cue), Played { cue, tick: system.tick(), is_awaited: false });
                emit(system, cue, cue.phase);
            }
            None => self.play(system, cue, false),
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
                CuePhase::Executed => self.play_once(system, cue),
                // Lasting cues are reviewed once the replay is over.
                _ if replaying => {}
                CuePhase::Started => self.play_once(system, cue),
                phase => self.switch(system, cue, phase == CuePhase::Active),
            }
        }
    }

    pub(super) fn begin_replay(&mut self) {
        self.is_corrected = true;
    }

    pub(super) fn forget_played(&mut self) {
        (self.played, self.lossless_since, self.settled) = Default::default();
    }

    /// Retracts the starts of a rejected run's lasting cues. Its one-offs are retracted only when
    /// they are settled, since the server may still begin the same run a little later.
    pub(super) fn retract_run(&mut self, system: &mut AbilitySystem, run: RunId) {
        let keys: BTreeSet<Key> = (1..=FIRST_KEYS).map(|ordinal| run.key.child(ordinal)).collect();
        self.retract(system, |played| {
            played.cue.phase == CuePhase::Started && keys.contains(&played.cue.key)
        });
    }

    /// Forgets them too, since a new attempt has the same keys and must play again.
    fn retract(&mut self, system: &mut AbilitySystem, is_wrong: impl Fn(&Played) -> bool) {
        self.played.retain(|_, played| {
            let is_wrong = is_wrong(played);
            if is_wrong {
                emit(system, played.cue, CuePhase::Retracted);
            }
            !is_wrong
        });
    }

    /// Brings the lasting cues that the game has on up to date.
    pub(super) fn show(&mut self, system: &mut AbilitySystem, rules: &Rules) {
        let is_corrected = std::mem::take(&mut self.is_corrected);
        for (actor, has_appeared) in std::mem::take(&mut self.to_review) {
            let active: Vec<Cue> =
                system.active_cues(actor).filter(|cue| is_shown(system, rules, cue)).collect();
            let shown = self.showing.get(&actor).cloned().unwrap_or_default();
            let find = |cue: &Cue, among: &[Cue]| among.iter().position(|it| name(it) == name(cue));
            for &cue in shown.iter().filter(|cue| find(cue, &active).is_none()) {
                self.switch(system, cue, false);
            }
            for &cue in &active {
                let Some(old) = find(&cue, &shown).map(|at| shown[at]) else {
                    if !has_appeared {
                        self.play_once(system, Cue { phase: CuePhase::Started, ..cue });
                    }
                    self.switch(system, cue, true);
                    continue;
                };
                if is_corrected && old.magnitude != cue.magnitude && system.predicts(actor) {
                    let all = self.showing.get_mut(&actor).into_iter().flatten();
                    all.filter(|it| name(it) == name(&cue)).for_each(|it| *it = cue);
                    emit(system, cue, CuePhase::Corrected);
                }
            }
            if active.is_empty() {
                self.showing.remove(&actor);
            }
        }
    }

    /// The server has had its say on what was predicted before this tick.
    pub(super) fn settled(&self) -> u64 {
        self.settled
    }

    /// Retracts the one-offs from before the tick `settled` that the server has not sent. If some
    /// of the server's were lost, those that are awaited now may be among them, and so stand.
    pub(super) fn settle(&mut self, system: &mut AbilitySystem, settled: u64, some_lost: bool) {
        if some_lost {
            self.lossless_since = system.tick();
        }
        if std::mem::replace(&mut self.settled, settled) != settled {
            let doubted = self.lossless_since + 1..settled;
            self.retract(system, |played| played.is_awaited && doubted.contains(&played.tick));
            let long_ago = settled.saturating_sub(HISTORY_SECS * u64::from(system.tick_rate()));
            self.played.retain(|_, played| played.tick >= long_ago);
        }
    }
}
