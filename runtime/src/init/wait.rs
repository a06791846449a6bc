//! What a feature waits for, as data.

use std::marker::PhantomData;

use super::role::{Controller, Ownership, Role};
use crate::id::FeatureRef;
use crate::tag::Tag;

/// States are places in the waiting feature's chain.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Fact(Tag),
    Feature(FeatureRef, usize),
    AllFeatures(usize),
    Transition,
}

/// An [`InitWait`] without its chain's type.
#[derive(Clone, Copy, Debug)]
pub struct InitRule {
    /// The state that is held back.
    pub(crate) before: usize,
    pub(crate) condition: Condition,
    /// A bit for each role that is excused.
    excused: u8,
    /// A bit for each controller that it applies to; none for all.
    controllers: u8,
}

impl InitRule {
    pub(crate) fn applies(&self, ownership: Ownership) -> bool {
        self.excused & 1 << ownership.role as u8 == 0
            && (self.controllers == 0 || self.controllers & 1 << ownership.controller as u8 != 0)
    }
}

/// Something that must hold before a feature enters a state of the chain `S`.
///
/// The methods `needs`, `after`, `after_all` and `manual` of a state make one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct InitWait<S> {
    rule: InitRule,
    chain: PhantomData<S>,
}

impl<S> InitWait<S> {
    /// Excuses actors with this role. Call it again to excuse another.
    ///
    /// # Panics
    /// If that excuses every role. In a declaration, this is a compile error.
    #[track_caller]
    pub const fn unless(mut self, role: Role) -> Self {
        const ALL: u8 =
            1 << Role::Authority as u8 | 1 << Role::Owner as u8 | 1 << Role::Proxy as u8;
        self.rule.excused |= 1 << role as u8;
        assert!(self.rule.excused != ALL, "a wait that excuses every role does nothing; remove it");
        self
    }

    /// Applies only to actors with this controller. Call it again to add another.
    pub const fn only_for(mut self, controller: Controller) -> Self {
        self.rule.controllers |= 1 << controller as u8;
        self
    }

    const fn new(before: usize, condition: Condition) -> Self {
        let rule = InitRule { before, condition, excused: 0, controllers: 0 };
        Self { rule, chain: PhantomData }
    }

    #[doc(hidden)]
    pub const fn __needs(before: usize, fact: Tag) -> Self {
        Self::new(before, Condition::Fact(fact))
    }

    #[doc(hidden)]
    pub const fn __after(before: usize, feature: FeatureRef, state: usize) -> Self {
        Self::new(before, Condition::Feature(feature, state))
    }

    #[doc(hidden)]
    pub const fn __after_all(before: usize, state: usize) -> Self {
        Self::new(before, Condition::AllFeatures(state))
    }

    #[doc(hidden)]
    #[track_caller]
    pub const fn __manual(before: usize) -> Self {
        assert!(before > 0, "no transition leads to a chain's first state; use `needs` to hold it");
        Self::new(before, Condition::Transition)
    }

    #[doc(hidden)]
    pub const fn __rule(self) -> InitRule {
        self.rule
    }
}
