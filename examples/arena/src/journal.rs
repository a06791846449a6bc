//! Logs the fight as this window sees it. `RUST_LOG=arena=debug` shows it, and `smoke` reads it.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::Event as Happening;
use prowess::net::ClientEvent;

use crate::notice::Notice;
use crate::rules::fighter::{Fighter, Stats};
use crate::rules::tags::Show;

pub fn plugin(app: &mut App) {
    app.add_observer(log_event)
        .add_observer(log_cue)
        .add_observer(log_launch)
        .add_observer(log_verdict)
        .add_systems(Last, (log_notices, log_arrivals, || trace!("frame")));
}

fn log_event(event: On<ActorEvent>, fighters: Query<(&Fighter, &Transform)>) {
    let Ok((who, transform)) = fighters.get(event.entity) else { return };
    let place = transform.translation.truncate().round();
    if let Some(change) = Stats::health_change(&event) {
        debug!("{who} health {change:+}");
    }
    match &event.kind {
        Happening::AbilityStarted { ability, .. } => debug!("{who} starts {ability} at {place}"),
        Happening::AbilityEnded { ability, reason, .. } => {
            debug!("{who} ends {ability}: {reason:?}");
        }
        _ => {}
    }
}

fn log_cue(event: On<CueEvent>, fighters: Query<&Fighter>) {
    let who = fighters.get(event.entity).map_or("A missile".into(), Fighter::to_string);
    let Cue { tag, phase, .. } = event.cue;
    debug!("{who} shows {tag}: {phase:?}");
    if tag == Show::Hurt
        && let Some(attacker) = event.source.and_then(|source| fighters.get(source).ok())
    {
        debug!("{attacker} hits {who}");
    }
}

fn log_launch(added: On<Add, Spawned>, spawns: Query<&Spawned>, fighters: Query<&Fighter>) {
    if let Ok(spawned) = spawns.get(added.entity)
        && let Some(who) = spawned.instigator().and_then(|entity| fighters.get(entity).ok())
    {
        debug!("{who} launches a {}", spawned.kind());
    }
}

fn log_verdict(notice: On<ClientNotice>) {
    match &notice.0 {
        ClientEvent::Confirmed { ability, .. } => debug!("the server confirms {ability}"),
        ClientEvent::Corrected { tick, .. } => debug!("the server corrects tick {tick}"),
        _ => {}
    }
}

fn log_arrivals(arrivals: Query<&Fighter, Added<Fighter>>) {
    arrivals.iter().for_each(|who| debug!("{who} arrives"));
}

fn log_notices(mut notices: MessageReader<Notice>) {
    notices.read().for_each(|notice| debug!("notice: {}", notice.text));
}
