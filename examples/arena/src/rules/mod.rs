//! What every machine simulates. All its state is in the ability system, so it is saved, sent to
//! clients and rolled back with no code of its own.

pub mod abilities;
pub mod effects;
pub mod fighter;
pub mod grenade;
pub mod map;
mod movement;
pub mod tuning;

use bevy::prelude::*;
use bevy_prowess::prelude::*;

pub const TICK_RATE: u32 = 60;

#[gameplay_tags]
pub mod tags {
    /// `Cursor` is the aim, as a share of a grenade's range.
    enum Input {
        Move,
        Cursor,
        Fire,
        Dash,
        Heal,
        Grenade,
    }
    mod Status {
        /// Out of the fight: no ability starts, and casts are interrupted.
        enum Down {
            Dead,
            Stunned,
        }
        /// Both hands are full.
        enum Busy {
            Aiming,
            Casting,
        }
        mod Burning {}
        mod Dashing {}
        mod Frenzied {}
        mod Shielded {}
    }
    /// The labels of the waits that the player is told about.
    enum Cast {
        Heal,
        Respawn,
    }
    /// What can be seen. A `Shot`, a `Spark` and a `Blast` have a place.
    enum Show {
        Shot,
        Spark,
        Blast,
        Hurt,
        Healed,
        Death,
        TargetLost,
    }
    /// The pack gives perks by these.
    enum Side {
        Hero,
        Bot,
    }
    /// Describes the effects that a shield stops.
    mod Harm {}
    /// Sent to a fighter whose health has run out.
    mod Killed {}
}

/// How far the match has come. It belongs to an actor with no body.
#[game_data]
#[derive(Component, Debug, Default, PartialEq)]
pub struct Match {
    pub wave: u32,
    /// How many bots have come in all.
    pub bots: u32,
    /// The ticks since the last bot fell.
    pub calm: u32,
}

pub fn plugin(app: &mut App) {
    let mut system = AbilitySystem::new(TICK_RATE);
    system.set_tuning(tuning::built_in()).expect("the built-in tuning has every row");
    app.add_plugins(ProwessPlugin::from_system(system))
        .insert_resource(TargetSpace::TWO_D)
        .sync_component::<fighter::Fighter>()
        .sync_component::<Match>()
        .add_observer(fighter::give_body)
        .add_systems(Startup, map::build_walls)
        .add_systems(ProwessTick, movement::walk.in_set(Movement).in_set(TickSystems::BeforeStep));
}

/// Fighters walk and turn, in [`TickSystems::BeforeStep`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Movement;

/// A place that the ability system gave, on the floor.
pub fn flat([x, y, _]: [f32; 3]) -> Vec2 {
    Vec2::new(x, y)
}
