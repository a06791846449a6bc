//! Scripts before they are formatted and their types renamed.
//! `declare/script/patches.rs` has them after.
//!
//! They wrote two saves. Version 0.1.0 wrote `exact.v1.save`, which has only exact fingerprints.
//!
//! A binary of its own: it declares the same names as the scripts after the patch.

use prowess::prelude::*;
use prowess::save::LoadOptions;

#[game_data]
struct Charge(u32);

#[game_data(name = "Loot")]
struct Bag(u32);

#[effect(infinite)]
struct Glow;

fn charge() -> Charge {
    Charge(3)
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
    let bag: Bag = Bag(40);
    cx.wait(ticks(5)).await;
    bag.0
}

#[ability]
struct Spells;

#[script]
impl Ability for Spells {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold(Glow);
        let own: Charge = Charge(2);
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
        let own = Charge(1);
        cx.wait(ticks(5)).await;
        cx.emit(own.0);
        Ok(())
    }
}

#[rustfmt::skip]
#[allow(unused_parens, unused_braces, clippy::all)]
mod untidy {
    use prowess::prelude::*;

    #[script]
    async fn count(cx: &mut AbilityContext<'_>, limit: u32,) -> u32 {
        for round in 0..9 {
            cx.wait(ticks(5)).await;
            if round < limit { continue }
            match round { | 1 | 2 => { return round }, _ => { break } }
        };
        0
    }

    #[ability]
    pub(super) struct Untidy;

    #[script]
    impl Ability for Untidy {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            use std::cmp::{min, max};
            use std::convert::{identity};
            macro_rules! twice { ($n:expr) => ($n * 2) }
            let list: Vec::<u32> = vec!(1, 2,).into_iter().map(|n,| { (((n + 1))) * 10 }).collect();
            let rounds = count(cx, 1).await;
            if rounds == 0 { return Ok(()) }
            cx.emit(identity(twice!(max(list[0], min(list[1], rounds)))));
            Ok(())
        }
    }
}

#[test]
fn both_saves_load_as_they_were() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    for ability in [Grant::new(Infers), Spells.into(), Swaps.into(), untidy::Untidy.into()] {
        let grant = system.grant(hero, ability).unwrap();
        system.activate(hero, grant, &()).unwrap();
    }
    system.step(&());

    for name in ["exact", "versioned"] {
        let path = format!("{}/fixtures/saves/{name}.v1.save", env!("CARGO_MANIFEST_DIR"));
        let Ok(bytes) = std::fs::read(&path) else {
            std::fs::write(&path, system.save().unwrap()).unwrap();
            panic!("wrote {path}; commit it");
        };
        let mut loaded = AbilitySystem::new(60);
        assert_eq!(loaded.load(&bytes, &LoadOptions::new()).unwrap().changes(), []);
        assert_eq!(loaded.diff(&system), None);
    }
}
