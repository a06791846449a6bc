//! Messages that scripts address, and gameplay events for the owner.

use prowess::Event;
use prowess::net::{ClientEvent, EncodeError, Rig, ServerEvent};
use prowess::prelude::*;
use prowess_tests::Unread;

use super::{Fight, art};
use crate::stage::{Stage, messages, tags};

#[game_data]
#[derive(Debug, PartialEq)]
struct Missile(u32);

#[script]
async fn volley(cx: &mut AbilityContext<'_>) {
    for round in 0..3 {
        cx.emit_to(Replication::Everyone, Missile(round));
        cx.emit_to(Replication::Owner, Missile(10 + round));
        cx.wait(ticks(5)).await;
    }
}

#[ability(input = tags::Input::Fire)]
struct PredictedVolley;

#[script]
impl Ability for PredictedVolley {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        volley(cx).await;
        Ok(())
    }
}

#[ability(input = tags::Input::Fire, net = NetPolicy::Server)]
struct ServerVolley;

#[script]
impl Ability for ServerVolley {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        volley(cx).await;
        Ok(())
    }
}

fn assert_volley(fight: &mut Fight) {
    let [server, owner, victim, bystander] = fight.each(|system| {
        let mut taken = Vec::new();
        system.take_messages::<Missile>(&mut taken);
        taken
    });
    assert_eq!(server.iter().map(|it| it.message.0).collect::<Vec<_>>(), [0, 10, 1, 11, 2, 12]);
    assert_eq!(owner, server);
    assert!(victim.iter().eq(server.iter().step_by(2)), "{victim:?}");
    assert_eq!(bystander, victim);
}

#[test]
fn a_message_reaches_its_audience_once_in_order_and_under_its_key() {
    for ability in [Grant::from(PredictedVolley), ServerVolley.into()] {
        for mut fight in [Fight::new(), Fight::lossy()] {
            fight.grant(ability.clone());
            for _ in 0..4 {
                fight.stage.tap();
                fight.stage.run(240);
                assert_volley(&mut fight);
            }
        }
    }
}

#[test]
fn an_owner_has_each_message_once_when_the_server_starts_a_predicted_script() {
    let mut fight = Fight::new();
    fight.grant(PredictedVolley);
    fight.stage.rig.system.activate(fight.stage.hero, PredictedVolley, &()).unwrap();
    fight.stage.run(90);
    assert_volley(&mut fight);
}

#[test]
fn offline_an_addressed_message_is_queued_as_any_other() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    system.activate_once(hero, ServerVolley, &()).unwrap();
    assert_eq!(messages::<Missile>(&mut system), [Missile(0), Missile(10)]);
}

#[game_data]
struct Lopsided {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first: Option<u8>,
    second: u8,
}

#[game_data]
struct Scripture(Vec<u8>);

/// Stands for a tag made at run time on the server alone, which one process cannot have.
#[game_data]
#[serde(try_from = "u8")]
struct Cipher(u8);

thread_local!(static HAS_KEY: std::cell::Cell<bool> = const { std::cell::Cell::new(true) });

impl TryFrom<u8> for Cipher {
    type Error = &'static str;

    fn try_from(byte: u8) -> Result<Self, Self::Error> {
        if HAS_KEY.get() { Ok(Self(byte)) } else { Err("no key") }
    }
}

#[ability(net = NetPolicy::Server)]
struct Babble;

#[script]
impl Ability for Babble {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit_to(Replication::Everyone, Lopsided { first: None, second: 1 });
        cx.emit_to(Replication::Everyone, Scripture(vec![7; 70_000]));
        cx.emit_to(Replication::Everyone, Cipher(1));
        cx.emit_to(Replication::Everyone, Scripture(vec![7; 60_000]));
        Ok(())
    }
}

