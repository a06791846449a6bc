//! Seeded random play.

use std::fmt::Display;
use std::time::Duration;

use prowess::net::{ClientEvent, LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess::{Event, SetId};

use crate::abilities::{self, Coffer, Eavesdrop, Sleeper};
use crate::effects::tags::{Act, Misc, Mood, News, Pad, Sort};
use crate::effects::{self, Flesh, Pools, Quiver};
use crate::log::Log;

const PADS: [Tag; 5] = [Pad::A, Pad::B, Pad::C, Pad::D, Pad::E];

/// A generator of our own, so that no upgrade of a dependency changes the play.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.0 >> 32) * limit as u64) >> 32) as usize
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn any<T: Clone>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        let items: Vec<_> = items.collect();
        (!items.is_empty()).then(|| self.pick(&items))
    }

    fn amount(&mut self) -> f32 {
        self.below(600) as f32 / 10.0 - 30.0
    }
}

fn said<T>(result: Result<T, impl Display>) -> String {
    result.map_or_else(|error| error.to_string(), |_| "ok".to_owned())
}

fn tuning(balm: f32) -> Tuning {
    Tuning::from_values([("Balm", balm)]).unwrap()
}

/// All that a rollback puts back, apart from the system.
#[derive(Clone, Default)]
struct World {
    game: Sandbox,
    /// Some may have been despawned.
    cast: Vec<ActorId>,
    items: Vec<ActorId>,
    sets: Vec<SetId>,
}

impl World {
    /// Spawns a fighter with an item and the given abilities.
    fn enter(&mut self, system: &mut AbilitySystem, seat: usize, kit: Vec<Grant>) -> ActorId {
        let (actor, item) = (system.spawn(), system.spawn());
        system.add_attributes(item, Quiver::default()).unwrap();
        system.add_tag_stacks(item, Misc::Token, 2).unwrap();
        system.add_attributes(actor, Flesh::default()).unwrap();
        system.add_attributes(actor, Pools::default()).unwrap();
        system.add_tag_stacks(actor, Misc::Token, 3).unwrap();
        system.state_mut::<Coffer>(actor).unwrap().0 = 10;
        for grant in kit {
            system.grant(actor, grant.with_item(item).with_level(1.0 + seat as f32)).unwrap();
        }
        let config = InputConfig::new(Misc::Config).native(Misc::Stick, Misc::Stick);
        system.add_input_config(actor, config.ability(Misc::Key, Pad::B)).unwrap();
        self.game.place(actor, [2.0 * seat as f32, 0.0, 0.0]);
        self.game.aim(actor, [if seat == 0 { 1.0 } else { -1.0 }, -0.1, 0.0]);
        self.game.set_team(actor, Team(if seat == 0 { 1 } else { 2 }));
        self.items.push(item);
        actor
    }

    fn of_fighters(system: &mut AbilitySystem, count: usize) -> Self {
        system.set_tuning(tuning(15.0)).unwrap();
        let mut world = Self::default();
        world.game.set_ground(-0.5);
        world.cast = (0..count).map(|seat| world.enter(system, seat, full_kit())).collect();
        world
    }

