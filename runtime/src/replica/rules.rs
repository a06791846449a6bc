//! The settings that a server shares with its clients.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::ability::AbilityDef;
use crate::attribute::Replication;
use crate::cue::Cue;
use crate::effect::CaptureFilter;
use crate::id::{AbilityRef, ActorId};
use crate::tag::Tag;
use crate::time::{ActorClock, Now, Span, millis, secs};

/// How late a command may be and still have its cooldown dated from its stamp.
pub(crate) const GRACE: Span = millis(250);
/// How far a client may run ahead of what it has heard from the server.
pub(crate) const MAX_LEAD: Span = secs(2.0);

/// A span in whole ticks, at least 1.
pub(crate) fn in_ticks(span: Span, rate: u32) -> u64 {
    let now = Now { tick: 0, turn: 0, rate, clock: ActorClock::UNSCALED };
    now.length(span).map_or(1, |length| now.elapsed(length).ticks().max(1))
}

/// Who is being sent something. Each audience sees all that the earlier ones see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Audience {
    Everyone,
    Owner,
    Server,
}

impl From<Replication> for Audience {
    fn from(replication: Replication) -> Self {
        match replication {
            Replication::Everyone => Self::Everyone,
            Replication::Owner => Self::Owner,
            Replication::Server => Self::Server,
        }
    }
}

/// The settings that both sides need.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rules {
    /// The least audience of each tag that has a rule, and of those under it.
    #[serde(deserialize_with = "creating_tags")]
    pub(crate) tags: Arc<BTreeMap<Tag, Audience>>,
    pub(crate) states: Arc<BTreeMap<String, Audience>>,
    pub(crate) patience: Span,
    pub(crate) timeout: Span,
    pub(crate) send_interval: Span,
    /// For the transport, which sets it.
    pub(crate) datagram_size: u16,
}

/// A rule may name a tag of a pack that is not yet in force.
fn creating_tags<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Arc<BTreeMap<Tag, Audience>>, D::Error> {
    let rules = BTreeMap::<String, Audience>::deserialize(input)?.into_iter();
    let rules = rules.map(|(name, audience)| Tag::create(&name).map(|tag| (tag, audience)));
    rules.collect::<Result<_, _>>().map(Arc::new).map_err(D::Error::custom)
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            tags: Arc::default(),
            states: Arc::default(),
            patience: secs(30.0),
            timeout: secs(10.0),
            send_interval: millis(50),
            datagram_size: 0,
        }
    }
}

impl Rules {
    pub(crate) fn shows_tag(&self, tag: Tag, audience: Audience) -> bool {
        tag.lineage().find_map(|tag| self.tags.get(&tag)).is_none_or(|&least| audience >= least)
    }

    /// An ability is hidden with any tag that describes it or that it grants.
    pub(crate) fn shows_ability(&self, ability: AbilityRef, audience: Audience) -> bool {
        let def: &AbilityDef = ability.0.definition();
        def.tags.iter().chain(def.grants).all(|&tag| self.shows_tag(tag, audience))
    }

    /// Shows only what specs captured of an owner's own actor, and of that only what it may see.
    pub(crate) fn capture_filter(&self, actor: ActorId, audience: Audience) -> CaptureFilter {
        let rules = self.clone();
        CaptureFilter {
            source: (audience == Audience::Owner).then_some(actor),
            shows_abilities: false,
            shows_tag: Box::new(move |tag| rules.shows_tag(tag, audience)),
            shows_attribute: Box::new(move |it| audience >= it.replication().into()),
        }
    }

    /// The cue as an audience is sent it, if it is.
    pub(crate) fn show_cue(&self, cue: Cue, audience: Audience) -> Option<Cue> {
        let magnitude = if audience >= cue.replication.into() { cue.magnitude } else { 0.0 };
        self.shows_tag(cue.tag, audience).then_some(Cue { magnitude, ..cue })
    }

    pub(crate) fn shows_state(&self, name: &str, audience: Audience) -> bool {
        audience >= self.states.get(name).copied().unwrap_or(Audience::Owner)
    }
}
