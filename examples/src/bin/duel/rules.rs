//! What the server and the clients both run.

use prowess::Event;
use prowess::prelude::*;
use prowess_examples::Fallible;
use prowess_examples::shooter::TICK_RATE;
use prowess_examples::shooter::kit::{Gun, Motion, Vitals};
use prowess_examples::shooter::world::{Side, move_body};

/// Each is also the id of the client that plays it.
pub(crate) const SIDES: [u32; 2] = [1, 2];
/// Begins the line with a machine's [`scoreboard`].
pub(crate) const RESULT: &str = "result: ";
/// In units a second.
const STRAFING_SPEED: f32 = 4.0;

/// A player's input, besides its buttons.
#[game_data]
#[derive(Copy, PartialEq)]
pub(crate) struct Stick {
    /// From -1 to 1.
    pub(crate) strafe: f32,
    /// At length 1.
    pub(crate) facing: [f32; 3],
    /// Commands arrive in order, so this tells the server that no more are coming.
    pub(crate) has_stopped: bool,
}

impl Stick {
    /// The server's check. A dash goes along `facing`, so a long one would be a cheat.
    pub(crate) fn is_fair(&mut self) -> bool {
        let length: f32 = self.facing.iter().map(|part| part * part).sum();
        self.strafe.abs() <= 1.0 && (length - 1.0).abs() < 0.001
    }
}

/// How far the duel has got. The server keeps it on an actor of its own.
#[game_data]
#[derive(Default, PartialEq)]
pub(crate) enum Phase {
    #[default]
    Waiting,
    Fighting,
    Stopping,
    /// With the server's scoreboard.
    Over(String),
}

/// Moves the bodies that this machine simulates, then steps the system.
pub(crate) fn simulate(system: &mut AbilitySystem, scene: &mut Sandbox) -> Fallible {
    for actor in system.actors().collect::<Vec<_>>() {
        // A client is not sent the other's stick, and leaves its body where the server puts it.
        if let Some(&stick) = system.state::<Stick>(actor) {
            let motion = system.state_mut::<Motion>(actor)?;
            motion.facing = stick.facing;
            motion.position[2] += stick.strafe * STRAFING_SPEED / TICK_RATE as f32;
            move_body(system, actor);
        }
        if let (Some(motion), Some(side)) =
            (system.state::<Motion>(actor), system.state::<Side>(actor))
        {
            scene.place(actor, motion.position);
            scene.aim(actor, motion.facing);
            scene.set_team(actor, Team(side.0));
        }
    }
    // The server checks a shot against the tick that the shooter saw.
    scene.record(system.tick() + 1);
    system.step(scene);

    let mut events = Vec::new();
    system.take_events(&mut events);
    system.take_cues(&mut Vec::new());
    events.into_iter().try_for_each(|event| match event {
        Event::Fault { fault, .. } => Err(fault.into()),
        _ => Ok(()),
    })
}

/// Every fighter and gun as this machine has it. Numbers are in full, so equal text is equal state.
pub(crate) fn scoreboard(system: &AbilitySystem) -> String {
    let entries = system.actors().filter_map(|actor| {
        if let Ok(rounds) = system.value(actor, Gun::ROUNDS) {
            return Some(format!("{rounds} rounds"));
        }
        let (side, health) =
            (system.state::<Side>(actor)?.0, system.value(actor, Vitals::HEALTH).ok()?);
        let [x, _, z] = system.state::<Motion>(actor)?.position;
        Some(format!("side {side} at ({x}, {z}) with {health} health"))
    });
    entries.collect::<Vec<_>>().join(", ")
}
