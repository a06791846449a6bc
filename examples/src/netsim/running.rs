//! The battle of players who run as they fight, and who all see each other.

use std::time::{Duration, Instant};

use prowess::net::{ClientId, Machine};
use prowess::prelude::*;

use super::battle::{self, Battle, Facing, WARM_UP};
use super::{TICK_RATE, Traffic};
use crate::Fallible;
use crate::shooter::kit::Motion;
use crate::shooter::world::{self, Side};

const SPEED: f32 = 5.0;
const TICKS_A_TURN: u64 = 20;
/// How far from its post, along X and Z, a player picks a place to run to.
const REACH: f32 = 2.0;
const BATCH: u32 = 120;
const SETTLING: u64 = WARM_UP + 120;

/// What reached the server on each tick.
type Tape = Vec<Vec<(ClientId, Vec<u8>)>>;

/// What a fight of running players costs.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The server's mean time for a tick, in the best two seconds, when it runs alone on the
    /// datagrams that its clients sent.
    pub tick: Duration,
    /// The same while the clients run between its ticks, and push its data out of the caches.
    pub tick_among_clients: Duration,
    /// Thousands of bytes a second to the player who is sent the most.
    pub down_kb_per_s: f64,
    /// The blows that the server lands for each player in a second.
    pub hits_per_s: f64,
    /// The share of their cues that is given to the player who is given the fewest.
    pub seen_hits_percent: f64,
}

#[derive(Clone, Copy)]
struct Runner {
    hero: ActorId,
    foe: ActorId,
    post: [f32; 3],
}

/// Two sides run and fight for `rounds` of ten seconds.
///
/// # Errors
/// If the scene reports a fault, or is lighter than it claims to be: the players must run on nearly
/// every tick, land about as many blows as those who stand, keep ticking and see each other.
pub fn fight(players_a_side: u32, rounds: u32) -> Fallible<Cost> {
    let mut battle = Battle::of_two_sides(players_a_side)?;
    let runners = runners(&battle)?;
    let mut tape = Tape::new();
    for _ in 0..SETTLING {
        play_tick(&mut battle, &runners, &mut tape)?;
    }
    take_seen_hits(&mut battle);
    battle.hits = 0;

    let (traffic, ticks) = (Traffic::since(&battle.rig), rounds * 10 * TICK_RATE);
    let (mut tick, mut strides, mut seen) = (Duration::MAX, 0, vec![0; runners.len()]);
    for _ in 0..ticks / BATCH {
        let mut spent = Duration::ZERO;
        for _ in 0..BATCH {
            let before = positions(&battle.rig.system, &runners)?;
            spent += play_tick(&mut battle, &runners, &mut tape)?;
            let after = positions(&battle.rig.system, &runners)?;
            strides += before.iter().zip(after).filter(|&(&from, to)| from != to).count();
        }
        tick = tick.min(spent / BATCH);
        seen.iter_mut().zip(take_seen_hits(&mut battle)).for_each(|(seen, new)| *seen += new);
    }

    let hits_per_s = battle.hits_per_s(ticks.into());
    let standing = battle::sixteen_players(10 * u64::from(TICK_RATE))?.hits_per_s;
    if hits_per_s < 0.85 * standing {
        return Err(format!("{hits_per_s:.2} hits a second is far below {standing:.2}").into());
    }
    if strides * 100 < runners.len() * ticks as usize * 99 {
        return Err("the players did not keep running".into());
    }
    for seat in &battle.rig.seats {
        positions(&seat.system, &runners)?;
        if seat.system.tick() < battle.rig.system.tick() {
            return Err("a client fell behind the server".into());
        }
    }
    let [down_kb_per_s, _] = traffic.most_kb_per_s(&battle.rig);
    let seen_hits_percent = seen.into_iter().min().unwrap_or(0) as f64 * 100.0 / battle.hits as f64;
    let (checksum, tick_among_clients) = (battle.rig.system.checksum(), tick);
    // A new thread gets a heap of its own, which the clients have not fragmented.
    let alone = move || time_alone(players_a_side, &tape, checksum).map_err(|it| it.to_string());
    let tick = std::thread::spawn(alone).join().map_err(|_| "the server panicked")??;
    Ok(Cost { tick, tick_among_clients, down_kb_per_s, hits_per_s, seen_hits_percent })
}

