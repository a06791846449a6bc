//! The game's side of an ability.

use std::any::Any;

use super::Script;
use super::context::{AbilityContext, RunContext};
use super::reminders::{DeclaredAbility, NoActivate, Scripted};
use crate::ability::grant::Grant;
use crate::ability::{Granted, Instance};
use crate::actor::AbilityView;
use crate::attribute::Attribute;
use crate::event::EndReason;
use crate::id::ActorId;
use crate::system::AbilitySystem;
use crate::tag::Tag;
use crate::target::{Game, part};
use crate::trigger::GameplayEvent;

/// What an ability does. Declare the struct with `#[ability]`, and implement this under `#[script]`
/// with an `async fn activate`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an ability with a script",
    note = "declare it with `#[ability]` and write `#[script] impl Ability for {Self}`; to grant one that has fields, give their values"
)]
pub trait Ability: DeclaredAbility {
    /// The script at its start. `#[script]` writes this from `async fn activate`.
    fn script() -> impl Script<Self>;

    /// `#[script]` clears it where it can see that nothing calls `commit`.
    #[doc(hidden)]
    const __MAY_COMMIT: bool = true;

    /// `#[script]` sets it where it sees a call of `spawn`, so that a server leases ids beforehand.
    #[doc(hidden)]
    const __SPAWNS: bool = false;

    /// Lets rustc say that `#[script]` is missing. Nothing calls it.
    #[doc(hidden)]
    fn activate(&mut self, _: &mut AbilityContext<'_>) -> impl Scripted {
        NoActivate
    }

    /// A check of the game's own, made after costs and tags. The error is the reason, as a tag.
    ///
    /// # Errors
    /// If the ability should not start.
    fn can_activate(&self, cx: &CheckContext<'_>) -> Result<(), Tag> {
        let _ = cx;
        Ok(())
    }

    /// Runs once when a run ends, however it ends, before what it holds is released.
    fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason) {
        let _ = (cx, reason);
    }
}

/// What [`Ability::can_activate`] can read.
pub struct CheckContext<'a> {
    pub(crate) system: &'a AbilitySystem,
    pub(crate) game: &'a dyn Game,
    pub(crate) actor: ActorId,
    pub(crate) grant: &'a Granted,
    pub(crate) event: Option<&'a GameplayEvent>,
}

debug_fields!(CheckContext { actor, event });

impl<'a> CheckContext<'a> {
    /// The ability's owner.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// The item that the ability was granted with.
    pub fn item(&self) -> Option<ActorId> {
        self.grant.item
    }

    /// The event that would start it.
    pub fn event(&self) -> Option<&'a GameplayEvent> {
        self.event
    }

    /// Whether the owner has `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.system.has_tag(self.actor, tag)
    }

    /// One of the owner's attributes, read for the ability's tags, or 0 if it lacks it.
    pub fn value(&self, attribute: Attribute) -> f32 {
        self.system.value_for(self.actor, attribute, self.grant).unwrap_or(0.0)
    }

    /// The current value of one of the item's attributes, or 0 if there is none.
    pub fn item_value(&self, attribute: Attribute) -> f32 {
        self.item().and_then(|item| self.system.value(item, attribute).ok()).unwrap_or(0.0)
    }

    /// The whole system.
    pub fn system(&self) -> &'a AbilitySystem {
        self.system
    }

    /// Where an actor is, if the game knows.
    pub fn position_of(&self, actor: ActorId) -> Option<[f32; 3]> {
        self.system.position_of(actor, self.game)
    }

    /// A part of the game, if the game lends one of this type.
    pub fn game<T: Any>(&self) -> Option<&'a T> {
        part(self.game)
    }
}

impl Grant {
    /// The ability at level 1, with its declared input.
    pub fn new<A: Ability>(ability: A) -> Self {
        Self(Granted::new(A::DECLARATION.definition(), Some(Instance::new(ability))))
    }
}

impl<A: Ability> From<A> for Grant {
    fn from(ability: A) -> Self {
        Self::new(ability)
    }
}

impl<'a> AbilityView<'a> {
    /// Its fields, if it is an `A`. A script reads its own through `self`.
    pub fn fields<A: Ability>(self) -> Option<&'a A> {
        self.grant.instance.as_ref()?.0.fields().downcast_ref()
    }
}
