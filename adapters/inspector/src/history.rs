//! Records events even while the window is closed, so that it can explain what just went wrong.

use bevy::prelude::*;
use bevy_prowess::{
    ActorEvent, FaultEvent, Prowess, ProwessTick, Restored, TickSystems, replaying,
};
use prowess::inspect::EventLog;

#[derive(Resource, Default)]
pub(crate) struct History(pub(crate) EventLog);

/// Runs before a tick that is heard of again, to drop what was recorded of it and of later ones.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Undo;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<History>()
        .configure_sets(
            ProwessTick,
            Undo.before(TickSystems::Step).run_if(replaying).run_if(hears_replays),
        )
        .add_systems(ProwessTick, undo.in_set(Undo))
        .add_observer(record_event)
        .add_observer(record_fault)
        .add_observer(|_: On<Restored>, mut history: ResMut<History>| history.0.clear());
}

/// Observers hear each run of a frame under rollback, and nothing of a client's replay.
fn hears_replays(prowess: Res<Prowess>) -> bool {
    !prowess.is_client()
}

fn undo(prowess: Res<Prowess>, mut history: ResMut<History>) {
    history.0.forget_after(prowess.system().tick());
}

fn record_event(news: On<ActorEvent>, prowess: Res<Prowess>, mut history: ResMut<History>) {
    // A moving stick reports on every tick, which would push out everything else.
    if !matches!(news.kind, prowess::Event::NativeInput { .. }) {
        history.0.record(prowess.system().tick(), [&news.kind]);
    }
}

fn record_fault(news: On<FaultEvent>, prowess: Res<Prowess>, mut history: ResMut<History>) {
    let actor = news.entity.and_then(|entity| prowess.actor(entity).ok());
    history.0.record_fault(prowess.system().tick(), actor, news.fault.clone());
}