    /// Makes a move that only the authority may make.
    fn rule(&mut self, system: &mut AbilitySystem, dice: &mut Dice, actor: ActorId) -> String {
        let other = dice.pick(&self.cast);
        match dice.below(32) {
            0..12 => {
                let amount = dice.amount();
                let list = if dice.below(6) == 0 { effects::plain } else { effects::rich };
                let spec = dice.pick(&list(amount)).with_level(1.0 + dice.below(3) as f32);
                let spec = match dice.below(4) {
                    0 => spec,
                    1 => spec.with_source(other).with_modifier(add(Pools::POISE, amount)),
                    _ => system.spec(other, spec.clone()).unwrap_or(spec),
                };
                // Several in a row, to fill stacks.
                let results =
                    (0..dice.pick(&[1, 1, 1, 2, 3])).map(|_| said(system.apply(actor, &spec)));
                format!("apply {}: {}", spec.effect(), results.collect::<Vec<_>>().join(", "))
            }
            12 => match dice.any(system.effects(actor).map(|it| (it.id(), it.effect()))) {
                Some((id, effect)) => {
                    format!("unstack {effect}: {}", said(system.remove_stacks(id, 1)))
                }
                None => "has no effect".to_owned(),
            },
            13 => {
                let sort = dice.pick(&[Sort::Bane, Sort::Boon]);
                format!(
                    "dispel {sort}: {}",
                    system.remove_effects(actor, EffectQuery::any().tagged(sort))
                )
            }
            14 | 15 => {
                let tag = dice.pick(&[
                    Mood::Hot,
                    Mood::Numb,
                    Mood::Wet,
                    Mood::Stunned,
                    prowess::input::BLOCKED,
                ]);
                format!("add {tag}: {}", said(system.add_tag(actor, tag)))
            }
            16..19 => {
                let tags =
                    [Mood::Hot, Mood::Numb, Mood::Wet, Mood::Stunned, prowess::input::BLOCKED];
                let removed = tags.map(|tag| system.remove_tag(actor, tag) == Ok(true));
                format!("calm: {removed:?}")
            }
            19 => {
                let attribute = dice.pick(&[
                    Flesh::LIFE,
                    Flesh::GRIT,
                    Flesh::MAX_LIFE,
                    Pools::MANA,
                    Pools::MAX_SAP,
                ]);
                let change = system.set_base(actor, attribute, 30.0 + dice.amount());
                format!(
                    "set {attribute}: {}",
                    change.map_or_else(|it| it.to_string(), |it| it.to_string())
                )
            }
            20 => {
                let event = GameplayEvent::new(dice.pick(&[News::Ping, News::Struck::Hard]));
                let event = event.with_instigator(other).with_target(actor);
                format!("send {}: {:?}", event.tag(), system.send_event(actor, event).ok())
            }
            21 | 22 => format!("end turn: {}", said(system.end_turn(actor))),
            23..26 => {
                let kind = dice.below(Eavesdrop::KINDS);
                let run = system.activate_once(actor, Eavesdrop { kind, other }, &self.game);
                format!("listen for {kind}: {}", said(run))
            }
            26 => {
                let set = system.grant_set(actor, &abilities::trinket());
                self.sets.extend(set.as_ref().ok());
                format!("grant a set: {}", said(set))
            }
            27 if !self.sets.is_empty() => {
                let set = self.sets.remove(dice.below(self.sets.len()));
                format!("revoke a set: {}", said(system.revoke_set(set)))
            }
            28 => {
                let grant = dice.pick(&full_kit()).with_input(dice.pick(&PADS));
                format!("grant {}: {}", grant.ability(), said(system.grant(actor, grant)))
            }
            29 => {
                let Some((id, name)) =
                    dice.any(system.abilities(actor).map(|it| (it.id(), it.ability())))
                else {
                    return "has no grant".to_owned();
                };
                match dice.below(3) {
                    0 => format!("revoke {name}: {}", said(system.revoke(id))),
                    1 => format!("retire {name}: {}", said(system.revoke_when_ended(id))),
                    _ => format!("level {name}: {}", said(system.set_level(id, 2.5))),
                }
            }
            _ => self.upset(system, dice, actor),
        }
    }

    /// Makes one of the authority's rarer moves.
    fn upset(&mut self, system: &mut AbilitySystem, dice: &mut Dice, actor: ActorId) -> String {
        let (what, result) = match dice.below(12) {
            0 => ("detach", said(system.detach(actor))),
            1 => ("respawn", said(system.respawn(actor))),
            2 | 3 => {
                system.add_features(actor, Sleeper).ok();
                ("wake", said(system.provide(actor, Misc::Fact)))
            }
            4 => {
                let attack =
                    Relationship::new(Act::Attack).blocked_by([Mood::Numb]).cancels([Act::Move]);
                let rest =
                    Relationship::new(Act::Rest).requires([Misc::Token]).blocks([Act::Attack]);
                (
                    "relate",
                    said(
                        system.set_tag_relationships(actor, TagRelationships::new([attack, rest])),
                    ),
                )
            }
            5 => ("suspend", said(system.set_suspended(actor, true))),
            6 => ("hurry", said(system.reduce_cooldown(actor, abilities::Tumble, ticks(7)))),
            7 => ("free", said(system.reset_shared_cooldown(actor, Misc::Global))),
            8 => ("tune", said(system.set_tuning(tuning(40.0 + dice.amount())))),
            9 => ("take pools", said(system.remove_attributes::<Pools>(actor))),
            10 => ("cancel all", system.cancel_all(actor).to_string()),
            _ => ("cancel attacks", system.cancel_tagged(actor, Act::Attack).to_string()),
        };
        format!("{what}: {result}")
    }

