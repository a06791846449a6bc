//! Which colliders an actor's queries meet.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::TransformGame;
use prowess::ActorId;

use super::avian::prelude::{CollisionLayers, LayerMask};

/// The collision layers that an actor's traces, overlaps and flights meet, as scenery or as actors.
/// A collider counts if it is a member of one of them; its filters play no part.
///
/// The default is every solid collider, and no sensor.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct TargetLayers {
    /// The layers of the colliders that are no sensors.
    pub solid: LayerMask,
    /// The layers of the sensors, such as hurtboxes.
    pub sensors: LayerMask,
}

impl TargetLayers {
    /// The solid colliders on these layers, and no sensor.
    pub fn new(solid: impl Into<LayerMask>) -> Self {
        Self { solid: solid.into(), sensors: LayerMask::NONE }
    }

    /// Also the sensors on these layers.
    #[must_use]
    pub fn with_sensors(self, sensors: impl Into<LayerMask>) -> Self {
        Self { sensors: sensors.into(), ..self }
    }

    pub(super) fn meets(self, layers: &CollisionLayers, is_sensor: bool) -> bool {
        layers.memberships & if is_sensor { self.sensors } else { self.solid } != LayerMask::NONE
    }
}

impl Default for TargetLayers {
    fn default() -> Self {
        Self::new(LayerMask::ALL)
    }
}

#[derive(Resource)]
pub(super) struct DefaultLayers(pub(super) TargetLayers);

#[derive(SystemParam)]
pub(super) struct Layers<'w, 's> {
    default: Res<'w, DefaultLayers>,
    own: Query<'w, 's, &'static TargetLayers>,
}

impl Layers<'_, '_> {
    pub(super) fn of(&self, game: &TransformGame, asker: ActorId) -> TargetLayers {
        let own = game.entity(asker).and_then(|entity| self.own.get(entity).ok());
        *own.unwrap_or(&self.default.0)
    }
}
