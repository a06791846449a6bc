//! A hero and three foes, played offline, through a save on every tick, or over a network.

use std::time::Duration;

use prowess::net::{LinkConditions, Rig, ServerConfig};
pub use prowess::prelude::*;
use prowess::save::LoadOptions;
pub use prowess::target::Confirmation::CustomMulti;
pub use prowess::{Event, Fault};
pub use prowess_tests::{Unread, abilities};

#[gameplay_tags]
pub mod tags {
    enum Kind {
        Fire,
        Ghost,
    }
    enum Status {
        Slowed,
        Silenced,
    }
    mod Key {}
    mod Boom {}
}

#[attributes]
pub struct Stats {
    #[attribute(default = 500.0, min = 0.0)]
    pub health: f32,
    #[attribute(default = 10.0)]
    pub power: f32,
}

#[effect(modifiers = [add(Stats::HEALTH, of_source(Stats::POWER).times(-1.0))])]
pub struct Wound;

/// Flies, and wounds what it strikes.
#[ability(activation = Activation::OnSpawn)]
pub struct Missile {
    pub flight: Flight,
}

#[script]
impl Ability for Missile {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        while let Ok(hit) = cx.wait_target(self.flight.clone(), CustomMulti).await {
            cx.apply(&hit, Wound);
        }
        cx.emit(cx.position_of(cx.actor()));
        Ok(())
    }
}

#[ability(input = tags::Key, blocked_by = [tags::Status::Silenced])]
pub struct Shoot {
    pub flight: Flight,
}

#[script]
impl Ability for Shoot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.spawn(SpawnSpec::of(Missile { flight: self.flight.clone() }));
        Ok(())
    }
}

pub const RATE: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Offline,
    Saved,
    Online,
}

pub struct Stage {
    /// Offline it has no clients. Online, the first owns the hero and the second watches.
    pub rig: Rig,
    mode: Mode,
    pub hero: ActorId,
    /// They stand far off, at first.
    pub foes: [ActorId; 3],
    /// The events of the authority, and then of each client.
    pub logs: [Vec<Event>; 3],
}

/// Plays `scene` in every mode, and checks that no machine is left with a fault.
pub fn in_every_mode(scene: impl Fn(&mut Stage)) {
    for mode in [Mode::Offline, Mode::Saved, Mode::Online] {
        println!("{mode:?}");
        let stage = &mut Stage::new(mode);
        scene(stage);
        let is_fault = |event: &&Event| matches!(event, Event::Fault { .. });
        assert!(stage.logs.iter().flatten().find(is_fault).is_none(), "{:?}", stage.faults());
    }
}

impl Stage {
    pub fn new(mode: Mode) -> Self {
        let link = LinkConditions::default().round_trip(Duration::from_millis(200), Duration::ZERO);
        Self::with_link(mode, link, 5)
    }

    pub fn with_link(mode: Mode, link: LinkConditions, seed: u64) -> Self {
        let (mut system, mut game) = (AbilitySystem::new(RATE), Sandbox::default());
        let [hero, foes @ ..] = [0, 1, 2, 3].map(|index| {
            let actor = system.spawn();
            system.add_attributes(actor, Stats::default()).unwrap();
            game.place(actor, [0.0, 0.0, 100.0 * index as f32]);
            game.set_team(actor, Team(index.min(1)));
            actor
        });
        let mut rig = Rig::new(system.clone(), game.clone(), ServerConfig::default(), seed);
        if mode == Mode::Online {
            let [owner, _] = [(); 2].map(|()| rig.join(game.clone(), link).unwrap());
            rig.server.set_owner(&mut rig.system, hero, owner).unwrap();
        } else {
            rig.system = system;
        }
        let mut stage = Self { rig, mode, hero, foes, logs: Default::default() };
        stage.run(if mode == Mode::Online { 2000 } else { 0 });
        stage
    }

    pub fn system(&mut self) -> &mut AbilitySystem {
        &mut self.rig.system
    }

