//! `#[script]` keeps the meaning of the code that it lowers.
#![deny(warnings)]

mod abilities;
mod commits;
mod fingerprints;
mod oracle;
mod patches;
mod rig;
mod states;

use std::fmt::Debug;

use prowess::prelude::*;

/// The notes of each tick.
type Log = Vec<Vec<String>>;

/// A script's seeded choices, and what it has noted.
#[game_data]
#[derive(Default)]
struct Trace {
    seed: u64,
    notes: Vec<String>,
}

impl Trace {
    fn new(seed: u64) -> Self {
        Self { seed, notes: Vec::new() }
    }

    fn roll(&mut self, sides: u32) -> u32 {
        self.seed = self.seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (self.seed >> 33) as u32 % sides
    }

    fn note(&mut self, value: impl Debug) {
        self.notes.push(format!("{value:?}"));
    }
}

#[game_data]
struct Point {
    x: u32,
    y: u32,
}

fn concat(text: &str, list: &[u32], number: u32) -> String {
    format!("{text} {list:?} {number}")
}

/// Compiles each function both ways, and makes a test that compares the two of each case.
macro_rules! scripts {
    (
        cases { $(async fn $case:ident($cx:ident) -> $output:ty $body:block)* }
        helpers { $(
            async fn $helper:ident($own_cx:ident $(, $name:ident: $ty:ty)*) -> $result:ty $code:block
        )* }
    ) => {
        mod lowered {
            use prowess::prelude::*;
            use {crate::script::rig::*, crate::script::{Point, concat}, std::collections::BTreeMap};

            $(#[script] pub(super) async fn $case($cx: &mut AbilityContext<'_>) -> $output $body)*
            $(#[script] async fn $helper($own_cx: &mut AbilityContext<'_> $(, $name: $ty)*) -> $result $code)*
        }

        mod native {
            use prowess::wait::Either;
            use {crate::script::oracle::*, crate::script::{Point, concat}, std::collections::BTreeMap};

            $(pub(super) async fn $case($cx: &Oracle) -> $output $body)*
            $(async fn $helper($own_cx: &Oracle $(, $name: $ty)*) -> $result $code)*
        }

        $(mod $case {
            use prowess::prelude::*;

            use crate::script::{Trace, oracle, rig};

            #[ability]
            #[allow(non_camel_case_types)]
            struct $case {
                seed: u64,
            }

            #[script]
            impl Ability for $case {
                async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                    *cx.state_mut() = Trace::new(self.seed);
                    let result = rig::Reloaded(super::lowered::$case(cx)).await;
                    rig::note(cx, result);
                    Ok(())
                }
            }

            #[test]
            fn as_in_a_future() {
                for seed in 0..200 {
                    let expected = oracle::run(seed, super::native::$case);
                    assert_eq!(rig::run($case { seed }, expected.len()), expected, "seed {seed}");
                }
            }
        })*
    };
}

mod cases;
