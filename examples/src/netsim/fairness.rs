//! Lag and loss must cost no shots, and false stamps must gain none.

use prowess::net::{LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;

use super::{TICK_RATE, idle, lossy};
use crate::Fallible;
use crate::shooter::kit::tags::Input;

const JOINING: u64 = 180;
const TEN_SECONDS: u64 = 600;

#[ability(input = Input::Fire, cooldown = millis(500))]
struct Tap {
    shots: u32,
}

#[script]
impl Ability for Tap {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        self.shots += 1;
        Ok(())
    }
}

fn connected(seed: u64, link: LinkConditions) -> Fallible<(Rig, ActorId)> {
    let mut rig =
        Rig::new(AbilitySystem::new(TICK_RATE), Sandbox::default(), ServerConfig::default(), seed);
    let hero = rig.system.spawn();
    rig.system.grant(hero, Tap { shots: 0 })?;
    let player = rig.join(Sandbox::default(), link)?;
    rig.server.set_owner(&mut rig.system, hero, player)?;
    Ok((rig, hero))
}

fn shots(rig: &Rig, hero: ActorId) -> u32 {
    rig.system.ability(hero, Tap).and_then(|tap| tap.fields::<Tap>()).map_or(0, |tap| tap.shots)
}

/// The share of seeds in which a player who taps whenever it is ready fires 20 times in 10 s.
///
/// # Errors
/// If the scene cannot be set up.
pub fn fair_runs_percent(seeds: u64) -> Fallible<f64> {
    let mut fair = 0;
    for seed in 0..seeds {
        let (mut rig, hero) = connected(seed, lossy())?;
        idle(&mut rig, JOINING);
        let end = rig.seats[0].system.tick() + TEN_SECONDS;
        for _ in 0..TEN_SECONDS + 120 {
            rig.step_with(|machine| {
                let system = machine.system;
                let is_ready = system.ability(hero, Tap).is_some_and(|tap| {
                    tap.cooldown().is_none_or(|cooldown| cooldown.left.ticks() <= 1)
                });
                if machine.client.is_some() && system.tick() < end && is_ready {
                    system
                        .press(hero, Input::Fire)
                        .and_then(|()| system.release(hero, Input::Fire))
                        .ok();
                }
            });
        }
        fair += u32::from(shots(&rig, hero) == 20);
    }
    Ok(f64::from(fair) * 100.0 / seeds as f64)
}

/// The most shots in 10 s that forged presses achieve, over a range of lies about their stamps.
///
/// # Errors
/// If the scene cannot be set up, or the server does not take the forged datagrams for real ones.
pub fn cheater_shots() -> Fallible<u32> {
    let lies: [fn(u64) -> u64; 7] = [
        |tick| tick,
        |tick| tick - 7,
        |tick| tick - 15,
        |_| 0,
        |tick| if tick % 2 == 0 { 0 } else { tick },
        |tick| tick - tick % 30,
        |tick| tick - tick * 7919 % 23,
    ];
    let mut most = 0;
    for lie in lies {
        let (mut rig, hero) = connected(1, LinkConditions::default())?;
        let session = overhear_session(&mut rig)?;
        for number in 0..TEN_SECONDS as u32 {
            let datagram = forged_press(session, number, lie(rig.system.tick() + 1), hero)?;
            rig.server.receive(rig.seats[0].id, &datagram)?;
            rig.step();
        }
        most = most.max(shots(&rig, hero));
    }
    Ok(most)
}

/// Lets the client join, and reads the key of its datagrams from the server's greeting.
fn overhear_session(rig: &mut Rig) -> Fallible<u32> {
    let mut greeting = None;
    for _ in 0..JOINING {
        rig.step();
        greeting = greeting.or_else(|| rig.seats[0].down.clone().receive(rig.now()));
    }
    let (_form, _epoch, session): (u8, u32, u32) =
        postcard::from_bytes(&greeting.ok_or("the server sent no greeting")?)?;
    Ok(session)
}

/// A datagram with one press in it.
fn forged_press(session: u32, number: u32, stamp: u64, actor: ActorId) -> Fallible<Vec<u8>> {
    let (plain, command, press, spelt_out, acks) = (3_u8, 0_u8, 0_u8, 0_u8, (0_u32, 0_u64));
    let request = postcard::to_stdvec(&(command, actor, press, spelt_out, Input::Fire))?;
    let fragments = vec![(number, stamp, true, request)];
    let mut datagram = postcard::to_stdvec(&(plain, 1_000_000 + number, acks, fragments))?;
    let sum = crc32fast::hash(&[&session.to_le_bytes()[..], &datagram].concat());
    datagram.extend(sum.to_le_bytes());
    Ok(datagram)
}
