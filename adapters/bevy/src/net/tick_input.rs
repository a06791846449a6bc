//! What a player steers with on one tick, as the runtime sends and replays it.

use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use prowess::game_data;
use prowess::tag::Tag;

use crate::{Aim, InputAxes, Prowess};

/// More than any controller has.
const MAX_AXES: usize = 32;

/// An actor's [`InputAxes`] and [`Aim`].
#[game_data(name = "BevyTickInput")]
#[derive(Debug, Default, PartialEq)]
pub(crate) struct TickInput {
    axes: Vec<(Tag, [f32; 2])>,
    aim: Option<[f32; 3]>,
}

impl TickInput {
    pub(super) fn of(entity: EntityRef) -> Self {
        let axes = entity.get::<InputAxes>().into_iter().flat_map(InputAxes::iter);
        Self {
            axes: axes.take(MAX_AXES).map(|(tag, value)| (tag, value.into())).collect(),
            aim: entity.get::<Aim>().filter(|aim| aim.0.is_finite()).map(|aim| aim.0.into()),
        }
    }

    /// Puts it on the entity, with each axis no further from zero than `range` says.
    pub(super) fn write(&self, entity: &mut EntityWorldMut, range: impl Fn(Tag) -> f32) {
        let axes = self.axes.iter().map(|&(tag, value)| {
            let (value, range) = (Vec2::from(value), range(tag));
            // Rounding must not make the server move an honest client otherwise than it predicted.
            let is_within = value.length() <= range * 1.001;
            (tag, if is_within { value } else { value.normalize_or_zero() * range })
        });
        if let Some(mut present) = entity.get_mut::<InputAxes>()
            && !present.iter().eq(axes.clone())
        {
            present.clear();
            axes.for_each(|(tag, value)| present.set(tag, value));
        }
        match (self.aim.map(|aim| Aim(Vec3::from(aim))), entity.get_mut::<Aim>()) {
            (Some(aim), Some(mut present)) => _ = present.set_if_neq(aim),
            (Some(aim), None) => _ = entity.insert(aim),
            (None, _) => {}
        }
    }

    /// Whether an honest client could have sent it.
    pub(super) fn is_sound(&mut self) -> bool {
        let axes = self.axes.iter().flat_map(|(_, value)| value);
        let mut numbers = axes.chain(self.aim.iter().flatten());
        self.axes.len() <= MAX_AXES && numbers.all(|number| number.is_finite())
    }
}

/// Puts the input that an entity's actor has for the coming tick on the entity.
pub(super) fn show(world: &mut World, entity: Entity, range: impl Fn(Tag) -> f32) {
    let input = world.resource::<Prowess>().state::<TickInput>(entity).cloned().unwrap_or_default();
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        input.write(&mut entity, range);
    }
}
