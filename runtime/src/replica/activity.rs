//! Shows a client the timelines and labelled waits of runs that it does not have.

use serde::{Deserialize, Serialize};

use super::rules::{Audience, Rules};
use crate::ability::{NetPolicy, Playing, RunSummary};
use crate::actor::Actor;
use crate::event::Event;
use crate::id::{ActorId, Key};
use crate::system::AbilitySystem;
use crate::time::Now;

/// It does not depend on the tick, so it costs bytes only when something begins or is cut short.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Activity {
    /// The latest that the audience may see, which may be over.
    timeline: Option<Playing>,
    /// The runs in labelled waits that the audience does not predict.
    runs: Vec<RunSummary>,
}

impl Activity {
    pub(crate) fn of(record: &Actor, audience: Audience, rules: &Rules) -> Self {
        let is_shown =
            |tag, ability| rules.shows_tag(tag, audience) && rules.shows_ability(ability, audience);
        let timelines = record.abilities.timelines.played.iter().rev();
        let timeline = timelines
            .copied()
            .find(|it| it.net() != NetPolicy::Local && is_shown(it.name, it.ability));

        let is_owner = audience == Audience::Owner;
        let runs = record.abilities.runs.iter().filter(|run| match run.def.net {
            NetPolicy::Predicted => !is_owner,
            NetPolicy::Server => true,
            NetPolicy::Local => false,
        });
        let runs = runs
            .map(|run| run.summary())
            .filter(|run| run.bar.is_some_and(|(label, ..)| is_shown(label, run.ability)))
            .map(|run| if is_owner { run } else { RunSummary { grant: Key(0), ..run } });
        Self { timeline, runs: runs.collect() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.timeline.is_none() && self.runs.is_empty()
    }

    /// Call it once the record that came with it is in the client's system, and before any replay.
    pub(crate) fn install(&self, system: &mut AbilitySystem, actor: ActorId) {
        let Some(client) = system.predicting_mut() else { return };
        let shown = client.shown.entry(actor).or_default();
        shown.runs.clone_from(&self.runs);
        shown.sent_timeline = self.timeline;
        client.unannounced.insert(actor);

        // A record from the server has no timelines, and a replayed run must be able to stop its own.
        if let Some(playing) = self.timeline.filter(is_predicted)
            && system.predicts(actor)
            && system.world().abilities(actor).timelines.last().is_none()
            && let Ok(own) = system.abilities_mut(actor)
        {
            own.timelines.edit().played.push(playing);
        }
    }
}

fn is_predicted(playing: &Playing) -> bool {
    playing.net() == NetPolicy::Predicted
}

/// Tells a client's game of the timelines that have begun or stopped without its knowing.
pub(crate) fn announce(system: &mut AbilitySystem) {
    let actors = system.predicting_mut().map(|client| std::mem::take(&mut client.unannounced));
    for actor in actors.unwrap_or_default() {
        let predicted =
            system.world().abilities(actor).timelines.last().copied().filter(is_predicted);
        let shown = system.predicting_mut().and_then(|client| client.shown.get_mut(&actor));
        let Some(shown) = shown else { continue };
        let local = shown.timeline.filter(|it| it.net() == NetPolicy::Local);
        // Of those that began together, the last in this list is taken.
        let new =
            [shown.sent_timeline, predicted, local].into_iter().flatten().max_by_key(|it| it.began);
        let old = std::mem::replace(&mut shown.timeline, new);
        let has_appeared = !std::mem::replace(&mut shown.is_announced, true);
        let timed = |playing: Playing| (playing, system.now_for(actor, &playing));
        if let Some(event) = change(actor, old.map(timed), new.map(timed), has_appeared) {
            system.relay(event);
        }
    }
}

/// The event that takes the game from the `old` timeline to the `new` one.
fn change(
    actor: ActorId,
    old: Option<(Playing, Now)>,
    new: Option<(Playing, Now)>,
    has_appeared: bool,
) -> Option<Event> {
    if let Some((new, now)) = new.filter(|(new, _)| !new.is_cut) {
        let is_same = |old: &Playing| (old.run, old.ordinal) == (new.run, new.ordinal);
        if let Some((old, _)) = old.filter(|(old, _)| is_same(old) && !old.is_cut) {
            return (old.rate != new.rate && new.is_on(now)).then(|| new.rate_changed(actor));
        }
        // One that came and went between two updates is shown late, rather than never.
        let was_missed =
            !has_appeared && old.is_none_or(|(old, _)| !is_same(&old) && old.began < new.began);
        if new.is_on(now) || was_missed {
            let start = if new.is_on(now) { new.position(now) } else { new.skipped };
            return Some(new.started(actor, (!start.is_zero()).then(|| now.elapsed(start).into())));
        }
    }
    old.filter(|(old, now)| old.is_on(*now)).map(|(old, _)| old.stopped(actor))
}
