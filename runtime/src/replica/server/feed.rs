//! Recent happenings, encoded once for the clients that only watch them.

use std::collections::{BTreeMap, VecDeque};

use smallvec::SmallVec;

use super::ClientId;
use crate::id::ActorId;

pub(super) struct Shared {
    /// Those who are sent it as a notice, such as the owners of its actor and of its source.
    pub(super) told: SmallVec<[ClientId; 2]>,
    pub(super) bytes: Vec<u8>,
}

/// One send's happenings, by actor.
pub(super) type Batch = BTreeMap<ActorId, Vec<Shared>>;

/// Batches with the numbers of their sends, oldest first. A client that falls behind is sent the older ones later.
#[derive(Default)]
pub(super) struct Feed(pub(super) VecDeque<(u64, Batch)>);

impl Feed {
    /// What a client is to be sent of an actor, from the batches of the send `since` and later.
    pub(super) fn since(
        &self,
        since: u64,
        actor: ActorId,
        client: ClientId,
    ) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
        let recent = self.0.iter().rev().take_while(|(send, _)| *send >= since).count();
        let batches = self.0.range(self.0.len() - recent..);
        batches.flat_map(move |(_, batch)| for_client(batch, actor, client))
    }
}

pub(super) fn for_client(
    batch: &Batch,
    actor: ActorId,
    client: ClientId,
) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    let all = batch.get(&actor).into_iter().flatten();
    all.filter(move |shared| !shared.told.contains(&client)).map(|it| &it.bytes[..])
}
