//! The server must believe honest shots at a moving target, and no others.

use prowess::net::{Rig, ServerConfig};
use prowess::prelude::*;

use super::{TICK_RATE, lossy};
use crate::Fallible;
use crate::shooter::kit::Motion;
use crate::shooter::kit::tags::Input;

const SPEED: f32 = 6.0;
const TICKS_A_SHOT: u64 = 13;

/// Says whether a shot struck an actor.
#[derive(Clone)]
struct Struck(bool);

#[ability(input = Input::Fire, concurrent)]
struct Snipe;

#[script]
impl Ability for Snipe {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let shot = cx.wait_target(LineTrace::new(50.0), Confirmation::Instant).await;
        cx.emit(Struck(shot.is_ok_and(|targets| targets.actor().is_some())));
        Ok(())
    }
}

/// How many shots struck.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// As the client saw it.
    pub claimed: usize,
    /// As the server ruled.
    pub accepted: usize,
}

/// Shoots at a target that runs across the line of fire, which the client places `lie` metres from
/// where it was told that it is.
///
/// # Errors
/// If the scene cannot be set up, or the client claims no hits.
pub fn shoot(lie: f32, shots: u64) -> Fallible<Tally> {
    let config = ServerConfig::default().replicate_state::<Motion>(Replication::Everyone);
    let (mut system, mut game) = (AbilitySystem::new(TICK_RATE), Sandbox::default());
    let (hero, runner) = (system.spawn(), system.spawn());
    game.place(hero, [0.0; 3]);
    system.grant(hero, Snipe)?;
    let mut rig = Rig::new(system, game.clone(), config, 5);
    let player = rig.join(game, lossy())?;
    rig.server.set_owner(&mut rig.system, hero, player)?;

    let firing = 180..180 + shots * TICKS_A_SHOT;
    for _ in 0..firing.end + 120 {
        rig.step_with(|machine| {
            let (system, game) = (machine.system, machine.game);
            let tick = system.tick() + 1;
            if machine.client.is_none() {
                let position =
                    [20.0, 0.0, (tick % 240).abs_diff(120) as f32 * SPEED / TICK_RATE as f32 - 6.0];
                system
                    .state_mut::<Motion>(runner)
                    .into_iter()
                    .for_each(|motion| motion.position = position);
                game.place(runner, position);
                game.record(tick);
            } else if let Some(&Motion { position: [x, y, z], .. }) = system.state(runner) {
                game.place(runner, [x, y, z + lie]);
                // Honest aim covers the whole width of the target, edges too.
                let stray = if lie == 0.0 { (tick % 9) as f32 * 0.1 - 0.4 } else { 0.0 };
                game.aim_at(hero, [x, y, z + lie + stray]);
                if firing.contains(&tick) && tick % TICKS_A_SHOT == 0 {
                    system
                        .press(hero, Input::Fire)
                        .and_then(|()| system.release(hero, Input::Fire))
                        .ok();
                }
            }
        });
    }
    let tally = Tally { claimed: hits(&mut rig.seats[0].system), accepted: hits(&mut rig.system) };
    if tally.claimed == 0 { Err("the client claimed no hits".into()) } else { Ok(tally) }
}

/// The share of the client's hits that the server accepts.
///
/// # Errors
/// As [`shoot`].
pub fn accepted_percent(lie: f32, shots: u64) -> Fallible<f64> {
    shoot(lie, shots).map(|tally| tally.accepted as f64 * 100.0 / tally.claimed as f64)
}

fn hits(system: &mut AbilitySystem) -> usize {
    let mut shots = Vec::new();
    system.take_messages::<Struck>(&mut shots);
    shots.iter().filter(|shot| shot.message.0).count()
}
