//! Why a save cannot be written or loaded.

use super::FORMAT_VERSION;
use crate::ability::grant::GrantError;
use crate::actor::validate::Contradiction;
use crate::id::{ActorId, NameClash, NameError, StaleActor};
use crate::tag::TagError;

/// A save could not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// A value refused to be serialized, or a load would not give it back as it is.
    #[error("cannot save {}: {problem}", whereabouts(*actor, place))]
    #[non_exhaustive]
    Unsaveable {
        /// Who has the value, if an actor does.
        actor: Option<ActorId>,
        /// The way to the value, such as `state.Inventory.owner`. It is empty for a whole actor.
        place: String,
        /// What is wrong with it.
        problem: String,
    },
    /// It would use a name that two declarations share, so a load could not tell which is meant.
    #[error("cannot save: {0}")]
    NameClash(NameClash),
    /// It would be over the size that a load takes.
    #[error(
        "the save would have {size} bytes, over the limit of {limit}; raise that with \
         `save_with_size_limit` and `LoadOptions::with_size_limit`"
    )]
    #[non_exhaustive]
    TooLarge {
        /// Its size in bytes.
        size: u64,
        /// The limit.
        limit: u64,
    },
    /// An ability's own code asked for the save, while its state was in use.
    #[error("cannot save from inside an ability; emit a message, and save after the step")]
    InsideAbility,
}

fn whereabouts(actor: Option<ActorId>, place: &str) -> String {
    let owner = actor.map_or_else(|| "the system".into(), |actor| actor.to_string());
    if place.is_empty() { owner } else { format!("`{place}` of {owner}") }
}

const CURE: &str = "if it is gone for good, list it with `LoadOptions::removed`";

/// A save could not be loaded. The system is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not begin as a save does.
    #[error("this is not a save")]
    NotASave,
    /// The bytes end early.
    #[error("the save is cut short")]
    Truncated,
    /// The integrity check failed, or more bytes follow the save.
    #[error("the save is corrupt")]
    Corrupt,
    /// It is over [`LoadOptions::with_size_limit`](super::LoadOptions::with_size_limit).
    #[error("the save has {size} bytes, over the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// Its size in bytes.
        size: u64,
        /// The limit.
        limit: u64,
    },
    /// A later version of Prowess wrote it.
    #[error("the save has format version {version}, and this build reads up to {FORMAT_VERSION}")]
    #[non_exhaustive]
    Newer {
        /// Its format version.
        version: u32,
    },
    /// An actor's save was given to `load`, or a system's to `load_actor`.
    #[error("use `load` for what `save` wrote, and `load_actor` for what `save_actor` wrote")]
    WrongKind,
    /// A value does not have the form that its type needs.
    #[error("the save cannot be read at `{place}`: {problem}")]
    #[non_exhaustive]
    Malformed {
        /// The way to the value.
        place: String,
        /// What is wrong with it.
        problem: String,
    },
    /// Its ids, counts or times contradict each other.
    #[error("the save contradicts itself: {problem}")]
    #[non_exhaustive]
    Contradictory {
        /// The actor, by the id that it was saved with, if the fault is in one.
        actor: Option<ActorId>,
        /// What does not hold.
        problem: &'static str,
    },
    /// It names a tag that this build does not know.
    #[error("{error}; {CURE} (at `{place}`)")]
    #[non_exhaustive]
    UnknownTag {
        /// The way to the tag.
        place: String,
        /// Why it was not found.
        error: TagError,
    },
    /// It names an ability, effect, attribute, feature or type that this build does not know.
    #[error("{error}; {CURE} (at `{place}`)")]
    #[non_exhaustive]
    UnknownName {
        /// The way to the name.
        place: String,
        /// Why it was not found.
        error: NameError,
    },
    /// It was made with packs that the system lacks, and names something that is unknown.
    #[error(
        "the save was made with {}, or drop what is missing with `LoadOptions::drop_unknown` \
         (`{name}` is unknown)",
        missing_packs(packs)
    )]
    #[non_exhaustive]
    MissingPacks {
        /// The packs' names.
        packs: Vec<String>,
        /// The first name that was not found.
        name: String,
    },
    /// A game feature was on that neither the options nor the system has.
    #[error(
        "the game feature `{name}` was on; give it with `LoadOptions::with_game_feature`, or {CURE}"
    )]
    #[non_exhaustive]
    UnknownGameFeature {
        /// Its name.
        name: String,
    },
    /// It uses a name that two declarations of this build share.
    #[error(transparent)]
    NameClash(NameClash),
    /// A set in the options could not be granted.
    #[error("the set `{name}` cannot be granted: {error}")]
    #[non_exhaustive]
    InvalidSet {
        /// The set's name.
        name: &'static str,
        /// What is wrong with it.
        error: GrantError,
    },
    /// So much would have to be dropped that the work is out of proportion to the save's size.
    #[error("the save has too much that must be dropped")]
    TooManyLosses,
}

fn missing_packs(packs: &[String]) -> String {
    let (noun, verb, pronoun) =
        if packs.len() == 1 { ("pack", "is", "it") } else { ("packs", "are", "them") };
    let names = packs.join("` and `");
    format!(
        "the {noun} `{names}`, which {verb} not loaded; call `set_content` with {pronoun} first"
    )
}

impl From<Contradiction> for LoadError {
    fn from(Contradiction(problem): Contradiction) -> Self {
        Self::Contradictory { actor: None, problem }
    }
}

impl Contradiction {
    pub(super) fn within(self, actor: ActorId) -> LoadError {
        LoadError::Contradictory { actor: Some(actor), problem: self.0 }
    }
}
