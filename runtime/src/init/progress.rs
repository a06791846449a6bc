//! One avatar's features, their states, and the facts that the game has provided.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::chain::InitChain;
use super::check::check_addition;
use super::error::{Blocker, InitError};
use super::feature::{FeatureDefinition, InitPlan};
use super::role::Ownership;
use super::wait::Condition;
use crate::id::{DeclarationKind, FeatureRef, Key, NameClash};
use crate::tag::{HasTags, Tag, TagSet};

/// Whether a feature is free to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Status {
    Idle,
    /// Its handler is running. This is never the status between calls.
    Entering,
    /// Its code failed. Running it again at each change would only repeat the fault.
    Faulted,
}

/// One feature of an avatar.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) feature: FeatureRef,
    pub(crate) state: Option<Tag>,
    pub(crate) status: Status,
}

impl Member {
    fn new(feature: FeatureRef) -> Self {
        Self { feature, state: None, status: Status::Idle }
    }

    fn plan(&self) -> &'static InitPlan {
        FeatureDefinition::of(self.feature).plan
    }

    /// How many states it has entered, which is also the place of the next.
    pub(crate) fn entered(&self) -> usize {
        let place = self.state.and_then(|state| self.plan().chain.position(state));
        place.map_or(0, |place| place + 1)
    }

    pub(crate) fn steps_left(&self) -> usize {
        self.plan().chain.states.len() - self.entered()
    }

    pub(crate) fn next(&self) -> Option<Tag> {
        self.plan().chain.states.get(self.entered()).copied()
    }
}

/// Something that a feature's handler added to its actor.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum GivenPart {
    /// By the name of the set.
    Attributes(Cow<'static, str>),
    Effect(Key),
    Grant(Key),
}

/// How far one avatar has come.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct InitProgress {
    /// In the order in which they advance.
    pub(crate) members: Vec<Member>,
    pub(crate) facts: TagSet,
    /// Something changed since the features were last tried.
    pub(crate) woken: bool,
    /// What each feature's handlers have added to the actor. Only reports read it.
    #[serde(skip)]
    pub(crate) given: Vec<(FeatureRef, GivenPart)>,
}

clone_in_place!(InitProgress { members, facts, woken, given });
blank!(InitProgress);

impl InitProgress {
    pub(crate) fn is_woken(&self) -> bool {
        self.woken
    }

    pub(crate) fn wake(&mut self) {
        self.woken = !self.members.is_empty();
    }

    pub(crate) fn rest(&mut self) {
        self.woken = false;
    }

    /// The avatar is gone. The next has the same features, and starts over.
    pub(crate) fn restart(&mut self) {
        for member in &mut self.members {
            *member = Member::new(member.feature);
        }
        self.facts.clear();
        self.wake();
    }

    pub(crate) fn clear_faults(&mut self) {
        for member in self.members.iter_mut().filter(|member| member.status == Status::Faulted) {
            member.status = Status::Idle;
        }
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.members
    }

    pub(crate) fn member(&self, feature: FeatureRef) -> Option<&Member> {
        self.members.iter().find(|member| member.feature == feature)
    }

    pub(crate) fn member_mut(&mut self, feature: FeatureRef) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.feature == feature)
    }

    /// Adds all of `added` or none. A feature that is there keeps its state and its place.
    pub(crate) fn add(&mut self, added: &[&'static InitPlan]) -> Result<(), InitError> {
        let mut plans: Vec<_> = self.members.iter().map(Member::plan).collect();
        for plan in added {
            let name = plan.feature.name();
            match plans.iter().find(|known| known.feature.name() == name) {
                None => plans.push(plan),
                Some(known) if known.is(plan.feature) => {}
                Some(known) => {
                    let (first, second) = (known.feature.0.origin, plan.feature.0.origin);
                    let kind = DeclarationKind::Feature;
                    return Err(NameClash { kind, name, first, second }.into());
                }
            }
        }
        let new = &plans[self.members.len()..];
        check_addition(&plans, new)?;
        self.members.extend(new.iter().map(|plan| Member::new(plan.feature)));
        Ok(())
    }

    pub(crate) fn remove(&mut self, feature: FeatureRef) -> bool {
        let place = self.members.iter().position(|member| member.feature == feature);
        place.map(|place| self.members.remove(place)).is_some()
    }

    /// Sets or clears a fact, and says whether that changed it.
    pub(crate) fn set_fact(&mut self, fact: Tag, provided: bool) -> bool {
        if provided { self.facts.insert(fact) } else { self.facts.remove(fact) }
    }

    pub(crate) fn has_fact(&self, fact: Tag) -> bool {
        self.facts.has(fact)
    }

    /// The features on `chain` that have not reached its state at `place`.
    pub(crate) fn short_of(
        &self,
        chain: &InitChain,
        place: usize,
    ) -> impl Iterator<Item = FeatureRef> {
        let short =
            move |member: &&Member| member.plan().chain.is(chain) && member.entered() <= place;
        self.members.iter().filter(short).map(|member| member.feature)
    }

    /// Reports each declared wait that keeps `member` from its next state.
    pub(crate) fn unmet_waits(
        &self,
        member: &Member,
        ownership: Ownership,
        mut found: impl FnMut(Blocker),
    ) {
        let (plan, next) = (member.plan(), member.entered());
        for rule in plan.rules.iter().filter(|rule| rule.before == next && rule.applies(ownership))
        {
            match rule.condition {
                Condition::Fact(fact) if self.has_fact(fact) => {}
                Condition::Fact(fact) => found(Blocker::Fact(fact)),
                Condition::Transition => found(Blocker::Transition),
                Condition::Feature(feature, place) => match self.member(feature) {
                    None => found(Blocker::Removed(feature)),
                    Some(other) if other.entered() > place => {}
                    Some(_) => {
                        found(Blocker::Feature { feature, state: plan.chain.states[place] });
                    }
                },
                Condition::AllFeatures(place) => {
                    let state = plan.chain.states[place];
                    let short = self.short_of(plan.chain, place);
                    for feature in short.filter(|&other| other != member.feature) {
                        found(Blocker::Feature { feature, state });
                    }
                }
            }
        }
    }
}
