//! What the players do, and when.

use prowess::prelude::*;

use super::kit::tags::Input;
use super::{Cast, TICK_RATE, world};
use crate::Fallible;

#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    Press(ActorId, Tag),
    Release(ActorId, Tag),
    Tap(ActorId, Tag),
    Face(ActorId, ActorId),
    PickUp(ActorId, ActorId),
    Drop(ActorId),
    Leave(ActorId),
}

impl Move {
    pub(super) fn make(self, system: &mut AbilitySystem) -> Fallible {
        match self {
            Self::Press(actor, input) => system.press(actor, input)?,
            Self::Release(actor, input) => system.release(actor, input)?,
            Self::Tap(actor, input) => {
                system.press(actor, input).and(system.release(actor, input))?
            }
            Self::Face(actor, other) => world::face(system, actor, other)?,
            Self::PickUp(actor, gun) => world::pick_up(system, actor, gun)?,
            Self::Drop(actor) => world::drop_gun(system, actor)?,
            Self::Leave(actor) => system.despawn(actor)?,
        }
        Ok(())
    }
}

/// Each move with its tick, in order.
pub(super) fn skirmish(cast: Cast) -> Vec<(u64, Move)> {
    use Move::{Drop, Face, Leave, PickUp, Press, Release, Tap};

    let Cast { hero, medic, brute, grunt, bomber, rifle, shotgun } = cast;
    let by_millisecond = [
        (0, Press(hero, Input::Fire)),
        (2000, Release(hero, Input::Fire)),
        (2000, Tap(hero, Input::Reload)),
        (2500, Tap(bomber, Input::Throw)),
        (3000, Leave(bomber)),
        (4200, Tap(medic, Input::Aura)),
        (4500, PickUp(hero, shotgun)),
        (4500, Face(hero, grunt)),
        (4600, Press(hero, Input::Fire)),
        (5500, Release(hero, Input::Fire)),
        (6200, Drop(hero)),
        (6200, Press(hero, Input::Bow)),
        (7400, Release(hero, Input::Bow)),
        (7500, PickUp(hero, rifle)),
        (7500, Face(hero, brute)),
        (8000, Tap(hero, Input::Dash)),
        (8300, Tap(hero, Input::Dash)),
        (8600, Tap(hero, Input::Dash)),
        (8900, Tap(hero, Input::Dash)),
        (9500, Tap(hero, Input::Melee)),
        (9900, Tap(hero, Input::Melee)),
        (10_300, Tap(hero, Input::Melee)),
        (11_300, Press(hero, Input::Fire)),
        (13_000, Release(hero, Input::Fire)),
        (13_500, Drop(hero)),
    ];
    by_millisecond.map(|(at, planned)| (at * u64::from(TICK_RATE) / 1000, planned)).to_vec()
}
