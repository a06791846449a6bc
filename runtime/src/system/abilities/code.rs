//! The game's side of an ability, and the box that holds it without its type.

use std::any::Any;
use std::task::Poll;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::end::{EndReason, Outcome};
use crate::ability::AbilityDef;
use crate::attribute::Attribute;
use crate::effect::refuse;
use crate::id::data::{Decode, NamedValue};
use crate::id::declaration::Declaration;
use crate::id::{AbilityRef, ActorId, DeclarationKind};
use crate::system::script::reminders::{DeclaredAbility, NoActivate, Scripted};
use crate::system::support::Version;
use crate::system::{AbilityContext, AbilitySystem, RunContext, Script};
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

    /// Spares calling `can_activate` and `end`. `#[script]` sets it where neither is written.
    #[doc(hidden)]
    const __LACKS_HOOKS: bool = false;

    /// `#[script]` clears it where it can see that nothing calls `commit`.
    #[doc(hidden)]
    const __MAY_COMMIT: bool = true;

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
    pub(super) system: &'a AbilitySystem,
    pub(super) game: &'a dyn Game,
    pub(super) actor: ActorId,
    pub(super) item: Option<ActorId>,
    pub(super) event: Option<&'a GameplayEvent>,
}

debug_fields!(CheckContext { actor, item, event });

impl<'a> CheckContext<'a> {
    /// The ability's owner.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// The item that the ability was granted with.
    pub fn item(&self) -> Option<ActorId> {
        self.item
    }

    /// The event that would start it.
    pub fn event(&self) -> Option<&'a GameplayEvent> {
        self.event
    }

    /// Whether the owner has `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.system.has_tag(self.actor, tag)
    }

    /// The current value of one of the owner's attributes, or 0 if it lacks it.
    pub fn value(&self, attribute: Attribute) -> f32 {
        self.system.value(self.actor, attribute).unwrap_or(0.0)
    }

    /// The current value of one of the item's attributes, or 0 if there is none.
    pub fn item_value(&self, attribute: Attribute) -> f32 {
        self.item.and_then(|item| self.system.value(item, attribute).ok()).unwrap_or(0.0)
    }

    /// The whole system.
    pub fn system(&self) -> &'a AbilitySystem {
        self.system
    }

    /// A part of the game, if the game lends one of this type.
    pub fn game<T: Any>(&self) -> Option<&'a T> {
        part(self.game)
    }
}

pub(crate) trait Code: Any + Send + Sync + erased_serde::Serialize {
    fn ability(&self) -> AbilityRef;
    fn lacks_hooks(&self) -> bool;
    fn restart(&mut self);
    fn resume(&mut self, cx: &mut AbilityContext<'_>, is_new: bool) -> Poll<Outcome>;
    fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason);
    fn can_activate(&self, cx: &CheckContext<'_>) -> Result<(), Tag>;
    fn fields(&self) -> &dyn Any;
    fn boxed(&self) -> Box<dyn Code>;
    /// Overwrites `target` and says so, if it has the same type.
    fn copy_into(&self, target: &mut dyn Any) -> bool;
}

erased_serde::serialize_trait_object!(Code);

#[derive(Serialize, Deserialize)]
struct Typed<A, S> {
    fields: A,
    script: Berth<S>,
}

/// Where a script lies while it runs. A grant that has never run has no room for one.
#[derive(Deserialize)]
#[serde(from = "Option<S>")]
struct Berth<S>(Option<Box<Option<S>>>);

impl<S> Berth<S> {
    fn script(&self) -> &Option<S> {
        self.0.as_deref().unwrap_or(&None)
    }
}

impl<S> From<Option<S>> for Berth<S> {
    fn from(script: Option<S>) -> Self {
        Self(script.is_some().then(|| Box::new(script)))
    }
}

impl<S: Serialize> Serialize for Berth<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        self.script().serialize(serializer)
    }
}

/// The script's type has no name, so only [`Any`] can tell that `berth` is made for it.
#[inline]
fn embark<S: Any>(berth: &mut dyn Any, script: S) {
    let berth: &mut Berth<S> = berth.downcast_mut().expect("an ability has one type of script");
    **berth.0.get_or_insert_default() = Some(script);
}

impl<A: Ability, S: Script<A>> Code for Typed<A, S> {
    fn ability(&self) -> AbilityRef {
        A::REF
    }

