//! The definitions of features and of groups of them.

use std::any::Any;

use super::chain::{InitChain, InitState};
use super::wait::InitRule;
use crate::id::{Declared, FeatureRef, Names};

/// All that the checks need to know of a feature. Constants can read it.
#[derive(Debug)]
pub struct InitPlan {
    pub(crate) feature: FeatureRef,
    pub(crate) chain: &'static InitChain,
    pub(crate) rules: &'static [InitRule],
}

impl InitPlan {
    /// Called by the macro.
    pub const fn new(
        feature: FeatureRef,
        chain: &'static InitChain,
        rules: &'static [InitRule],
    ) -> Self {
        Self { feature, chain, rules }
    }

    pub(crate) const fn is(&self, feature: FeatureRef) -> bool {
        self.feature.0.identity == feature.0.identity
    }
}

/// The definition behind `#[init_feature]`.
pub struct FeatureDefinition {
    pub(crate) plan: &'static InitPlan,
    /// The guard and the handler, whose types belong to the system.
    pub(crate) hooks: &'static dyn Any,
}

impl FeatureDefinition {
    /// Called by the macro.
    pub const fn new(plan: &'static InitPlan, hooks: &'static dyn Any) -> Self {
        Self { plan, hooks }
    }

    pub(crate) fn of(feature: FeatureRef) -> &'static Self {
        feature.0.definition()
    }
}

/// A part of an avatar that moves along a chain of states. `#[init_feature]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an init feature",
    note = "put `#[init_feature(…)]` on the struct"
)]
pub trait InitFeature: Declared + Names<FeatureRef> + Copy {
    /// The chain that it moves along.
    type State: InitState;

    #[doc(hidden)]
    const PLAN: &'static InitPlan;

    #[doc(hidden)]
    const VALUE: Self;
}

/// Features that are added together: an `#[init_group]`, or one feature alone.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither an init feature nor a group of them",
    note = "put `#[init_group(…)]` or `#[init_feature(…)]` on the struct"
)]
pub trait InitGroup {
    #[doc(hidden)]
    const PLANS: &'static [&'static InitPlan];

    /// The features, in the order in which they advance.
    fn features() -> impl Iterator<Item = FeatureRef> {
        Self::PLANS.iter().map(|plan| plan.feature)
    }
}
