//! Changes the tuning and the content on the same tick for the server and all its clients.

use std::collections::VecDeque;
use std::mem::take;

use super::{ClientId, ReplicaServer};
use crate::id::catalog::Catalog;
use crate::replica::codec::Codec;
use crate::replica::edition::{Edition, SentPacks, hash_files};
use crate::replica::message::Notice;
use crate::replica::rules::{Rules, in_ticks};
use crate::system::{AbilitySystem, MissingRows};
use crate::time::{Span, secs};
use crate::tuning::Tuning;

/// How long clients are given to hear of a change.
const NOTICE: Span = secs(1.0);

enum Change {
    Tuning(Tuning),
    #[cfg(feature = "content")]
    Content(Catalog),
}

impl Change {
    fn tuning(&self) -> Option<&Tuning> {
        match self {
            Self::Tuning(tuning) => Some(tuning),
            #[cfg(feature = "content")]
            Self::Content(_) => None,
        }
    }
}

/// Its ticks are the connections'.
pub(super) struct Plans {
    /// The tuning that clients have.
    tuning: Tuning,
    coming: VecDeque<(u64, Change)>,
    /// The content that clients have been told of, in that order, with the tick from which each holds.
    announced: Vec<(u64, Catalog)>,
    /// The latest tick on which the system was seen to have the content that was announced.
    followed: u64,
}

impl Plans {
    pub(super) fn new(system: &AbilitySystem) -> Self {
        let announced = vec![(0, system.world().catalog.clone())];
        Self { tuning: system.tuning().clone(), coming: VecDeque::new(), announced, followed: 0 }
    }

    fn tunings(&self) -> impl Iterator<Item = (u64, &Tuning)> {
        self.coming.iter().filter_map(|(tick, change)| Some((*tick, change.tuning()?)))
    }

    /// Where in `announced` the content on a tick is. Of two for one tick, the later holds.
    fn place_on(&self, tick: u64) -> usize {
        let begun = self.announced.iter().enumerate().filter(|(_, (since, _))| *since <= tick);
        begun.max_by_key(|(_, (since, _))| *since).map_or(0, |(place, _)| place)
    }

    fn content_on(&self, tick: u64) -> &Catalog {
        &self.announced[self.place_on(tick)].1
    }
}

/// A notice of content, which any edition's codec can read.
fn encode(tick: u64, catalog: &Catalog, known: &Catalog) -> Vec<u8> {
    let notice = Notice::Content { tick, packs: SentPacks::new(catalog, known) };
    Codec::default().encode(&notice, "Notice").expect("a notice holds no game's type")
}

impl ReplicaServer {
    /// Returns the system's tick from which the tuning holds.
    pub(crate) fn plan_tuning(&mut self, tuning: Tuning) -> Result<u64, MissingRows> {
        let tick = self.tick + in_ticks(NOTICE, self.rate);
        MissingRows::check(&tuning, self.plans.content_on(tick))?;
        self.broadcast(&Notice::Tuning { tick, tuning: tuning.clone() });
        self.plans.coming.push_back((tick, Change::Tuning(tuning)));
        Ok(self.timeline.system_tick(tick))
    }

    /// Returns the system's tick from which the content holds.
    #[cfg(feature = "content")]
    pub(crate) fn plan_content(&mut self, catalog: Catalog) -> Result<u64, MissingRows> {
        let tuning = self.plans.tunings().last().map_or(&self.plans.tuning, |(_, tuning)| tuning);
        MissingRows::check_loaded(tuning, &catalog)?;
        let tick = self.tick + in_ticks(NOTICE, self.rate);
        self.announce(tick, catalog.clone());
        self.plans.coming.push_back((tick, Change::Content(catalog)));
        Ok(self.timeline.system_tick(tick))
    }

