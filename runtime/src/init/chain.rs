//! Ordered chains of states, and single steps along them.

use std::fmt::Debug;

use crate::id::message::ConstMessage;
use crate::tag::support::TagNode;
use crate::tag::{Tag, Tagged};

/// The states of one `#[init_states]` enum, as tags, in order. There is at least one.
#[derive(Debug)]
pub struct InitChain {
    pub(crate) states: &'static [Tag],
    id: u64,
}

impl InitChain {
    /// Called by the macro. `origin` is the enum's full path.
    pub const fn new(origin: &str, states: &'static [Tag]) -> Self {
        Self { states, id: crate::id::hash::hash_name(origin) }
    }

    pub(crate) const fn is(&self, other: &Self) -> bool {
        self.id == other.id
    }

    pub(crate) fn position(&self, state: Tag) -> Option<usize> {
        self.states.iter().position(|&known| known == state)
    }

    /// Fails the constant unless `to` comes right after `from`.
    #[track_caller]
    pub const fn check_step(&self, from: usize, to: usize) {
        if to == from + 1 {
            return;
        }
        let (from_name, to_name) = (self.states[from].name(), self.states[to].name());
        let mut message = ConstMessage::new(&["`", from_name, "` to `", to_name, "` "]);
        if to > from {
            message.push(&["skips `", self.states[from + 1].name(), "`; take one step at a time"]);
        } else {
            let flaw = if to == from { "goes nowhere" } else { "goes backward" };
            message.push(&[flaw, "; a feature only moves on to the next state"]);
        }
        message.fail()
    }
}

/// A state of an ordered chain, with a tag such as `Init.Spawned`. `#[init_states]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a chain of init states",
    note = "put `#[init_states]` on the enum"
)]
pub trait InitState: Tagged + Copy + Ord + Debug + Send + Sync + 'static {
    #[doc(hidden)]
    const CHAIN: &'static InitChain;

    /// Every state of the chain, in order.
    const ALL: &'static [Self];

    /// The state's place in its chain, from 0.
    fn index(self) -> usize;

    /// The state that has this tag, if it is on this chain.
    fn from_tag(tag: Tag) -> Option<Self> {
        Self::CHAIN.position(tag).map(|index| Self::ALL[index])
    }
}

/// One step along a chain. `transition!` makes it, and refuses a skip or a reversal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition<S> {
    from: S,
}

impl<S: InitState> Transition<S> {
    /// The step out of `from`, or `None` for the chain's last state.
    pub fn leaving(from: S) -> Option<Self> {
        S::ALL.get(from.index() + 1).map(|_| Self { from })
    }

    #[doc(hidden)]
    pub const fn __new(from: S) -> Self {
        Self { from }
    }

    /// The state that it leaves.
    pub const fn from(self) -> S {
        self.from
    }

    /// The state that it enters.
    pub fn to(self) -> S {
        S::ALL[self.from.index() + 1]
    }
}

/// Stands in for a chain that a feature failed to name, so that the mistake gives one error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnknownChain;

impl Tagged for UnknownChain {
    const TAGS: &'static [Tag] = &[TagNode::new("Unknown", None).tag()];

    fn tag(&self) -> Tag {
        Self::TAGS[0]
    }
}

impl InitState for UnknownChain {
    const CHAIN: &'static InitChain = &InitChain::new("", Self::TAGS);
    const ALL: &'static [Self] = &[Self];

    fn index(self) -> usize {
        0
    }
}
