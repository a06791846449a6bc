//! The generated code needs no prelude, passes strict lints and follows a renamed crate.
#![no_implicit_prelude]
#![deny(warnings, missing_docs, clippy::pedantic)]

use ::prowess as renamed;

#[renamed::init_states(crate = renamed)]
enum Strict {
    Early,
    Late,
}

#[renamed::init_feature(Strict, crate = renamed, waits = [Strict::Late.manual()])]
struct Lone;
impl renamed::Feature for Lone {}

#[renamed::init_group(Lone, crate = renamed)]
struct Group;

#[test]
fn the_macros_work_without_a_prelude() {
    let mut rig = super::Rig::new(Group);
    rig.system.settle(&rig.game);
    let step = renamed::transition!(Strict::Early => Strict::Late);
    rig.system.transition(rig.hero, Lone, step, &rig.game).unwrap();
    ::core::assert_eq!(rig.system.init_state(rig.hero, Lone).unwrap(), Strict::Late);
}
