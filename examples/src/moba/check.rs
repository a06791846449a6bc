//! Plays seeded random input, and says where saves or clients part from the plain game. In
//! each fight, a balance patch is loaded and taken back by turns.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use prowess::Event;
use prowess::content::Content;
use prowess::net::{ClientId, LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;
use prowess::save::LoadOptions;

use super::kit::rules::{Footing, Stats};
use super::kit::spawns::{Ballista, Lance, Quagmire, Wisp};
use super::kit::tags::Key;
use super::packs::{self, ITEM, MODDED, PATCHED, TALENT};
use super::world::{self, Champion, KEYS, Move, TICK_RATE};
use crate::Fallible;

/// About two presses a second, and a visit to the shop every four.
fn random_move(content: &Content, seed: u64, tick: u64, who: usize) -> Option<Move> {
    let mut hasher = DefaultHasher::new();
    (seed, tick, who).hash(&mut hasher);
    let (roll, pick) = (hasher.finish() % 240, (hasher.finish() >> 32) as usize);
    let ware = |prefix| {
        let wares = packs::wares(content, prefix);
        wares.get(pick.checked_rem(wares.len())?).copied()
    };
    Some(match roll {
        // So that even a short fight has every kind of spawn.
        _ if tick % u64::from(5 * TICK_RATE) == who as u64 => Move::Tap(Key::Conjure),
        0 => Move::Learn(ware(TALENT)?),
        1 => Move::Buy(ware(ITEM)?),
        2 => Move::Train(pick % 4),
        3..27 => Move::Tap(KEYS[pick % KEYS.len()]),
        _ => return None,
    })
}

/// The content without the patch, and with it.
fn versions() -> Fallible<[Content; 2]> {
    Ok([packs::load(MODDED)?, packs::load(PATCHED)?])
}

/// The kinds of spawn that a fight has yet to show. A check that misses one proves too little.
struct Unseen(Vec<AbilityRef>);

impl Unseen {
    fn all() -> Self {
        Self(vec![Lance.into(), Wisp.into(), Quagmire.into(), Ballista.into()])
    }

    fn note(&mut self, events: &[Event]) {
        for event in events {
            if let Event::AbilityStarted { ability, .. } = event {
                self.0.retain(|kind| kind != ability);
            }
        }
    }

    fn demand_none(&self) -> Fallible {
        self.0.first().map_or(Ok(()), |kind| Err(format!("nobody conjured a {kind}").into()))
    }
}

/// Plays one fight twice, once in a new system from a save on every tick. Gives each tick on which
/// the two differ.
///
/// # Errors
/// If a save cannot be made or loaded, a kind of spawn never appears, or the system reports a fault.
pub fn saved(seed: u64, seconds: u32) -> Fallible<Vec<String>> {
    let versions = versions()?;
    let (mut plain, champions) = world::start_with_guests(seed, &versions[0])?;
    world::take_events(&mut plain)?;
    let (mut reloaded, mut mismatches) = (plain.clone(), Vec::new());
    let mut unseen = Unseen::all();
    for tick in 0..u64::from(seconds * TICK_RATE) {
        let bytes = reloaded.save()?;
        reloaded = AbilitySystem::new(TICK_RATE);
        reloaded.set_content(&plain.content())?;
        let report = reloaded.load(&bytes, &LoadOptions::new())?;
        let content = &versions[(tick / u64::from(4 * TICK_RATE) % 2) as usize];
        let mut play = |system: &mut AbilitySystem| -> Fallible<_> {
            let is_due = system.content() != *content;
            let patch = is_due.then(|| system.set_content(content)).transpose()?;
            for (who, champion) in champions.iter().enumerate() {
                let planned = random_move(content, seed, tick, who);
                planned.map_or(Ok(()), |it| it.make(system, champion.id))?;
            }
            let events = world::step(system)?;
            unseen.note(&events);
            Ok((format!("{patch:?} {events:?}"), system.checksum()))
        };
        if play(&mut plain)? != play(&mut reloaded)? || !report.changes().is_empty() {
            mismatches.push(format!("seed {seed}: the save of tick {tick} plays differently"));
            reloaded = plain.clone();
        }
    }
    unseen.demand_none()?;
    Ok(mismatches)
}

/// The champions' clients fight for five seconds at a time over a bad link, and the content changes
/// in the middle of each round. Then they stop, and this gives what each one has wrong once the
/// fight has died down.
///
/// # Errors
/// If the fight never dies down, a kind of spawn never appears, or a system reports a fault.
pub fn online(seed: u64, rounds: u32) -> Fallible<Vec<String>> {
    let versions = versions()?;
    let (system, champions) = world::start_with_guests(seed, &versions[0])?;
    let config = ServerConfig::default().replicate_state::<Footing>(Replication::Everyone);
    let mut rig = Rig::new(system, Sandbox::default(), config, seed);
    let (lag, jitter) = (Duration::from_millis(150), Duration::from_millis(30));
    for champion in &champions {
        let link = LinkConditions::default().round_trip(lag, jitter).loss(0.1);
        let client = rig.join(Sandbox::default(), link)?;
        rig.server.set_owner(&mut rig.system, champion.id, client)?;
    }
    let mut game = Match { rig, champions, seed, quiet: 0, unseen: Unseen::all() };
    game.settle()?;
    let mut mismatches = Vec::new();
    for round in 0..rounds {
        let content = &versions[(round as usize + 1) % 2];
        (0..2 * TICK_RATE).try_for_each(|_| game.step(true))?;
        game.rig.server.plan_content(content)?;
        (0..3 * TICK_RATE).try_for_each(|_| game.step(true))?;
        if game.rig.system.content() != *content {
            return Err("the content did not change during the round".into());
        }
        let wrong = game.settle()?.into_iter();
        mismatches.extend(wrong.map(|it| format!("seed {seed}, round {round}: {it}")));
    }
    game.unseen.demand_none()?;
    Ok(mismatches)
}

struct Match {
    rig: Rig,
    champions: Vec<Champion>,
    seed: u64,
    /// For how many ticks the server has done nothing that a client could not foresee.
    quiet: u32,
    unseen: Unseen,
}

impl Match {
    fn step(&mut self, is_fighting: bool) -> Fallible {
        let (champions, seed, mut outcome) = (&self.champions, self.seed, Ok(()));
        self.rig.step_with(|machine| {
            let system = machine.system;
            for (who, champion) in champions.iter().enumerate().filter(|_| is_fighting) {
                let planned = random_move(&system.content(), seed, system.tick(), who);
                let Some(planned) = planned else { continue };
                // Players press on their own machines, and the shop is the server's.
                let maker = matches!(planned, Move::Tap(_)).then_some(ClientId(who as u64));
                if machine.client == maker && !system.is_replaying() && outcome.is_ok() {
                    outcome = planned.make(system, champion.id);
                }
            }
            *machine.game = world::scene(system);
        });
        for seat in &mut self.rig.seats {
            world::take_events(&mut seat.system)?;
        }
        let is_news = |event: &Event| match event {
            Event::Hit { changes, .. } => changes.to_target(Stats::HEALTH) != 0.0,
            Event::AttributeChanged { attribute, .. } => *attribute == Stats::HEALTH,
            _ => matches!(
                event,
                Event::AbilityStarted { .. }
                    | Event::AbilityEnded { .. }
                    | Event::Intercepted { .. }
            ),
        };
        let events = world::take_events(&mut self.rig.system)?;
        self.unseen.note(&events);
        let has_news = events.iter().any(is_news);
        self.quiet = if is_fighting || has_news { 0 } else { self.quiet + 1 };
        outcome
    }

    /// Waits for a lull, and compares what each client has predicted for a tick with what the server
    /// has on that tick. Cooldowns and effects are then still running.
    fn settle(&mut self) -> Fallible<Vec<String>> {
        for _ in 0..60 * TICK_RATE {
            self.step(false)?;
            if self.quiet < 2 * TICK_RATE {
                continue;
            }
            let seats = self.rig.seats.iter().zip(0..);
            let mut predictions: Vec<_> = seats
                .map(|(seat, who)| (seat.system.tick(), who, self.describe(&seat.system, who)))
                .collect();
            predictions.sort_by_key(|&(tick, ..)| tick);
            let mut wrong = Vec::new();
            for (tick, who, predicted) in predictions {
                while self.rig.system.tick() < tick {
                    self.step(false)?;
                }
                let (real, predicted) = (self.describe(&self.rig.system, who)?, predicted?);
                if real != predicted {
                    wrong.push(format!(
                        "{}'s client has\n{predicted}\nbut the server has\n{real}",
                        self.champions[who].name
                    ));
                }
            }
            if self.quiet >= 2 * TICK_RATE {
                return Ok(wrong);
            }
        }
        Err("the fight never died down".into())
    }

    /// All that a player's screen shows: the own champion in full, the others' health and places, and
    /// the spawns.
    fn describe(&self, system: &AbilitySystem, who: usize) -> Fallible<String> {
        let own = self.champions[who].id;
        let mut lines = vec![format!(
            "{} {:?}",
            system.time_scale(own),
            system.values(own).collect::<Vec<_>>()
        )];
        lines.extend(
            system.effects(own).map(|it| {
                format!("{it:?} {:?}", (it.progress(), it.is_inhibited(), it.is_frozen()))
            }),
        );
        lines.extend(system.abilities(own).map(|it| {
            let bar = (it.level(), it.charges(), it.cooldown(), it.awaits_press());
            let tooltip = (it.cost(), it.cooldown_length(), it.range(), it.value(Stats::POWER));
            format!("{} {bar:?} {tooltip:?}", it.ability())
        }));
        for champion in &self.champions {
            let health = system.value(champion.id, Stats::HEALTH)?;
            lines.push(format!("{health} {:?}", system.state::<Footing>(champion.id)));
        }
        lines.push(format!("{:?}", system.content()));
        lines.extend(system.actors().filter_map(|actor| {
            let spawn = system.spawned(actor)?;
            Some(format!("{actor} {} {:?}", spawn.kind(), spawn.position()))
        }));
        Ok(lines.join("\n"))
    }
}
