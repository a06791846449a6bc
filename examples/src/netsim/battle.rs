//! The shooter's kit, played by bots over the network.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use prowess::net::{ClientEvent, ClientId, LinkConditions, Machine, Rig, ServerConfig};
use prowess::prelude::*;

use super::{TICK_RATE, Traffic, lossless, lossy};
use crate::Fallible;
use crate::shooter::kit::tags::{Fx, Input, Stock};
use crate::shooter::kit::{Gun, Motion, Offence, Vitals};
use crate::shooter::world::{self, Side};

pub(super) const WARM_UP: u64 = 180;

/// The game's own input: which way the player faces.
#[game_data]
#[derive(Copy, PartialEq)]
pub(super) struct Facing(pub(super) [f32; 3]);

pub(super) struct Battle {
    pub(super) rig: Rig,
    /// Each client's hero, and the way to its enemies.
    pub(super) heroes: Vec<(ActorId, f32)>,
    /// Whether the heroes also dash and throw grenades.
    roams: bool,
    /// The blows that the server has landed.
    pub(super) hits: usize,
}

impl Battle {
    fn new(seed: u64, roams: bool, config: ServerConfig) -> Self {
        let config = config
            .replicate_state::<Motion>(Replication::Everyone)
            .replicate_state::<Side>(Replication::Everyone);
        let mut rig = Rig::new(
            AbilitySystem::new(TICK_RATE).with_seed(seed),
            Sandbox::default(),
            config,
            seed,
        );
        rig.server.accept_input::<Facing>(|Facing(way)| way.iter().all(|part| part.abs() <= 1.0));
        Self { rig, heroes: Vec::new(), roams, hits: 0 }
    }

    fn spawn(&mut self, side: u32, position: [f32; 3], lifesteal: f32) -> Fallible<ActorId> {
        let vitals = Vitals { health: 5e5, max_health: 1e6, shield: 50.0, armour: 20.0 };
        let offence = Offence { crit_chance: 0.2, lifesteal, kills: 0.0 };
        world::spawn_fighter(&mut self.rig.system, side, position, vitals, offence)
    }

    /// Adds a client with a hero and a rifle. Side 1 faces along +X, and side 2 faces it.
    fn add_player(
        &mut self,
        side: u32,
        z: f32,
        lifesteal: f32,
        link: LinkConditions,
    ) -> Fallible<ClientId> {
        let (x, way) = if side == 1 { (0.0, 1.0) } else { (10.0, -1.0) };
        let hero = self.spawn(side, [x, 0.0, z], lifesteal)?;
        let player = self.rig.join(Sandbox::default(), link)?;
        let Rig { system, server, .. } = &mut self.rig;
        let rifle = world::spawn_gun(system, Gun::default())?;
        world::pick_up(system, hero, rifle)?;
        system.add_tag_stacks(hero, Stock::Arrows, 10_000)?;
        system.add_tag_stacks(hero, Stock::Grenades, 10_000)?;
        server.set_owner(system, hero, player)?;
        server.set_owner(system, rifle, player)?;
        self.heroes.push((hero, way));
        Ok(player)
    }

    fn against_dummies(seed: u64, lifesteal: f32, link: LinkConditions) -> Fallible<Self> {
        let mut battle = Self::new(seed, true, ServerConfig::default());
        battle.add_player(1, 0.0, lifesteal, link)?;
        battle.spawn(2, [10.0, 0.0, 0.0], 0.0)?;
        battle.spawn(2, [1.2, 0.0, 1.0], 0.0)?;
        Ok(battle)
    }

    /// Two rows of players, ten metres apart, on the lossy link.
    pub(super) fn of_two_sides(players_a_side: u32) -> Fallible<Self> {
        let mut battle = Self::new(9, false, ServerConfig::default());
        for seat in 0..players_a_side * 2 {
            battle.add_player(1 + seat % 2, (seat / 2) as f32 * 2.0, 0.1, lossy())?;
        }
        Ok(battle)
    }

    fn play(&mut self, ticks: u64) -> Fallible {
        for _ in 0..ticks {
            self.rig.step_with(|machine| simulate(machine, &self.heroes, self.roams));
            self.respond()?;
        }
        Ok(())
    }

