//! An app that takes one frame in each update, and notes what the game is told.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_ggrs::RollbackFrameCount;
use bevy_ggrs::prelude::*;
use bevy_prowess::prelude::*;
use prowess::cue::CuePhase;
use prowess_ggrs::ProwessGgrsPlugin;

use crate::fight::*;

#[derive(Resource, Default)]
pub(crate) struct Heard {
    pub(crate) cues: Vec<CueEvent>,
    /// From messages.
    pub(crate) events: Vec<String>,
    pub(crate) fired: Vec<(Entity, prowess::Key)>,
    /// By an observer.
    pub(crate) fired_observed: usize,
    pub(crate) restored: usize,
    pub(crate) mismatches: usize,
    pub(crate) replayed_ticks: usize,
    /// Of each frame's latest run.
    pub(crate) checksums: BTreeMap<i32, u64>,
}

impl Heard {
    pub(crate) fn count(&self, tag: Tag, phase: CuePhase) -> usize {
        self.cues.iter().filter(|it| (it.cue.tag, it.cue.phase) == (tag, phase)).count()
    }

    pub(crate) fn phases(&self, tag: Tag) -> Vec<CuePhase> {
        self.cues.iter().filter(|it| it.cue.tag == tag).map(|it| it.cue.phase).collect()
    }
}

pub(crate) fn app(session: Session<Config>, pads: fn(usize, i32) -> u8) -> App {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        GgrsPlugin::<Config>::default(),
        ProwessGgrsPlugin::new(60),
        rules,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_666)))
    .insert_resource(session)
    .insert_resource(Pads(pads))
    .init_resource::<Heard>()
    .add_systems(Last, read_messages)
    .add_systems(GgrsSchedule, note_checksum.after(ProwessSystems::Publish))
    .add_systems(
        ProwessTick,
        (|mut heard: ResMut<Heard>| heard.replayed_ticks += 1).run_if(replaying),
    )
    .add_observer(|cue: On<CueEvent>, mut heard: ResMut<Heard>| heard.cues.push(*cue))
    .add_observer(|_: On<Restored>, mut heard: ResMut<Heard>| heard.restored += 1)
    .add_observer(|_: On<SyncTestMismatch>, mut heard: ResMut<Heard>| heard.mismatches += 1)
    .add_observer(|_: On<AbilityMessage<Fired>>, mut heard: ResMut<Heard>| {
        heard.fired_observed += 1;
    });
    app
}

fn read_messages(
    mut events: MessageReader<ActorEvent>,
    mut fired: MessageReader<AbilityMessage<Fired>>,
    mut heard: ResMut<Heard>,
) {
    heard.events.extend(events.read().map(|event| format!("{:?}", event.kind)));
    heard.fired.extend(fired.read().map(|it| (it.entity, it.key)));
}

fn note_checksum(prowess: Res<Prowess>, frame: Res<RollbackFrameCount>, mut heard: ResMut<Heard>) {
    heard.checksums.insert(frame.0, prowess.system().checksum());
}

/// At a distance of 0 it never rolls back.
pub(crate) fn sync_test(check_distance: usize) -> Session<Config> {
    let builder = SessionBuilder::<Config>::new().with_num_players(2).unwrap();
    Session::SyncTest(builder.with_check_distance(check_distance).start_synctest_session().unwrap())
}

pub(crate) fn play(mut app: App, updates: u32) -> App {
    (0..updates).for_each(|_| app.update());
    app
}

pub(crate) fn heard(app: &App) -> &Heard {
    app.world().resource()
}
