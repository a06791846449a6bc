//! One simulated tick, and the game's place in it.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use crate::input::{Activity, release_idle};
use crate::journal::Journal;
use crate::spawn::Motion;
use crate::{Prowess, ProwessWorld, mirror, synced};

/// The schedule of one simulated tick. Put movement here.
///
/// It runs once in each `FixedUpdate`. On a client, and under rollback, it also runs for each tick
/// of a replay, so its systems should change only state that is rolled back.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProwessTick;

/// The parts of [`ProwessTick`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickSystems {
    /// The game's systems that scripts should see the results of: movement, and bots' presses.
    BeforeStep,
    /// Queued input is delivered, and the ability system steps.
    Step,
    /// The game's systems that follow what scripts did.
    AfterStep,
}

/// A run condition: whether this tick was simulated before, and is being replayed.
pub fn replaying(prowess: Res<Prowess>) -> bool {
    prowess.is_replaying || prowess.journal.as_ref().is_some_and(Journal::is_replaying)
}

/// What a `FixedUpdate` does. The network plugins put their own loops here.
#[derive(Resource)]
pub(crate) struct Driver(pub(crate) fn(&mut World));

pub(crate) fn drive(world: &mut World) {
    release_idle(world);
    // A client may have no tick due, which is no pause.
    world.resource_mut::<Activity>().is_served = true;
    (world.resource::<Driver>().0)(world);
}

pub(crate) fn simulate(world: &mut World) {
    mirror::follow_system(world);
    world.resource_mut::<Activity>().is_served = false;
    world.run_schedule(ProwessTick);
    synced::store(world);
}

pub(crate) fn step(world: &mut World) {
    world.resource_mut::<Activity>().is_served = true;
    world.resource_mut::<Motion>().is_halted = false;
    synced::store(world);
    world.with_game(|prowess, game| {
        if !prowess.is_replaying {
            prowess.input.deliver(&mut prowess.system);
        }
        prowess.system.step(game);
    });
    mirror::follow_system(world);
}
