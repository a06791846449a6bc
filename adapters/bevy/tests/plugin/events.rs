use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::Event::{AbilityEnded, AttributeChanged, Despawned};

use crate::game::*;
use crate::rig::*;

#[derive(Resource, Default)]
struct Log(Vec<String>);

#[test]
fn an_event_reaches_message_readers_and_the_observers_of_its_entity() {
    let mut app = app();
    app.init_resource::<Log>().listen::<ActorEvent>();
    let (hero, other) = (app.fighter(()), app.fighter(()));
    app.world_mut().entity_mut(hero).observe(
        |event: On<ActorEvent>, values: Query<&ActorAttributes>, mut log: ResMut<Log>| {
            if let AttributeChanged { new, .. } = event.kind {
                let queried = values.get(event.entity).unwrap().get(Vitals::HEALTH).unwrap();
                log.0.push(format!("{new} {queried}"));
            }
        },
    );
    app.prowess().apply(hero, Wound).unwrap();
    app.prowess().apply(other, Wound).unwrap();
    app.frames(2);
    assert_eq!(app.world().resource::<Log>().0, ["90 90"]);
    let mut events = app.heard::<ActorEvent>();
    events.retain(|event| matches!(event.kind, AttributeChanged { .. }));
    assert_eq!(events.iter().map(|event| event.entity).collect::<Vec<_>>(), [hero, other]);
}

#[test]
fn a_despawned_entity_is_named_in_its_last_events_and_cues() {
    let mut app = app();
    app.listen::<ActorEvent>();
    app.listen::<CueEvent>();
    let hero = app.fighter(());
    app.prowess().press(hero, tags::Input::Charge).unwrap();
    app.prowess().apply(hero, Burn).unwrap();
    app.frames(1);
    app.heard::<ActorEvent>();
    app.world_mut().despawn(hero);
    // This one takes the dead actor's slot.
    app.world_mut().spawn(Actor);
    app.frames(1);
    let events = app.heard::<ActorEvent>();
    assert!(events.iter().all(|event| event.entity == hero));
    assert!(matches!(events[0].kind, AbilityEnded { .. }));
    assert!(matches!(events.last().unwrap().kind, Despawned { .. }));
    let last = *app.heard::<CueEvent>().last().unwrap();
    assert_eq!((last.entity, last.cue.phase), (hero, CuePhase::Removed));
}

#[test]
fn an_observer_may_change_and_despawn_actors() {
    let mut app = app();
    let (victim, heir) = (app.fighter(()), app.fighter(()));
    app.world_mut().entity_mut(victim).observe(
        move |event: On<ActorEvent>, mut abilities: Abilities, mut commands: Commands| {
            if let AttributeChanged { .. } = event.kind {
                abilities.activate(heir, Jab);
                commands.entity(event.entity).despawn();
            }
        },
    );
    app.prowess().apply(victim, Wound).unwrap();
    app.prowess().apply(victim, Burn).unwrap();
    app.frames(1);
    assert_eq!(app.actors(), [heir]);
    assert_eq!(app.value(heir, Vitals::JABS), 1.0);
}

#[test]
fn cue_handlers_hear_the_tags_under_theirs_most_specific_first() {
    let mut app = app();
    app.init_resource::<Log>();
    for tag in [tags::Fx, tags::Fx::Fire::Small, tags::Status] {
        app.add_cue_handler(tag, move |In(event): In<CueEvent>, mut log: ResMut<Log>| {
            log.0.extend((event.cue.phase == CuePhase::Started).then(|| tag.to_string()));
        });
    }
    let hero = app.fighter(());
    app.prowess().apply(hero, Burn).unwrap();
    app.frames(1);
    assert_eq!(app.world().resource::<Log>().0, ["Fx.Fire.Small", "Fx"]);
}

#[test]
fn what_a_script_emits_arrives_once() {
    let mut app = app();
    app.add_ability_message::<Jabbed>().add_ability_message::<Jabbed>();
    app.listen::<AbilityMessage<Jabbed>>();
    let hero = app.fighter(());
    app.prowess().press(hero, tags::Input::Jab).unwrap();
    app.frames(3);
    let heard = app.heard::<AbilityMessage<Jabbed>>();
    assert_eq!(heard.iter().map(|jab| jab.entity).collect::<Vec<_>>(), [hero]);
}

#[ability]
struct Broken;

#[script]
impl Ability for Broken {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.next_tick().await;
        panic!("on purpose")
    }
}

#[test]
fn a_panicking_script_is_a_fault_and_the_game_goes_on() {
    let mut app = app();
    app.listen::<FaultEvent>();
    let hero = app.fighter(());
    app.command(hero, |hero| _ = hero.grant(Broken).activate(Broken));
    app.frames(1);
    let [fault] = &app.heard::<FaultEvent>()[..] else { panic!("one fault") };
    assert_eq!(fault.entity, Some(hero));
    assert_eq!(fault.fault.to_string(), "`Broken` panicked: on purpose");
    app.prowess().press(hero, tags::Input::Jab).unwrap();
    app.frames(1);
    assert_eq!(app.value(hero, Vitals::JABS), 1.0);
}
