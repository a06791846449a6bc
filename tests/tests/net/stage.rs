//! A server with a hero and a goblin, and one client who owns the hero.

use std::time::Duration;

use prowess::Event;
use prowess::net::{ClientEvent, ClientId, LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;

#[gameplay_tags]
pub mod tags {
    enum Input {
        Fire,
        Key,
    }
    enum Status {
        Burning,
        Casting,
        Flying,
        Stunned,
    }
    enum Secret {
        Marked,
    }
    enum Fx {
        Flames,
        Spark,
    }
}

#[attributes]
pub struct Vitals {
    #[attribute(default = 100.0)]
    pub health: f32,
    #[attribute(default = 100.0, replication = Replication::Owner)]
    pub mana: f32,
    #[attribute(default = 6.0)]
    pub speed: f32,
    #[attribute(replication = Replication::Server)]
    pub threat: f32,
}

#[effect(modifiers = [add(Vitals::HEALTH, Self::AMOUNT.times(-1.0))])]
pub struct Damage {
    pub amount: f32,
}

#[effect(
    duration = secs(3.0),
    period = secs(1.0),
    grants = [tags::Status::Burning],
    modifiers = [add(Vitals::HEALTH, -5.0)],
    cues = [tags::Fx::Flames],
)]
pub struct Burn;

pub fn round_trip(millis: u64) -> LinkConditions {
    LinkConditions::default().round_trip(Duration::from_millis(millis), Duration::ZERO)
}

pub struct Stage {
    pub rig: Rig,
    pub player: ClientId,
    pub hero: ActorId,
    pub goblin: ActorId,
}

impl Stage {
    /// The hero has `ability`, and its client has joined over a round trip of 200 ms.
    pub fn with(ability: impl Into<Grant>) -> Self {
        let mut stage = Self::new(ServerConfig::default(), round_trip(200));
        stage.rig.system.grant(stage.hero, ability).unwrap();
        stage.run(90);
        stage
    }

    pub fn new(config: ServerConfig, link: LinkConditions) -> Self {
        let (mut system, mut game) = (AbilitySystem::new(60), Sandbox::default());
        let (hero, goblin) = (system.spawn(), system.spawn());
        for (actor, x) in [(hero, 0.0), (goblin, 10.0)] {
            system.add_attributes(actor, Vitals::default()).unwrap();
            game.place(actor, [x, 0.0, 0.0]);
        }
        game.aim(goblin, [-1.0, 0.0, 0.0]);
        let mut rig = Rig::new(system, game.clone(), config, 7);
        let player = rig.join(game, link).unwrap();
        rig.server.set_owner(&mut rig.system, hero, player).unwrap();
        Self { rig, player, hero, goblin }
    }

    pub fn join(&mut self) -> ClientId {
        self.rig.join(self.rig.game.clone(), round_trip(200)).unwrap()
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.rig.step());
    }

    pub fn client(&mut self) -> &mut AbilitySystem {
        &mut self.rig.seat(self.player).system
    }

    pub fn tap(&mut self) {
        let hero = self.hero;
        self.client().press(hero, tags::Input::Fire).unwrap();
        self.client().release(hero, tags::Input::Fire).unwrap();
    }

    pub fn set_uplink(&mut self, link: LinkConditions) {
        self.rig.seat(self.player).up.set_conditions(link).unwrap();
    }

    /// A value on the server, and on the client.
    pub fn values(&mut self, actor: ActorId, attribute: Attribute) -> [f32; 2] {
        [
            self.rig.system.value(actor, attribute).unwrap(),
            self.client().value(actor, attribute).unwrap(),
        ]
    }

    /// Whether the hero has a tag on the server, and on the client.
    pub fn has_tag(&mut self, tag: Tag) -> [bool; 2] {
        let hero = self.hero;
        [self.rig.system.has_tag(hero, tag), self.client().has_tag(hero, tag)]
    }

    pub fn corrections(&mut self) -> u64 {
        self.rig.seat(self.player).client.stats().corrections
    }

    pub fn client_events(&mut self) -> Vec<ClientEvent> {
        std::iter::from_fn(|| self.rig.seat(self.player).client.poll_event()).collect()
    }
}

pub fn messages<M: Clone + Send + Sync + 'static>(system: &mut AbilitySystem) -> Vec<M> {
    let mut messages = Vec::new();
    system.take_messages(&mut messages);
    messages.into_iter().map(|emitted| emitted.message).collect()
}

pub fn phases(system: &mut AbilitySystem) -> Vec<CuePhase> {
    let mut cues = Vec::new();
    system.take_cues(&mut cues);
    cues.iter().map(|cue| cue.phase).collect()
}

pub fn events(system: &mut AbilitySystem) -> Vec<Event> {
    let mut events = Vec::new();
    system.take_events(&mut events);
    events
}