    /// What the game does after each step.
    pub(super) fn respond(&mut self) -> Fallible {
        let (system, mut events) = (&mut self.rig.system, Vec::new());
        system.take_events(&mut events);
        self.hits += take_hits(system);
        events.drain(..).try_for_each(|event| world::respond(system, &event))?;
        for seat in &mut self.rig.seats {
            seat.system.take_events(&mut events);
            events.clear();
        }
        Ok(())
    }

    /// For each player, if the hits were counted for `ticks`.
    pub(super) fn hits_per_s(&self, ticks: u64) -> f64 {
        self.hits as f64 / self.heroes.len() as f64 * f64::from(TICK_RATE) / ticks as f64
    }
}

/// Takes the cues, and counts those of blows.
pub(super) fn take_hits(system: &mut AbilitySystem) -> usize {
    let mut cues = Vec::new();
    system.take_cues(&mut cues);
    cues.iter().filter(|cue| cue.tag == Fx::Hit && cue.phase == CuePhase::Executed).count()
}

/// What the game does before each step, on any machine.
fn simulate(machine: Machine<'_, Sandbox>, heroes: &[(ActorId, f32)], roams: bool) {
    let system = machine.system;
    let moved = machine.client.map_or(heroes, |ClientId(seat)| &heroes[seat as usize..][..1]);
    for &(hero, way) in moved {
        if machine.client.is_some() && system.tick() >= WARM_UP {
            give_input(system, hero, way, roams).ok();
        }
        let facing = system.state(hero).map_or([way, 0.0, 0.0], |&Facing(facing)| facing);
        if system.state::<Motion>(hero).is_some_and(|motion| motion.facing != facing) {
            system.state_mut::<Motion>(hero).into_iter().for_each(|motion| motion.facing = facing);
        }
        world::move_body(system, hero);
    }
    *machine.game = world::scene(system);
}

/// The tick within a round of ten seconds, in which each hero is at another point.
pub(super) fn beat(system: &AbilitySystem, hero: ActorId) -> u64 {
    (system.tick() + hero.index() as u64 * 37) % 600
}

pub(super) fn press_buttons(system: &mut AbilitySystem, hero: ActorId, roams: bool) -> Fallible {
    let holds = [
        (Input::Fire, 0..110),
        (Input::Reload, 112..114),
        (Input::Fire, 205..315),
        (Input::Reload, 317..319),
        (Input::Bow, 410..455),
        (Input::Aura, 460..462),
        (Input::Melee, 470..472),
        (Input::Melee, 492..494),
    ];
    let roaming = [(Input::Throw, 120..122), (Input::Dash, 330..332), (Input::Dash, 360..362)];
    let beat = beat(system, hero);
    for (input, hold) in holds.into_iter().chain(roaming.into_iter().filter(|_| roams)) {
        if beat == hold.start {
            system.press(hero, input)?;
        } else if beat == hold.end {
            system.release(hero, input)?;
        }
    }
    Ok(())
}

fn give_input(system: &mut AbilitySystem, hero: ActorId, way: f32, roams: bool) -> Fallible {
    press_buttons(system, hero, roams)?;
    let facing = match beat(system, hero) {
        330..350 if roams => [0.0, 0.0, 1.0],
        360..380 if roams => [0.0, 0.0, -1.0],
        _ => [way, 0.0, 0.0],
    };
    Ok(system.set_input(hero, Facing(facing))?)
}

/// The corrections of a hero who uses its whole kit on dummies over a lossless link. With
/// `lifesteal`, its health depends on theirs, which only the server knows.
///
/// # Errors
/// If the scene reports a fault, or the hero hurts no one.
pub fn lossless_corrections(ticks: u64, lifesteal: bool) -> Fallible<u64> {
    let mut battle = Battle::against_dummies(3, if lifesteal { 0.1 } else { 0.0 }, lossless())?;
    battle.play(WARM_UP + ticks)?;
    let system = &battle.rig.system;
    if !system
        .actors()
        .any(|actor| system.value(actor, Vitals::HEALTH).is_ok_and(|health| health < 5e5))
    {
        return Err("the hero hurt no one".into());
    }
    Ok(battle.rig.seats[0].client.stats().corrections)
}

