//! A projectile must show at once, show once, go when the server's goes, and fly for free.

use std::collections::{BTreeMap, BTreeSet};

use prowess::net::{ClientId, Machine, Rig, ServerConfig};
use prowess::prelude::*;

use super::{TICK_RATE, Traffic, idle, lossy};
use crate::Fallible;
use crate::shooter::kit::tags::{Input, Status};

const PLAYERS: usize = 4;
const SECOND: u64 = TICK_RATE as u64;
const WARM_UP: u64 = 3 * SECOND;
const TICKS_A_CAST: u64 = 30;
const SPEED: f32 = 15.0;

/// The player's own count of its presses.
#[game_data]
#[derive(Copy, PartialEq)]
struct Presses(u16);

/// Tells every machine which press made a spawn, whatever id that has there.
#[attributes]
struct Fletching {
    press: f32,
}

#[ability(input = Input::Fire, blocked_by = [Status::Reloading])]
struct Loose {
    range: f32,
}

#[script]
impl Ability for Loose {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let press = cx.state::<Presses>().ok_or(Abort::Failed)?.0.into();
        let set = AbilitySet::new("Quarrel").with_attributes(Fletching { press });
        cx.spawn(set.with_ability(Quarrel { range: self.range }));
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Quarrel {
    range: f32,
}

#[script]
impl Ability for Quarrel {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let flight = Flight::straight(SPEED, self.range);
        while cx.wait_target(flight.clone(), Confirmation::CustomMulti).await.is_ok() {}
        Ok(())
    }
}

/// A hero, and the number of its player's press.
type Cast = (ActorId, u16);

/// Players in a row, who shoot along +X.
struct Gallery {
    rig: Rig,
    log: Log,
}

struct Log {
    heroes: [ActorId; PLAYERS],
    /// The tick for which each press was made.
    pressed: BTreeMap<Cast, u64>,
    /// The first tick on which the player saw what came of it.
    shown: BTreeMap<Cast, u64>,
    /// The actors that each machine has had for each cast.
    actors: BTreeMap<(Option<ClientId>, Cast), BTreeSet<ActorId>>,
}

impl Log {
    fn look(&mut self, client: Option<ClientId>, system: &AbilitySystem) {
        for actor in system.actors() {
            let Some(spawn) = system.spawned(actor) else { continue };
            let Ok(press) = system.value(actor, Fletching::PRESS) else { continue };
            let cast = (spawn.instigator(), press as u16);
            self.actors.entry((client, cast)).or_default().insert(actor);
            if client.is_some_and(|ClientId(seat)| self.heroes[seat as usize] == cast.0) {
                self.shown.entry(cast).or_insert(system.tick());
            }
        }
    }

    /// A player presses on its beat, unless it knows that it cannot shoot.
    fn press(&mut self, ClientId(seat): ClientId, system: &mut AbilitySystem) -> Fallible {
        let (hero, tick) = (self.heroes[seat as usize], system.tick() + 1);
        if (tick + 7 * seat) % TICKS_A_CAST == 0 && !system.has_tag(hero, Status::Reloading) {
            let press = u16::try_from(self.pressed.range((hero, 0)..=(hero, u16::MAX)).count())?;
            system.set_input(hero, Presses(press))?;
            system.press(hero, Input::Fire)?;
            system.release(hero, Input::Fire)?;
            self.pressed.insert((hero, press), tick);
        }
        Ok(())
    }
}

impl Gallery {
    /// The first `dummies` players have something to hit.
    fn new(seed: u64, range: f32, dummies: usize) -> Fallible<Self> {
        let (mut system, mut game) = (AbilitySystem::new(TICK_RATE), Sandbox::default());
        let heroes = [(); PLAYERS].map(|()| system.spawn());
        for (lane, hero) in heroes.into_iter().enumerate() {
            game.place(hero, [0.0, 0.0, 2.0 * lane as f32]);
            system.grant(hero, Loose { range })?;
            if lane < dummies {
                game.place(system.spawn(), [12.0, 0.0, 2.0 * lane as f32]);
            }
        }
        let mut rig = Rig::new(system, game.clone(), ServerConfig::default(), seed);
        rig.server.accept_input::<Presses>(|_| true);
        for hero in heroes {
            let player = rig.join(game.clone(), lossy())?;
            rig.server.set_owner(&mut rig.system, hero, player)?;
        }
        idle(&mut rig, WARM_UP);
        let (pressed, shown, actors) = Default::default();
        Ok(Self { rig, log: Log { heroes, pressed, shown, actors } })
    }

