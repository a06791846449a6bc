//! The server's content on each tick. A client never patches its actors: it takes the new content
//! together with the first of the server's states that has it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ClientEvent, ReplicaClient};
use crate::attribute::Layouts;
use crate::id::catalog::Catalog;
use crate::replica::codec::Codec;
use crate::replica::edition::{Edition, SentPacks};
use crate::replica::manifest::Mismatch;
use crate::replica::rules::in_ticks;
use crate::system::AbilitySystem;

pub(super) struct Editions {
    /// Each holds from the step that makes its tick, which is the connection's.
    by_tick: BTreeMap<u64, Arc<Edition>>,
    /// That of the next notice.
    pub(super) of_notices: Arc<Edition>,
    /// The content whose files the server need not send again.
    known: Catalog,
}

impl Editions {
    pub(super) fn new(known: Catalog, build: &Codec) -> Self {
        let empty = Arc::new(Edition::new(Catalog::default(), build));
        Self { by_tick: [(0, Arc::clone(&empty))].into(), of_notices: empty, known }
    }

    /// `None` if the tick is so old that its content has been forgotten.
    pub(super) fn on(&self, tick: u64) -> Option<&Arc<Edition>> {
        self.by_tick.range(..=tick).next_back().map(|(_, edition)| edition)
    }

    /// The content on this tick, unless the system has it.
    pub(super) fn lacked_by(&self, system: &AbilitySystem, tick: u64) -> Option<&Catalog> {
        let catalog = &self.on(tick)?.catalog;
        (catalog.hash() != system.world().catalog.hash()).then_some(catalog)
    }
}

impl ReplicaClient {
    pub(super) fn add_edition(&mut self, tick: u64, packs: &SentPacks) {
        match packs.load(&self.editions.known) {
            Ok(catalog) => {
                self.editions.known = catalog.clone();
                self.editions.by_tick.insert(tick, Arc::new(Edition::new(catalog, &self.build)));
            }
            Err(cause) => self.end(ClientEvent::Refused { mismatch: Mismatch::of_packs(cause) }),
        }
    }

    /// Gives the system the content of a checkpoint's tick, and says whether that is new. If so, the
    /// caller must replace the records of the client's own actors.
    pub(super) fn take_edition(&mut self, system: &mut AbilitySystem, tick: u64) -> bool {
        // A message that is sent again and again may be as old as the timeout.
        let long_ago = tick.saturating_sub(in_ticks(self.rules.timeout, self.rate));
        if let Some((&oldest, _)) = self.editions.by_tick.range(..=long_ago).next_back() {
            while self.editions.by_tick.first_key_value().is_some_and(|(&it, _)| it < oldest) {
                self.editions.by_tick.pop_first();
            }
        }
        let Some(catalog) = self.editions.lacked_by(system, tick).cloned() else { return false };
        system.change_world(|world| (world.catalog, world.layouts) = (catalog, Layouts::default()));
        self.report(ClientEvent::Reloaded);
        true
    }
}
