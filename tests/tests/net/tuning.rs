//! The server hands its tuning to its clients.

use prowess::files::TuningWatcher;
use prowess::net::ServerConfig;
use prowess::prelude::*;

use crate::stage::{Stage, Vitals, round_trip, tags};

#[ability(
    input = tags::Input::Fire,
    activation = Activation::WhileInputActive,
    cost = [spend(Vitals::MANA, row("Drain.Cost"))],
    cooldown = ticks(1),
)]
struct Drain;

#[script]
impl Ability for Drain {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

fn cost(system: &AbilitySystem) -> f32 {
    system.tuning().value(row("Drain.Cost"), 1.0).unwrap()
}

#[test]
fn an_edit_during_a_fight_changes_both_sides_on_one_tick_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("balance.csv");
    std::fs::write(&file, "Name,Value\nDrain.Cost,0.125\n").unwrap();
    let mut watcher = TuningWatcher::new([&file]);
    let mut reload = || (0..3).find_map(|_| watcher.poll()).expect("the edit is noticed");
    let mut stage = Stage::new(ServerConfig::default(), round_trip(200));
    let hero = stage.hero;
    stage.rig.system.set_tuning(reload().unwrap().value).unwrap();
    stage.rig.system.grant(hero, Drain).unwrap();
    stage.run(90);
    stage.client().press(hero, tags::Input::Fire).unwrap();
    stage.run(30);

    std::fs::write(&file, "Name,Value\nDrain.Cost,0.25\n").unwrap();
    let planned = stage.rig.server.plan_tuning(reload().unwrap().value).unwrap();
    let mut changed = [None; 2];
    for _ in 0..90 {
        stage.rig.step_with(|machine| {
            if cost(machine.system) == 0.25 {
                changed[usize::from(machine.client.is_some())]
                    .get_or_insert(machine.system.tick() + 1);
            }
        });
    }
    assert_eq!(changed, [Some(planned); 2]);

    std::fs::write(&file, "Name,Value\nDrain.Cost,much more\n").unwrap();
    assert!(reload().unwrap_err().to_string().contains("balance.csv:2"));
    std::fs::write(&file, "Name,Value\nDrain.Cots,1\n").unwrap();
    assert!(
        stage
            .rig
            .server
            .plan_tuning(reload().unwrap().value)
            .unwrap_err()
            .to_string()
            .contains("Drain.Cost")
    );
    let latecomer = stage.join();
    stage.run(90);
    assert_eq!(
        [cost(&stage.rig.system), cost(stage.client()), cost(&stage.rig.seat(latecomer).system)],
        [0.25; 3]
    );
    assert!(stage.rig.system.value(hero, Vitals::MANA).unwrap() < 70.0);
    assert_eq!(stage.corrections(), 0);
}