    fn lacks_hooks(&self) -> bool {
        A::__LACKS_HOOKS
    }

    fn restart(&mut self) {
        embark(&mut self.script, A::script());
    }

    fn resume(&mut self, cx: &mut AbilityContext<'_>, is_new: bool) -> Poll<Outcome> {
        if is_new {
            self.restart();
        }
        let Some(berth) = self.script.0.as_deref_mut() else { return Poll::Ready(Ok(())) };
        let Some(script) = berth else { return Poll::Ready(Ok(())) };
        let polled = script.resume(&mut self.fields, cx);
        if A::__LACKS_HOOKS && polled.is_ready() {
            *berth = None;
        }
        polled
    }

    fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason) {
        if let Some(script) = &mut self.script.0 {
            **script = None;
        }
        self.fields.end(cx, reason);
    }

    fn can_activate(&self, cx: &CheckContext<'_>) -> Result<(), Tag> {
        self.fields.can_activate(cx)
    }

    fn fields(&self) -> &dyn Any {
        &self.fields
    }

    fn boxed(&self) -> Box<dyn Code> {
        Box::new(Self { fields: self.fields.clone(), script: self.script.script().clone().into() })
    }

    fn copy_into(&self, target: &mut dyn Any) -> bool {
        let Some(target) = target.downcast_mut::<Self>() else { return false };
        target.fields.clone_from(&self.fields);
        match &mut target.script.0 {
            Some(script) => (**script).clone_from(self.script.script()),
            None => target.script = self.script.script().clone().into(),
        }
        true
    }
}

/// An ability's fields and the state of its script. It is written as a map from the ability's
/// name to `{ fields, script }`.
pub(crate) struct Instance(pub(crate) Box<dyn Code>);

impl Instance {
    pub(crate) fn new<A: Ability>(fields: A) -> Self {
        fn idle<A, S>(fields: A, _: fn() -> S) -> Typed<A, S> {
            Typed { fields, script: Berth(None) }
        }
        Self(Box::new(idle(fields, A::script)))
    }
}

impl Clone for Instance {
    fn clone(&self) -> Self {
        Self(self.0.boxed())
    }

    fn clone_from(&mut self, source: &Self) {
        if !source.0.copy_into(&mut *self.0) {
            *self = source.clone();
        }
    }
}

impl Serialize for Instance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.0.ability().name(), &self.0)])
    }
}

impl<'de> Deserialize<'de> for Instance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decoder =
            |declaration: &Declaration| AbilityCode::find(declaration.definition()).decode;
        deserializer.deserialize_map(NamedValue { kind: DeclarationKind::Ability, decoder })
    }
}

/// What can be done with an ability that is known only by name.
pub struct AbilityCode {
    pub(crate) decode: Decode<Instance>,
    #[cfg_attr(not(any(feature = "net", feature = "save")), allow(dead_code))]
    pub(crate) fingerprint: fn() -> u64,
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    pub(crate) version: fn() -> Option<&'static Version>,
    may_commit: bool,
}

impl AbilityCode {
    /// Called by the macro.
    pub const fn of<A: Ability>() -> Self {
        fn decode<A: Ability, S: Script<A>>(
            input: &mut dyn erased_serde::Deserializer<'_>,
            _: fn() -> S,
        ) -> Result<Instance, erased_serde::Error> {
            Ok(Instance(Box::new(erased_serde::deserialize::<Typed<A, S>>(input)?)))
        }
        fn version<A, S: Script<A>>(_: fn() -> S) -> Option<&'static Version> {
            S::__version()
        }
        Self {
            decode: |input| decode::<A, _>(input, A::script),
            fingerprint: || A::script().fingerprint(),
            version: || version::<A, _>(A::script),
            may_commit: A::__MAY_COMMIT,
        }
    }

    pub(crate) fn find(def: &AbilityDef) -> &'static Self {
        (def.code)().downcast_ref().expect("the macro gives every ability its code")
    }
}

impl AbilityDef {
    /// Fails the constant if `code` cannot commit, which would make a `manual_commit` ability free.
    #[must_use]
    #[track_caller]
    pub const fn committed_by(self, code: &AbilityCode) -> Self {
        if !code.may_commit {
            let flaw = "has `manual_commit`, but its script never commits; call `cx.commit()?` \
                        where it should pay, or remove `manual_commit`";
            refuse(self.ability.name(), Some(flaw));
        }
        self
    }
}
