//! One match: the players join, play through a storm of mishaps, and then must agree with the server.

use std::time::Duration;

use prowess::Event;
use prowess::net::{ClientId, Server, ServerEvent};
use prowess::prelude::*;
use prowess::snapshot::Snapshot;

use super::kit::{self, Bulwark, Dazzle, Freight, Gash, Knit, Mileage, Reserves, Seep, Tiller};
use super::plan::{Dice, Plan};
use super::player::Player;

const STORM: Duration = Duration::from_secs(6);
/// How long anything that must happen may take, over a good link.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Good links and no input, while the actors go on moving.
    Calm,
    Storm,
    /// Nothing moves after this tick.
    Rest(u64),
}

impl Phase {
    pub fn moves_on(self, tick: u64) -> bool {
        !matches!(self, Self::Rest(last) if tick > last)
    }
}

pub struct Session {
    plan: Plan,
    dice: Dice,
    server: Server,
    system: AbilitySystem,
    /// What the server may go back to.
    snapshot: Option<Snapshot>,
    players: Vec<Player>,
    /// The actor that nobody owns, then the players' heroes.
    targets: Vec<ActorId>,
    /// Those that the server has spawned in mid-match, and not despawned.
    recruits: Vec<ActorId>,
    phase: Phase,
    frames: u64,
    /// The server runs no tick until then.
    hitch_ends: Duration,
    /// The ticks that it will make up after its hitch.
    owed_ticks: u64,
}

impl Session {
    pub fn new(plan: Plan) -> Self {
        let mut dice = Dice::new(plan.seed, 2);
        let mut system = AbilitySystem::new(plan.rate).with_seed(plan.seed).with_secret(plan.seed);
        let mut targets = vec![spawn(&mut system, &mut dice, plan, &[], 0)];
        let mut armies = Vec::new();
        for player in 0..plan.players {
            let count = if player == 0 { plan.size.actors } else { dice.within(1..3) as usize };
            let foes = if plan.is_contested { &targets[..] } else { &targets[..1] };
            let abilities = |rank| if rank < 3 { 8 } else { rank % 2 };
            let recruit = |rank| spawn(&mut system, &mut dice, plan, foes, abilities(rank));
            let army: Vec<_> = (0..count).map(recruit).collect();
            targets.extend(army.iter().take(3));
            armies.push(army);
        }
        *system.state_mut(armies[0][0]).unwrap() = Freight::new(plan.size.bytes, &mut dice);
        let join = |(id, army): (u64, &Vec<_>)| Player::new(ClientId(id), plan, &system, army);
        let players: Vec<_> = (0..).zip(&armies).map(join).collect();

        let mut server = Server::new(&mut system, plan.config());
        server.accept_input::<Tiller>(|_| true);
        for (player, army) in players.iter().zip(armies) {
            server.connect(&mut system, player.id);
            army.into_iter().for_each(|it| server.set_owner(&mut system, it, player.id).unwrap());
        }
        Self {
            plan,
            dice,
            server,
            system,
            snapshot: None,
            players,
            targets,
            recruits: Vec::new(),
            phase: Phase::Calm,
            frames: 0,
            hitch_ends: Duration::ZERO,
            owed_ticks: 0,
        }
    }

