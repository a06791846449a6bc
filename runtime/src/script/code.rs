//! Joins an ability's fields to its script, and runs them from behind a box.

use std::any::{Any, TypeId};
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;
use std::task::Poll;

use serde::de::{DeserializeSeed, Visitor};
use serde::{Deserialize, Deserializer};

use super::Script;
use super::ability::{Ability, CheckContext};
use super::context::{AbilityContext, RunContext};
use super::outcome::Outcome;
use super::version::Version;
use crate::ability::{AbilityDef, AnyInstance, Instance, Saved};
use crate::event::EndReason;
use crate::id::data::{Decode, NamedValue};
use crate::id::declaration::Declaration;
use crate::id::message::Flaw;
use crate::id::reading::{Field, Place, filled, read_struct};
use crate::id::{AbilityRef, DeclarationKind};
use crate::tag::Tag;

struct Typed<A, S> {
    fields: A,
    script: ScriptSlot<S>,
}

/// A script's state. It is boxed on the first run, so that an unused grant stays small.
struct ScriptSlot<S>(Option<Box<Option<S>>>);

impl<S> ScriptSlot<S> {
    fn new(script: Option<S>) -> Self {
        Self(if script.is_some() { Some(Box::new(script)) } else { None })
    }

    fn script(&self) -> &Option<S> {
        match &self.0 {
            Some(script) => script,
            None => &None,
        }
    }
}

/// The script's type has no name, so only [`Any`] can tell that `slot` is made for it.
fn store_script<S: Any>(slot: &mut dyn Any, script: S) {
    match slot.downcast_mut::<ScriptSlot<S>>() {
        Some(ScriptSlot(Some(old))) => **old = Some(script),
        Some(slot) => *slot = ScriptSlot::new(Some(script)),
        None => unreachable!("an ability has one type of script"),
    }
}

impl<A: Ability, S: Script<A>> Typed<A, S> {
    /// What `instance` holds. The function only names the script's type.
    fn of(instance: &mut Instance, _: fn() -> S) -> &mut Self {
        (&mut *instance.0 as &mut dyn Any).downcast_mut().expect("a grant holds its own ability")
    }

    fn resume(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Outcome> {
        if let Some(slot) = &mut self.script.0
            && let Some(script) = &mut **slot
        {
            return script.resume(&mut self.fields, cx);
        }
        Poll::Ready(Ok(()))
    }

    fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason) {
        self.stop();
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

    fn stop(&mut self) {
        if let Some(script) = &mut self.script.0 {
            **script = None;
        }
    }

    fn needs_drop(&self) -> bool {
        std::mem::needs_drop::<A>()
    }

    fn saved(&self) -> Saved<'_> {
        let fields = &self.fields;
        match self.script.script() {
            Some(script) => Saved { fields, script: Some(script) },
            None => Saved { fields, script: None },
        }
    }

    fn fields(&self) -> &dyn Any {
        &self.fields
    }

    fn boxed(&self) -> Box<dyn AnyInstance> {
        Box::new(Self {
            fields: self.fields.clone(),
            script: ScriptSlot::new(self.script.script().clone()),
        })
    }

    fn copy_into(&self, target: &mut dyn Any) -> bool {
        let Some(target) = target.downcast_mut::<Self>() else { return false };
        target.fields.clone_from(&self.fields);
        match &mut target.script.0 {
            Some(script) => (**script).clone_from(self.script.script()),
            None => target.script = ScriptSlot::new(self.script.script().clone()),
        }
        true
    }
}

impl Instance {
    pub(super) fn new<A: Ability>(fields: A) -> Self {
        fn idle<A, S>(fields: A, _: fn() -> S) -> Typed<A, S> {
            Typed { fields, script: ScriptSlot(None) }
        }
        let Some(mut spare) = Self::spare(TypeId::of::<A>()) else {
            return Self(Box::new(idle(fields, A::script)));
        };
        Typed::of(&mut spare, A::script).fields = fields;
        spare
    }
}

impl<'de> Deserialize<'de> for Instance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decoder =
            |declaration: &Declaration| AbilityCode::find(declaration.definition()).decode;
        deserializer.deserialize_map(NamedValue { kind: DeclarationKind::Ability, decoder })
    }
}

/// Reads what [`Saved`] wrote.
fn read_parts(
    input: &mut dyn erased_serde::Deserializer<'_>,
    fields: &mut dyn Place,
    script: &mut dyn Place,
) -> Result<(), erased_serde::Error> {
    let script = &mut SavedScript(script);
    let parts = &mut [Field::new(fields, false), Field::new(script, false)];
    read_struct(input, "Typed", &["fields", "script"], parts)
}

/// Fills its place if a script was under way.
struct SavedScript<'a>(&'a mut dyn Place);

impl Place for SavedScript<'_> {
    fn read(
        &mut self,
        input: &mut dyn erased_serde::Deserializer<'_>,
    ) -> Result<(), erased_serde::Error> {
        // The name tells the loader of saves that this is a script's state.
        input.deserialize_newtype_struct("$script", SavedScript(self.0))
    }
}

impl<'de> Visitor<'de> for SavedScript<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a script's state, or none")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_option(self)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        self.0.deserialize(input)
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}

/// What can be done with an ability whose type is not known.
pub struct AbilityCode {
    pub(crate) resume: fn(&mut Instance, &mut AbilityContext<'_>) -> Poll<Outcome>,
    pub(crate) end: fn(&mut Instance, &mut RunContext<'_>, EndReason),
    pub(crate) can_activate: fn(&Instance, &CheckContext<'_>) -> Result<(), Tag>,
    pub(crate) decode: Decode<Instance>,
    /// That of a script written by hand.
    fingerprint: fn() -> u64,
    work_out_version: fn() -> Option<Version>,
    version: OnceLock<Option<Version>>,
    /// With each field at its default, or why one has none.
    pub(super) defaults: AssertUnwindSafe<OnceLock<Result<Instance, String>>>,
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
            let (mut fields, mut script) = (None::<A>, None::<S>);
            read_parts(input, &mut fields, &mut script)?;
            let mut instance = Instance::new(filled(fields));
            if let Some(script) = script {
                store_script(&mut Typed::<A, _>::of(&mut instance, A::script).script, script);
            }
            Ok(instance)
        }
        fn version<A, S: Script<A>>(_: fn() -> S) -> Option<Version> {
            S::__version()
        }
        Self {
            resume: |instance, cx| Typed::<A, _>::of(instance, A::script).resume(cx),
            end: |instance, cx, reason| Typed::<A, _>::of(instance, A::script).end(cx, reason),
            can_activate: |instance, cx| match instance.0.fields().downcast_ref::<A>() {
                Some(fields) => fields.can_activate(cx),
                None => Ok(()),
            },
            decode: |input| decode::<A, _>(input, A::script),
            fingerprint: || A::script().fingerprint(),
            work_out_version: || version::<A, _>(A::script),
            version: OnceLock::new(),
            defaults: AssertUnwindSafe(OnceLock::new()),
            may_commit: A::__MAY_COMMIT,
            spawns: A::__SPAWNS,
        }
    }

    pub(crate) fn find(def: &AbilityDef) -> &'static Self {
        (def.code as &dyn Any).downcast_ref().expect("the macro gives every ability its code")
    }

    /// `None` for a script written by hand.
    pub(crate) fn version(&self) -> Option<&Version> {
        self.version.get_or_init(self.work_out_version).as_ref()
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.version().map_or_else(self.fingerprint, Version::fingerprint)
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