/// Plays the server's side of a fight again, which must end with the same `checksum`.
fn time_alone(players_a_side: u32, tape: &Tape, checksum: u64) -> Fallible<Duration> {
    let mut battle = Battle::of_two_sides(players_a_side)?;
    let runners = runners(&battle)?;
    battle.rig.seats.clear();
    let mut times = Vec::new();
    for arrived in tape {
        let start = Instant::now();
        for (client, datagram) in arrived {
            battle.rig.server.receive(*client, datagram).ok();
        }
        battle.rig.step_server(|machine| simulate(machine, &runners));
        times.push(start.elapsed());
        battle.respond()?;
    }
    if battle.rig.system.checksum() != checksum {
        return Err("the server alone played another fight".into());
    }
    let batches = times[SETTLING as usize..].chunks_exact(BATCH as usize);
    Ok(batches
        .map(|batch| batch.iter().sum::<Duration>() / BATCH)
        .min()
        .ok_or("it was too short")?)
}

/// Each player's foe is the one across from it.
fn runners(battle: &Battle) -> Fallible<Vec<Runner>> {
    let runner = |seat: usize| {
        let (hero, foe) = (battle.heroes[seat].0, battle.heroes[seat ^ 1].0);
        Ok(Runner { hero, foe, post: position(&battle.rig.system, hero)? })
    };
    (0..battle.heroes.len()).map(runner).collect()
}

fn position(system: &AbilitySystem, hero: ActorId) -> Fallible<[f32; 3]> {
    Ok(system.state::<Motion>(hero).ok_or("a player is out of sight")?.position)
}

fn positions(system: &AbilitySystem, runners: &[Runner]) -> Fallible<Vec<[f32; 3]>> {
    runners.iter().map(|runner| position(system, runner.hero)).collect()
}

fn take_seen_hits(battle: &mut Battle) -> Vec<usize> {
    battle.rig.seats.iter_mut().map(|seat| battle::take_hits(&mut seat.system)).collect()
}

/// Returns the time that the server took.
fn play_tick(battle: &mut Battle, runners: &[Runner], tape: &mut Tape) -> Fallible<Duration> {
    battle.rig.step_clients(|machine| simulate(machine, runners));
    let now = battle.rig.now();
    let arriving = battle.rig.seats.iter().flat_map(|seat| {
        let mut link = seat.up.clone();
        std::iter::from_fn(move || Some((seat.id, link.receive(now)?)))
    });
    tape.push(arriving.collect());
    let start = Instant::now();
    battle.rig.step_server(|machine| simulate(machine, runners));
    let spent = start.elapsed();
    battle.respond()?;
    Ok(spent)
}

/// What the game does before each step, on any machine.
fn simulate(machine: Machine<'_, Sandbox>, runners: &[Runner]) {
    let (system, game) = (machine.system, machine.game);
    let player = machine.client.map(|ClientId(seat)| &runners[seat as usize]);
    if let Some(runner) = player.filter(|_| system.tick() >= WARM_UP && !system.is_replaying()) {
        give_input(system, runner).ok();
    }
    for &Runner { hero, .. } in player.map_or(runners, std::slice::from_ref) {
        if let Some(&Facing(facing)) = system.state(hero)
            && let Ok(motion) = system.state_mut::<Motion>(hero)
        {
            (motion.facing, motion.speed) = (facing, SPEED);
        }
        world::move_body(system, hero);
    }
    for &Runner { hero, .. } in runners {
        if let (Some(motion), Some(side)) =
            (system.state::<Motion>(hero), system.state::<Side>(hero))
        {
            game.place(hero, motion.position);
            game.set_team(hero, Team(side.0));
        }
    }
    match player {
        Some(&Runner { hero, foe, .. }) => {
            game.position_of(foe).into_iter().for_each(|target| game.aim_at(hero, target));
        }
        None => game.record(system.tick() + 1),
    }
}

/// The buttons of one who stands, and now and then a turn towards a new place near the post.
fn give_input(system: &mut AbilitySystem, &Runner { hero, post, .. }: &Runner) -> Fallible {
    let beat = battle::beat(system, hero);
    battle::press_buttons(system, hero, false)?;
    if beat.is_multiple_of(TICKS_A_TURN) {
        let noise =
            crc32fast::hash(&[hero.to_bits(), system.tick()].map(u64::to_le_bytes).concat());
        let stray = |bits: u32| f32::from(bits as i16) / f32::from(i16::MAX) * REACH;
        let here = position(system, hero)?;
        let (x, z) = (post[0] + stray(noise) - here[0], post[2] + stray(noise >> 16) - here[2]);
        let distance = (x * x + z * z).sqrt();
        if distance > 0.0 {
            system.set_input(hero, Facing([x / distance, 0.0, z / distance]))?;
        }
    }
    Ok(())
}
