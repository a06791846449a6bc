//! Tags: declaring, matching, counting and finding them.
//!
//! A binary of its own: it searches all tags, and makes and redirects some.
#![deny(warnings)]

mod counting;
mod declaring;
mod finding;
mod importing;
mod matching;

use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    mod A {
        /// The usual
        /// example.
        enum B {
            C,
            D,
        }
        mod C {}
    }
    enum Status {
        #[tag(renamed_from = ["Status.Dazed", "Legacy.Stun"])]
        Stunned,
        Burning,
        StunnedBriefly,
    }
    struct Z;
}

fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        cases: 128,
        failure_persistence: None,
        ..Default::default()
    }
}
