use std::collections::HashSet;

use bevy::prelude::*;
use bevy_ggrs::RollbackFrameCount;
use bevy_ggrs::prelude::*;
use bevy_prowess::prelude::*;
use prowess::cue::{Cue, CuePhase};

use crate::fight::*;
use crate::rig::*;

const DISTANCE: usize = 5;

/// All but the loops on spawns, which follow their entities.
fn cues(app: &App) -> Vec<Cue> {
    let cues = heard(app).cues.iter().map(|it| it.cue);
    cues.filter(|it| it.tag != tags::Fx::Trail || it.phase == CuePhase::Started).collect()
}

#[test]
fn a_fight_that_rolls_back_on_every_frame_is_heard_as_one_that_never_does() {
    let [plain, rolled] = [0, DISTANCE].map(|distance| play(app(sync_test(distance), mash), 250));
    let (once, again) = (heard(&plain), heard(&rolled));
    assert_eq!((again.mismatches, again.restored), (0, 0));
    assert_eq!(once.replayed_ticks, 0);
    assert!(again.replayed_ticks > 240 * DISTANCE);
    assert_eq!(again.checksums, once.checksums);

    let ends = once.events.iter().filter(|it| it.starts_with("Despawned")).count();
    assert!(ends >= once.fired.len() + 4, "bolts and both kinds of crate are despawned");
    for tag in [tags::Fx::Launch, tags::Fx::Whistle, tags::Fx::Hit, tags::Fx::Fire, tags::Fx::Jab] {
        assert!(once.count(tag, CuePhase::Executed) >= 10, "{tag}");
    }
    assert_eq!(cues(&rolled), cues(&plain));

    assert_eq!(again.events, once.events);
    assert!(again.fired.iter().map(|it| it.1).eq(once.fired.iter().map(|it| it.1)));
    assert_eq!(once.fired_observed, once.fired.len());
    assert_eq!(again.fired_observed, once.fired.len() * (DISTANCE + 1));
}

#[test]
fn each_actor_has_one_dressed_entity_on_every_run_of_a_frame() {
    type Found<'a> = (Entity, Option<&'a Spawned>, Has<Crate>, Has<Player>, Has<Model>);
    fn check(prowess: Res<Prowess>, entities: Query<Found, With<Rollback>>) {
        let system = prowess.system();
        assert_eq!(entities.iter().len(), system.actors().count());
        for (entity, spawned, is_crate, is_player, has_model) in &entities {
            let actor = prowess.actor(entity).unwrap();
            assert_eq!(spawned.map(Spawned::actor), system.spawned(actor).map(|_| actor));
            assert!(has_model && (spawned.is_some() || is_crate || is_player));
        }
    }
    let mut app = app(sync_test(DISTANCE), mash);
    app.add_systems(GgrsSchedule, check.before(ProwessSystems::Simulate));
    assert_eq!(heard(&play(app, 120)).mismatches, 0);
}

#[test]
fn a_loop_moves_to_the_entity_that_a_rollback_gives_its_spawn() {
    let mut app = app(sync_test(DISTANCE), |player, frame| u8::from((player, frame) == (0, 6)));
    let mut seen = HashSet::new();
    for _ in 0..30 {
        app.update();
        let mut on = Vec::new();
        for event in heard(&app).cues.iter().filter(|it| it.cue.tag == tags::Fx::Trail) {
            match event.cue.phase {
                CuePhase::Active => on.push(event.entity),
                CuePhase::Removed => assert_eq!(on.pop(), Some(event.entity)),
                _ => {}
            }
        }
        let world = app.world_mut();
        assert!(world.query_filtered::<Entity, With<Spawned>>().iter(world).eq(on.clone()));
        seen.extend(on);
    }
    assert_eq!(seen.len(), DISTANCE + 1);
    assert_eq!(heard(&app).count(tags::Fx::Trail, CuePhase::Started), 1);
}

