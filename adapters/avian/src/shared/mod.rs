//! The plugin, for the dimension of the module that includes it.

mod actors;
mod layers;
mod ray;
mod scenery;

use actors::ActorColliders;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::{Physics, ProwessApp, TargetSpace, TransformGame};
pub use layers::TargetLayers;
use layers::{DefaultLayers, Layers};
use prowess::ActorId;
use prowess::target::{ActorQuery, Game, Hit, OverlapQuery, TraceQuery};
use scenery::Scenery;

use super::{Dir, SPACE, avian, ball, from_avian, rotation, to_avian};

/// Answers targeting from avian's colliders. Add it after `ProwessPlugin` and `PhysicsPlugins`.
///
/// In 2D it makes the `TargetSpace` `TWO_D`, unless the game has changed that.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProwessAvianPlugin {
    layers: TargetLayers,
}

impl ProwessAvianPlugin {
    /// Uses these layers for each actor that has no [`TargetLayers`] of its own.
    pub const fn new(layers: TargetLayers) -> Self {
        Self { layers }
    }
}

impl Plugin for ProwessAvianPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(DefaultLayers(self.layers)).use_physics::<Avian>();
        let mut space = app.world_mut().resource_mut::<TargetSpace>();
        if *space == TargetSpace::default() {
            *space = SPACE;
        }
    }
}

#[derive(SystemParam)]
struct Avian<'w, 's> {
    actors: ActorColliders<'w, 's>,
    scenery: Scenery<'w, 's>,
    layers: Layers<'w, 's>,
}

impl Physics for Avian<'_, '_> {
    fn begin_batch(&mut self) {
        self.actors.forget();
    }

    fn trace(&self, game: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        let scenery = self.scenery.trace(game, query, self.layers.of(game, query.asker));
        let hits = [scenery, game.trace_scenery(query), self.sweep(game, query)];
        query.nearest(hits.into_iter().flatten())
    }

    fn sweep(&self, game: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        self.actors.trace(game, query, self.layers.of(game, query.asker))
    }

    fn overlap(&self, game: &TransformGame, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        self.actors.overlap(game, query, self.layers.of(game, query.asker), found);
    }

    /// In 2D, Z only orders sprites.
    fn position(&self, game: &TransformGame, query: &ActorQuery) -> Option<[f32; 3]> {
        Some(from_avian(to_avian(game.position(query)?.into())).into())
    }
}
