//! The runs and the timeline that an actor is seen to have, here or on the server.

use std::marker::PhantomData;

use super::AbilitySystem;
use crate::ability::{NetPolicy, Playing, RunSummary};
use crate::actor::{RunView, TimelineView};
use crate::event::EndReason;
use crate::id::{ActorId, RunId};
use crate::time::{Now, Span};

/// What a client shows of an actor beside its record.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "net"), allow(dead_code))]
pub(crate) struct Shown {
    /// The runs in labelled waits that only the server has.
    pub(crate) runs: Vec<RunSummary>,
    /// The latest timeline that the game was told of.
    pub(crate) timeline: Option<Playing>,
    /// The latest that the server has sent.
    pub(crate) sent_timeline: Option<Playing>,
    /// False until the game has been told of the actor's first state.
    pub(crate) is_announced: bool,
    /// For a spawn, how many ticks in the past a flight that only the server runs is shown.
    pub(crate) lag: Option<u64>,
}

impl AbilitySystem {
    /// The actor's runs, oldest first.
    ///
    /// On a client, the runs that only the server has come last, and only while they are in a
    /// [labelled](crate::wait::Delay::labelled) wait.
    pub fn runs(&self, actor: ActorId) -> impl Iterator<Item = RunView<'_>> {
        let view = move |run, place, now| RunView { actor, run, place, now, system: PhantomData };
        let (now, seen) = (self.world.now(actor), self.seen_now(actor));
        let here = self.world.abilities(actor).runs.iter();
        let remote = self.shown(actor).into_iter().flat_map(|shown| &shown.runs);
        here.map(move |run| view(run.summary(), run.place, now))
            .chain(remote.map(move |&run| view(run, None, seen)))
    }

    /// The timeline that the actor is playing. It plays until its end, until another begins, or
    /// until its run ends without having finished.
    pub fn timeline(&self, actor: ActorId) -> Option<TimelineView> {
        let playing = match self.shown(actor) {
            Some(shown) => shown.timeline?,
            None => *self.world.abilities(actor).timelines.last()?,
        };
        let now = self.now_for(actor, &playing);
        playing.is_on(now).then_some(TimelineView { actor, playing, now })
    }

    pub(super) fn shown(&self, actor: ActorId) -> Option<&Shown> {
        self.predicting()?.shown.get(&actor)
    }

    /// The present of what only the server runs, which on a client is the tick that it sees.
    fn seen_now(&self, actor: ActorId) -> Now {
        let now = self.world.now(actor);
        Now { tick: self.predicting().map_or(now.tick, |client| client.seen), ..now }
    }

    /// The present of the machine that plays a timeline, as far as this one knows it.
    pub(crate) fn now_for(&self, actor: ActorId, playing: &Playing) -> Now {
        let runs_here = self.predicts(actor) && playing.net() != NetPolicy::Server;
        if runs_here { self.world.now(actor) } else { self.seen_now(actor) }
    }

    pub(crate) fn begin_timeline(&mut self, actor: ActorId, playing: Playing, start: Option<Span>) {
        let now = self.world.now(actor);
        let Ok(own) = self.abilities_mut(actor) else { return };
        own.timelines.edit().begin(playing, now);
        self.show_timeline(actor, playing);
        self.emit(playing.started(actor, start));
    }

    /// On a client, notes the timeline that the game is about to be told of. The game hears no event
    /// of a replay, so it is told of those timelines afterwards.
    pub(super) fn show_timeline(&mut self, actor: ActorId, playing: Playing) {
        if let Some(client) = self.predicting_mut().filter(|client| !client.replaying) {
            client.shown.entry(actor).or_default().timeline = Some(playing);
        }
    }

    /// Stops the timeline of a run that is ending, unless the run has finished.
    #[inline]
    pub(super) fn stop_timeline(&mut self, RunId { actor, key }: RunId, reason: EndReason) {
        if reason == EndReason::Finished {
            return;
        }
        let now = self.world.now(actor);
        let cut = |it: &mut Playing| (it.run == key && it.cut(now)).then_some(*it);
        let timelines = self.abilities_mut(actor).ok().and_then(|own| own.timelines.used_mut());
        let mut stopped = timelines.and_then(|it| it.played.last_mut()).and_then(cut);
        // A client's record may not have the timeline that its game was told of.
        if let Some(client) = self.predicting_mut().filter(|client| !client.replaying) {
            stopped =
                client.shown.get_mut(&actor).and_then(|it| it.timeline.as_mut()).and_then(cut);
        }
        stopped.into_iter().for_each(|playing| self.world.events.push(playing.stopped(actor)));
    }
}
