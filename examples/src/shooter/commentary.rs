//! Puts moves, events and cues into words, where a real game would play sounds and particles.

use prowess::Event;
use prowess::prelude::*;

use super::Cast;
use super::kit::tags::{Fx, Signal};
use super::kit::{Combo, Dash, Grenade, Gun, Offence, Refill, Vitals};
use super::plan::Move;

struct Commentator<'a> {
    system: &'a AbilitySystem,
    cast: Cast,
}

pub(super) fn of_move(system: &AbilitySystem, cast: Cast, made: Move) -> Option<String> {
    let voice = Commentator { system, cast };
    let line = match made {
        Move::PickUp(actor, gun) => {
            format!("{} picks up the {}", voice.name(actor), voice.gun(gun))
        }
        Move::Drop(actor) => format!("{} drops the gun", voice.name(actor)),
        Move::Leave(actor) => format!("{} leaves the game", voice.name(actor)),
        _ => return None,
    };
    Some(voice.stamp(&line))
}

/// Cues and events are queued apart, so the cues go between what began and what came of it.
pub(super) fn of_tick(
    system: &AbilitySystem,
    cast: Cast,
    events: &[Event],
    cues: &[Cue],
) -> Vec<String> {
    let voice = Commentator { system, cast };
    let starts = events.iter().filter_map(|event| voice.start(event));
    let cues = cues.iter().filter_map(|cue| voice.cue(cue));
    let outcomes = events.iter().filter_map(|event| voice.outcome(event));
    starts.chain(cues).chain(outcomes).map(|line| voice.stamp(&line)).collect()
}

pub(super) fn scoreboard(system: &AbilitySystem, cast: Cast) -> Vec<String> {
    let voice = Commentator { system, cast };
    let rows = system.actors().filter_map(|actor| {
        let health = system.value(actor, Vitals::HEALTH).ok()?;
        let kills = system.value(actor, Offence::KILLS).ok()?;
        Some(format!("{:<6} health {health:>3.0}  kills {kills}", voice.name(actor)))
    });
    rows.collect()
}

impl Commentator<'_> {
    fn stamp(&self, line: &str) -> String {
        format!("{:>6.2} s  {line}", self.system.tick() as f32 / self.system.tick_rate() as f32)
    }

    fn name(&self, actor: impl Into<Option<ActorId>>) -> &'static str {
        let Cast { hero, medic, brute, grunt, bomber, rifle, shotgun } = self.cast;
        let ids = [hero, medic, brute, grunt, bomber, rifle, shotgun];
        let names = ["hero", "medic", "brute", "grunt", "bomber", "rifle", "shotgun"];
        let actor = actor.into();
        ids.into_iter().position(|id| Some(id) == actor).map_or("someone", |at| names[at])
    }

    fn gun(&self, gun: ActorId) -> String {
        format!(
            "{} ({} rounds)",
            self.name(gun),
            self.system.value(gun, Gun::ROUNDS).unwrap_or(0.0)
        )
    }

    fn start(&self, event: &Event) -> Option<String> {
        let who = self.name(event.actor());
        Some(match *event {
            Event::AbilityStarted { ability, .. }
                if [Grenade.into(), Combo.into()].contains(&ability) =>
            {
                return None;
            }
            Event::AbilityStarted { ability, .. } => format!("{who}: {ability}"),
            Event::TimelineStarted { timeline, .. } => format!("{who}: Combo, {timeline}"),
            Event::AbilityRefused { ability, ref refusal, .. } => {
                format!("{who} cannot {ability}: {refusal}")
            }
            Event::ChargeRestored { ability, .. } if ability == Dash.into() => {
                format!("{who} regains a dash")
            }
            _ => return None,
        })
    }

    fn cue(&self, cue: &Cue) -> Option<String> {
        let (source, target, size) = (self.name(cue.source), self.name(cue.actor), cue.magnitude);
        Some(match (cue.tag, cue.phase) {
            (Fx::Hit, _) if size > 0.0 => format!("  {source} hits {target} for {size:.0}"),
            (Fx::Crit, _) => "    a critical hit".to_owned(),
            (Fx::Heal, _) if size > 0.0 => format!("  {source} heals {target} for {size:.0}"),
            (Fx::Blast, _) => "a grenade goes off".to_owned(),
            (Fx::Glow, CuePhase::Removed) => format!("{source}'s aura fades"),
            _ => return None,
        })
    }

    fn outcome(&self, event: &Event) -> Option<String> {
        let who = self.name(event.actor());
        Some(match *event {
            Event::AttributeChanged { attribute, new: 0.0, .. } if attribute == Vitals::SHIELD => {
                format!("{who}'s shield breaks")
            }
            Event::EffectApplied { actor, effect, .. } if effect == Refill.into() => {
                format!("the {} is loaded", self.gun(actor))
            }
            Event::Gameplay { ref event, .. } if event.tag() == Signal::Killed => {
                format!("{} kills {who}", self.name(event.instigator()))
            }
            _ => return None,
        })
    }
}
