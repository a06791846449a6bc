//! What an actor's owner is told in place of hidden effects and runs, and of what happened between
//! two of the server's states.

use serde::{Deserialize, Serialize};

use super::world::Body;
use crate::attribute::{Attribute, Contribution};
use crate::event::EndReason;
use crate::id::Key;
use crate::tag::Tag;

/// A server fills in `ends` and `flips` as it goes, and works out the rest for each view. No save or
/// checksum holds any of it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// What hidden effects add to the attributes that the owner sees.
    pub(crate) modifiers: Vec<(Attribute, Contribution)>,
    /// The ability tags that hidden effects and runs block.
    pub(crate) blocks: Vec<Tag>,
    /// Whether a hidden run keeps other exclusive abilities from starting.
    pub(crate) blocks_groups: bool,
    /// The runs of the server abilities that the owner may ask for.
    pub(crate) runs: Vec<ServerRun>,
    /// Why each grant's latest run ended, unless it finished.
    pub(crate) ends: Vec<(Key, EndReason)>,
    /// How often each tag has come or gone, wrapping, in the order of their names.
    pub(crate) flips: Vec<(Tag, u8)>,
    /// Whether this is a client's copy, beside which attributes and tags may be missing.
    #[serde(skip)]
    pub(crate) is_received: bool,
    /// On a client, the effects that a hidden tag or rival has switched. They stay as the server sent them.
    #[serde(skip)]
    pub(crate) pinned: Vec<Key>,
}

clone_in_place!(Summary {
    modifiers,
    blocks,
    blocks_groups,
    runs,
    ends,
    flips,
    is_received,
    pinned
});
blank!(Summary);

/// All that a client knows of a run of a server ability.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ServerRun {
    pub(crate) key: Key,
    pub(crate) grant: Key,
    pub(crate) hears_input: bool,
    pub(crate) awaits_press: bool,
}

impl Summary {
    /// How often `tag` has come or gone. The count is odd while the tag is there.
    pub(crate) fn flips_of(&self, tag: Tag) -> u8 {
        self.find_flips(tag).map_or(0, |at| self.flips[at].1)
    }

    pub(crate) fn flip(&mut self, tag: Tag) {
        match self.find_flips(tag) {
            Ok(at) => self.flips[at].1 = self.flips[at].1.wrapping_add(1),
            Err(at) => self.flips.insert(at, (tag, 1)),
        }
    }

    fn find_flips(&self, tag: Tag) -> Result<usize, usize> {
        self.flips.binary_search_by_key(&tag.name(), |(known, _)| known.name())
    }
}

impl Body {
    #[inline]
    pub(crate) fn summary(&self) -> &Summary {
        &self.derived.summary
    }

    /// On a client, notes the effects that something hidden has switched.
    #[cfg(feature = "net")]
    pub(crate) fn pin_switched(&mut self) {
        let switched = self.effects.iter();
        let switched =
            switched.filter(|it| it.must_switch(&self.tags) || it.must_recount(&self.tags));
        let outranked = self.misranked().into_iter().map(|(key, _)| key);
        self.summary_mut().pinned = switched.map(|effect| effect.key).chain(outranked).collect();
    }

    pub(crate) fn summary_mut(&mut self) -> &mut Summary {
        self.derived.edit().summary.edit()
    }
}
