//! One number for a state, the same in every build and on every platform.

use std::num::NonZeroU32;

use serde::{Serialize, Serializer};

use super::Snapshot;
use super::hasher::checksum_of;
use crate::actor::Actor;
use crate::id::hash::mix;
use crate::id::{ActorId, StaleActor};
use crate::system::{AbilitySystem, Digest};

/// What is compared of a system besides its actors. The secret seed is left out, since a checksum
/// would give it away.
#[derive(Serialize)]
pub(super) struct Header {
    tick: u64,
    tick_rate: Option<u32>,
    seed: Option<u64>,
    tuning: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<u64>,
}

/// What is compared of a slot.
pub(super) struct Compared<'a>(pub(super) ActorId, pub(super) Option<&'a Actor>);

impl Serialize for Compared<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut out = serializer.serialize_struct("Actor", 10)?;
        out.serialize_field("exists", &self.1.is_some())?;
        out.serialize_field("generation", &self.0.generation())?;
        // The role and the controller are this machine's view, so peers in step differ in them.
        macro_rules! write_fields {
            ($($field:ident),*) => {
                if let Some(Actor { $($field,)* role: _, controller: _ }) = self.1 {
                    $(out.serialize_field(stringify!($field), $field)?;)*
                }
            };
        }
        write_fields!(body, abilities, state, input, init, calls, deaths, lineage);
        out.end()
    }
}

impl Compared<'_> {
    /// Whether the slot never held an actor. A rollback past a spawn leaves such slots behind.
    fn is_unused(&self) -> bool {
        self.1.is_none() && self.0.generation() == NonZeroU32::MIN
    }

    /// The slot's term of the sum. `executing` is the actor whose script is executing.
    fn digest(&self, executing: Option<ActorId>) -> Digest {
        let hash = if self.is_unused() { 0 } else { mix(self.0.to_bits(), checksum_of(self)) };
        // A script or an `end` hook counts its draws through a shared borrow, which marks nothing.
        let is_ending = |it: &Actor| it.abilities.runs.iter().any(|run| run.ending.is_some());
        Digest { hash, is_volatile: executing == Some(self.0) || self.1.is_some_and(is_ending) }
    }
}

impl Snapshot {
    /// For a whole system, the [checksum](AbilitySystem::checksum) that it had. For some actors, one
    /// of the tick and those actors.
    pub fn checksum(&self) -> u64 {
        *self.checksum.get_or_init(|| {
            let sum = self.versions.sum(Self::slots(&self.entries), |place| {
                let entry = &self.entries[place];
                Compared(entry.id, entry.record.as_ref()).digest(None)
            });
            mix(checksum_of(&self.header()), sum)
        })
    }

    pub(super) fn header(&self) -> Header {
        let shared = self.whole();
        Header {
            tick: self.tick,
            tick_rate: shared.map(|shared| shared.rate),
            seed: shared.map(|shared| shared.seed),
            tuning: shared.map(|shared| shared.tuning.content_hash()),
            content: shared.and(self.catalog.hash()),
            features: shared.and_then(|shared| shared.features.hash()),
        }
    }

    pub(super) fn compared(&self) -> impl Iterator<Item = Compared<'_>> {
        let all = self.entries.iter().map(|entry| Compared(entry.id, entry.record.as_ref()));
        all.filter(|slot| !slot.is_unused())
    }
}

impl AbilitySystem {
    /// A hash of the whole state. Equal states give the same one in debug and release builds, on
    /// every platform.
    ///
    /// It hashes only the actors that have changed since the last checksum of this system or of one
    /// of its snapshots, and allocates only when there are more actors than before. It does not see
    /// a change that the game makes to its state through a shared borrow, as in a `Mutex`.
    ///
    /// It leaves out what peers in step may differ in: roles, controllers and unread events. It
    /// leaves out the secret seed too.
    pub fn checksum(&self) -> u64 {
        let header = Header {
            tick: self.world().tick,
            tick_rate: Some(self.world().rate),
            seed: Some(self.seed()),
            tuning: Some(self.world().tuning.content_hash()),
            content: self.world().catalog.hash(),
            features: self.features().hash(),
        };
        let sum = self.sum_slots(|index| {
            let slot = &self.world().actors.slots[index];
            Compared(ActorId::new(index as u32, slot.generation), slot.record.as_ref())
                .digest(self.executing().map(|run| run.actor))
        });
        mix(checksum_of(&header), sum)
    }

    /// As [`checksum`](Self::checksum), for one actor.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn actor_checksum(&self, actor: ActorId) -> Result<u64, StaleActor> {
        Ok(checksum_of(&Compared(actor, Some(self.world().actors.get(actor)?))))
    }
}