    fn announce(&mut self, tick: u64, catalog: Catalog) {
        let known = self.plans.announced.last().map(|(_, known)| known.clone()).unwrap_or_default();
        let mut notice = None;
        for subscriber in self.subscribers.values_mut().filter(|it| it.is_welcome) {
            subscriber.announce(tick, notice.get_or_insert_with(|| encode(tick, &catalog, &known)));
        }
        self.plans.announced.push((tick, catalog));
    }

    /// Makes the changes that are due on the coming tick.
    pub(super) fn carry_out_plans(&mut self, system: &mut AbilitySystem) {
        let coming = self.tick + 1;
        while let Some((_, change)) = self.plans.coming.pop_front_if(|(tick, _)| *tick <= coming) {
            match change {
                // If the system refuses it, clients are then told of the tuning that it has kept.
                Change::Tuning(tuning) => {
                    system.set_tuning(tuning.clone()).ok();
                    self.plans.tuning = tuning;
                }
                #[cfg(feature = "content")]
                Change::Content(catalog) => {
                    let outcome = system.set_content(&crate::content::Content(catalog));
                    self.report(super::ServerEvent::Reloaded { outcome });
                    self.follow(system);
                }
            }
        }
    }

    /// Tells clients of what the game has changed with no plan, and begins to use the names of the
    /// system's content.
    pub(super) fn follow_changes(&mut self, system: &AbilitySystem) {
        let (tick, catalog) = (self.tick, &system.world().catalog);
        if *system.tuning() != self.plans.tuning {
            self.plans.tuning = system.tuning().clone();
            self.broadcast(&Notice::Tuning { tick, tuning: system.tuning().clone() });
        }
        if catalog.hash() != self.plans.content_on(tick).hash() {
            self.announce(tick, catalog.clone());
        }
        if catalog.hash() != self.edition.catalog.hash() {
            self.broadcast(&Notice::Edition(tick));
            self.edition = Edition::new(catalog.clone(), &self.build);
            self.start_afresh();
        }
        self.plans.followed = tick;
        // The last stays, since the next is sent as its difference from that.
        let needed = [self.plans.place_on(tick), self.plans.announced.len() - 1];
        let mut places = 0..;
        self.plans.announced.retain(|(since, _)| {
            places.next().is_some_and(|place| needed.contains(&place)) || *since > tick
        });
    }

    /// Drops all that was encoded under the old names, so that every actor is sent whole.
    fn start_afresh(&mut self) {
        let feed = take(&mut self.feed);
        for (&client, subscriber) in &mut self.subscribers {
            for (actor, since) in take(&mut subscriber.unheard) {
                subscriber.dropped += feed.since(since, actor, client).count() as u64;
            }
        }
        self.images.clear();
        self.review_all();
    }

    /// Tells a new client of the settings, and of the tuning and content that hold and are coming.
    /// `files` is the hash of those that it has.
    pub(super) fn brief(&mut self, client: ClientId, files: Option<u64>, datagram_size: u16) {
        let Some(subscriber) = self.subscribers.get_mut(&client) else { return };
        let Plans { tuning, announced, .. } = &self.plans;
        if announced.iter().any(|(_, catalog)| catalog.hash().is_some()) {
            let mut all = announced.iter().map(|(_, catalog)| catalog);
            let known = files.and_then(|_| all.find(|catalog| hash_files(catalog) == files));
            let mut known = known.cloned().unwrap_or_default();
            for (tick, catalog) in announced {
                subscriber.announce(*tick, &encode(*tick, catalog, &known));
                known = catalog.clone();
            }
            subscriber.notify(&Notice::Edition(self.plans.followed), &self.build);
        }
        let (rules, codec) = (Rules { datagram_size, ..self.rules.clone() }, &self.edition.codec);
        subscriber.notify(&Notice::Welcome { rules, tuning: tuning.clone() }, codec);
        for (tick, tuning) in self.plans.tunings() {
            subscriber.notify(&Notice::Tuning { tick, tuning: tuning.clone() }, codec);
        }
    }
}