#[test]
fn a_message_that_cannot_be_sent_or_read_is_reported_and_the_next_arrives() {
    let mut fight = Fight::new();
    fight.stage.rig.system.activate_once(fight.stage.hero, Babble, &()).unwrap();
    fight.stage.run(4);
    HAS_KEY.set(false);
    fight.stage.run(120);
    HAS_KEY.set(true);
    let errors: Vec<_> = std::iter::from_fn(|| fight.stage.rig.server.poll_event())
        .filter_map(
            |it| if let ServerEvent::Unsendable { error, .. } = it { Some(error) } else { None },
        )
        .collect();
    assert!(
        matches!(
            errors[..],
            [EncodeError::Unreadable { name: "Lopsided", .. }, EncodeError::TooLarge]
        ),
        "{errors:?}"
    );
    let reported = fight.stage.client_events();
    assert!(matches!(reported.last(), Some(ClientEvent::Unreadable { .. })), "{reported:?}");
    assert_eq!(fight.each(|system| messages::<Cipher>(system).len()), [1, 0, 0, 0]);
    assert_eq!(fight.each(|system| messages::<Scripture>(system).len()), [2, 1, 1, 1]);
}

#[ability(input = tags::Input::Fire)]
struct Shout {
    at: ActorId,
}

#[script]
impl Ability for Shout {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.send_event(cx.actor(), GameplayEvent::new(art::Ping).with_magnitude(1.0));
        cx.send_event(self.at, GameplayEvent::new(art::Ping).with_payload(Missile(7)));
        Ok(())
    }
}

/// The magnitude and the payload of each gameplay event that `actor` was sent.
fn heard(system: &mut AbilitySystem, actor: ActorId) -> Vec<(f32, Option<u32>)> {
    let events = system.events().into_iter().filter(|event| event.actor() == Some(actor));
    let heard = events.filter_map(|event| match event {
        Event::Gameplay { event, .. } => {
            Some((event.magnitude(), event.payload::<Missile>().map(|it| it.0)))
        }
        _ => None,
    });
    heard.collect()
}

#[test]
fn an_event_of_the_servers_reaches_the_owner_alone_unless_its_tag_is_hidden() {
    let mut fight = Fight::new();
    let hero = fight.stage.hero;
    for _ in 0..2 {
        for tag in [art::Ping, tags::Secret::Marked] {
            fight.stage.rig.system.send_event(hero, tag).unwrap();
        }
        fight.stage.run(20);
    }
    assert_eq!(fight.each(|system| heard(system, hero).len()), [4, 2, 0, 0]);
}

#[test]
fn an_owner_hears_an_event_that_it_predicted_once_and_those_like_it_too() {
    let mut fight = Fight::new();
    let (hero, goblin) = (fight.stage.hero, fight.stage.goblin);
    fight.grant(Shout { at: goblin });
    let alike = GameplayEvent::new(art::Ping).with_instigator(hero).with_magnitude(2.0);
    fight.stage.rig.system.send_event(hero, alike).unwrap();
    fight.stage.tap();
    fight.stage.run(90);
    assert_eq!(heard(fight.stage.client(), hero), [(1.0, None), (2.0, None)]);
    let victim = &mut fight.stage.rig.seat(fight.victim).system;
    assert_eq!(heard(victim, goblin), [(0.0, Some(7))]);
}

#[test]
fn a_predicted_message_is_not_repeated_when_its_actor_is_despawned_or_taken_back() {
    let despawn = |rig: &mut Rig, hero| rig.system.despawn(hero);
    let take_back = |rig: &mut Rig, hero| rig.server.set_owner(&mut rig.system, hero, None);
    for interrupt in [despawn, take_back] {
        let mut stage = Stage::with(PredictedVolley);
        stage.tap();
        while stage.rig.system.runs(stage.hero).next().is_none() {
            stage.run(1);
        }
        stage.run(5);
        interrupt(&mut stage.rig, stage.hero).unwrap();
        stage.run(90);
        assert_eq!(messages::<Missile>(stage.client()), [0, 10, 1, 11, 2, 12].map(Missile));
    }
}

#[test]
fn a_message_for_the_owner_goes_to_the_client_that_owned_the_actor_then() {
    let mut stage = Stage::with(ServerVolley);
    let (hero, heir) = (stage.hero, stage.join());
    stage.run(90);
    let rig = &mut stage.rig;
    rig.system.activate(hero, ServerVolley, &()).unwrap();
    rig.server.set_owner(&mut rig.system, hero, heir).unwrap();
    stage.run(90);
    assert_eq!(messages::<Missile>(stage.client()), [0, 10, 1, 2].map(Missile));
    let heir = &mut stage.rig.seat(heir).system;
    assert_eq!(messages::<Missile>(heir), [0, 1, 11, 2, 12].map(Missile));
}
