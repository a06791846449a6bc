//! Answers the runtime's questions about the world from entities.

mod bodies;
mod components;
mod lazy;
mod obstacles;
mod physics;
mod trail;
mod transforms;

use std::any::{Any, TypeId};
use std::mem::take;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bodies::{Bodies, BodyData};
pub use components::{Aim, Hurtbox, Obstacle, OnTeam, TargetSpace};
use lazy::LazyIndex;
use obstacles::{ObstacleIndex, Obstacles};
use physics::Backend;
pub use physics::Physics;
use prowess::target::{Game, SpatialIndex};
#[cfg(feature = "net")]
pub(crate) use trail::{TrailQuery, record_trails};
pub use transforms::TransformGame;

use crate::drawn::as_simulated;
use crate::sealed::Sealed;
use crate::spawn::IsBody;
use crate::{Actors, Prowess};

type Lender = (TypeId, fn(&World) -> Option<&dyn Any>);

/// What a [`TransformGame`] is made from. The lock lets `&World` make one.
#[derive(Resource)]
pub(crate) struct GameState(Mutex<Parts>);

struct Parts {
    bodies: QueryState<BodyData, IsBody>,
    obstacles: QueryState<(Entity, &'static Obstacle)>,
    body_index: SpatialIndex<Entity>,
    obstacle_index: ObstacleIndex,
    lenders: Vec<Lender>,
    physics: Option<Box<dyn Backend>>,
}

impl FromWorld for GameState {
    fn from_world(world: &mut World) -> Self {
        Self(Mutex::new(Parts {
            bodies: world.query_filtered(),
            obstacles: world.query(),
            body_index: SpatialIndex::default(),
            obstacle_index: ObstacleIndex::default(),
            lenders: Vec::new(),
            physics: None,
        }))
    }
}

impl GameState {
    fn parts(&mut self) -> &mut Parts {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn lend<R: Resource>(&mut self) {
        let lender: Lender = (TypeId::of::<R>(), |world| Some(world.get_resource::<R>()?));
        self.parts().lenders.push(lender);
    }

    pub(crate) fn use_physics(&mut self, physics: Box<dyn Backend>) {
        self.parts().physics = Some(physics);
    }
}

fn play<T>(world: &World, actors: &Actors, call: impl FnOnce(&dyn Game) -> T) -> T {
    let mut parts = world.resource::<GameState>().0.lock().unwrap_or_else(PoisonError::into_inner);
    let Parts { bodies, obstacles, body_index, obstacle_index, lenders, physics } = &mut *parts;
    let space = *world.resource::<TargetSpace>();
    let game = TransformGame {
        world,
        actors,
        space,
        lenders,
        obstacles: Obstacles {
            query: obstacles.query(world),
            index: LazyIndex::new(take(obstacle_index)),
        },
        bodies: Bodies { query: bodies.query(world), index: LazyIndex::new(take(body_index)) },
    };
    let (mut call, mut answer) = (Some(call), None);
    let mut ask = |game: &dyn Game| answer = call.take().map(|call| call(game));
    match physics {
        Some(physics) => physics.answer(&game, &mut ask),
        None => ask(&game),
    }
    *body_index = game.bodies.index.into_inner();
    *obstacle_index = game.obstacles.index.into_inner();
    answer.expect("a backend asks exactly once")
}

/// Calls on `World` for the parts of the runtime that take the game.
pub trait ProwessWorld: Sealed {
    /// Lends the game to `call`, for `activate`, `settle` and their kin.
    fn with_game<T>(&mut self, call: impl FnOnce(&mut Prowess, &dyn Game) -> T) -> T;

    /// Lends the game to `call`, for `refusals`, `can_activate` and reports. Do not nest it, or
    /// call it from a script.
    fn view_game<T>(&self, call: impl FnOnce(&Prowess, &dyn Game) -> T) -> T;
}

impl ProwessWorld for World {
    fn with_game<T>(&mut self, call: impl FnOnce(&mut Prowess, &dyn Game) -> T) -> T {
        as_simulated(self, |world| {
            world.resource_scope(|world, mut prowess: Mut<Prowess>| {
                let actors = std::sync::Arc::clone(&prowess.actors);
                play(world, &actors, |game| call(&mut prowess, game))
            })
        })
    }

    fn view_game<T>(&self, call: impl FnOnce(&Prowess, &dyn Game) -> T) -> T {
        let prowess = self.resource::<Prowess>();
        play(self, &prowess.actors, |game| call(prowess, game))
    }
}