    /// Undoes what would keep an actor out of the play for good.
    fn recover(&self, system: &mut AbilitySystem) {
        for &actor in &self.cast {
            if !system.has_avatar(actor) {
                system.attach(actor).ok();
            }
            system.set_suspended(actor, false).ok();
            system.add_attributes(actor, Pools::default()).ok();
        }
    }

    /// Makes a move that a player may make.
    fn act(&self, system: &mut AbilitySystem, dice: &mut Dice, actor: ActorId) -> String {
        let (pad, ability) = (dice.pick(&PADS), dice.pick(&full_kit()).ability());
        match dice.below(20) {
            0..4 => format!("press {pad}: {}", said(system.press(actor, pad))),
            4..7 => {
                system.press(actor, pad).ok();
                format!("tap {pad}: {}", said(system.release(actor, pad)))
            }
            7 | 8 => format!("release all: {}", said(system.release_all(actor))),
            9 => {
                let (action, value) =
                    (dice.pick(&[Misc::Key, Misc::Stick]), dice.pick(&[0.0_f32, 0.5, 1.0]));
                format!("{action} at {value}: {}", said(system.set_action(actor, action, value)))
            }
            10..12 => format!("confirm: {}", said(system.confirm(actor))),
            12 => format!("stop aiming: {}", said(system.cancel_targeting(actor))),
            13 => match dice.any(system.runs(actor).map(|it| (it.id(), it.ability()))) {
                Some((run, ability)) => format!("cancel {ability}: {}", system.cancel_run(run)),
                None => "has no run".to_owned(),
            },
            14 => {
                let targets = TargetData::from_actor(dice.pick(&self.cast));
                let run = system.activate_with_targets(actor, ability, targets, &self.game);
                format!("aim {ability}: {}", said(run))
            }
            _ => {
                let refusals = system.refusals(actor, ability, &self.game);
                let refusals: Vec<_> = refusals.iter().map(ToString::to_string).collect();
                let run = system.activate(actor, ability, &self.game);
                format!("activate {ability}: {} {refusals:?}", said(run))
            }
        }
    }
}

fn full_kit() -> Vec<Grant> {
    [abilities::plain(), abilities::rich()].concat()
}

/// Snapshots, restores, saves and loads in mid-play.
#[derive(Default)]
struct Rewinder {
    snapshot: Snapshot,
    world: Option<World>,
}

impl Rewinder {
    fn play(
        &mut self,
        system: &mut AbilitySystem,
        world: &mut World,
        dice: &mut Dice,
        log: &mut Log,
    ) {
        match (dice.below(40), &self.world) {
            (0..3, _) => {
                system.snapshot(&mut self.snapshot);
                self.world = Some(world.clone());
                log.line("snapshot");
            }
            (3, Some(earlier)) => {
                log.line(format_args!("restore: {}", said(system.restore(&self.snapshot))));
                world.clone_from(earlier);
            }
            (4, _) => {
                let mut fresh = AbilitySystem::new(system.tick_rate());
                fresh.set_tuning(system.tuning().clone()).unwrap();
                let report = fresh.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
                log.line(format_args!("save and load: {} changes", report.changes().len()));
                (*system, self.world) = (fresh, None);
            }
            _ => {}
        }
        log.drain(system);
    }
}

