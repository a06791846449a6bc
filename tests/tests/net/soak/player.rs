//! A client with its own clock and links, whose player presses at random.

use std::time::Duration;

use prowess::Event;
use prowess::net::{Client, ClientEvent, ClientId, Link};
use prowess::prelude::*;

use super::kit::{self, BUTTONS, Tiller};
use super::ledger::Ledger;
use super::plan::{Dice, Plan};
use super::session::Phase;

/// How long a client may go without a new tick, while its link and both machines are up.
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

pub struct Player {
    pub id: ClientId,
    pub client: Client,
    pub system: AbilitySystem,
    pub up: Link,
    pub down: Link,
    pub ledger: Ledger,
    /// It runs no frame until then.
    pub hitch_ends: Duration,
    /// Its link carries nothing until then.
    pub stall_ends: Duration,
    /// The actors that it plays with.
    heroes: Vec<ActorId>,
    plan: Plan,
    dice: Dice,
    epoch: u32,
    /// The seconds that its clock counts in one of the server's.
    pace: f64,
    /// When it last ticked or had a reason not to. `None` before a connection's first tick.
    lively_at: Option<Duration>,
    twin: Option<Twin>,
}

/// The same game offline, which is given the same input on the same ticks.
struct Twin {
    system: AbilitySystem,
    actors: Vec<ActorId>,
    /// The events since the first input: online, then offline.
    stories: Option<[Vec<Event>; 2]>,
}

impl Twin {
    fn catch_up(&mut self, tick: u64, plan: Plan) {
        while self.system.tick() < tick {
            self.actors.iter().for_each(|&actor| kit::advance(&mut self.system, actor, plan.size));
            self.system.step(&());
        }
        let mut events = Vec::new();
        self.system.take_events(&mut events);
        self.stories.iter_mut().for_each(|[_, offline]| offline.append(&mut events));
    }
}

impl Player {
    /// `world` is the server's system, before there is a server.
    pub fn new(id: ClientId, plan: Plan, world: &AbilitySystem, actors: &[ActorId]) -> Self {
        let (mut dice, mut system) =
            (Dice::new(plan.seed, 10 + id.0), AbilitySystem::new(plan.rate));
        let [up, down] =
            [(); 2].map(|()| Link::new(plan.good_link(), dice.within(0..u64::MAX)).unwrap());
        let twin = || Twin { system: world.clone(), actors: actors.to_vec(), stories: None };
        Self {
            id,
            client: Client::new(&mut system, 0),
            system,
            up,
            down,
            ledger: Ledger::default(),
            hitch_ends: Duration::ZERO,
            stall_ends: Duration::ZERO,
            heroes: actors.iter().copied().take(3).collect(),
            plan,
            epoch: 0,
            pace: 1.0 + dice.pick(&[0.0, 1e-4, -1e-4, 5e-3, -5e-3]),
            dice,
            lively_at: None,
            twin: (!plan.is_contested).then(twin),
        }
    }

    pub fn reconnect(&mut self) {
        self.epoch += 1;
        self.client = Client::new(&mut self.system, self.epoch);
        self.lively_at = None;
    }

    pub fn is_ticking(&self) -> bool {
        self.lively_at.is_some()
    }

    /// Notes that something keeps it from ticking just now.
    pub fn excuse(&mut self, now: Duration) {
        self.lively_at = self.lively_at.map(|_| now);
    }

    pub fn run_frame(&mut self, now: Duration, phase: Phase) {
        if now < self.hitch_ends.max(self.stall_ends) {
            self.excuse(now);
        }
        if now < self.hitch_ends {
            return;
        }
        let clock = Duration::from_secs(1000 * self.id.0) + now.mul_f64(self.pace);
        while let Some(datagram) = self.down.receive(now) {
            self.client.receive(clock, &datagram).ok();
        }
        while let Some(tick) = self.client.next_tick(clock, &mut self.system, &()) {
            if !tick.is_replay() {
                self.lively_at = Some(now);
                self.give_input(phase);
            }
            if phase.moves_on(tick.number()) {
                for actor in self.client.owned() {
                    kit::advance(&mut self.system, actor, self.plan.size);
                }
            }
            self.system.step(&());
        }
        while let Some(datagram) = self.client.poll_transmit(clock) {
            self.up.send(now, &datagram);
        }

        let events = self.ledger.read(&mut self.system);
        if let Some(Twin { stories: Some([online, _]), .. }) = &mut self.twin {
            online.extend(events);
        }
        while let Some(event) = self.client.poll_event() {
            use ClientEvent::{Lost, Refused, Unreadable, Unsendable};
            let is_bad = matches!(
                event,
                Lost { .. } | Refused { .. } | Unreadable { .. } | Unsendable { .. }
            );
            assert!(!is_bad, "{now:?}: {:?} had {event:?}", self.id);
        }
        let (pause, tick) = (now - self.lively_at.unwrap_or(now), self.system.tick());
        assert!(pause < LONGEST_PAUSE, "{now:?}: {:?} has stopped on tick {tick}", self.id);
    }

    fn give_input(&mut self, phase: Phase) {
        if phase != Phase::Storm || !self.dice.one_in(u64::from(self.plan.rate) / 10) {
            return;
        }
        if let Some(twin) = &mut self.twin {
            twin.catch_up(self.system.tick(), self.plan);
            twin.stories.get_or_insert_default();
        }
        let (hero, button) = (self.dice.pick(&self.heroes), self.dice.pick(&BUTTONS));
        let (choice, tiller) = (self.dice.within(0..8), Tiller(self.dice.pick(&[-2, 0, 3])));
        let twin = self.twin.as_mut().map(|twin| &mut twin.system);
        for system in [&mut self.system].into_iter().chain(twin) {
            // The hero may be gone, or another player's by now.
            _ = match choice {
                0 => system.set_input(hero, tiller),
                1..4 => system.press(hero, button).and(system.release(hero, button)),
                _ if system.is_held(hero, button) => system.release(hero, button),
                _ => system.press(hero, button),
            };
        }
    }

    /// Checks the events of its own actors against the offline game's. A hit comes only from the
    /// server, so hits keep their order among themselves, but not among the rest.
    pub fn compare_with_offline(&mut self) {
        let Some(twin) = &mut self.twin else { return };
        twin.catch_up(self.system.tick(), self.plan);
        let is_own = |actor: Option<ActorId>| actor.is_some_and(|it| twin.actors.contains(&it));
        for wants_hits in [false, true] {
            let is_wanted = |event: &&Event| match **event {
                Event::Hit { actor, source, .. } => {
                    wants_hits && (is_own(Some(actor)) || is_own(source))
                }
                _ => !wants_hits && is_own(event.actor()),
            };
            let [online, offline] = twin.stories.as_ref().unwrap().each_ref().map(|story| {
                story.iter().filter(is_wanted).map(|it| format!("{it:?}")).collect::<Vec<_>>()
            });
            for at in 0..online.len().max(offline.len()) {
                let (id, before) = (self.id, &offline[at.saturating_sub(3)..at]);
                assert_eq!(online.get(at), offline.get(at), "{id:?}, after {before:#?}");
            }
        }
    }
}
