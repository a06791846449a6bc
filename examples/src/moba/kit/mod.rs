//! Four champions, and the behaviour that the packs extend.

pub(super) mod bastion;
pub(super) mod cinder;
pub(super) mod horologe;
pub(super) mod rules;
mod shop;
pub(super) mod spawns;
pub(super) mod vesper;

use prowess::prelude::*;

#[gameplay_tags]
pub(super) mod tags {
    enum Key {
        First,
        Second,
        Third,
        Ultimate,
        Conjure,
        Borrowed,
        Item,
    }
    mod Disabled {
        mod Dead {}
        mod Stunned {}
    }
    enum Kind {
        Spell,
        Fire,
        Leap,
        Ultimate,
        Boon,
        Bane,
        Slow,
        Secondhand,
    }
    enum Number {
        Radius,
    }
    enum Chant {
        Meteor,
        Impact,
    }
}

/// The nearest living enemy within `range`.
fn foe(range: f32) -> SphereOverlap {
    foes(range).nearest(1)
}

fn foes(radius: f32) -> SphereOverlap {
    SphereOverlap::new(radius).filter(living_foes())
}

fn living_foes() -> Filter {
    Filter::enemies().without(tags::Disabled::Dead)
}

/// The nearest living ally within `range`.
fn friend(range: f32) -> SphereOverlap {
    SphereOverlap::new(range).filter(Filter::allies().without(tags::Disabled::Dead)).nearest(1)
}