#[test]
fn an_observer_that_sets_an_actor_up_does_not_do_so_twice_for_an_entity_that_comes_back() {
    let mut app = app(sync_test(DISTANCE), mash);
    app.add_observer(|added: On<Add, Actor>, mut commands: Commands| {
        commands.entity(added.entity).add_tag(tags::Fx::Shield);
    });
    assert_eq!(heard(&play(app, 120)).mismatches, 0);
}

#[test]
fn a_change_after_the_plugins_systems_is_part_of_its_frame() {
    fn drain(mut players: Query<(Entity, &mut Transform), With<Player>>, mut all: Abilities) {
        for (entity, mut place) in &mut players {
            place.translation.z += 0.001;
            let health = all.value(entity, Vitals::HEALTH).unwrap();
            all.set_base(entity, Vitals::HEALTH, health - 1.0).unwrap();
        }
    }
    let [plain, rolled] = [0, DISTANCE].map(|distance| {
        let mut app = app(sync_test(distance), |_, _| 0);
        app.add_systems(GgrsSchedule, drain.after(ProwessSystems::Publish).ambiguous_with_all());
        let mut app = play(app, 30);
        app.world_mut().remove_resource::<Session<Config>>();
        play(app, 2)
    });
    assert_eq!(heard(&rolled).mismatches, 0);
    let changes = heard(&plain).events.iter().filter(|it| it.starts_with("AttributeChanged"));
    assert_eq!(changes.count(), 2 * 29);
    assert_eq!(heard(&rolled).events, heard(&plain).events);
}

#[test]
fn observers_that_cause_events_without_end_neither_hang_nor_desync() {
    let mut app = app(sync_test(DISTANCE), |player, frame| u8::from((player, frame) == (0, 0)));
    app.add_observer(|event: On<ActorEvent>, mut abilities: Abilities| {
        if let prowess::Event::AttributeChanged { attribute, old, new, .. } = event.kind
            && attribute == Vitals::HEALTH
            && new < old
        {
            abilities.set_base(event.entity, attribute, new - 1.0).unwrap();
        }
    });
    let app = play(app, 25);
    assert_eq!(heard(&app).mismatches, 0);
    assert!(heard(&app).events.iter().filter(|it| it.starts_with("AttributeChanged")).count() > 64);
}

#[test]
fn state_that_is_not_rolled_back_is_caught() {
    fn cheat(
        frame: Res<RollbackFrameCount>,
        players: Query<Entity, With<Player>>,
        mut runs: Local<f32>,
        mut abilities: Abilities,
    ) {
        if frame.0 == 40 {
            *runs += 1.0;
            players.iter().for_each(|it| _ = abilities.set_base(it, Vitals::HEALTH, 500.0 + *runs));
        }
    }
    let mut app = app(sync_test(DISTANCE), mash);
    app.add_systems(ProwessTick, cheat.in_set(TickSystems::AfterStep));
    let app = play(app, 40);
    assert_eq!(heard(&app).mismatches, 0);
    assert!(heard(&play(app, 10)).mismatches > 0);
}

#[test]
fn the_end_of_a_session_writes_the_messages_that_were_waiting() {
    let mut app = app(sync_test(DISTANCE), |player, frame| u8::from((player, frame) == (0, 10)));
    for session in 1..=2 {
        while app.world().resource::<RollbackFrameCount>().0 < 14 {
            app.update();
        }
        assert_eq!(heard(&app).count(tags::Fx::Whistle, CuePhase::Executed), session);
        assert_eq!(heard(&app).fired.len(), session - 1);
        app.world_mut().remove_resource::<Session<Config>>();
        app = play(app, 2);
        assert_eq!(heard(&app).fired.len(), session);
        app.insert_resource(sync_test(DISTANCE));
    }
    let shooter = heard(&app).fired[0].0;
    assert_eq!(app.world().get::<Player>(shooter), Some(&Player(0)));
    assert_eq!(heard(&app).mismatches, 0);
}
