//! Finds the first obstacle along a ray.

use bevy_ecs::prelude::*;
use prowess::target::{Hit, SpatialIndex, TraceQuery};

use super::lazy::LazyIndex;
use super::{Obstacle, TransformGame};

#[derive(Default)]
pub(super) struct ObstacleIndex {
    /// In the order of a scan, so that a tie falls the same way.
    boxes: Vec<[[f32; 3]; 2]>,
    /// By place in `boxes`.
    places: SpatialIndex<usize>,
}

pub(super) struct Obstacles<'a> {
    pub(super) query: Query<'a, 'a, (Entity, &'static Obstacle)>,
    pub(super) index: LazyIndex<ObstacleIndex>,
}

impl Obstacles<'_> {
    pub(super) fn trace(&self, game: &TransformGame, query: &TraceQuery<'_>) -> Option<Hit> {
        let test = |[corner, opposite]: [[f32; 3]; 2]| query.against_box(corner, opposite);
        match self.index.get(|index| self.update(game, index)) {
            Some(ObstacleIndex { boxes, places }) => {
                places.trace(&query.with_radius(0.0), |place| test(boxes[place]))
            }
            None => query.nearest(self.boxes(game).filter_map(test)),
        }
    }

    fn boxes(&self, game: &TransformGame) -> impl Iterator<Item = [[f32; 3]; 2]> {
        self.query.iter().filter_map(|(entity, obstacle)| {
            let (center, half) = (game.center(entity)?, obstacle.half_size);
            Some([(center - half).into(), (center + half).into()])
        })
    }

    fn update(&self, game: &TransformGame, ObstacleIndex { boxes, places }: &mut ObstacleIndex) {
        boxes.clear();
        boxes.extend(self.boxes(game));
        (boxes.len()..places.len()).for_each(|place| places.remove(place));
        for (place, &[corner, opposite]) in boxes.iter().enumerate() {
            places.insert_box(place, corner, opposite);
        }
    }
}
