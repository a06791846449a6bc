//! A player. It uses the calls that it would use offline.

use prowess::prelude::*;
use prowess_examples::Fallible;
use prowess_examples::shooter::TICK_RATE;
use prowess_examples::shooter::kit::tags::Input;
use prowess_examples::shooter::kit::{Gun, Motion};

use crate::rules::{Phase, Stick};

#[derive(Default)]
pub(crate) struct Bot {
    ticks_fought: u32,
    held: Vec<Tag>,
}

impl Bot {
    /// Weaves from side to side, fires until the gun is empty, reloads, and dashes once.
    pub(crate) fn play(
        &mut self,
        system: &mut AbilitySystem,
        owned: &[ActorId],
        phase: &Phase,
    ) -> Fallible {
        let body = |actor| Some((actor, system.state::<Motion>(actor)?.position));
        let own = owned.iter().copied().find_map(body);
        let foe = system.actors().filter(|actor| !owned.contains(actor)).find_map(body);
        let rounds = owned.iter().find_map(|&gun| system.value(gun, Gun::ROUNDS).ok());
        let (Some((fighter, here)), Some((_, there)), Some(rounds)) = (own, foe, rounds) else {
            return Ok(());
        };
        let (x, z) = (there[0] - here[0], there[2] - here[2]);
        let distance = x.hypot(z);
        let mut stick = Stick {
            strafe: 0.0,
            facing: [x / distance, 0.0, z / distance],
            has_stopped: !matches!(phase, Phase::Waiting | Phase::Fighting),
        };

        let mut wanted = Vec::new();
        if *phase == Phase::Fighting {
            self.ticks_fought += 1;
            let is_outbound = (self.ticks_fought / TICK_RATE).is_multiple_of(2);
            stick.strafe = if is_outbound { x.signum() } else { -x.signum() };
            wanted.push(if rounds > 0.0 { Input::Fire } else { Input::Reload });
            wanted.extend((self.ticks_fought == TICK_RATE).then_some(Input::Dash));
        }
        for &button in self.held.iter().filter(|button| !wanted.contains(button)) {
            system.release(fighter, button)?;
        }
        for &button in wanted.iter().filter(|button| !self.held.contains(button)) {
            system.press(fighter, button)?;
        }
        self.held = wanted;
        Ok(system.set_input(fighter, stick)?)
    }
}
