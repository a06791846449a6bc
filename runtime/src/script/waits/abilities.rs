//! Waits for other abilities.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::ready_or_listen;
use crate::ability::AbilityDef;
use crate::ability::listen::Topic;
use crate::event::Event;
use crate::id::{AbilityRef, ActorId, RunId};
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::tag::{HasTags, OwnedTagQuery, Tag};

/// What a [`WaitAbility`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OtherRun {
    /// Which ability it runs.
    pub ability: AbilityRef,
    /// Its handle.
    pub run: RunId,
}

/// Waits for another run to start or to commit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitAbility {
    pub(super) actor: ActorId,
    commit: bool,
    tag: Option<Tag>,
    query: Option<OwnedTagQuery>,
}

impl WaitAbility {
    /// Only an ability whose declared tags have `tag`.
    pub fn tagged(self, tag: Tag) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Only an ability whose declared tags match `query`.
    pub fn matching(self, query: impl Into<OwnedTagQuery>) -> Self {
        Self { query: Some(query.into()), ..self }
    }

    fn accepts(&self, ability: AbilityRef) -> bool {
        let tags = ability.0.definition::<AbilityDef>().tags;
        self.tag.is_none_or(|tag| tags.has(tag))
            && self.query.as_ref().is_none_or(|query| query.matches(tags))
    }
}

impl Wait for WaitAbility {
    type Output = OtherRun;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        let own = cx.run();
        let filter = ("ability", self.actor, self.commit, self.tag, &self.query);
        let found = cx.take_filtered(filter, |event| match (event, self.commit) {
            (&Event::AbilityStarted { actor, ability, run }, false)
            | (&Event::AbilityCommitted { actor, ability, run }, true) => {
                (actor == self.actor && run != own && self.accepts(ability))
                    .then_some(OtherRun { ability, run })
            }
            _ => None,
        });
        ready_or_listen(cx, found, self.actor, Topic::Abilities)
    }
}

/// Waits for a run to be over.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitEnded(RunId);

impl Wait for WaitEnded {
    type Output = ();

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<()> {
        ready_or_listen(
            cx,
            cx.system().world().run(self.0).is_none().then_some(()),
            self.0.actor,
            Topic::Abilities,
        )
    }
}

impl AbilityContext<'_> {
    /// Waits for another of the owner's abilities to start.
    pub fn wait_ability_start(&self) -> WaitAbility {
        WaitAbility { actor: self.actor(), commit: false, tag: None, query: None }
    }

    /// Waits for another of the owner's abilities to commit.
    pub fn wait_ability_commit(&self) -> WaitAbility {
        WaitAbility { commit: true, ..self.wait_ability_start() }
    }

    /// Waits for a run to be over. It is ready at once if it is.
    pub fn wait_ended(&self, run: RunId) -> WaitEnded {
        WaitEnded(run)
    }
}
