//! Moves an avatar's features along their chains.

use std::collections::BTreeSet;

use crate::actor::Actor;
use crate::event::{Event, Fault};
use crate::id::{ActorId, FeatureRef};
use crate::init::{Blocker, InitError, InitFeature, Member, Stall, Status, Transition};
use crate::script::feature::{FeatureContext, FeatureHooks, GuardContext};
use crate::store::guard;
use crate::system::AbilitySystem;
use crate::tag::{Tag, Tagged};
use crate::target::Game;

/// What stands between a feature and its next state.
#[derive(Default)]
struct Obstacles {
    blockers: Vec<Blocker>,
    /// What its guard panicked with.
    panic: Option<Box<str>>,
}

impl AbilitySystem {
    /// Each of the avatar's features that cannot move, with everything that it waits for.
    ///
    /// A guard is asked only once the declared waits are met. An actor that is gone has none.
    pub fn stalls(&self, actor: ActorId) -> Vec<Stall> {
        let members = self.progress_of(actor).map_or(&[][..], |progress| progress.members());
        let stall = |member: &Member| {
            let next = member.next()?;
            let blockers = self.obstacles(actor, member, false).blockers;
            (!blockers.is_empty()).then_some(Stall { feature: member.feature, next, blockers })
        };
        members.iter().filter_map(stall).collect()
    }

    /// Moves a feature one step, which is the only way into a `manual` state, and then settles.
    ///
    /// # Errors
    /// If the feature is absent or in another state, or a wait or its guard holds it back: nothing
    /// changes. Also if its handler fails, which a fault event explains.
    pub fn transition<F: InitFeature>(
        &mut self,
        actor: ActorId,
        feature: F,
        step: Transition<F::State>,
        game: &dyn Game,
    ) -> Result<(), InitError> {
        let (feature, expected) = (FeatureRef::of(feature), step.from().tag());
        let progress = &self.world.actors.get(actor)?.init;
        let member = *progress.member(feature).ok_or(InitError::NoSuchFeature(feature))?;
        let Some(next) = member.next().filter(|_| member.state == Some(expected)) else {
            return Err(InitError::WrongState { feature, expected, actual: member.state });
        };
        let moved = self.change(|system| system.try_step(actor, member, next, true, game));
        moved.map_err(|blockers| InitError::Stalled(Stall { feature, next, blockers }))?;
        self.wake_init(actor);
        self.settle(game);
        Ok(())
    }

    /// Gives each feature in turn one step, round after round, until none moves.
    pub(in crate::system) fn run_init(&mut self, actor: ActorId, game: &dyn Game) {
        let members = self.progress_of(actor).map_or(&[][..], |progress| progress.members());
        let steps_left: usize = members.iter().map(Member::steps_left).sum();
        for _ in 0..=steps_left {
            let Some(progress) = self.progress_mut(actor) else { return };
            progress.rest();
            let mut moved = false;
            // A handler that changes the list wakes the actor, so whoever it shifts is tried again.
            for place in 0..progress.members().len() {
                let member = self.progress_of(actor).and_then(|all| all.members().get(place));
                if let Some(&member) = member
                    && let Some(next) = member.next()
                {
                    moved |= self.try_step(actor, member, next, false, game).is_ok();
                }
            }
            if !moved {
                return;
            }
        }
        // Handlers keep making work. Going on through the agenda puts that under its limit.
        self.wake_init(actor);
    }

    /// Stops the features of an actor that is in a runaway chain.
    pub(in crate::system) fn cut_init(&mut self, actor: ActorId) {
        let Some(progress) = self.progress_mut(actor).filter(|all| all.is_woken()) else { return };
        progress.rest();
        let unfinished = progress.members().iter().filter(|member| member.next().is_some());
        for feature in unfinished.map(|member| member.feature).collect::<Vec<_>>() {
            let problem = "keeps starting over within one tick, and was stopped".into();
            self.fail(actor, feature, Fault::Feature { feature, problem });
        }
    }

