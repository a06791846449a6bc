//! What the system reports, with the reasons and errors that its reports carry.
//!
//! They stand before `effect` and `ability`, so that the rules there write events directly.

mod error;
mod fault;
mod hit;
mod queue;
mod reason;
mod refusal;

pub use error::{EffectError, MagnitudeError, StaleEffect, TimerError};
pub use fault::{Fault, SendError};
pub(crate) use hit::HitPool;
pub use hit::{HitChange, HitChanges};
pub(crate) use queue::EventQueue;
pub use reason::{EndReason, RemovalReason};
pub use refusal::{Price, Refusal};

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::attribute::Attribute;
use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, FeatureRef, GrantId, RunId};
use crate::input::{AxisValue, InputPhase};
use crate::tag::Tag;
use crate::time::Span;
use crate::trigger::GameplayEvent;

macro_rules! events {
    ($($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty,)* })*) => {
        /// Something that happened, read with [`take_events`](crate::AbilitySystem::take_events).
        ///
        /// Events come in the order in which they happened, so the ids in one may be stale by now.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[non_exhaustive]
        #[repr(u8)] // A plain tag is quicker to test than one that is packed into a field.
        pub enum Event {
            $(
                $(#[$meta])*
                #[non_exhaustive]
                $name {
                    /// Whom it happened to.
                    actor: ActorId,
                    $($(#[$doc])* $field: $kind,)*
                },
            )*
            /// Something went wrong where no call could return an error. The system is whole.
            #[non_exhaustive]
            #[serde(skip)]
            Fault {
                /// Whom it happened to, if anyone.
                actor: Option<ActorId>,
                /// What went wrong.
                fault: Arc<Fault>,
            },
        }

        impl Event {
            /// Whom it happened to. Only a fault may concern no one.
            #[inline]
            pub fn actor(&self) -> Option<ActorId> {
                match *self {
                    $(Self::$name { actor, .. })|* => Some(actor),
                    Self::Fault { actor, .. } => actor,
                }
            }
        }
    };
}

events! {
    /// The actor got a new avatar after it was spawned.
    Attached {}
    /// The actor lost its avatar.
    Detached {}
    /// The actor is gone.
    Despawned {}
    /// A tag's count changed. Its ancestors' changes follow.
    TagChanged {
        /// The tag.
        tag: Tag,
        /// The count before: 0 if the tag is new.
        old: u32,
        /// The count now: 0 if the tag is gone.
        new: u32,
    }
    /// An attribute's current value changed.
    AttributeChanged {
        /// The attribute.
        attribute: Attribute,
        /// The value before.
        old: f32,
        /// The value now.
        new: f32,
        /// The source of the effect or cost that changed it.
        source: Option<ActorId>,
    }
    /// An attribute's base changed, but an override or its range kept its current value as it was.
    BaseChanged {
        /// The attribute.
        attribute: Attribute,
        /// The base before.
        old: f32,
        /// The base now.
        new: f32,
    }
    /// An effect was applied, or added to its stack.
    EffectApplied {
        /// Which effect.
        effect: EffectRef,
        /// Its handle, stale already if it is instant.
        id: EffectId,
        /// Who applied it.
        source: Option<ActorId>,
    }
    /// A periodic effect hit. A client predicts this; [`Event::Hit`] has the amounts.
    EffectHit {
        /// Which effect.
        effect: EffectRef,
        /// Its handle.
        id: EffectId,
        /// Who applied it.
        source: Option<ActorId>,
    }
    /// An effect that stays gained or lost stacks.
    StacksChanged {
        /// Which effect.
        effect: EffectRef,
        /// Its handle.
        id: EffectId,
        /// The stacks before.
        old: u32,
        /// The stacks now.
        new: u32,
    }
    /// Tags or a stronger rival switched an effect off, or it is on again.
    InhibitionChanged {
        /// Which effect.
        effect: EffectRef,
        /// Its handle.
        id: EffectId,
        /// Whether it is off now.
        inhibited: bool,
    }
    /// A lasting effect ended.
    EffectRemoved {
        /// Which effect.
        effect: EffectRef,
        /// Its handle.
        id: EffectId,
        /// Why.
        reason: RemovalReason,
    }
    /// Immunity or an interceptor refused an effect.
    EffectBlocked {
        /// The effect that was refused.
        effect: EffectRef,
        /// The effect that refused it.
        by: EffectRef,
        /// Who tried to apply it.
        source: Option<ActorId>,
    }
    /// The actor was given an ability.
    AbilityGranted {
        /// Which ability.
        ability: AbilityRef,
        /// Its handle.
        grant: GrantId,
    }
    /// An ability was taken back.
    AbilityRevoked {
        /// Which ability.
        ability: AbilityRef,
        /// Its handle.
        grant: GrantId,
    }
    /// A run began. Exactly one `AbilityEnded` follows.
    AbilityStarted {
        /// Which ability.
        ability: AbilityRef,
        /// The run.
        run: RunId,
    }
    /// A run paid its costs, started its cooldowns, or both.
    AbilityCommitted {
        /// Which ability.
        ability: AbilityRef,
        /// The run.
        run: RunId,
    }
    /// A run ended, and has released all that it held.
    AbilityEnded {
        /// Which ability.
        ability: AbilityRef,
        /// The run.
        run: RunId,
        /// Why.
        reason: EndReason,
    }
    /// An ability's cooldown gave a charge back.
    ChargeRestored {
        /// Which ability.
        ability: AbilityRef,
    }
    /// A run began a timeline: play its animation.
    TimelineStarted {
        /// How fast it plays.
        rate: f32,
        /// The timeline's name.
        timeline: Tag,
        /// The run that plays it.
        run: RunId,
        /// How far in it starts, if not at its beginning.
        start: Option<Span>,
    }
    /// A gameplay event was sent to the actor.
    Gameplay {
        /// The event.
        event: GameplayEvent,
    }
    /// A feature entered an init state.
    InitStateChanged {
        /// The feature.
        feature: FeatureRef,
        /// The tag of the state that it left, if it had one.
        old: Option<Tag>,
        /// The tag of the state that it entered.
        new: Tag,
    }
    /// An action with a native binding began, moved or ended.
    NativeInput {
        /// The input tag.
        tag: Tag,
        /// What the action did.
        phase: InputPhase,
        /// Its axes.
        value: AxisValue,
    }
    /// A targeter refused a confirm or a claim. Its wait stays open if the confirm can be tried
    /// again, and otherwise fails.
    ConfirmRefused {
        /// Which ability.
        ability: AbilityRef,
        /// The run that is aiming.
        run: RunId,
    }
    /// An instant or periodic effect hit. A client has it only from the server, never from
    /// prediction, so its amounts are real.
    Hit {
        /// Which effect.
        effect: EffectRef,
        /// The ability whose script made the effect's spec, or that of the effect that it follows.
        ability: Option<AbilityRef>,
        /// Who applied it.
        source: Option<ActorId>,
        /// What it changed.
        changes: HitChanges,
    }
    /// A timeline stopped short of its end, and no other took its place: stop its animation.
    TimelineStopped {
        /// The timeline's name.
        timeline: Tag,
        /// The run that played it.
        run: RunId,
    }
    /// An interceptor changed the size of a hit's write. Only the authority has this event.
    Intercepted {
        /// How much it took off. It is negative if it made the write larger.
        amount: f32,
        /// The effect that hit.
        effect: EffectRef,
        /// The effect that intercepted it.
        by: EffectRef,
        /// Who applied the effect that hit.
        source: Option<ActorId>,
    }
    /// The actor's time runs at another speed: so should its animations and its movement.
    TimeScaleChanged {
        /// The scale before.
        old: f32,
        /// The scale now.
        new: f32,
    }
    /// A playing timeline goes on at another rate.
    TimelineRateChanged {
        /// How fast it plays now.
        rate: f32,
        /// The timeline's name.
        timeline: Tag,
        /// The run that began it.
        run: RunId,
    }
    /// A grant has another level, and so have the effects that its runs hold.
    LevelChanged {
        /// The level now.
        level: f32,
        /// Which ability.
        ability: AbilityRef,
        /// Its handle.
        grant: GrantId,
    }
    /// A script made the actor. A client has this once for each spawn, whether it predicts it or not.
    Spawned {
        /// The actor that is credited with what it does.
        instigator: ActorId,
    }
    // Skipped variants come last, or formats that number variants would misread those after them.
    /// Input or a trigger asked for an ability that could not start, or a script gave up on a refusal.
    #[serde(skip)]
    AbilityRefused {
        /// Which ability.
        ability: AbilityRef,
        /// The first reason.
        refusal: Refusal,
    }
}
