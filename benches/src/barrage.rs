//! Piercing projectiles among a thousand actors, as spawns and as a hand-written loop.

use prowess::Event;
use prowess::prelude::*;
use prowess::target::{SpatialIndex, TraceQuery};

use crate::kit::{Stats, Wound};
use crate::workload::{RATE, scramble};

/// The actors, who all shoot and can all be hit.
pub const ACTORS: usize = 1000;
/// The ticks for which every projectile is still in flight.
pub const TICKS: usize = RATE as usize;
const SPEED: f32 = 20.0;
const RADIUS: f32 = 0.2;
/// That of a body in a [`Sandbox`].
const BODY_RADIUS: f32 = 0.5;

/// Somewhere in a cell of a grid, whose cells are 4 m wide.
fn post(actor: usize) -> [f32; 3] {
    let stray = |axis| (scramble(2 * actor + axis) % 200) as f32 / 100.0;
    [4.0 * (actor % 32) as f32 + stray(0), 0.0, 4.0 * (actor / 32) as f32 + stray(1)]
}

fn heading(actor: usize, shot: usize) -> [f32; 3] {
    let (sin, cos) =
        (scramble(shot * ACTORS + actor) as f32 % 3600.0 / 10.0).to_radians().sin_cos();
    [cos, 0.0, sin]
}

#[ability]
struct Volley {
    shots: usize,
}

#[script]
impl Ability for Volley {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for shot in 0..self.shots {
            cx.spawn(SpawnSpec::of(Dart).along(heading(cx.actor().index(), shot)));
        }
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Dart;

#[script]
impl Ability for Dart {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let flight = Flight::straight(SPEED, SPEED + 1.0).radius(RADIUS).pierce(u32::MAX);
        while let Ok(hit) = cx.wait_target(flight.clone(), Confirmation::CustomMulti).await {
            cx.apply(&hit, Wound);
        }
        Ok(())
    }
}

/// The actors in a system and a [`Sandbox`].
pub struct Barrage {
    system: AbilitySystem,
    game: Sandbox,
    actors: Vec<ActorId>,
    projectiles: usize,
    events: Vec<Event>,
    cues: Vec<Cue>,
}

impl Barrage {
    /// Actors who share out this many projectiles, a multiple of [`ACTORS`].
    pub fn new(projectiles: usize) -> Self {
        let (mut system, mut game) = (AbilitySystem::new(RATE), Sandbox::default());
        let actors: Vec<_> = (0..ACTORS).map(|_| system.spawn()).collect();
        for &actor in &actors {
            system.add_attributes(actor, Stats::default()).unwrap();
            system.grant(actor, Volley { shots: projectiles / ACTORS }).unwrap();
            game.place(actor, post(actor.index()));
        }
        Self { system, game, actors, projectiles, events: Vec::new(), cues: Vec::new() }
    }

    /// Has every actor shoot.
    pub fn launch(&mut self) {
        for at in 0..ACTORS {
            self.system.activate(self.actors[at], Volley { shots: 0 }, &self.game).unwrap();
            self.take_hits();
        }
    }

    /// Plays [`TICKS`] ticks, and counts the hits.
    pub fn fly(&mut self) -> usize {
        let hits = (0..TICKS).map(|_| self.step()).sum();
        assert_eq!(self.system.actors().count(), ACTORS + self.projectiles);
        hits
    }

    /// Plays on until the projectiles are gone.
    pub fn land(&mut self) {
        (0..TICKS / 10).for_each(|_| _ = self.step());
        assert_eq!(self.system.actors().count(), ACTORS);
    }

    fn step(&mut self) -> usize {
        self.system.step(&self.game);
        self.take_hits()
    }

    fn take_hits(&mut self) -> usize {
        self.system.take_events(&mut self.events);
        self.system.take_cues(&mut self.cues);
        self.cues.clear();
        self.events.drain(..).filter(|event| matches!(event, Event::Hit { .. })).count()
    }
}

/// The same flights on plain structs, with no scripts, effects, events or cues.
pub struct PlainBarrage {
    index: SpatialIndex<usize>,
    bodies: Vec<Body>,
    darts: Vec<PlainDart>,
}

struct Body {
    id: ActorId,
    center: [f32; 3],
    health: f32,
}

#[derive(Clone, Default)]
struct PlainDart {
    position: [f32; 3],
    direction: [f32; 3],
    struck: Vec<usize>,
}

impl PlainBarrage {
    /// As [`Barrage::new`].
    pub fn new(projectiles: usize) -> Self {
        // Queries name actors, and only a system makes ids.
        let (mut ids, mut index) = (AbilitySystem::new(RATE), SpatialIndex::default());
        (0..ACTORS).for_each(|actor| index.insert_ball(actor, post(actor), BODY_RADIUS));
        let bodies = (0..ACTORS).map(|at| Body { id: ids.spawn(), center: post(at), health: 1e7 });
        Self { index, bodies: bodies.collect(), darts: vec![PlainDart::default(); projectiles] }
    }

    /// As [`Barrage::launch`].
    pub fn launch(&mut self) {
        let shots = self.darts.len() / ACTORS;
        for (at, dart) in self.darts.iter_mut().enumerate() {
            (dart.position, dart.direction) = (post(at / shots), heading(at / shots, at % shots));
            dart.struck.clear();
        }
    }

    /// As [`Barrage::fly`].
    pub fn fly(&mut self) -> usize {
        let (shots, stride, mut hits) = (self.darts.len() / ACTORS, SPEED / RATE as f32, 0);
        for _ in 0..TICKS {
            for (at, PlainDart { position, direction, struck }) in self.darts.iter_mut().enumerate()
            {
                let shooter = self.bodies[at / shots].id;
                let query =
                    TraceQuery::new(shooter, *position, *direction, stride).with_radius(RADIUS);
                for near in self.index.along(&query) {
                    let body = &mut self.bodies[near];
                    if !struck.contains(&near)
                        && query.against_ball(body.id, body.center, BODY_RADIUS).is_some()
                    {
                        struck.push(near);
                        body.health -= 10.0;
                        hits += 1;
                    }
                }
                *position = std::array::from_fn(|axis| position[axis] + direction[axis] * stride);
            }
        }
        hits
    }
}