/// Makes a call and logs what comes of it. Each actor with an event must count as changed.
fn watch(
    system: &mut AbilitySystem,
    dice: &mut Dice,
    log: &mut Log,
    call: impl FnOnce(&mut AbilitySystem, &mut Dice) -> String,
) {
    // Without a new mark, changes meet actors that are marked already.
    let mark = (dice.below(2) == 0).then(|| system.mark());
    let line = call(system, dice);
    log.line(line);
    let events = log.drain(system);
    let changed: Vec<_> = system.changed_since(mark.unwrap_or_default()).collect();
    for event in events {
        let is_change = matches!(
            event,
            Event::AttributeChanged { .. }
                | Event::BaseChanged { .. }
                | Event::EffectApplied { .. }
                | Event::EffectRemoved { .. }
                | Event::EffectHit { .. }
                | Event::AbilityStarted { .. }
                | Event::AbilityEnded { .. }
        );
        if let Some(actor) = event.actor().filter(|&actor| is_change && system.contains(actor)) {
            assert!(changed.contains(&actor), "`{event}` left no mark on {actor}");
        }
    }
}

fn step(system: &mut AbilitySystem, game: &Sandbox) -> String {
    system.step(game);
    format!("tick {}", system.tick())
}

/// A few fighters with the whole kit.
pub fn melee(seed: u64, fighters: usize, length: u32) -> String {
    let (mut dice, mut log, mut rewinder) = (Dice(seed), Log::default(), Rewinder::default());
    let system = &mut AbilitySystem::new(dice.pick(&[20, 30, 60])).with_seed(seed);
    let mut world = World::of_fighters(system, fighters);
    if seed.is_multiple_of(3) {
        // A snare finds no spot, and refuses its confirm.
        world.game.set_ground(None);
    }
    log.drain(system);
    for round in 1..=length {
        for _ in 0..dice.below(6) {
            let seat = dice.below(fighters);
            let actor = world.cast[seat];
            watch(system, &mut dice, &mut log, |system, dice| {
                let line = match dice.below(120) {
                    0 if system.contains(actor) => {
                        format!("despawn: {}", said(system.despawn(actor)))
                    }
                    0..30 if !system.contains(actor) => {
                        world.game.remove(actor);
                        world.cast[seat] = world.enter(system, seat, full_kit());
                        format!("is replaced by {}", world.cast[seat])
                    }
                    1 => format!(
                        "despawn an item: {}",
                        said(system.despawn(dice.pick(&world.items)))
                    ),
                    2..6 => {
                        system.settle(&world.game);
                        "settle".to_owned()
                    }
                    6..60 => world.act(system, dice, actor),
                    _ => world.rule(system, dice, actor),
                };
                format!("{actor} {line}")
            });
        }
        // Before the step, so that what the calls have queued is saved too.
        rewinder.play(system, &mut world, &mut dice, &mut log);
        watch(system, &mut dice, &mut log, |system, _| step(system, &world.game));
        if round % 10 == 0 {
            log.states(system);
            world.recover(system);
            log.drain(system);
        }
    }
    log.text
}

/// Plain effects and abilities on rows of like actors, few of which listen.
pub fn crowd(seed: u64, size: usize, length: u32) -> String {
    let (mut dice, mut log, mut rewinder) = (Dice(seed), Log::default(), Rewinder::default());
    let system = &mut AbilitySystem::new(60).with_seed(seed);
    system.set_tuning(tuning(15.0)).unwrap();
    let mut world = World { cast: (0..size).map(|_| system.spawn()).collect(), ..World::default() };
    // One actor's pools come after another set.
    system.add_attributes(world.cast[3], Quiver::default()).unwrap();
    for (seat, &actor) in world.cast.iter().enumerate() {
        system.add_attributes(actor, Pools::default()).unwrap();
        for grant in abilities::plain().into_iter().filter(|_| seat >= size / 2) {
            system.grant(actor, grant).unwrap();
        }
    }
    log.drain(system);
    for round in 1..=length {
        let (first, count, other) =
            (dice.below(size), 1 + dice.below(size), dice.pick(&world.cast));
        let (kind, amount) = (dice.below(16), dice.amount());
        let (effect, ability) =
            (dice.pick(&effects::plain(amount)), dice.pick(&abilities::plain()).ability());
        let row = world.cast.iter().skip(first).take(if kind >= 12 { 1 } else { count });
        for &actor in row {
            watch(system, &mut dice, &mut log, |system, dice| {
                let result = match kind {
                    0..4 => said(system.apply(actor, &effect)),
                    4 => said(system.apply(actor, effect.clone().with_source(other))),
                    5 => system.remove_effects(actor, EffectQuery::any()).to_string(),
                    6..9 => said(system.activate(actor, ability, &())),
                    9 => said(system.reset_cooldown(actor, ability)),
                    10 => said(system.add_tag(actor, Mood::Numb)),
                    11 => said(system.remove_tag(actor, Mood::Numb)),
                    12 if round % 4 == 0 => said(system.despawn(actor)),
                    _ => said(system.activate_once(
                        actor,
                        Eavesdrop { kind: dice.below(9), other },
                        &(),
                    )),
                };
                format!("{actor} move {kind}: {result}")
            });
        }
        rewinder.play(system, &mut world, &mut dice, &mut log);
        if dice.below(3) > 0 {
            watch(system, &mut dice, &mut log, |system, _| step(system, &world.game));
        }
        if round % 10 == 0 {
            log.states(system);
        }
    }
    log.text
}

