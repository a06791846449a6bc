use prowess::inspect::EventLog;
use prowess::prelude::*;

use crate::inspect::{Player, tags};

#[attributes]
struct Stats {
    #[attribute(default = 10.0, min = 0.0, max = 50.0)]
    mana: f32,
    #[attribute(default = 4.0)]
    speed: f32,
}

#[effect(
    duration = secs(2.0),
    grants = [tags::Status::Hasted],
    modifiers = [add(Stats::SPEED, 1.0), multiply(Stats::SPEED, 2.0)],
)]
struct Haste;

#[ability(blocked_by = [tags::Status::Stunned], cost = [spend(Stats::MANA, 30.0)])]
struct Meteor;

#[script]
impl Ability for Meteor {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

#[ability(grants = [tags::Status::Casting], cooldown = secs(3.0))]
struct Channel;

const SECOND_WAIT: u32 = line!() + 6;

#[script]
impl Ability for Channel {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(millis(100)).await;
        cx.wait(secs(5.0)).await;
        Ok(())
    }
}

#[ability]
struct Broken;

#[script]
impl Ability for Broken {
    fn can_activate(&self, _: &CheckContext<'_>) -> Result<(), Tag> {
        panic!("first\nevents\u{1b}[2J")
    }

    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

fn busy_hero() -> (AbilitySystem, Sandbox, ActorId) {
    let (mut system, game) = (AbilitySystem::new(10), Sandbox::default());
    let (hero, friend) = (system.spawn(), system.spawn());
    system.add_attributes(hero, Stats::default()).unwrap();
    system.add_features(hero, Player).unwrap();
    system.grant(hero, Meteor).unwrap();
    system.grant(hero, Channel).unwrap();
    system.activate(hero, Channel, &game).unwrap();
    let haste = system.spec(friend, Haste).unwrap();
    system.apply(hero, haste).unwrap();
    system.add_tag_stacks(hero, tags::Status::Hasted, 2).unwrap();
    system.add_tag(hero, tags::Status::Stunned).unwrap();
    (0..5).for_each(|_| system.step(&game));
    (system, game, hero)
}

#[test]
fn the_text_gives_every_reason() {
    let (mut system, game, hero) = busy_hero();
    let (mut log, mut events) = (EventLog::new(2), Vec::new());
    system.set_base(hero, Stats::MANA, 20.0).unwrap();
    system.take_events(&mut events);
    log.record(system.tick(), &events);

    let text = system.inspect(hero, &game).unwrap().with_events(&log).to_string();
    let expected = format!(
        "\
actor 0v1 at tick 5 (authority, no controller)
tags
  Status.Casting: held by ability Channel
  Status.Hasted x3: held by the game x2, effect Haste
  Status.Stunned: held by the game
attributes
  Stats.mana = 20, min 0, max 50
  Stats.speed = 10, base 4
    +1: Haste from actor 1v1
    times 2: Haste from actor 1v1
effects
  Haste from actor 1v1: 1.50 s of 2.00 s left
abilities
  Meteor: cannot start
    needs 30 `Stats.mana` but has 20
    blocked by the tag `Status.Stunned`
  Channel: running
    has run for 0.50 s, waits at {}:{SECOND_WAIT}
    on cooldown for 2.50 s
    the ability is running already
init
  Pawn: Init.Spawned, cannot enter Init.Loaded
    Has.Controller is not provided
  Camera: Init.Spawned, cannot enter Init.Loaded
    Pawn has not reached Init.Loaded
events
  tick 5: Status count 4 -> 5
  tick 5: Stats.mana 10 -> 20",
        file!()
    );
    assert_eq!(text, expected);
}

#[test]
fn a_parent_is_not_credited_with_its_childrens_holders() {
    let (mut system, game, hero) = busy_hero();
    system.add_tag(hero, tags::Status).unwrap();
    let report = system.inspect(hero, &game).unwrap();
    assert_eq!((report.tags[0].tag, report.tags[0].count), (tags::Status, 1));
    assert_eq!(report.tags[0].holders, [prowess::TagHolder::Game(1)]);
}

#[test]
fn each_grant_of_one_ability_has_its_own_runs() {
    let (mut system, game, hero) = busy_hero();
    let second = system.grant(hero, Channel).unwrap();
    let report = system.inspect(hero, &game).unwrap();
    let [_, running, idle] = &report.abilities[..] else { panic!("{report}") };
    assert_eq!(running.runs[0].waiting_at, Some((file!(), SECOND_WAIT)));
    assert_eq!((idle.id, idle.runs.len()), (second, 0));
    assert!(running.refusals.contains(&Refusal::AlreadyRunning));
    assert!(!idle.refusals.contains(&Refusal::AlreadyRunning));
}

#[test]
fn an_empty_actor_is_one_line_and_a_despawned_one_is_an_error() {
    let (mut system, game) = (AbilitySystem::new(10), Sandbox::default());
    let actor = system.spawn();
    system.detach(actor).unwrap();
    let text = system.inspect(actor, &game).unwrap().to_string();
    assert_eq!(text, "actor 0v1 at tick 0 (authority, no controller, no avatar)");
    system.despawn(actor).unwrap();
    assert_eq!(system.inspect(actor, &game).unwrap_err().actor, actor);
    assert_eq!(system.init_graph(actor).unwrap_err().actor, actor);
}

#[test]
fn a_check_that_panics_is_a_reason_that_stays_in_its_line() {
    let (mut system, game) = (AbilitySystem::new(10), Sandbox::default());
    let actor = system.spawn();
    system.grant(actor, Broken).unwrap();
    let text = system.inspect(actor, &game).unwrap().to_string();
    assert_eq!(
        text.lines().last(),
        Some(r"    a computed magnitude or a check panicked: first\nevents\u{1b}[2J")
    );
}

#[ability]
struct Mortar;

#[script]
impl Ability for Mortar {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_target(GroundPoint::new(5.0), Confirmation::UserConfirmed).await?;
        Ok(())
    }
}

#[test]
fn aiming_says_whether_a_confirm_would_be_taken() {
    let (mut system, mut game) = (AbilitySystem::new(10), Sandbox::default());
    let gunner = system.spawn();
    game.place(gunner, [1.0, 2.0, 3.0]);
    game.aim(gunner, [0.0, -1.0, 0.0]);
    system.activate_once(gunner, Mortar, &game).unwrap();
    assert!(!system.inspect(gunner, &game).unwrap().aiming.unwrap().can_confirm);

    game.set_ground(0.0);
    system.step(&game);
    let text = system.inspect(gunner, &game).unwrap().to_string();
    assert!(text.ends_with("aiming\n  can confirm, at [1.00, 0.00, 3.00]"), "{text}");
}
