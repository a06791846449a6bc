//! A client can work out no draw but those that it predicts.

use prowess::net::{Rig, Server, ServerConfig};
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess::snapshot::Snapshot;
use prowess::target::{Rejection, Scene, Targeter, Verdict};

use crate::stage::{Vitals, messages, round_trip, tags};

#[effect(execution)]
struct Roll;

impl Execution for Roll {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.add_to_target(Vitals::HEALTH, cx.random());
    }
}

#[effect(duration = secs(1.0), period = millis(250), execution)]
struct Trickle;

impl Execution for Trickle {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.add_to_target(Vitals::HEALTH, cx.random());
    }
}

#[effect(on_apply = [Roll])]
struct Sequel;

#[effect(chance = 0.5)]
struct Luck;

#[game_data]
struct Scatter;

impl Targeter for Scatter {
    fn select(&self, scene: &Scene<'_>, data: &mut TargetData) -> Result<Verdict, TargetError> {
        data.push_point([scene.random(), 0.0, 0.0]);
        Ok(Verdict::Ready)
    }

    fn range(&self) -> f32 {
        1.0
    }

    fn validate(&self, _: &Scene<'_>, _: &mut TargetData) -> Result<(), Rejection> {
        Ok(())
    }
}

/// One of each kind of draw, on `target`.
macro_rules! gamble {
    ($name:ident, $($arguments:tt)*) => {
        #[ability($($arguments)*)]
        struct $name {
            target: ActorId,
        }

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                let mut draws = vec![cx.random()];
                let luck = (0..20).fold(0, |bits, _| 2 * bits + cx.apply(self.target, Luck));
                draws.push(luck as f32);
                for spec in [EffectSpec::new(Roll), Sequel.into(), Trickle.into()] {
                    let before = health(cx.system(), self.target);
                    cx.apply(self.target, spec);
                    cx.wait(millis(300)).await;
                    draws.push(((health(cx.system(), self.target) - before) * 1e3).round());
                }
                let aimed = cx.wait_target(Scatter, Confirmation::Instant).await?;
                draws.push(aimed.point().unwrap()[0]);
                cx.emit(draws);
                Ok(())
            }
        }
    };
}

gamble!(Secretly, input = tags::Input::Fire, net = NetPolicy::Server);
gamble!(Openly, input = tags::Input::Fire);
gamble!(Awarded, only_server_starts);

fn health(system: &AbilitySystem, actor: ActorId) -> f32 {
    system.value(actor, Vitals::HEALTH).unwrap()
}

const HERO: usize = 0;
const PET: usize = 1;
const RIVAL: usize = 2;
const GOBLIN: usize = 3;

/// The server's draws, and how often the player was corrected. It owns the hero and the pet.
fn gamble(seed: u64, who: usize, whom: usize, grant: fn(ActorId) -> Grant) -> (Vec<f32>, u64) {
    let mut rig = Rig::new(AbilitySystem::new(60), (), ServerConfig::default(), seed);
    let actors = [(); 4].map(|()| rig.system.spawn());
    let [player, other] = [(); 2].map(|()| rig.join((), round_trip(0)).unwrap());
    for (actor, owner) in actors.into_iter().zip([Some(player), Some(player), Some(other), None]) {
        rig.system.add_attributes(actor, Vitals::default()).unwrap();
        rig.server.set_owner(&mut rig.system, actor, owner).unwrap();
    }
    let grant = rig.system.grant(actors[who], grant(actors[whom])).unwrap();
    (0..60).for_each(|_| rig.step());
    let system = if who == HERO { &mut rig.seat(player).system } else { &mut rig.system };
    system.activate(actors[who], grant, &()).unwrap();
    (0..120).for_each(|_| rig.step());
    (messages(&mut rig.system).remove(0), rig.seat(player).client.stats().corrections)
}

/// Which of the draws depend on the server's secret.
fn secret_draws(who: usize, whom: usize, grant: fn(ActorId) -> Grant) -> Vec<bool> {
    let [first, again, second] = [1, 1, 2].map(|seed| gamble(seed, who, whom, grant).0);
    assert_eq!(first, again);
    first.iter().zip(second).map(|(&first, second)| first != second).collect()
}

#[test]
fn every_draw_of_a_server_ability_is_secret() {
    assert_eq!(secret_draws(HERO, HERO, |target| Secretly { target }.into()), [true; 6]);
}

#[test]
fn an_ability_that_only_the_server_starts_draws_in_secret_though_its_client_aims() {
    let secret = secret_draws(PET, PET, |target| Awarded { target }.into());
    assert_eq!(secret, [true, true, true, true, true, false]);
}

#[test]
fn every_draw_of_an_actor_with_no_owner_is_secret() {
    assert_eq!(secret_draws(GOBLIN, HERO, |target| Openly { target }.into()), [true; 6]);
}

#[test]
fn a_predicted_ability_shares_its_draws_on_its_clients_actors_and_no_others() {
    let grant = |target| Openly { target }.into();
    for own in [HERO, PET] {
        assert_eq!(secret_draws(HERO, own, grant), [false; 6]);
        assert_eq!(gamble(1, HERO, own, grant).1, 0);
    }
    for foreign in [RIVAL, GOBLIN] {
        assert_eq!(secret_draws(HERO, foreign, grant), [false, true, true, true, true, false]);
    }
}

#[ability(net = NetPolicy::Server)]
struct OpenChest;

#[script]
impl Ability for OpenChest {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit([cx.secret_random(), cx.secret_random()]);
        Ok(())
    }
}

/// What a chest gives, and what two effects that the game applies do, on a server after `prepare`.
fn loot(mut system: AbilitySystem, prepare: impl Fn(&mut AbilitySystem)) -> [[f32; 2]; 2] {
    let _server = Server::new(&mut system, ServerConfig::default());
    prepare(&mut system);
    let hero = system.spawn();
    system.add_attributes(hero, Vitals { health: 0.0, ..Vitals::default() }).unwrap();
    system.activate_once(hero, OpenChest, &()).unwrap();
    let rolled = [(); 2].map(|()| system.apply(hero, Roll).map(|_| health(&system, hero)).unwrap());
    assert_ne!(rolled[1], 2.0 * rolled[0]);
    [messages(&mut system)[0], rolled]
}

#[test]
fn each_server_has_its_own_secret_which_no_load_or_restore_replaces() {
    let (offline, mut snapshot) = (AbilitySystem::new(60), Snapshot::default());
    offline.snapshot(&mut snapshot);
    let save = offline.save().unwrap();
    let preparations: [&dyn Fn(&mut AbilitySystem); 3] =
        [&|_| {}, &|system| system.restore(&snapshot).unwrap(), &|system| {
            _ = system.load(&save, &LoadOptions::new()).unwrap()
        }];
    for prepare in preparations {
        let [first, second] = [(); 2].map(|()| loot(AbilitySystem::new(60), prepare));
        assert!(first[0] != second[0] && first[1] != second[1], "{first:?}, {second:?}");
    }
}

#[test]
fn a_server_uses_the_secret_that_the_game_gives() {
    let with = |secret| loot(AbilitySystem::new(60).with_secret(secret), |_| {});
    assert_eq!(with(0), with(0));
    assert_ne!(with(0), with(1));
}