/// A server and two clients, each of which owns a fighter. Odd seeds lose packets.
pub fn networked(seed: u64, length: u32) -> String {
    let mut dice = Dice(seed);
    let mut system = AbilitySystem::new(30).with_seed(seed);
    let mut world = World::of_fighters(&mut system, 3);
    let mut rig = Rig::new(system, world.game.clone(), ServerConfig::default(), seed);
    let link = LinkConditions::default().round_trip(Duration::from_millis(120), Duration::ZERO);
    for seat in 0..2 {
        let link = link.loss(if seed % 2 == 1 { 0.1 } else { 0.0 });
        let client = rig.join(world.game.clone(), link).unwrap();
        rig.server.set_owner(&mut rig.system, world.cast[seat], client).unwrap();
    }
    let mut logs: [Log; 3] = Default::default();
    for round in 1..=length {
        let [server, clients @ ..] = &mut logs;
        if round > 20 && dice.below(3) == 0 {
            let actor = dice.pick(&world.cast);
            let line = world.rule(&mut rig.system, &mut dice, actor);
            server.line(format_args!("{actor} {line}"));
        }
        for ((seat, log), &actor) in rig.seats.iter_mut().zip(&mut *clients).zip(&world.cast) {
            if round > 20 && dice.below(2) == 0 {
                log.line(format_args!("{actor} {}", world.act(&mut seat.system, &mut dice, actor)));
            }
        }
        rig.step();
        for (seat, log) in rig.seats.iter_mut().zip(clients) {
            while let Some(event) = seat.client.poll_event() {
                log.line(format_args!("  client {}", client_event(&event)));
            }
        }
        let clients = rig.seats.iter_mut().map(|seat| &mut seat.system);
        for (system, log) in std::iter::once(&mut rig.system).chain(clients).zip(&mut logs) {
            log.line(format_args!("tick {}", system.tick()));
            log.drain(system);
            if round % 10 == 0 {
                log.states(system);
            }
        }
        if round % 10 == 0 {
            world.recover(&mut rig.system);
        }
    }
    let [server, first, second] = logs.map(|log| log.text);
    format!("server\n{server}first client\n{first}second client\n{second}")
}

fn client_event(event: &ClientEvent) -> String {
    match event {
        ClientEvent::Joined => "joined".to_owned(),
        ClientEvent::Appeared { actor, .. } => format!("sees {actor}"),
        ClientEvent::Gained { actor, .. } => format!("owns {actor}"),
        ClientEvent::Confirmed { ability, .. } => format!("confirmed {ability}"),
        ClientEvent::Rejected { ability, refusal, .. } => format!("rejected {ability}: {refusal}"),
        ClientEvent::Corrected { tick, .. } => format!("corrected at {tick}"),
        other => panic!("{other:?}"),
    }
}

/// More hits in one step than the queue of events holds.
pub fn flood() -> String {
    let (mut system, mut log) = (AbilitySystem::new(60).with_queue_limit(101), Log::default());
    for _ in 0..300 {
        let actor = system.spawn();
        system.add_attributes(actor, Pools::default()).unwrap();
        system.apply(actor, effects::Seep).unwrap();
    }
    log.drain(&mut system);
    log.line(step(&mut system, &Sandbox::default()));
    log.drain(&mut system);
    log.states(&system);
    log.text
}
