//! Lets a game answer with its own physics.

use std::any::{Any, TypeId};

use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem, SystemState};
use prowess::ActorId;
use prowess::target::{ActorQuery, Attitude, Game, Hit, OverlapQuery, Team, TraceQuery};

use super::TransformGame;

/// A read-only system parameter that answers targeting queries, given to
/// [`use_physics`](crate::ProwessApp::use_physics).
///
/// The methods follow those of [`Game`], and by default ask `game`, which also maps entities to
/// actors. The parameter must not read the `Prowess` resource, which is in use meanwhile.
pub trait Physics {
    /// Comes before each batch of queries, such as a tick's. The world does not change within a
    /// batch, so forget here what was worked out for the last one.
    fn begin_batch(&mut self) {}

    /// The first thing along a ray. The query's radius is always 0.
    fn trace(&self, game: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        game.trace(query)
    }

    /// The first actor that a ball of the query's radius touches along a ray, through any scenery:
    /// a shape cast. The hit's point is the middle of the ball as it touches.
    ///
    /// A query with a radius gets the nearer of this and [`trace`](Self::trace). By default the
    /// ball is swept among the actors' [`Hurtbox`](super::Hurtbox)es.
    fn sweep(&self, game: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        game.first_actor(query)
    }

    /// Calls `found` with each actor that touches a ball.
    fn overlap(&self, game: &TransformGame, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        game.overlap(query, found);
    }

    /// Where an actor is.
    fn position(&self, game: &TransformGame, query: &ActorQuery) -> Option<[f32; 3]> {
        game.position(query)
    }

    /// Where an actor aims from.
    fn eye(&self, game: &TransformGame, query: &ActorQuery) -> Option<[f32; 3]> {
        self.position(game, query)
    }

    /// How `asker` regards the queried actor.
    fn attitude(&self, game: &TransformGame, asker: ActorId, other: &ActorQuery) -> Attitude {
        game.attitude(asker, other)
    }
}

/// A [`Physics`] parameter with its type erased.
pub(crate) trait Backend: Send + Sync {
    /// Calls `ask` exactly once.
    fn answer(&mut self, game: &TransformGame, ask: &mut dyn FnMut(&dyn Game));
}

impl<P: ReadOnlySystemParam + 'static> Backend for SystemState<P>
where
    for<'w, 's> SystemParamItem<'w, 's, P>: Physics,
{
    fn answer(&mut self, game: &TransformGame, ask: &mut dyn FnMut(&dyn Game)) {
        match self.get(game.world) {
            Ok(mut physics) => {
                physics.begin_batch();
                ask(&PhysicsGame { physics: &physics, game });
            }
            Err(error) => {
                log::error!("targeting falls back on `Transform`, for want of physics: {error}");
                ask(game);
            }
        }
    }
}

struct PhysicsGame<'a, 'g> {
    physics: &'a dyn Physics,
    game: &'a TransformGame<'g>,
}

impl Game for PhysicsGame<'_, '_> {
    fn position(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        self.physics.position(self.game, query)
    }

    fn eye(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        self.physics.eye(self.game, query)
    }

    fn aim_direction(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        self.game.aim_direction(query)
    }

    fn trace(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        let ray = self.physics.trace(self.game, &query.with_radius(0.0));
        let ball = (query.radius > 0.0).then(|| self.physics.sweep(self.game, query)).flatten();
        query.nearest(ball.into_iter().chain(ray))
    }

    fn overlap(&self, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        self.physics.overlap(self.game, query, found);
    }

    fn team(&self, query: &ActorQuery) -> Option<Team> {
        self.game.team(query)
    }

    fn attitude(&self, asker: ActorId, other: &ActorQuery) -> Attitude {
        self.physics.attitude(self.game, asker, other)
    }

    fn up(&self) -> [f32; 3] {
        self.game.up()
    }

    fn lend(&self, part: TypeId) -> Option<&dyn Any> {
        self.game.lend(part)
    }
}
