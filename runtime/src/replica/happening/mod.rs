//! What has happened to an actor, which no later state would show.

mod wire;

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::codec::{Codec, EncodeError};
use super::rules::{Audience, Rules};
use crate::attribute::Attribute;
use crate::cue::Cue;
use crate::effect::EffectDef;
use crate::event::{Event, HitChange, HitChanges};
use crate::id::data::Data;
use crate::id::{AbilityRef, ActorId, EffectRef, Key};
use crate::system::{AbilitySystem, Note};
use crate::tag::Tag;
use crate::trigger::GameplayEvent;

/// The most bytes in a message or a gameplay event.
const MAX_BYTES: usize = 1 << 16;

/// A client's audience of an actor and, if it sees that, of the source.
pub(crate) type Sight = (Audience, Option<Audience>);

/// As a client is sent it.
pub(crate) enum Happening {
    Cue(Cue),
    /// With its effect's cue, if it has one that is shown.
    Hit(Hit, Option<Cue>),
    Ordered(Ordered),
}

pub(crate) struct Hit {
    effect: EffectRef,
    ability: Option<AbilityRef>,
    source: Option<ActorId>,
    changes: SmallVec<[HitChange; 4]>,
}

impl Hit {
    pub(crate) fn event(&self, actor: ActorId) -> Event {
        let Self { effect, ability, source, ref changes } = *self;
        Event::Hit { actor, effect, ability, source, changes: HitChanges::new(changes) }
    }
}

/// What may hold a value of the game's.
#[derive(Serialize, Deserialize)]
pub(crate) enum Ordered {
    Event(GameplayEvent),
    Message { run: Key, ordinal: u32, message: Data },
}

/// What a server has noted, before anything in it is hidden. A hit has its cue with it, since the
/// two say much the same.
pub(crate) struct Noted(Note, Option<Cue>);

impl Noted {
    /// Takes all that has happened since the last call. Those of each kind come oldest first.
    pub(crate) fn take_all(system: &mut AbilitySystem, rules: &Rules) -> Vec<Self> {
        system.copy_cues();
        let notes = system.serving_mut().into_iter().flat_map(|serving| serving.notes.drain(..));
        let mut all: Vec<_> = notes.map(|note| Some(Self(note, None))).collect();
        let mut cues = BTreeMap::<_, VecDeque<usize>>::new();
        for (at, noted) in all.iter().enumerate() {
            if let Some(Self(Note::Cue(cue), _)) = noted {
                cues.entry((cue.actor, cue.source, cue.tag)).or_default().push_back(at);
            }
        }
        for at in 0..all.len() {
            let name = all[at].as_ref().and_then(|noted| noted.cue_of_hit(rules));
            if let Some(found) = name.and_then(|name| cues.get_mut(&name)?.pop_front())
                && let (Some(Self(Note::Cue(cue), _)), Some(hit)) =
                    (all[found].take(), &mut all[at])
            {
                hit.1 = Some(cue);
            }
        }
        all.into_iter().flatten().collect()
    }

    /// Only a hit that everyone is shown takes a cue, so that a hidden one changes no byte.
    fn cue_of_hit(&self, rules: &Rules) -> Option<(ActorId, Option<ActorId>, Tag)> {
        let Hit { effect, source, .. } = self.shown_hit((Audience::Everyone, None), rules)?;
        Some((self.actor(), source, wire::cue_of(effect)?))
    }

    /// Whom it happened to. Only clients that see this actor are sent it.
    pub(crate) fn actor(&self) -> ActorId {
        match self.0 {
            Note::Cue(Cue { actor, .. })
            | Note::Hit { actor, .. }
            | Note::Event { actor, .. }
            | Note::Message { actor, .. } => actor,
        }
    }

    /// Who caused it. For this actor's owner it goes first, as it does for the other's.
    pub(crate) fn source(&self) -> Option<ActorId> {
        match self.0 {
            Note::Cue(Cue { source, .. }) | Note::Hit { source, .. } => source,
            Note::Event { .. } | Note::Message { .. } => None,
        }
    }

