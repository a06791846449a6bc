//! Shows the components and plain resources to Bevy's tools.

use bevy_app::App;
use bevy_math::Vec2;
use prowess::tag::Tag;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Actor, ActorAttributes, ActorTags, Aim, Hurtbox, InputAxes, InputBindings, Obstacle, OnTeam,
    Spawned, SyncTransform, TargetSpace,
};

/// A game may have left out Bevy's `reflect_auto_register`.
pub(crate) fn register_types(app: &mut App) {
    app.register_type::<Actor>()
        .register_type::<ActorAttributes>()
        .register_type::<ActorTags>()
        .register_type::<Aim>()
        .register_type::<Hurtbox>()
        .register_type::<InputAxes>()
        .register_type::<InputBindings>()
        .register_type::<Obstacle>()
        .register_type::<OnTeam>()
        .register_type::<Spawned>()
        .register_type::<SyncTransform>()
        .register_type::<TargetSpace>();
    #[cfg(feature = "net")]
    app.register_type::<crate::OwnedBy>()
        .register_type::<crate::Predicted>()
        .register_type::<crate::Smoothing>();
    #[cfg(feature = "files")]
    app.register_type::<crate::TuningFiles>();
    #[cfg(feature = "content")]
    app.register_type::<crate::ContentPacks>();
}

impl Serialize for InputAxes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(|(tag, value)| (tag, value.to_array())))
    }
}

impl<'de> Deserialize<'de> for InputAxes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut axes = Self::default();
        for (tag, value) in Vec::<(Tag, [f32; 2])>::deserialize(deserializer)? {
            axes.set(tag, Vec2::from(value));
        }
        Ok(axes)
    }
}
