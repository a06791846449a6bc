//! Which actors may be targeted.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Attitude, Scene};
use crate::id::ActorId;
use crate::tag::{HasTags, OwnedTagQuery, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum SelfRule {
    Any,
    NotSelf,
    OnlySelf,
}

/// A condition on actors: a rule about the ability's owner, teams and tags. All parts must hold.
///
/// A despawned actor passes no filter, inverted or not, and neither does a spawn with no body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Filter {
    self_rule: SelfRule,
    /// Empty allows all, without asking the game.
    attitudes: SmallVec<[Attitude; 3]>,
    required: SmallVec<[Tag; 2]>,
    forbidden: SmallVec<[Tag; 2]>,
    query: Option<Box<OwnedTagQuery>>,
    inverted: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self::others()
    }
}

impl Filter {
    const fn new(self_rule: SelfRule) -> Self {
        Self {
            self_rule,
            attitudes: SmallVec::new_const(),
            required: SmallVec::new_const(),
            forbidden: SmallVec::new_const(),
            query: None,
            inverted: false,
        }
    }

    /// Every actor, the owner too.
    pub const fn anyone() -> Self {
        Self::new(SelfRule::Any)
    }

    /// Every actor but the owner. This is the default.
    pub const fn others() -> Self {
        Self::new(SelfRule::NotSelf)
    }

    /// Only the owner.
    pub const fn only_self() -> Self {
        Self::new(SelfRule::OnlySelf)
    }

    /// The owner's enemies.
    pub fn enemies() -> Self {
        Self::others().attitude(Attitude::Enemy)
    }

    /// The owner's allies, without the owner.
    pub fn allies() -> Self {
        Self::others().attitude(Attitude::Ally)
    }

    /// Keeps to actors that the owner regards this way. Several calls allow any of their attitudes.
    pub fn attitude(mut self, attitude: Attitude) -> Self {
        if !self.attitudes.contains(&attitude) {
            self.attitudes.push(attitude);
        }
        self
    }

    /// Keeps to actors that have `tag`.
    pub fn with(mut self, tag: Tag) -> Self {
        self.required.push(tag);
        self
    }

    /// Keeps to actors that lack `tag`.
    pub fn without(mut self, tag: Tag) -> Self {
        self.forbidden.push(tag);
        self
    }

    /// Keeps to actors whose tags match `query`, in place of any earlier query.
    pub fn matching(self, query: impl Into<OwnedTagQuery>) -> Self {
        Self { query: Some(Box::new(query.into())), ..self }
    }

    /// Turns the whole result round.
    pub fn inverted(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }

    /// Whether `actor` passes.
    pub fn accepts(&self, scene: &Scene<'_>, actor: ActorId) -> bool {
        let Some(tags) = scene.tags(actor) else { return false };
        let by_identity = match self.self_rule {
            SelfRule::Any => true,
            SelfRule::NotSelf => actor != scene.actor(),
            SelfRule::OnlySelf => actor == scene.actor(),
        };
        let passes = by_identity
            && tags.has_all(&self.required)
            && !tags.has_any(&self.forbidden)
            && self.query.as_ref().is_none_or(|query| query.matches(tags))
            && (self.attitudes.is_empty() || self.attitudes.contains(&scene.attitude(actor)));
        passes != self.inverted && scene.is_tangible(actor)
    }
}

pub(super) static OTHERS: Filter = Filter::others();
