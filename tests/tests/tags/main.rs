//! Tags: declaring, matching, counting and finding them.
#![deny(warnings)]

mod declaring;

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
