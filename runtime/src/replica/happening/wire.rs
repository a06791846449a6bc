//! The bytes of a happening. In a fight they are most of what a client is sent.
//!
//! A byte of flags comes first. If it is 0, an [`Ordered`](super::Ordered) follows. Otherwise the
//! source, the effect, the ability, the tag of a cue that has no hit, the cue's key, place and magnitude, and the hit's
//! changes follow, as far as the flags call for them.

use serde::Serialize;
use smallvec::SmallVec;

use super::{Happening, Hit};
use crate::cue::{Cue, CuePhase};
use crate::effect::EffectDef;
use crate::event::HitChange;
use crate::id::{ActorId, EffectRef, Key};
use crate::replica::codec::{Codec, EncodeError, NameKind};
use crate::tag::Tag;

const CUE: u8 = 1;
const HIT: u8 = 1 << 1;
const FROM_ITSELF: u8 = 1 << 2;
const ABILITY: u8 = 1 << 3;
const PLACE: u8 = 1 << 4;
/// The two bits from here say which of [`likely_magnitudes`] a cue has, or that it follows.
const MAGNITUDE_SHIFT: u8 = 5;
/// No client has an actor in a higher slot than these bits hold.
const SLOT_BITS: u32 = 20;

/// The cue that may travel with a hit of this effect.
pub(super) fn cue_of(effect: EffectRef) -> Option<Tag> {
    effect.0.definition::<EffectDef>().cues.first().copied()
}

fn likely_magnitudes(changes: &[HitChange]) -> [f32; 3] {
    let on_target = changes.iter().filter(|change| !change.on_source);
    let sum = on_target.fold(0.0, |sum, change| sum + change.amount);
    [0.0, sum, -sum]
}

/// An exact number as a varint. A whole one takes 1 to 4 bytes, and any other at most 5. The
/// bits of those are reversed, so that the zeros which end a number such as 7.5 cost nothing.
fn pack_amount(amount: f32) -> u64 {
    let whole = amount.abs() as u32;
    if whole < 1 << 24 && whole as f32 == amount.abs() {
        u64::from(whole) << 2 | u64::from(amount.is_sign_negative()) << 1
    } else {
        u64::from(amount.to_bits().reverse_bits()) << 1 | 1
    }
}

fn unpack_amount(bits: u64) -> f32 {
    match bits & 3 {
        0 => (bits >> 2) as f32,
        2 => -((bits >> 2) as f32),
        _ => f32::from_bits(((bits >> 1) as u32).reverse_bits()),
    }
}

/// 0 for no one, and otherwise 1 more than a slot below its generation.
fn pack_source(source: Option<ActorId>) -> u64 {
    let source = source.filter(|source| source.index() >> SLOT_BITS == 0);
    source
        .map_or(0, |it| 1 + (u64::from(it.generation().get() - 1) << SLOT_BITS | it.index() as u64))
}

fn unpack_source(bits: u64) -> Option<ActorId> {
    let bits = bits.checked_sub(1)?;
    let generation = u32::try_from((bits >> SLOT_BITS) + 1).ok()?.try_into().ok()?;
    Some(ActorId::new((bits % (1 << SLOT_BITS)) as u32, generation))
}

struct Writer<'a> {
    bytes: Vec<u8>,
    codec: &'a Codec,
}

impl Writer<'_> {
    /// Writes the value if there is one, and then sets `flag`.
    fn add(&mut self, flag: u8, value: Option<impl Serialize>) -> Result<(), EncodeError> {
        self.add_with(self.codec, flag, value)
    }

    fn add_with(
        &mut self,
        codec: &Codec,
        flag: u8,
        value: Option<impl Serialize>,
    ) -> Result<(), EncodeError> {
        let Some(value) = value else { return Ok(()) };
        self.bytes[0] |= flag;
        codec.append(&mut self.bytes, &value, "Event")
    }
}