/// The longest time, over the seeds, from the end of loss to the owner's last correction. The hero
/// goes on fighting throughout.
///
/// # Errors
/// If the scene reports a fault, or the owner does not end up agreeing with the server.
pub fn slowest_convergence(seeds: u64) -> Fallible<Duration> {
    let mut slowest = Duration::ZERO;
    for seed in 0..seeds {
        let mut battle = Battle::against_dummies(seed, 0.0, lossy())?;
        battle.play(WARM_UP + 300 + seed * 37 % 600)?;
        let (loss_ended, seat) = (battle.rig.now(), &mut battle.rig.seats[0]);
        seat.up.set_conditions(lossless())?;
        seat.down.set_conditions(lossless())?;
        while seat.client.poll_event().is_some() {}
        for _ in 0..180 {
            battle.play(1)?;
            while let Some(event) = battle.rig.seats[0].client.poll_event() {
                if matches!(event, ClientEvent::Corrected { .. }) {
                    slowest = slowest.max(battle.rig.now() - loss_ended);
                }
            }
        }
        if battle.rig.seats[0].client.stats().agreed_tick + 30 < battle.rig.system.tick() {
            return Err("the owner did not come to agree with the server".into());
        }
    }
    Ok(slowest)
}

/// What a fight of sixteen players costs the worst off of them.
#[derive(Clone, Copy, Debug)]
pub struct Melee {
    /// Thousands of bytes a second from the server.
    pub down_kb_per_s: f64,
    /// Thousands of bytes a second to the server.
    pub up_kb_per_s: f64,
    /// The cues that any player was given twice.
    pub repeated_cues: usize,
    /// The blows that the server lands for each player in a second.
    pub hits_per_s: f64,
}

/// Eight a side stand and fight for `ticks`.
///
/// # Errors
/// If the scene reports a fault.
pub fn sixteen_players(ticks: u64) -> Fallible<Melee> {
    let mut battle = Battle::of_two_sides(8)?;
    battle.play(WARM_UP)?;
    let traffic = Traffic::since(&battle.rig);
    battle.play(ticks)?;
    let [down_kb_per_s, up_kb_per_s] = traffic.most_kb_per_s(&battle.rig);

    let mut repeated_cues = 0;
    for seat in &mut battle.rig.seats {
        let (mut cues, mut played) = (Vec::new(), HashSet::new());
        seat.system.take_cues(&mut cues);
        cues.retain(|cue| matches!(cue.phase, CuePhase::Started | CuePhase::Executed));
        repeated_cues += cues
            .iter()
            .filter(|cue| !played.insert((cue.actor, cue.key, cue.tag, cue.phase)))
            .count();
    }
    Ok(Melee { down_kb_per_s, up_kb_per_s, repeated_cues, hits_per_s: battle.hits_per_s(ticks) })
}

/// The server's time for a tick, with `clients` who fight in groups of ten and see their own group.
/// It covers receiving, the step and sending, and is the best of several half seconds.
///
/// # Errors
/// If the scene cannot be set up.
pub fn server_cost(clients: u32) -> Fallible<Duration> {
    const BATCH: u32 = 30;
    let mut battle = Battle::new(1, false, ServerConfig::default().with_relevant_by_default(false));
    for seat in 0..clients {
        battle.add_player(
            1 + seat % 2,
            (seat / 2) as f32 * 2.0 + (seat / 10) as f32 * 100.0,
            0.1,
            lossy(),
        )?;
    }
    for (group, heroes) in battle.heroes.chunks(10).enumerate() {
        for seat in group * 10..group * 10 + heroes.len() {
            heroes.iter().for_each(|&(hero, _)| {
                battle.rig.server.set_relevant(hero, ClientId(seat as u64), true)
            });
        }
    }
    battle.play(WARM_UP + 60)?;
    let mut best = Duration::MAX;
    for _ in 0..5 {
        let mut spent = Duration::ZERO;
        for _ in 0..BATCH {
            battle.rig.step_clients(|machine| simulate(machine, &battle.heroes, false));
            let start = Instant::now();
            battle.rig.step_server(|_| {});
            spent += start.elapsed();
        }
        best = best.min(spent / BATCH);
    }
    Ok(best)
}
