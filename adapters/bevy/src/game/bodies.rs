//! Finds the actors near a query. Nothing is done until a script asks.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use prowess::target::SpatialIndex;

use super::lazy::LazyIndex;
use super::{Hurtbox, TransformGame};
use crate::spawn::IsBody;

pub(super) type BodyData = (Entity, &'static Transform, Option<&'static Hurtbox>, Has<ChildOf>);

#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) entity: Entity,
    pub(super) center: Vec3,
    pub(super) radius: f32,
}

impl Ball {
    fn new(game: &TransformGame, body: QueryItem<BodyData>) -> Self {
        let (entity, transform, hurtbox, is_child) = body;
        let center = match is_child.then(|| game.center(entity)).flatten() {
            Some(center) => center,
            None => game.space.place(transform.translation),
        };
        Self { entity, center, radius: hurtbox.copied().unwrap_or_default().radius }
    }
}

pub(super) struct Bodies<'a> {
    pub(super) query: Query<'a, 'a, BodyData, IsBody>,
    pub(super) index: LazyIndex<SpatialIndex<Entity>>,
}

impl Bodies<'_> {
    pub(super) fn each(&self, game: &TransformGame, mut visit: impl FnMut(Ball)) {
        self.query.iter().for_each(|body| visit(Ball::new(game, body)));
    }

    /// Visits at least the balls that a query touches. It lies within the box with these lowest and
    /// highest corners, and `search` looks it up in the index.
    pub(super) fn near<'a, Found: Iterator<Item = Entity>>(
        &'a self,
        game: &TransformGame,
        [low, high]: [Vec3; 2],
        search: impl FnOnce(&'a SpatialIndex<Entity>) -> Found,
        mut visit: impl FnMut(Ball),
    ) {
        let mut offer = |ball: Ball| {
            // The slack keeps rounding here from hiding what the exact test would hit.
            let reach = ball.radius * 1.01 + 0.01;
            if !(ball.center.cmplt(low - reach) | ball.center.cmpgt(high + reach)).any() {
                visit(ball);
            }
        };
        match self.index.get(|index| self.update(game, index)) {
            Some(index) => search(index)
                .filter_map(|entity| self.query.get(entity).ok())
                .for_each(|body| offer(Ball::new(game, body))),
            None => self.each(game, offer),
        }
    }

    fn update(&self, game: &TransformGame, index: &mut SpatialIndex<Entity>) {
        let mut count = 0;
        self.each(game, |ball| {
            index.insert_ball(ball.entity, ball.center.into(), ball.radius);
            count += 1;
        });
        if index.len() > count {
            index.retain(|entity| self.query.contains(entity));
        }
    }
}