    pub fn play(mut self) {
        self.wait_for(Self::absentee);
        // Clocks settle.
        (0..self.plan.rate).for_each(|_| self.run_frame());

        self.phase = Phase::Storm;
        let end = self.now() + STORM;
        while self.now() < end {
            self.disturb();
            self.run_frame();
        }

        self.calm_down();
        let last = self.system.actors().last().unwrap();
        let beacons = [self.targets[0], self.targets[1], last];
        for actor in &beacons[..if self.plan.is_contested { 3 } else { 1 }] {
            self.system.set_base(*actor, Reserves::BEACON, 1.0).unwrap();
        }
        self.wait_for(|session| session.absentee().or_else(|| session.unheard(&beacons)));

        let ticks = self.players.iter().map(|player| player.system.tick());
        self.phase = Phase::Rest(ticks.fold(self.system.tick(), u64::max));
        for actor in self.system.actors().collect::<Vec<_>>() {
            self.system.remove_effects(actor, Knit);
        }
        self.wait_for(|session| session.absentee().or_else(|| session.disagreement()));
        self.players.iter_mut().for_each(Player::compare_with_offline);
        assert!(self.players.iter().any(|player| player.ledger.starts > 0), "nobody played");
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.frames) / self.plan.rate
    }

    /// Plays on until `complaint` has had none for half a second.
    fn wait_for(&mut self, complaint: impl Fn(&Self) -> Option<String>) {
        let (deadline, mut was_content) = (self.now() + PATIENCE, false);
        loop {
            match complaint(self) {
                None if was_content => return,
                None => was_content = true,
                Some(_) if self.now() < deadline => was_content = false,
                Some(complaint) => panic!("{:?}: {complaint}", self.now()),
            }
            (0..self.plan.rate / 2).for_each(|_| self.run_frame());
        }
    }

    fn run_frame(&mut self) {
        self.frames += 1;
        let now = self.now();
        self.players.iter_mut().for_each(|player| player.run_frame(now, self.phase));
        if now < self.hitch_ends {
            return self.players.iter_mut().for_each(|player| player.excuse(now));
        }
        for player in &mut self.players {
            while let Some(datagram) = player.up.receive(now) {
                if now >= player.stall_ends {
                    self.server.receive(player.id, &datagram).ok();
                }
            }
        }
        (0..=std::mem::take(&mut self.owed_ticks)).for_each(|_| self.run_server_tick(now));
    }

    fn run_server_tick(&mut self, now: Duration) {
        let Self { server, system, .. } = self;
        server.before_step(system, &());
        if self.phase.moves_on(system.tick() + 1) {
            let actors: Vec<_> = system.actors().collect();
            actors.into_iter().for_each(|actor| kit::advance(system, actor, self.plan.size));
        }
        system.step(&());
        server.after_step(system);
        while let Some((client, datagram)) = server.poll_transmit() {
            let player = &mut self.players[client.0 as usize];
            if now >= player.stall_ends {
                player.down.send(now, &datagram);
            }
        }
        let mut events = Vec::new();
        system.take_events(&mut events);
        system.take_cues(&mut Vec::new());
        for event in events {
            assert!(!matches!(event, Event::Fault { .. }), "{now:?}: the server had {event:?}");
        }
        while let Some(event) = server.poll_event() {
            use prowess::net::Departure::{Misbehaved, TimedOut};
            let is_bad = matches!(
                event,
                ServerEvent::Unsendable { .. }
                    | ServerEvent::Left { reason: Misbehaved | TimedOut, .. }
            );
            assert!(!is_bad, "{now:?}: the server had {event:?}");
        }
    }

    /// About two mishaps a second, and in a contest six of the server's own doings.
    fn disturb(&mut self) {
        let rate = u64::from(self.plan.rate);
        if self.dice.one_in(rate / 2) {
            self.cause_mishap();
        }
        if self.plan.is_contested && self.dice.one_in(rate / 6) {
            self.interfere();
        }
    }

    fn cause_mishap(&mut self) {
        let (now, plan, dice) = (self.now(), self.plan, &mut self.dice);
        let player = &mut self.players[dice.within(0..plan.players) as usize];
        // All but the first make commands late, which is a contest.
        match dice.within(0..if plan.is_contested { 12 } else { 1 }) {
            0..4 => player.down.set_conditions(plan.bad_link(dice)).unwrap(),
            4..7 => player.up.set_conditions(plan.bad_link(dice)).unwrap(),
            7 => player.stall_ends = now + dice.millis(100..3000),
            8 => player.hitch_ends = now + dice.millis(50..2500),
            9 if now >= self.hitch_ends => {
                let length = dice.millis(50..1000);
                self.hitch_ends = now + length;
                if dice.one_in(2) {
                    self.owed_ticks = (length * plan.rate).as_secs();
                }
            }
            _ => {
                if dice.one_in(2) {
                    self.server.disconnect(&mut self.system, player.id);
                }
                player.reconnect();
                self.server.connect(&mut self.system, player.id);
            }
        }
    }

    fn interfere(&mut self) {
        let Self { server, system, dice, plan, .. } = self;
        let (actor, client) = (dice.pick(&self.targets), ClientId(dice.within(0..plan.players)));
        match dice.within(0..18) {
            0..3 => _ = system.apply(actor, Dazzle),
            3..5 => _ = system.apply(actor, Gash),
            5..7 => _ = system.apply(actor, Seep),
            7 => _ = system.apply(actor, Bulwark),
            8 => _ = system.cancel_all(actor),
            9 => {
                let grant = system.abilities(actor).next().map(|grant| grant.id());
                grant.into_iter().for_each(|grant| system.revoke(grant).unwrap());
                _ = system.grant(actor, kit::random_grant(dice, self.targets[0], true));
            }
            10 => system.respawn(actor).unwrap(),
            11 => server.set_relevant(actor, client, dice.one_in(2)),
            12 => {
                let owner = (!dice.one_in(3)).then_some(client);
                server.set_owner(system, actor, owner).unwrap();
            }
            // A restore may have taken the recruit already.
            13 => _ = self.recruits.pop().map(|recruit| system.despawn(recruit)),
            14 | 15 => match self.snapshot.take() {
                Some(snapshot) => system.restore(&snapshot).unwrap(),
                None => system.snapshot(self.snapshot.insert(Snapshot::default())),
            },
            _ => {
                let recruit = spawn(system, dice, *plan, &self.targets, 3);
                system.apply(recruit, Seep).unwrap();
                server.set_owner(system, recruit, client).unwrap();
                self.recruits.push(recruit);
            }
        }
    }

    fn calm_down(&mut self) {
        self.phase = Phase::Calm;
        for player in &mut self.players {
            player.up.set_conditions(self.plan.good_link()).unwrap();
            player.down.set_conditions(self.plan.good_link()).unwrap();
            self.server.reset_relevance(player.id);
        }
    }

    /// A player who has not joined, or is not ahead of the server.
    fn absentee(&self) -> Option<String> {
        let tick = self.system.tick();
        let is_absent = |player: &&Player| {
            let owned = self.system.actors().filter(|&it| self.server.owner(it) == Some(player.id));
            !player.is_ticking() || player.system.tick() < tick || !player.client.owned().eq(owned)
        };
        let Player { id, system, client, .. } = self.players.iter().find(is_absent)?;
        Some(format!("{id:?} is on tick {} of {tick}: {client:?}", system.tick()))
    }

    fn unheard(&self, beacons: &[ActorId]) -> Option<String> {
        self.players.iter().find_map(|Player { id, system, .. }| {
            let beacon = |system: &AbilitySystem, actor| system.value(actor, Reserves::BEACON);
            let actor =
                beacons.iter().find(|&&it| beacon(system, it) != beacon(&self.system, it))?;
            Some(format!("{id:?} has not heard of a change to {actor}"))
        })
    }

    /// Anything that is still going on, or that a client has otherwise than the server.
    fn disagreement(&self) -> Option<String> {
        let is_busy = |&actor: &ActorId| activity(&self.system, actor) != [0; 3];
        let on_server = self.system.actors().find(is_busy).map(|it| format!("{it} never rests"));
        on_server.or_else(|| {
            self.players.iter().find_map(|player| {
                let what = player.ledger.unfinished().or_else(|| self.difference(player))?;
                Some(format!("on {:?}, {what}", player.id))
            })
        })
    }

    fn difference(&self, player: &Player) -> Option<String> {
        if !player.system.actors().eq(self.system.actors()) {
            return Some("there are other actors".into());
        }
        self.system.actors().find_map(|actor| {
            let is_owner = self.server.owner(actor) == Some(player.id);
            let systems = [&player.system, &self.system];
            let [shown, real] = systems.map(|system| summary(system, actor, is_owner));
            let [shown_freight, freight] = systems.map(|system| system.state::<Freight>(actor));
            if shown_freight != freight.filter(|_| is_owner || self.plan.shows_freight) {
                return Some(format!("{actor} has other freight"));
            }
            (shown != real).then(|| format!("{actor} has {shown}, but should have {real}"))
        })
    }
}

