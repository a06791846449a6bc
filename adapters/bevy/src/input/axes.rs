//! The positions of sticks, for the game's movement.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use prowess::tag::Tag;

/// The position of each of an actor's axes, by input tag, for movement in
/// [`ProwessTick`](crate::ProwessTick) to read.
///
/// [`InputBindings`](crate::InputBindings) fills it; a bot or another input crate calls
/// [`set`](Self::set). A client sends it to the server with each tick, and a replayed tick sees it
/// as it was then.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Component, Debug, Default))]
#[cfg_attr(feature = "reflect", reflect(Serialize, Deserialize))]
pub struct InputAxes(Vec<(Tag, Vec2)>);

impl InputAxes {
    /// An axis's position, which is zero unless it was set. One dimension is in `x`.
    pub fn get(&self, input: Tag) -> Vec2 {
        self.iter().find(|&(tag, _)| tag == input).map_or(Vec2::ZERO, |(_, value)| value)
    }

    /// Sets an axis, which stays there until it is set again. What is not finite counts as zero.
    pub fn set(&mut self, input: Tag, value: Vec2) {
        let moved = value.is_finite() && value != Vec2::ZERO;
        match (self.0.binary_search_by_key(&input, |&(tag, _)| tag), moved) {
            (Ok(place), true) => self.0[place].1 = value,
            (Ok(place), false) => _ = self.0.remove(place),
            (Err(place), true) => self.0.insert(place, (input, value)),
            (Err(_), false) => {}
        }
    }

    /// Puts every axis back at zero.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The axes that are away from zero.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Tag, Vec2)> {
        self.0.iter().copied()
    }
}