    /// Whether every client that may see it must be sent it in order, and before cosmetic ones.
    pub(crate) fn is_ordered(&self) -> bool {
        matches!(self.0, Note::Event { .. } | Note::Message { .. })
    }

    /// Whether those who see its source are sent more than those who do not.
    pub(crate) fn shows_source(&self) -> bool {
        let Note::Hit { changes, .. } = &self.0 else { return false };
        changes.written().any(|it| it.on_source && shows(it.attribute, Audience::Everyone))
    }

    /// The bytes of the [`Happening`] that a client is sent, if it is sent any.
    pub(crate) fn encode(
        &self,
        sight: Sight,
        rules: &Rules,
        codec: &Codec,
    ) -> Result<Option<Vec<u8>>, EncodeError> {
        let Some(shown) = self.shown(sight, rules) else { return Ok(None) };
        let data = match &shown {
            Happening::Ordered(Ordered::Event(event)) => event.data(),
            Happening::Ordered(Ordered::Message { message, .. }) => Some(message),
            _ => None,
        };
        let encode = |name| shown.encode(self.actor(), codec, name);
        let Some(data) = data else { return encode("Event").map(Some) };
        let bytes = rules.capture_filter(self.actor(), sight.0).scope(|| {
            codec.check_data(data)?;
            encode(data.declaration.name)
        })?;
        if bytes.len() <= MAX_BYTES { Ok(Some(bytes)) } else { Err(EncodeError::TooLarge) }
    }

    fn shown(&self, sight @ (audience, _): Sight, rules: &Rules) -> Option<Happening> {
        let ordered = match self.0 {
            Note::Cue(cue) => return rules.show_cue(cue, audience).map(Happening::Cue),
            Note::Hit { .. } => {
                let cue = self.1.and_then(|cue| rules.show_cue(cue, audience));
                return self.shown_hit(sight, rules).map(|hit| Happening::Hit(hit, cue));
            }
            Note::Event { ref event, .. } => {
                let is_shown =
                    audience >= Audience::Owner && rules.shows_tag(event.tag(), audience);
                is_shown.then(|| Ordered::Event(event.clone()))
            }
            Note::Message { to, run, ordinal, ref message, .. } => (audience >= to.into())
                .then(|| Ordered::Message { run, ordinal, message: message.clone() }),
        };
        ordered.map(Happening::Ordered)
    }

    fn shown_hit(&self, (audience, of_source): Sight, rules: &Rules) -> Option<Hit> {
        let Note::Hit { effect, ability, source, ref changes, .. } = self.0 else { return None };
        let is_shown = |it: &HitChange| {
            let audience = if it.on_source { of_source } else { Some(audience) };
            audience.is_some_and(|audience| shows(it.attribute, audience))
        };
        let wrote_shown = changes.written().any(|change| is_shown(&change));
        shows_hit(effect.0.definition(), wrote_shown, audience, rules).then(|| Hit {
            effect,
            ability: ability.filter(|&ability| rules.shows_ability(ability, audience)),
            source,
            changes: changes.iter().filter(is_shown).collect(),
        })
    }
}

fn shows(attribute: Attribute, audience: Audience) -> bool {
    audience >= attribute.replication().into()
}

/// Unless the effect says who may know of it, a hit is shown if it is about a visible attribute and
/// the effect's name would give away no tag.
fn shows_hit(def: &EffectDef, wrote_shown: bool, audience: Audience, rules: &Rules) -> bool {
    if let Some(declared) = def.declared_audience() {
        return audience >= declared.into();
    }
    let is_sent_anyway = audience >= Audience::Owner && !def.is_instant();
    let has_secret = def.tags.iter().chain(def.grants).any(|&tag| !rules.shows_tag(tag, audience));
    (is_sent_anyway || !has_secret)
        && (wrote_shown || def.modified().any(|attribute| shows(attribute, audience)))
}