    /// Changes the world on every machine.
    pub fn stage(&mut self, change: impl Fn(&mut Sandbox)) {
        let seats = self.rig.seats.iter_mut().map(|seat| &mut seat.game);
        seats.chain([&mut self.rig.game]).for_each(change);
    }

    pub fn place(&mut self, actor: ActorId, position: [f32; 3]) {
        self.stage(|game| game.place(actor, position));
    }

    pub fn run(&mut self, milliseconds: u64) {
        for _ in 0..milliseconds * u64::from(RATE) / 1000 {
            let Rig { system, game, .. } = &mut self.rig;
            self.logs[0].extend(system.events());
            if self.mode == Mode::Saved {
                let (bytes, before) = (system.save().unwrap(), system.checksum());
                *system = AbilitySystem::new(RATE);
                assert_eq!(system.load(&bytes, &LoadOptions::new()).unwrap().changes(), []);
                assert_eq!(system.checksum(), before);
            }
            if self.mode == Mode::Online {
                self.rig.step()
            } else {
                system.step(game)
            }
            let seats = self.rig.seats.iter_mut().map(|seat| &mut seat.system);
            let systems = [&mut self.rig.system].into_iter().chain(seats);
            self.logs.iter_mut().zip(systems).for_each(|(log, system)| log.extend(system.events()));
        }
    }

    /// Grants the hero an ability, and waits until its client has it.
    pub fn equip(&mut self, ability: impl Into<Grant>) {
        self.rig.system.grant(self.hero, ability).unwrap();
        self.run(if self.mode == Mode::Online { 1000 } else { 0 });
    }

    /// The player presses the key and lets go.
    pub fn tap(&mut self) {
        let seat = self.rig.seats.first_mut().map(|seat| &mut seat.system);
        let system = seat.unwrap_or(&mut self.rig.system);
        system.press(self.hero, tags::Key).unwrap();
        system.release(self.hero, tags::Key).unwrap();
    }

    /// Taps, and plays until the authority has had the tick of that.
    pub fn cast(&mut self) {
        let starts = |stage: &Self| {
            stage.count(
                0,
                |it| matches!(it, Event::AbilityStarted { actor, .. } if *actor == stage.hero),
            )
        };
        let before = starts(self);
        self.tap();
        for _ in 0..RATE {
            self.run(50);
            if starts(self) > before {
                return;
            }
        }
        panic!("the cast never began");
    }

    pub fn shoot(&mut self, flight: Flight) {
        self.equip(Shoot { flight });
        self.cast();
    }

    pub fn count(&self, machine: usize, test: impl Fn(&Event) -> bool) -> usize {
        self.logs[machine].iter().filter(|event| test(event)).count()
    }

    /// The spawns that a machine has been told of, in order.
    pub fn born(&self, machine: usize) -> Vec<ActorId> {
        let spawned = self.logs[machine].iter().filter(|it| matches!(it, Event::Spawned { .. }));
        spawned.filter_map(Event::actor).collect()
    }

    /// The spawns that the authority has now.
    pub fn alive(&self) -> Vec<ActorId> {
        spawns_in(&self.rig.system)
    }

    /// Whom the authority has seen hit, and by whom, in order.
    pub fn hits(&self) -> Vec<(ActorId, Option<ActorId>)> {
        let hits = self.logs[0].iter().filter_map(|event| match *event {
            Event::Hit { actor, source, .. } => Some((actor, source)),
            _ => None,
        });
        hits.collect()
    }

    pub fn victims(&self) -> Vec<ActorId> {
        self.hits().into_iter().map(|(victim, _)| victim).collect()
    }

    pub fn lost(&self, actor: ActorId) -> f32 {
        500.0 - self.rig.system.value(actor, Stats::HEALTH).unwrap()
    }

    pub fn faults(&self) -> Vec<String> {
        let faults = self.logs.iter().flatten().filter(|it| matches!(it, Event::Fault { .. }));
        faults.map(Event::to_string).collect()
    }
}

pub fn spawns_in(system: &AbilitySystem) -> Vec<ActorId> {
    system.actors().filter(|&actor| system.spawned(actor).is_some()).collect()
}
