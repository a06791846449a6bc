//! Finds the shapes near a query without looking at the rest.

mod bounds;
mod tree;

use std::fmt;
use std::hash::Hash;

use bounds::{Bounds, Sweep};
use tree::{NodeId, Tree};

use super::vector::distance;
use super::{Hit, OverlapQuery, TraceQuery};
use crate::id::ActorId;
use crate::store::IdMap;

/// The share of its size by which a shape that has moved can move again at almost no cost.
const LEEWAY: f32 = 0.5;

/// Balls and boxes by key, for a [`Game`](super::Game) that has no physics engine.
///
/// A search gives the keys that a query may touch, each once and in no set order. They include all
/// that [`against_ball`](TraceQuery::against_ball), [`against_box`](TraceQuery::against_box) or
/// [`touches_ball`](OverlapQuery::touches_ball) would accept, so testing them answers exactly as
/// testing every shape would. It ignores a query's `seen_at` and filter.
///
/// It needs no tuning for the game's units or sizes, and allocates only as it grows. A shape or
/// query with a number that is not finite, or is beyond 10¹⁵, counts as being everywhere.
///
/// ```
/// use prowess::ActorId;
/// use prowess::target::{Hit, SpatialIndex, TraceQuery};
///
/// #[derive(Default)]
/// struct Crowd {
///     people: Vec<(ActorId, [f32; 3])>,
///     index: SpatialIndex<usize>,
/// }
///
/// impl Crowd {
///     fn walk(&mut self, person: usize, to: [f32; 3]) {
///         self.people[person].1 = to;
///         self.index.insert_ball(person, to, 0.5);
///     }
///
///     fn trace(&self, query: &TraceQuery<'_>) -> Option<Hit> {
///         self.index.trace(query, |person| {
///             let (actor, center) = self.people[person];
///             query.against_ball(actor, center, 0.5)
///         })
///     }
/// }
/// ```
#[derive(Clone)]
pub struct SpatialIndex<K = ActorId> {
    leaves: IdMap<K, NodeId>,
    tree: Tree<K>,
}

impl<K> Default for SpatialIndex<K> {
    fn default() -> Self {
        Self { leaves: IdMap::default(), tree: Tree::default() }
    }
}

impl<K> fmt::Debug for SpatialIndex<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpatialIndex").field("len", &self.leaves.len()).finish_non_exhaustive()
    }
}

impl<K: Copy + Ord + Hash> SpatialIndex<K> {
    /// Makes `key` a ball, in place of any shape that it had.
    #[inline]
    pub fn insert_ball(&mut self, key: K, center: [f32; 3], radius: f32) {
        self.insert(key, Bounds::of_ball(center, radius));
    }

    /// Makes `key` an axis-aligned box with these opposite corners, in place of any shape that it
    /// had.
    pub fn insert_box(&mut self, key: K, corner: [f32; 3], opposite: [f32; 3]) {
        self.insert(key, Bounds::of_box(corner, opposite));
    }

    /// Forgets `key`, if it is there.
    pub fn remove(&mut self, key: K) {
        if let Some(leaf) = self.leaves.remove(&key) {
            self.tree.remove(leaf);
        }
    }

    /// Forgets each key that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(K) -> bool) {
        for (_, leaf) in self.leaves.extract_if(|&key, _| !keep(key)) {
            self.tree.remove(leaf);
        }
    }

    /// Forgets every key, and keeps the memory.
    pub fn clear(&mut self) {
        self.leaves.clear();
        self.tree.clear();
    }

    /// How many keys it holds.
    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// The keys that an overlap may touch.
    pub fn around(&self, query: &OverlapQuery) -> impl Iterator<Item = K> + use<'_, K> {
        let ball = Bounds::of_ball(query.center, query.radius);
        self.tree.search(move |bounds| ball.touches(bounds))
    }

    /// The keys that a trace, with its [radius](TraceQuery::radius), may touch.
    pub fn along(&self, query: &TraceQuery<'_>) -> impl Iterator<Item = K> + use<'_, K> {
        let sweep = Sweep::new(query);
        self.tree.search(move |bounds| sweep.touches(bounds))
    }

    /// The [nearest](TraceQuery::nearest) hit that `test` gives for a key [along](Self::along) a
    /// trace. Where that leaves a tie, as between two walls, the lower key wins.
    pub fn trace(
        &self,
        query: &TraceQuery<'_>,
        mut test: impl FnMut(K) -> Option<Hit>,
    ) -> Option<Hit> {
        let reach = |hit: &Hit| distance(query.origin, hit.point);
        let hits = self.along(query).filter_map(|key| Some((test(key)?, key)));
        let first = hits.min_by(|(a, a_key), (b, b_key)| {
            reach(a).total_cmp(&reach(b)).then((a.actor, a_key).cmp(&(b.actor, b_key)))
        });
        first.map(|(hit, _)| hit)
    }

    #[inline]
    fn insert(&mut self, key: K, bounds: Bounds) {
        let Some(&leaf) = self.leaves.get(&key) else {
            self.leaves.insert(key, self.tree.insert(key, bounds));
            return;
        };
        let held = self.tree.bounds(leaf);
        // The second test keeps a shape that has shrunk from holding on to its old size.
        if !(held.contains(&bounds) && held.size() <= 3.0 * bounds.size()) {
            self.tree.relocate(leaf, bounds.leading(held, LEEWAY));
        }
    }
}
