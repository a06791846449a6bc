//! The scripts of `script_before_patch.rs`, after rustfmt and some renames. `Swaps` is edited.

use prowess::prelude::*;
use prowess::save::{LoadChange, LoadOptions};
use prowess_tests::Unread;

#[game_data(renamed_from = ["Charge"])]
struct Power(u32);

#[game_data]
struct Spark(u32);

#[game_data(name = "Loot")]
struct Sack(u32);

#[effect(infinite, renamed_from = ["Glow"])]
struct Shine;

fn charge() -> Power {
    Power(3)
}

#[script]
async fn carry(cx: &mut AbilityContext<'_>) -> u32 {
    let charges = vec![charge()];
    cx.wait(ticks(5)).await;
    charges.into_iter().map(|charge| charge.0).sum()
}

#[ability]
struct Infers;

#[script]
impl Ability for Infers {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let own = charge();
        let carried = carry(cx).await;
        cx.emit(own.0 + carried);
        Ok(())
    }
}

#[script]
async fn unpack(cx: &mut AbilityContext<'_>) -> u32 {
    let bag: Sack = Sack(40);
    cx.wait(ticks(5)).await;
    bag.0
}

#[ability]
struct Spells;

#[script]
impl Ability for Spells {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold(Shine);
        let own: Power = Power(2);
        let unpacked = unpack(cx).await;
        cx.emit(own.0 + unpacked);
        Ok(())
    }
}

#[ability]
struct Swaps;

#[script]
impl Ability for Swaps {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let own = Spark(1);
        cx.wait(ticks(5)).await;
        cx.emit(own.0);
        Ok(())
    }
}

#[allow(clippy::useless_vec)]
mod untidy {
    use prowess::prelude::*;

    #[script]
    async fn count(cx: &mut AbilityContext<'_>, limit: u32) -> u32 {
        for round in 0..9 {
            cx.wait(ticks(5)).await;
            if round < limit {
                continue;
            }
            match round {
                1 | 2 => return round,
                _ => break,
            }
        }
        0
    }

    #[ability]
    struct Untidy;

    #[script]
    impl Ability for Untidy {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            use std::cmp::{max, min};
            use std::convert::identity;
            macro_rules! twice {
                ($n:expr) => {
                    $n * 2
                };
            }
            let list: Vec<u32> = vec![1, 2].into_iter().map(|n| (n + 1) * 10).collect();
            let rounds = count(cx, 1).await;
            if rounds == 0 {
                return Ok(());
            }
            cx.emit(identity(twice!(max(list[0], min(list[1], rounds)))));
            Ok(())
        }
    }
}

/// The abilities that loading the save cancels, and what the others go on to emit.
fn resume(name: &str) -> (Vec<&'static str>, Vec<u32>) {
    let path = format!("{}/fixtures/saves/{name}.v1.save", env!("CARGO_MANIFEST_DIR"));
    let mut system = AbilitySystem::new(60);
    let report = system.load(&std::fs::read(path).unwrap(), &LoadOptions::new()).unwrap();
    let cancelled = report.changes().iter().filter_map(|change| match change {
        LoadChange::RunCancelled { ability, .. } => Some(ability.name()),
        _ => None,
    });
    (0..20).for_each(|_| system.step(&()));
    let mut emitted = system.messages();
    emitted.sort_unstable();
    (cancelled.collect(), emitted)
}

#[test]
fn formatting_and_declared_renames_cancel_no_run_but_an_edit_does() {
    assert_eq!(resume("versioned"), (vec!["Swaps"], vec![6, 40, 42]));
}

#[test]
fn an_exact_fingerprint_follows_the_rename_of_a_type_that_the_script_does_not_spell() {
    let (cancelled, emitted) = resume("exact");
    assert!(cancelled.contains(&"Swaps") && !cancelled.contains(&"Infers"), "{cancelled:?}");
    assert_eq!(emitted, [6]);
}