fn spawn(
    system: &mut AbilitySystem,
    dice: &mut Dice,
    plan: Plan,
    foes: &[ActorId],
    abilities: usize,
) -> ActorId {
    let actor = system.spawn();
    system.add_attributes(actor, Reserves::default()).unwrap();
    for _ in 0..abilities {
        let foe = dice.pick(foes);
        system.grant(actor, kit::random_grant(dice, foe, plan.is_contested)).unwrap();
    }
    if plan.is_contested && dice.one_in(if abilities > 1 { 2 } else { 20 }) {
        system.apply(actor, Knit).unwrap();
    }
    actor
}

fn activity(system: &AbilitySystem, actor: ActorId) -> [usize; 3] {
    [system.runs(actor).count(), system.effects(actor).count(), system.active_cues(actor).count()]
}

/// What a client may see of an actor, but for its freight.
fn summary(system: &AbilitySystem, actor: ActorId, is_owner: bool) -> String {
    let values = system.values(actor).filter(|&(it, _)| is_owner || it != Reserves::FOCUS);
    let grants = system.abilities(actor).filter(|_| is_owner).map(|grant| grant.id());
    let (values, grants): (Vec<_>, Vec<_>) = (values.collect(), grants.collect());
    let tags: Vec<_> = system.tags(actor).unwrap().iter().collect();
    let going_on = activity(system, actor);
    format!("{:?}", (values, grants, tags, going_on, system.state::<Mileage>(actor)))
}