    fn play(&mut self, ticks: u64, is_shooting: bool) -> Fallible {
        let (Self { rig, log }, mut outcome) = (self, Ok(()));
        for _ in 0..ticks {
            rig.step_with(|Machine { client, system, .. }| {
                if !system.is_replaying() {
                    // A client may take two steps in one frame.
                    log.look(client, system);
                    if let Some(client) = client.filter(|_| is_shooting && outcome.is_ok()) {
                        outcome = log.press(client, system);
                    }
                }
            });
            rig.seats.iter().for_each(|seat| log.look(Some(seat.id), &seat.system));
        }
        outcome
    }
}

fn spawns(system: &AbilitySystem) -> impl Iterator<Item = ActorId> {
    system.actors().filter(|&actor| system.spawned(actor).is_some())
}

/// What went wrong with the players' projectiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flaws {
    /// The most ticks from a press until its player saw the projectile.
    pub delay_ticks: u64,
    /// The actors beyond the first that any client has had for one cast.
    pub duplicates: usize,
    /// The spawns that clients still have, and the server has not, once all is quiet.
    pub orphans: usize,
}

/// For each seed, four players shoot twice a second for ten seconds. Half of them hit something.
/// Every two seconds the server disarms them for a moment, and so refuses casts that they predicted.
///
/// # Errors
/// If the scene cannot be set up, a player never sees a shot of its own, or the server refuses none
/// or most of the casts.
pub fn volleys(seeds: u64) -> Fallible<Flaws> {
    let mut flaws = Flaws::default();
    for seed in 0..seeds {
        let mut gallery = Gallery::new(seed, 30.0, PLAYERS / 2)?;
        let heroes = gallery.log.heroes;
        for _ in 0..5 {
            gallery.play(2 * SECOND - 10, true)?;
            for hero in heroes {
                gallery.rig.system.add_tag(hero, Status::Reloading)?;
            }
            gallery.play(10, true)?;
            for hero in heroes {
                gallery.rig.system.remove_tag(hero, Status::Reloading)?;
            }
        }
        gallery.play(4 * SECOND, false)?;

        let Gallery { rig, log } = gallery;
        let accepted = log.actors.keys().filter(|(client, _)| client.is_none()).count();
        if !(log.pressed.len() / 2..log.pressed.len()).contains(&accepted) {
            return Err(format!("the server took {accepted} of {} casts", log.pressed.len()).into());
        }
        for (cast, &pressed) in &log.pressed {
            let shown = log.shown.get(cast).ok_or("a player never saw its own shot")?;
            flaws.delay_ticks = flaws.delay_ticks.max(shown.abs_diff(pressed));
        }
        flaws.duplicates += log.actors.values().map(|actors| actors.len() - 1).sum::<usize>();
        let left = rig.seats.iter().flat_map(|seat| spawns(&seat.system));
        flaws.orphans += left.filter(|&actor| !rig.system.contains(actor)).count();
    }
    Ok(flaws)
}

/// The bytes, on all links and both ways, that five seconds cost with twelve straight flights
/// under way, less what they cost when the same shots have already landed.
///
/// # Errors
/// If the scene cannot be set up, or some client lacks a flight.
pub fn flight_bytes() -> Fallible<i64> {
    let bytes = |seconds_aloft: f32| -> Fallible<i64> {
        let mut gallery = Gallery::new(1, SPEED * seconds_aloft, 0)?;
        gallery.play(3 * TICKS_A_CAST, true)?;
        gallery.play(3 * SECOND, false)?;
        let Gallery { mut rig, log } = gallery;
        let total = |rig: &Rig| Traffic::since(rig).bytes.iter().flatten().sum::<u64>();
        let before = total(&rig);
        idle(&mut rig, 5 * SECOND);
        let aloft = if seconds_aloft > 1.0 { log.pressed.len() } else { 0 };
        if rig.seats.iter().any(|seat| spawns(&seat.system).count() != aloft) {
            return Err(format!("a client does not have {aloft} flights").into());
        }
        Ok((total(&rig) - before).try_into()?)
    };
    Ok(bytes(60.0)? - bytes(1.0)?)
}
