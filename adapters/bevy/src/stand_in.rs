//! What an `Entity` in a synced component becomes in its actor's state.
//!
//! An entity's id means nothing to another app, so the state holds a stand-in: an id whose
//! generation is too high for any real entity. One that cannot be resolved stays in the component,
//! where it acts as a despawned entity.

use bevy_ecs::entity::{Entity, EntityGeneration};
use prowess::ActorId;

const KIND: u32 = 0b11 << 30;
const ACTOR: u32 = 0b10 << 30;
const LOCAL: u32 = 0b11 << 30;

#[derive(Clone, Copy)]
pub(crate) enum StandIn {
    /// The entity of an actor, which every app can find.
    Actor(ActorId),
    /// Any other entity, which only its own app can.
    Local(Entity),
}

impl StandIn {
    /// `None` for a real entity.
    pub(crate) fn decode(id: Entity) -> Option<Self> {
        let generation = id.generation().to_bits();
        let plain = with_generation(id, generation & !KIND);
        match generation & KIND {
            ACTOR => {
                let generation = u64::from(plain.generation().to_bits());
                ActorId::from_bits(generation << 32 | u64::from(id.index_u32())).map(Self::Actor)
            }
            LOCAL => Some(Self::Local(plain)),
            _ => None,
        }
    }

    pub(crate) fn encode(self) -> Entity {
        match self {
            Self::Actor(actor) => {
                let (generation, slot) = ((actor.to_bits() >> 32) as u32, actor.to_bits() as u32);
                let id = Entity::from_raw_u32(slot).unwrap_or(Entity::PLACEHOLDER);
                with_generation(id, ACTOR | generation & !KIND)
            }
            Self::Local(entity) => with_generation(entity, LOCAL | entity.generation().to_bits()),
        }
    }
}

fn with_generation(id: Entity, generation: u32) -> Entity {
    Entity::from_index_and_generation(id.index(), EntityGeneration::from_bits(generation))
}
