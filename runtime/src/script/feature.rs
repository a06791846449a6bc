//! The game's code for a feature: its guard and its handler.

use std::any::Any;
use std::borrow::Cow;
use std::error::Error;

use crate::id::{ActorId, FeatureRef};
use crate::init::{Controller, FeatureDefinition, InitFeature, InitState, Ownership, Role};
use crate::system::AbilitySystem;
use crate::tag::Tag;
use crate::target::{Game, part};

/// A guard's answer. An error is the reason why the feature must wait.
pub type GuardResult = Result<(), Cow<'static, str>>;

/// A handler's answer. An error becomes a fault event, and the state is not entered.
pub type EnterResult = Result<(), Box<dyn Error>>;

/// What an `#[init_feature]` does as it moves. Both methods are optional.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `Feature`",
    note = "add `impl Feature for {Self} {{}}`"
)]
pub trait Feature: InitFeature {
    /// Says whether the feature may enter `next`, once its declared waits are met.
    ///
    /// It is asked again when the actor's facts, features, role, controller or avatar change, and
    /// after [`AbilitySystem::retry_init`].
    ///
    /// # Errors
    /// The reason to wait, which [`AbilitySystem::stalls`] reports.
    fn guard(&self, cx: &GuardContext<'_>, next: Self::State) -> GuardResult {
        let _ = (cx, next);
        Ok(())
    }

    /// Runs as the feature enters `state`, while the old state is still visible.
    ///
    /// # Errors
    /// Whatever should keep the feature out of the state until the game retries it.
    fn enter(&self, cx: &mut FeatureContext<'_>, state: Self::State) -> EnterResult {
        let _ = (cx, state);
        Ok(())
    }
}

/// What a guard can read.
pub struct GuardContext<'a> {
    pub(crate) system: &'a AbilitySystem,
    pub(crate) actor: ActorId,
    pub(crate) ownership: Ownership,
}

debug_fields!(GuardContext { actor });

/// What a handler can read and change.
pub struct FeatureContext<'a> {
    pub(crate) system: &'a mut AbilitySystem,
    pub(crate) game: &'a dyn Game,
    pub(crate) actor: ActorId,
    pub(crate) ownership: Ownership,
}

debug_fields!(FeatureContext { actor });

macro_rules! readers {
    ($($context:ident),*) => {$(
        impl $context<'_> {
            /// The actor whose avatar has the feature.
            pub fn actor(&self) -> ActorId {
                self.actor
            }

            /// What this machine is to the actor.
            pub fn role(&self) -> Role {
                self.ownership.role
            }

            /// Who controls the actor.
            pub fn controller(&self) -> Controller {
                self.ownership.controller
            }

            /// Whether the game has provided `fact`, or one under it.
            pub fn has_fact(&self, fact: Tag) -> bool {
                self.system.has_fact(self.actor, fact)
            }
        }
    )*};
}

readers!(GuardContext, FeatureContext);

impl<'a> GuardContext<'a> {
    /// The whole system.
    pub fn system(&self) -> &'a AbilitySystem {
        self.system
    }
}

impl<'a> FeatureContext<'a> {
    /// The whole system, to grant abilities, add input configs, provide facts and so on.
    pub fn system(&mut self) -> &mut AbilitySystem {
        self.system
    }

    /// A part that the game lends, if it lends one of this type.
    pub fn game<T: Any>(&self) -> Option<&'a T> {
        part(self.game)
    }
}

/// A feature's methods without its type. States are places in its chain.
pub struct FeatureHooks {
    pub(crate) guard: fn(&GuardContext<'_>, usize) -> GuardResult,
    pub(crate) enter: fn(&mut FeatureContext<'_>, usize) -> EnterResult,
}

impl FeatureHooks {
    /// Called by the macro.
    pub const fn of<F: Feature>() -> Self {
        Self {
            guard: |cx, next| F::VALUE.guard(cx, F::State::ALL[next]),
            enter: |cx, state| F::VALUE.enter(cx, F::State::ALL[state]),
        }
    }

    pub(crate) fn find(feature: FeatureRef) -> &'static Self {
        FeatureDefinition::of(feature).hooks.downcast_ref().expect("the macro puts these there")
    }
}
