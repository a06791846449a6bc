//! Joins an ability's fields to its script, and runs them from behind a box.

use std::any::Any;
use std::task::Poll;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Script;
use super::ability::{Ability, CheckContext};
use super::context::{AbilityContext, RunContext};
use super::outcome::Outcome;
use super::version::Version;
use crate::ability::{AbilityDef, AnyInstance, Instance};
use crate::event::EndReason;
use crate::id::data::{Decode, NamedValue};
use crate::id::declaration::Declaration;
use crate::id::message::Flaw;
use crate::id::{AbilityRef, DeclarationKind};
use crate::tag::Tag;

/// The names of its fields are part of the save format.
#[derive(Serialize, Deserialize)]
struct Typed<A, S> {
    fields: A,
    script: ScriptSlot<S>,
}

/// A script's state. It is boxed on the first run, so that an unused grant stays small.
#[derive(Deserialize)]
#[serde(from = "SavedScript<S>")]
struct ScriptSlot<S>(Option<Box<Option<S>>>);

/// The serde name tells the loader of saves that this is a script's state.
#[derive(Deserialize)]
#[serde(rename = "$script")]
struct SavedScript<S>(Option<S>);

impl<S> From<SavedScript<S>> for ScriptSlot<S> {
    fn from(saved: SavedScript<S>) -> Self {
        saved.0.into()
    }
}

impl<S> ScriptSlot<S> {
    fn script(&self) -> &Option<S> {
        self.0.as_deref().unwrap_or(&None)
    }
}

impl<S> From<Option<S>> for ScriptSlot<S> {
    fn from(script: Option<S>) -> Self {
        Self(script.is_some().then(|| Box::new(script)))
    }
}

impl<S: Serialize> Serialize for ScriptSlot<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        self.script().serialize(serializer)
    }
}

/// The script's type has no name, so only [`Any`] can tell that `slot` is made for it.
fn store_script<S: Any>(slot: &mut dyn Any, script: S) {
    let slot: &mut ScriptSlot<S> = slot.downcast_mut().expect("an ability has one type of script");
    **slot.0.get_or_insert_default() = Some(script);
}

impl<A: Ability, S: Script<A>> Typed<A, S> {
    /// What `instance` holds. The function only names the script's type.
    fn of(instance: &mut Instance, _: fn() -> S) -> &mut Self {
        (&mut *instance.0 as &mut dyn Any).downcast_mut().expect("a grant holds its own ability")
    }

    fn resume(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Outcome> {
        match self.script.0.as_deref_mut() {
            Some(Some(script)) => script.resume(&mut self.fields, cx),
            _ => Poll::Ready(Ok(())),
        }
    }

    fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason) {
        if let Some(script) = &mut self.script.0 {
            **script = None;
        }
        self.fields.end(cx, reason);
    }
}

impl<A: Ability, S: Script<A>> AnyInstance for Typed<A, S> {
    fn base(&self) -> AbilityRef {
        A::REF
    }

    fn restart(&mut self) {
        store_script(&mut self.script, A::script());
    }

    #[cfg(feature = "save")]
    fn has_script(&self) -> bool {
        self.script.script().is_some()
    }

    fn fields(&self) -> &dyn Any {
        &self.fields
    }

    fn boxed(&self) -> Box<dyn AnyInstance> {
        Box::new(Self { fields: self.fields.clone(), script: self.script.script().clone().into() })
    }

    fn boxed_idle(&self) -> Box<dyn AnyInstance> {
        Box::new(Self { fields: self.fields.clone(), script: ScriptSlot(None) })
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

impl Instance {
    pub(super) fn new<A: Ability>(fields: A) -> Self {
        fn idle<A, S>(fields: A, _: fn() -> S) -> Typed<A, S> {
            Typed { fields, script: ScriptSlot(None) }
        }
        Self(Box::new(idle(fields, A::script)))
    }
}

impl<'de> Deserialize<'de> for Instance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decoder =
            |declaration: &Declaration| AbilityCode::find(declaration.definition()).decode;
        deserializer.deserialize_map(NamedValue { kind: DeclarationKind::Ability, decoder })
    }
}

/// What can be done with an ability whose type is not known.
pub struct AbilityCode {
    pub(crate) resume: fn(&mut Instance, &mut AbilityContext<'_>) -> Poll<Outcome>,
    pub(crate) end: fn(&mut Instance, &mut RunContext<'_>, EndReason),
    pub(crate) can_activate: fn(&Instance, &CheckContext<'_>) -> Result<(), Tag>,
    pub(crate) decode: Decode<Instance>,
    #[cfg_attr(not(any(feature = "net", feature = "save")), allow(dead_code))]
    pub(crate) fingerprint: fn() -> u64,
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    pub(crate) version: fn() -> Option<&'static Version>,
    may_commit: bool,
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    pub(crate) spawns: bool,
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
            resume: |instance, cx| Typed::<A, _>::of(instance, A::script).resume(cx),
            end: |instance, cx, reason| Typed::<A, _>::of(instance, A::script).end(cx, reason),
            can_activate: |instance, cx| {
                instance
                    .0
                    .fields()
                    .downcast_ref()
                    .map_or(Ok(()), |fields: &A| fields.can_activate(cx))
            },
            decode: |input| decode::<A, _>(input, A::script),
            fingerprint: || A::script().fingerprint(),
            version: || version::<A, _>(A::script),
            may_commit: A::__MAY_COMMIT,
            spawns: A::__SPAWNS,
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
        Flaw::refuse(self.commit_flaw(code), self.ability.name());
        self
    }

    pub(crate) const fn commit_flaw(&self, code: &AbilityCode) -> Option<Flaw> {
        let flaw = "has `manual_commit`, but its script never commits; call `cx.commit()?` where \
                    it should pay, or remove `manual_commit`";
        Flaw::of(if self.manual_commit && !code.may_commit { Some(flaw) } else { None })
    }
}
