//! Events in words.

use std::fmt::{self, Display, Formatter};

use super::text::write_optional;
use crate::effect::RemovalReason;
use crate::event::{EndReason, Event};

/// Says what happened, but not to whom: that is [`Event::actor`].
impl Display for Event {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attached { .. } => f.write_str("got an avatar"),
            Self::Detached { .. } => f.write_str("lost its avatar"),
            Self::Spawned { instigator, .. } => write!(f, "spawned by {instigator}"),
            Self::Despawned { .. } => f.write_str("despawned"),
            Self::TagChanged { tag, old: 0, .. } => write!(f, "gained {tag}"),
            Self::TagChanged { tag, new: 0, .. } => write!(f, "lost {tag}"),
            Self::TagChanged { tag, old, new, .. } => write!(f, "{tag} count {old} -> {new}"),
            Self::AttributeChanged { attribute, old, new, source, .. } => {
                write!(f, "{attribute} {old} -> {new}")?;
                write_optional(f, " by ", *source)
            }
            Self::BaseChanged { attribute, old, new, .. } => {
                write!(f, "{attribute} base {old} -> {new}")
            }
            Self::EffectApplied { effect, source, .. } => {
                write!(f, "{effect} applied")?;
                write_optional(f, " by ", *source)
            }
            Self::EffectHit { effect, .. } => write!(f, "{effect} hit"),
            Self::Hit { effect, ability, source, changes, .. } => {
                write!(f, "hit by {effect}")?;
                write_optional(f, " of ", *ability)?;
                write_optional(f, " from ", *source)?;
                changes.iter().zip(0..).try_for_each(|(change, nth)| {
                    let (joint, whose) = (
                        if nth == 0 { ":" } else { "," },
                        if change.on_source { "the source's " } else { "" },
                    );
                    write!(f, "{joint} {whose}{} {:+}", change.attribute, change.amount)
                })
            }
            Self::StacksChanged { effect, old, new, .. } => {
                write!(f, "{effect} stacks {old} -> {new}")
            }
            Self::InhibitionChanged { effect, inhibited, .. } => {
                write!(f, "{effect} {}", if *inhibited { "inhibited" } else { "resumed" })
            }
            Self::EffectRemoved { effect, reason: RemovalReason::Expired, .. } => {
                write!(f, "{effect} expired")
            }
            Self::EffectRemoved { effect, .. } => write!(f, "{effect} removed"),
            Self::EffectBlocked { effect, by, .. } => write!(f, "{effect} blocked by {by}"),
            Self::AbilityGranted { ability, .. } => write!(f, "{ability} granted"),
            Self::AbilityRevoked { ability, .. } => write!(f, "{ability} revoked"),
            Self::AbilityStarted { ability, .. } => write!(f, "{ability} started"),
            Self::AbilityCommitted { ability, .. } => write!(f, "{ability} committed"),
            Self::AbilityEnded { ability, reason, .. } => {
                write!(f, "{ability} {}", ending(*reason))
            }
            Self::AbilityRefused { ability, refusal, .. } => {
                write!(f, "{ability} refused: {refusal}")
            }
            Self::ConfirmRefused { ability, .. } => write!(f, "{ability} refused a confirm"),
            Self::ChargeRestored { ability, .. } => write!(f, "{ability} regained a charge"),
            Self::TimelineStarted { timeline, .. } => write!(f, "timeline {timeline} started"),
            Self::TimelineStopped { timeline, .. } => write!(f, "timeline {timeline} stopped"),
            Self::TimelineRateChanged { timeline, rate, .. } => {
                write!(f, "timeline {timeline} at rate {rate}")
            }
            Self::TimeScaleChanged { old, new, .. } => write!(f, "time scale {old} -> {new}"),
            Self::LevelChanged { ability, level, .. } => write!(f, "{ability} at level {level}"),
            Self::Intercepted { amount, effect, by, .. } if *amount < 0.0 => {
                write!(f, "{by} added {} to {effect}", -amount)
            }
            Self::Intercepted { amount, effect, by, .. } => {
                write!(f, "{by} took {amount} off {effect}")
            }
            Self::Gameplay { event, .. } => {
                write!(f, "event {}", event.tag())?;
                write_optional(f, " from ", event.instigator())
            }
            Self::InitStateChanged { feature, new: to, .. } => write!(f, "{feature} entered {to}"),
            Self::NativeInput { tag, phase, value, .. } => {
                write!(f, "input {tag}: {phase:?} at {:?}", value.xyz())
            }
            Self::Fault { fault, .. } => write!(f, "fault: {fault}"),
        }
    }
}

fn ending(reason: EndReason) -> &'static str {
    match reason {
        EndReason::Finished => "finished",
        EndReason::Cancelled => "cancelled",
        EndReason::Aborted => "aborted",
        EndReason::Retriggered => "replaced by a new run",
        EndReason::Revoked => "ended with its grant",
        EndReason::Despawned => "ended with its actor",
        EndReason::Faulted => "ended by a fault",
        EndReason::Corrected => "ended by the server",
    }
}
