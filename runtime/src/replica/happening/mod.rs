//! What has happened to an actor, which no later state would show.

mod packed;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::packed::{Amount, Change, Source};
use super::codec::EncodeError;
use super::rules::{Audience, Rules};
use crate::attribute::Attribute;
use crate::cue::{Cue, CuePhase};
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

/// As a client is sent it, beside the actor that it happened to.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Happening {
    Cue(OneOff),
    CueAt(OneOff, [f32; 3]),
    Hit(Hit),
    HitOf(AbilityRef, Hit),
    Event(GameplayEvent),
    Message { run: Key, ordinal: u32, message: Data },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct OneOff {
    tag: Tag,
    source: Source,
    magnitude: Amount,
    key: [u8; 4],
}

impl OneOff {
    pub(crate) fn cue(&self, actor: ActorId, place: Option<[f32; 3]>) -> Cue {
        let cue = Cue::lasting(actor, self.tag, Key(u32::from_le_bytes(self.key).into()));
        let (source, magnitude) = (self.source.get(actor), self.magnitude.into());
        Cue { phase: CuePhase::Executed, source, magnitude, place, ..cue }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hit {
    effect: EffectRef,
    source: Source,
    changes: SmallVec<[Change; 2]>,
}

impl Hit {
    pub(crate) fn event(&self, actor: ActorId, ability: Option<AbilityRef>) -> Event {
        let changes: SmallVec<[HitChange; 4]> = self.changes.iter().map(|&it| it.into()).collect();
        let (source, changes) = (self.source.get(actor), HitChanges::new(&changes));
        Event::Hit { actor, effect: self.effect, ability, source, changes }
    }
}

/// What a server has noted, before anything in it is hidden.
pub(crate) struct Noted(Note);

impl Noted {
    /// Takes all that has happened since the last call. Those of each kind come oldest first.
    pub(crate) fn take_all(system: &mut AbilitySystem) -> Vec<Self> {
        system.copy_cues();
        let notes = system.serving_mut().into_iter().flat_map(|serving| serving.notes.drain(..));
        notes.map(Self).collect()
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
        (audience, of_source): Sight,
        rules: &Rules,
    ) -> Result<Option<Vec<u8>>, EncodeError> {
        let Some(shown) = self.shown(audience, of_source, rules) else { return Ok(None) };
        let data = match &shown {
            Happening::Event(event) => event.data(),
            Happening::Message { message, .. } => Some(message),
            _ => None,
        };
        let Some(data) = data else { return rules.codec.encode(&shown, "Event").map(Some) };
        let bytes = rules.capture_filter(self.actor(), audience).scope(|| {
            rules.codec.check_data(data)?;
            rules.codec.encode(&shown, data.declaration.name)
        })?;
        if bytes.len() <= MAX_BYTES { Ok(Some(bytes)) } else { Err(EncodeError::TooLarge) }
    }

    fn shown(
        &self,
        audience: Audience,
        of_source: Option<Audience>,
        rules: &Rules,
    ) -> Option<Happening> {
        match self.0 {
            Note::Cue(cue) => {
                let Cue { actor, tag, source, magnitude, place, key, .. } =
                    rules.show_cue(cue, audience)?;
                let (source, key) = (Source::new(source, actor), (key.0 as u32).to_le_bytes());
                let cue = OneOff { tag, source, magnitude: magnitude.into(), key };
                Some(match place {
                    Some(place) => Happening::CueAt(cue, place),
                    None => Happening::Cue(cue),
                })
            }
            Note::Hit { actor, effect, ability, source, ref changes } => {
                let is_shown = |it: &HitChange| {
                    let audience = if it.on_source { of_source } else { Some(audience) };
                    audience.is_some_and(|audience| shows(it.attribute, audience))
                };
                let wrote_shown = changes.written().any(|change| is_shown(&change));
                let changes = changes.iter().filter(is_shown).map(Change::from).collect();
                let hit = Hit { effect, source: Source::new(source, actor), changes };
                shows_hit(effect.0.definition(), wrote_shown, audience, rules).then(
                    || match ability.filter(|&ability| rules.shows_ability(ability, audience)) {
                        Some(ability) => Happening::HitOf(ability, hit),
                        None => Happening::Hit(hit),
                    },
                )
            }
            Note::Event { ref event, .. } => {
                let is_shown =
                    audience >= Audience::Owner && rules.shows_tag(event.tag(), audience);
                is_shown.then(|| Happening::Event(event.clone()))
            }
            Note::Message { to, run, ordinal, ref message, .. } => (audience >= to.into())
                .then(|| Happening::Message { run, ordinal, message: message.clone() }),
        }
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