    fn obstacles(&self, actor: ActorId, member: &Member, explicit: bool) -> Obstacles {
        let mut found = Obstacles::default();
        let Some(record) = self.world.actors.get(actor).ok().filter(|all| all.body.has_avatar)
        else {
            found.blockers.push(Blocker::NoAvatar);
            return found;
        };
        match member.status {
            Status::Idle => {}
            Status::Entering => found.blockers.push(Blocker::Entering),
            Status::Faulted => found.blockers.push(Blocker::Fault),
        }
        record.init.unmet_waits(member, record.ownership(), |blocker| {
            if !(explicit && blocker == Blocker::Transition) {
                found.blockers.push(blocker);
            }
        });
        if found.blockers.is_empty() {
            let view = GuardContext { system: self, actor, ownership: record.ownership() };
            match guard(|| (FeatureHooks::find(member.feature).guard)(&view, member.entered())) {
                Ok(verdict) => found.blockers.extend(verdict.err().map(Blocker::Guard)),
                Err(message) => {
                    found.blockers.push(Blocker::Fault);
                    found.panic = Some(message);
                }
            }
        }
        found
    }

    fn try_step(
        &mut self,
        actor: ActorId,
        member: Member,
        next: Tag,
        explicit: bool,
        game: &dyn Game,
    ) -> Result<(), Vec<Blocker>> {
        let Obstacles { blockers, panic } = self.obstacles(actor, &member, explicit);
        let feature = member.feature;
        if let Some(message) = panic {
            self.fail(actor, feature, Fault::Panicked { culprit: feature.name(), message });
        }
        if !blockers.is_empty() {
            return Err(blockers);
        }
        self.enter(actor, member, next, game).map_err(|blocker| vec![blocker])
    }

    fn enter(
        &mut self,
        actor: ActorId,
        member: Member,
        to: Tag,
        game: &dyn Game,
    ) -> Result<(), Blocker> {
        let feature = member.feature;
        let ownership =
            self.world.actors.get(actor).map(Actor::ownership).map_err(|_| Blocker::NoAvatar)?;
        self.set_status(actor, feature, Status::Entering);
        let had: BTreeSet<_> = self.parts(actor).collect();
        let mut cx = FeatureContext { system: self, game, actor, ownership };
        let run = || (FeatureHooks::find(feature).enter)(&mut cx, member.entered());
        let fault = match guard(run) {
            Ok(Ok(())) => None,
            Ok(Err(error)) => {
                let problem = format!("failed to enter {to}: {error}").into();
                Some(Fault::Feature { feature, problem })
            }
            Err(message) => Some(Fault::Panicked { culprit: feature.name(), message }),
        };
        self.note_given(actor, feature, &had);
        if let Some(fault) = fault {
            self.fail(actor, feature, fault);
            return Err(Blocker::Fault);
        }
        // The handler may have removed the feature, or replaced the avatar that it belonged to.
        let same = self.member_mut(actor, feature).filter(|now| now.status == Status::Entering);
        *same.ok_or(Blocker::Removed(feature))? = Member { state: Some(to), ..member };
        self.world.events.push(Event::InitStateChanged {
            actor,
            feature,
            old: member.state,
            new: to,
        });
        Ok(())
    }

    fn fail(&mut self, actor: ActorId, feature: FeatureRef, fault: Fault) {
        self.set_status(actor, feature, Status::Faulted);
        self.world.events.fault(actor, fault);
    }

    fn set_status(&mut self, actor: ActorId, feature: FeatureRef, status: Status) {
        if let Some(member) = self.member_mut(actor, feature) {
            member.status = status;
        }
    }

    fn member_mut(&mut self, actor: ActorId, feature: FeatureRef) -> Option<&mut Member> {
        self.progress_mut(actor)?.member_mut(feature)
    }
}