impl Happening {
    /// `name` is what an error blames.
    pub(super) fn encode(
        &self,
        actor: ActorId,
        codec: &Codec,
        name: &'static str,
    ) -> Result<Vec<u8>, EncodeError> {
        let (source, hit, cue) = match self {
            Self::Ordered(ordered) => return codec.encode(&(0_u8, ordered), name),
            Self::Cue(cue) => (cue.source, None, Some(cue)),
            Self::Hit(hit, cue) => (hit.source, Some(hit), cue.as_ref()),
        };
        let changes = hit.map_or(&[][..], |hit| &hit.changes);
        let mut out = Writer { bytes: Vec::with_capacity(48), codec };
        out.bytes.push(if source == Some(actor) { FROM_ITSELF } else { 0 });
        out.add(0, (source != Some(actor)).then(|| pack_source(source)))?;
        out.add_with(codec.of_kind(NameKind::Effect), HIT, hit.map(|hit| hit.effect))?;
        out.add_with(codec.of_kind(NameKind::Ability), ABILITY, hit.and_then(|hit| hit.ability))?;
        if let Some(cue) = cue {
            out.add_with(codec.of_kind(NameKind::Tag), 0, hit.is_none().then_some(cue.tag))?;
            out.add(CUE, Some((cue.key.0 as u32).to_le_bytes()))?;
            out.add(PLACE, cue.place)?;
            let is_it = |likely: &f32| likely.to_bits() == cue.magnitude.to_bits();
            let likely = likely_magnitudes(changes).iter().position(is_it);
            out.bytes[0] |= (likely.unwrap_or(3) as u8) << MAGNITUDE_SHIFT;
            out.add(0, likely.is_none().then(|| pack_amount(cue.magnitude)))?;
        }
        for &HitChange { attribute, amount, on_source } in changes {
            out.add(0, Some((attribute, pack_amount(amount) << 1 | u64::from(on_source))))?;
        }
        Ok(out.bytes)
    }

    pub(crate) fn decode(mut bytes: &[u8], actor: ActorId, codec: &Codec) -> Option<Self> {
        let (flags, input) = (*bytes.split_off_first()?, &mut bytes);
        if flags == 0 {
            return codec.decode(input).map(Self::Ordered);
        }
        let has = |flag| flags & flag != 0;
        let source = if has(FROM_ITSELF) { Some(actor) } else { unpack_source(codec.take(input)?) };
        let [effects, abilities, tags] =
            [NameKind::Effect, NameKind::Ability, NameKind::Tag].map(|it| codec.of_kind(it));
        let effect = if has(HIT) { Some(effects.take(input)?) } else { None };
        let ability = if has(ABILITY) { Some(abilities.take(input)?) } else { None };
        let (mut cue, likely) = (None, usize::from(flags >> MAGNITUDE_SHIFT));
        if has(CUE) {
            let tag = effect.map_or_else(|| tags.take(input), cue_of)?;
            let key = Key(u32::from_le_bytes(codec.take(input)?).into());
            let place = if has(PLACE) { Some(codec.take(input)?) } else { None };
            let magnitude = if likely == 3 { unpack_amount(codec.take(input)?) } else { 0.0 };
            let (phase, plain) = (CuePhase::Executed, Cue::lasting(actor, tag, key));
            cue = Some(Cue { phase, source, magnitude, place, ..plain });
        }
        let Some(effect) = effect else { return cue.map(Self::Cue) };
        let mut changes = SmallVec::new();
        while !input.is_empty() {
            let (attribute, bits): (_, u64) = codec.take(input)?;
            let (amount, on_source) = (unpack_amount(bits >> 1), bits & 1 == 1);
            changes.push(HitChange { attribute, amount, on_source });
        }
        if let (Some(cue), Some(&magnitude)) = (&mut cue, likely_magnitudes(&changes).get(likely)) {
            cue.magnitude = magnitude;
        }
        Some(Self::Hit(Hit { effect, ability, source, changes }, cue))
    }
}
