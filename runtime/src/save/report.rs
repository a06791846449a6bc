//! What a load changed.

use std::collections::BTreeMap;
use std::fmt;

use crate::attribute::Attribute;
use crate::id::{AbilityRef, ActorId, EffectRef};

macro_rules! changes {
    ($($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty,)* } => $text:literal)*) => {
        /// One way in which what was loaded differs from what was saved. A rename is not one.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum LoadChange {
            $($(#[$meta])* #[non_exhaustive] $name { $($(#[$doc])* $field: $kind,)* },)*
        }

        impl fmt::Display for LoadChange {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$name { $($field),* } => write!(f, $text, $($field = $field),*),)*
                }
            }
        }
    };
}

changes! {
    /// Something was dropped because it used a name that is no longer declared.
    Dropped {
        /// Who had it.
        actor: ActorId,
        /// The name.
        name: String,
        /// The way to what was dropped, such as `body.effects`.
        place: String,
    } => "{actor}: dropped from `{place}` what used `{name}`"
    /// A field still had the value that its pack gave it, and took the one that the pack gives now.
    FieldChanged {
        /// Who has the value.
        actor: ActorId,
        /// The name of the ability or effect.
        definition: String,
        /// The field's name.
        field: String,
    } => "{actor}: `{field}` of `{definition}` took its new value"
    /// A type no longer has a field that was saved.
    FieldDropped {
        /// Who had the value.
        actor: ActorId,
        /// The way to the field, ending in its name.
        place: String,
    } => "{actor}: dropped the field `{place}`"
    /// An attribute set gained an attribute, or an ability set gained the attribute set.
    AttributeAdded {
        /// Who has the set.
        actor: ActorId,
        /// The attribute.
        attribute: Attribute,
    } => "{actor}: gained `{attribute}`"
    /// An attribute was taken back, since the ability set that gave it no longer does.
    AttributeRemoved {
        /// Who had it.
        actor: ActorId,
        /// The attribute.
        attribute: Attribute,
    } => "{actor}: lost `{attribute}`"
    /// An attribute has another value, because its range, its formula or an effect on it changed.
    AttributeChanged {
        /// Who has it.
        actor: ActorId,
        /// The attribute.
        attribute: Attribute,
        /// The current value that was saved.
        old: f32,
        /// The current value now.
        new: f32,
    } => "{actor}: `{attribute}` went from {old} to {new}"
    /// A set that the actor has gained an effect, which was applied.
    EffectAdded {
        /// Who has the set.
        actor: ActorId,
        /// The effect.
        effect: EffectRef,
    } => "{actor}: gained `{effect}`"
    /// An active effect was fitted to its edited declaration.
    EffectEdited {
        /// Whom it is on.
        actor: ActorId,
        /// The effect.
        effect: EffectRef,
    } => "{actor}: `{effect}` was fitted to its new declaration"
    /// An active effect was removed: it cannot last any more, the run that held it is gone, or its
    /// set no longer lists it.
    EffectRemoved {
        /// Whom it was on.
        actor: ActorId,
        /// The effect.
        effect: EffectRef,
    } => "{actor}: `{effect}` was removed"
    /// A grant or its run now follows the edited input, charges or granted tags of its ability.
    AbilityEdited {
        /// Who has it.
        actor: ActorId,
        /// The ability.
        ability: AbilityRef,
    } => "{actor}: `{ability}` was fitted to its new declaration"
    /// A set that the actor has gained an ability.
    AbilityAdded {
        /// Who has the set.
        actor: ActorId,
        /// The ability.
        ability: AbilityRef,
    } => "{actor}: gained `{ability}`"
    /// An ability was taken back, since the effect or set that gave it is gone or no longer gives it.
    AbilityRevoked {
        /// Who had it.
        actor: ActorId,
        /// The ability.
        ability: AbilityRef,
    } => "{actor}: lost `{ability}`"
    /// A run no longer fits its script, and was cancelled.
    RunCancelled {
        /// Whose it was.
        actor: ActorId,
        /// The ability.
        ability: AbilityRef,
    } => "{actor}: `{ability}` was cancelled"
    /// A passive's run no longer fits its script. It was cancelled, and starts again in the next
    /// `step` or `settle`.
    RunRestarted {
        /// Whose it was.
        actor: ActorId,
        /// The ability.
        ability: AbilityRef,
    } => "{actor}: `{ability}` starts again"
    /// The actor remembers a moment, such as a run's start, that would be before this system's
    /// tick 0. It is now tick 0. What is still to come is unchanged.
    PastShortened {
        /// The actor.
        actor: ActorId,
    } => "{actor}: moments before tick 0 were moved to tick 0"
    /// Every time was converted to another tick rate.
    TickRateConverted {
        /// The save's rate.
        old: u32,
        /// The system's.
        new: u32,
    } => "times were converted from {old} to {new} ticks a second"
    /// The save was made with a pack that the system lacks.
    PackMissing {
        /// The pack's name.
        name: String,
    } => "the pack `{name}` is not loaded"
    /// A game feature that was on is no longer defined, so it is off.
    GameFeatureDropped {
        /// Its name.
        name: String,
    } => "the game feature `{name}` is gone"
    /// The system has other tuning than the save, and keeps its own.
    TuningKept {} => "the tuning has changed"
}

/// All that a load dropped, restarted or converted. It is shown one change a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadReport {
    pub(super) changes: Vec<LoadChange>,
    pub(super) ids: BTreeMap<ActorId, ActorId>,
}

impl LoadReport {
    /// The changes to what was saved. An edit that rewrites none of it, such as a new cost or range,
    /// is not one, although the game goes on under the edited definition.
    pub fn changes(&self) -> &[LoadChange] {
        &self.changes
    }

    /// The id that a saved actor has now, or `None` if it was not in the save.
    pub fn new_id(&self, saved: ActorId) -> Option<ActorId> {
        self.ids.get(&saved).copied()
    }

    /// Each loaded actor's saved id, with the id that it has now.
    pub fn actors(&self) -> impl Iterator<Item = (ActorId, ActorId)> {
        self.ids.iter().map(|(&saved, &now)| (saved, now))
    }
}

impl fmt::Display for LoadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))
    }
}
