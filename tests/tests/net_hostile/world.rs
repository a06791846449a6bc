//! A small game with things that a client may do, and things that it may not.

use prowess::net::{ClientId, Server, ServerConfig};
use prowess::prelude::*;

pub const RATE: u32 = 20;
pub const PLAYER: ClientId = ClientId(1);
pub const RIVAL: ClientId = ClientId(2);

#[gameplay_tags]
pub mod tags {
    enum Input {
        Fireball,
        Shot,
        Nova,
        Snipe,
        Jackpot,
        Bribe,
    }
    enum Status {
        Burning,
    }
    enum Fx {
        Flash,
    }
}

#[attributes]
pub struct Vitals {
    #[attribute(default = 100.0)]
    pub health: f32,
    #[attribute(default = 100.0, min = 0.0)]
    pub mana: f32,
    pub gold: f32,
}

/// The input that the server accepts.
#[game_data]
#[derive(Debug, PartialEq)]
pub struct Stick(pub f32);

/// State that the server does not accept as input.
#[game_data]
#[derive(Debug, PartialEq)]
pub struct Purse(pub u32);

#[effect(modifiers = [add(Vitals::HEALTH, -10.0)], cues = [tags::Fx::Flash])]
pub struct Wound;

#[effect(
    duration = secs(1.0),
    period = millis(250),
    grants = [tags::Status::Burning],
    modifiers = [add(Vitals::HEALTH, -1.0)],
    cues = [tags::Fx::Flash],
)]
pub struct Burn;

#[effect(modifiers = [add(Vitals::GOLD, 1.0)])]
pub struct Riches;

#[ability(input = tags::Input::Fireball, cost = [spend(Vitals::MANA, 20.0)], cooldown = secs(1.0))]
pub struct Fireball;

#[script]
impl Ability for Fireball {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(LineTrace::new(30.0), Confirmation::UserConfirmed).await?;
        cx.wait(millis(100)).await;
        cx.apply(&targets, Burn);
        cx.apply_to_self(Burn);
        Ok(())
    }
}

#[ability(input = tags::Input::Shot, cooldown = millis(500))]
pub struct Shot;

#[script]
impl Ability for Shot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(LineTrace::new(30.0), Confirmation::Instant).await?;
        cx.apply(&targets, Wound);
        Ok(())
    }
}

/// The server finds its targets.
#[ability(input = tags::Input::Nova, net = NetPolicy::Server, cooldown = secs(1.0))]
pub struct Nova;

#[script]
impl Ability for Nova {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(SphereOverlap::new(12.0), Confirmation::UserConfirmed).await?;
        cx.apply(&targets, Wound);
        Ok(())
    }
}

/// Fires after a charge of a second.
#[ability(input = tags::Input::Snipe, only_server_cancels)]
pub struct Snipe;

#[script]
impl Ability for Snipe {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let charge = cx.wait(secs(1.0));
        let aim = cx.wait_target(LineTrace::new(30.0), Confirmation::Custom);
        let targets = aim.confirm_when(charge).await?;
        cx.apply(&targets, Wound);
        Ok(())
    }
}

#[ability(input = tags::Input::Jackpot, only_server_starts)]
pub struct Jackpot;

#[script]
impl Ability for Jackpot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Riches);
        Ok(())
    }
}

/// Only the rival has it.
#[ability(input = tags::Input::Bribe)]
pub struct Bribe;

#[script]
impl Ability for Bribe {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Riches);
        Ok(())
    }
}

/// The same on every machine. Only the goblin is within the hero's reach and sight.
#[derive(Clone, Copy)]
pub struct Cast {
    pub hero: ActorId,
    pub goblin: ActorId,
    pub distant: ActorId,
    pub sheltered: ActorId,
    pub rival: ActorId,
}

/// A server that expects a handshake from the player and the rival.
pub struct Host {
    pub server: Server,
    pub system: AbilitySystem,
    pub game: Sandbox,
    pub cast: Cast,
}

impl Host {
    pub fn new() -> Self {
        let (mut system, mut game) = (AbilitySystem::new(RATE), Sandbox::default());
        let places = [(0.0, 0.0), (10.0, 0.0), (100.0, 0.0), (0.0, 20.0), (-100.0, 0.0)];
        let [hero, goblin, distant, sheltered, rival] = places.map(|(x, z)| {
            let actor = system.spawn();
            system.add_attributes(actor, Vitals::default()).unwrap();
            game.place(actor, [x, 0.0, z]);
            actor
        });
        game.add_wall([-5.0, -5.0, 15.0], [5.0, 5.0, 16.0]);
        let kit = AbilitySet::new("Kit").with_ability(Fireball).with_ability(Shot);
        let kit = kit.with_ability(Nova).with_ability(Snipe).with_ability(Jackpot);
        system.grant_set(hero, &kit).unwrap();
        system.grant(rival, Bribe).unwrap();

        let mut server = Server::new(&mut system, ServerConfig::default().with_patience(secs(3.0)));
        server.accept_input::<Stick>(|stick| {
            stick.0 = stick.0.clamp(-1.0, 1.0);
            stick.0.is_finite()
        });
        for (client, actor) in [(PLAYER, hero), (RIVAL, rival)] {
            server.connect(&mut system, client);
            server.set_owner(&mut system, actor, client).unwrap();
        }
        Self { server, system, game, cast: Cast { hero, goblin, distant, sheltered, rival } }
    }

    /// Runs one tick, and returns the player's datagrams.
    pub fn step(&mut self) -> Vec<Vec<u8>> {
        self.server.before_step(&mut self.system, &self.game);
        self.system.step(&self.game);
        self.server.after_step(&mut self.system);
        let mut events = Vec::new();
        self.system.take_events(&mut events);
        self.system.take_cues(&mut Vec::new());
        for event in events {
            assert!(!matches!(event, prowess::Event::Fault { .. }), "{event:?}");
        }
        let sent = std::iter::from_fn(|| self.server.poll_transmit());
        sent.filter(|(to, _)| *to == PLAYER).map(|(_, datagram)| datagram).collect()
    }

    pub fn value(&self, actor: ActorId, attribute: Attribute) -> f32 {
        self.system.value(actor, attribute).unwrap()
    }

    /// Checks all that the player can never change, whatever it sends.
    pub fn assert_undamaged(&self) {
        let Cast { hero, goblin, distant, sheltered, rival } = self.cast;
        for actor in [distant, sheltered, rival] {
            assert_eq!(self.value(actor, Vitals::HEALTH), 100.0);
        }
        for actor in [goblin, distant, sheltered, rival] {
            assert_eq!(self.system.runs(actor).count(), 0);
            assert_eq!(self.system.state::<Stick>(actor), None);
        }
        for actor in self.system.actors() {
            assert_eq!(self.value(actor, Vitals::GOLD), 0.0);
            assert_eq!(self.system.state::<Purse>(actor), None);
        }
        assert!(self.system.state::<Stick>(hero).is_none_or(|stick| stick.0.abs() <= 1.0));
        assert_eq!(self.system.actors().count(), 5);
    }
}
