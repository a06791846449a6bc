//! Gameplay events: tagged notes that start abilities and wake scripts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::id::data::Data;
use crate::id::{ActorId, GameData};
use crate::tag::Tag;

/// Something that happened to an actor, named by a tag. A bare [`Tag`] converts into one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameplayEvent {
    tag: Tag,
    instigator: Option<ActorId>,
    target: Option<ActorId>,
    magnitude: f32,
    payload: Option<Arc<Data>>,
}

impl GameplayEvent {
    /// An event that carries nothing but its tag.
    pub fn new(tag: Tag) -> Self {
        Self { tag, instigator: None, target: None, magnitude: 0.0, payload: None }
    }

    /// Says who caused it. An ability's `source_requires` tests this actor.
    #[must_use]
    pub fn with_instigator(self, instigator: impl Into<Option<ActorId>>) -> Self {
        Self { instigator: instigator.into(), ..self }
    }

    /// Says whom it is about. An ability's `target_requires` tests this actor.
    #[must_use]
    pub fn with_target(self, target: impl Into<Option<ActorId>>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Gives it a size, such as the damage dealt.
    #[must_use]
    pub fn with_magnitude(self, magnitude: f32) -> Self {
        Self { magnitude, ..self }
    }

    /// Attaches a value of the game's own type. This allocates; the other parts do not.
    #[must_use]
    pub fn with_payload(self, payload: impl GameData) -> Self {
        Self { payload: Some(Arc::new(Data::new(payload))), ..self }
    }

    /// What happened.
    pub fn tag(&self) -> Tag {
        self.tag
    }

    /// Who caused it.
    pub fn instigator(&self) -> Option<ActorId> {
        self.instigator
    }

    /// Whom it is about.
    pub fn target(&self) -> Option<ActorId> {
        self.target
    }

    /// Its size, or 0.
    pub fn magnitude(&self) -> f32 {
        self.magnitude
    }

    /// The attached value, if there is one of this type.
    pub fn payload<T: GameData>(&self) -> Option<&T> {
        self.data()?.get()
    }

    pub(crate) fn data(&self) -> Option<&Data> {
        self.payload.as_deref()
    }
}

impl From<Tag> for GameplayEvent {
    fn from(tag: Tag) -> Self {
        Self::new(tag)
    }
}
