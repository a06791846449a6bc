//! What a client has for drawing a fight.

mod activity;
mod hits;
mod messages;
mod secrets;

use prowess::Event;
use prowess::net::{ClientId, LinkConditions, ServerConfig};
use prowess::prelude::*;

use crate::stage::{Stage, events, round_trip, tags};

#[gameplay_tags]
mod art {
    mod Chant {}
    mod Sweep {}
    mod Ping {}
}

/// A stage with a second client, who owns the goblin, and a third, who owns nothing.
struct Fight {
    stage: Stage,
    victim: ClientId,
    bystander: ClientId,
}

impl Fight {
    fn new() -> Self {
        Self::over(round_trip(200))
    }

    fn lossy() -> Self {
        Self::over(round_trip(200).loss(0.3).repeats(0.2))
    }

    fn over(link: LinkConditions) -> Self {
        let config = ServerConfig::default().replicate_tag(tags::Secret, Replication::Server);
        let mut stage = Stage::new(config, link);
        let [victim, bystander] =
            [(); 2].map(|()| stage.rig.join(stage.rig.game.clone(), link).unwrap());
        stage.rig.server.set_owner(&mut stage.rig.system, stage.goblin, victim).unwrap();
        stage.run(180);
        Self { stage, victim, bystander }
    }

    /// Gives the hero an ability, and waits until its client has it.
    fn grant(&mut self, ability: impl Into<Grant>) {
        self.stage.rig.system.grant(self.stage.hero, ability).unwrap();
        self.stage.run(60);
    }

    /// What `read` gives on the server, and for the attacker, the victim and the bystander.
    fn each<T>(&mut self, mut read: impl FnMut(&mut AbilitySystem) -> T) -> [T; 4] {
        let rig = &mut self.stage.rig;
        [None, Some(self.stage.player), Some(self.victim), Some(self.bystander)].map(|client| {
            match client {
                Some(client) => read(&mut rig.seat(client).system),
                None => read(&mut rig.system),
            }
        })
    }

    /// The events that pass `test` on each machine, in words.
    fn told(&mut self, test: fn(&Event) -> bool) -> [Vec<String>; 4] {
        self.each(|system| {
            events(system).into_iter().filter(test).map(|it| it.to_string()).collect()
        })
    }
}

fn everywhere(lines: &[&str]) -> [Vec<String>; 4] {
    [(); 4].map(|()| lines.iter().map(ToString::to_string).collect())
}
