//! Steps, saves and rolls back Prowess under bevy_ggrs.
//!
//! Add [`ProwessGgrsPlugin`] in place of `ProwessPlugin`. The guide is `docs/ggrs.md` in the
//! repository.

use std::marker::PhantomData;

use bevy::ecs::component::Mutable;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ComponentSnapshotPlugin, ConfirmedFrameCount,
    GgrsComponentSnapshots, GgrsSchedule, LoadWorld, LoadWorldSystems, RollbackApp,
    RollbackDespawned, RollbackFrameCount, RollbackFrameRate, RollbackId, RunGgrsSystems,
    SaveWorld, SaveWorldSystems, Strategy,
};
use bevy_prowess::{Actor, Aim, Hurtbox, InputAxes, OnTeam, Prowess, ProwessPlugin, rollback};
use prowess::AbilitySystem;

/// Runs an ability system, one tick in each run of `GgrsSchedule`, and rolls it back with the rest of
/// the game. Add it after `GgrsPlugin`, and before any actor is spawned. It adds `ProwessPlugin`.
#[derive(Debug)]
pub struct ProwessGgrsPlugin {
    system: AbilitySystem,
}

impl ProwessGgrsPlugin {
    /// Takes `tick_rate` steps a second, and sets `RollbackFrameRate` to match.
    ///
    /// # Panics
    /// If `tick_rate` is zero.
    pub fn new(tick_rate: u32) -> Self {
        Self::from_system(AbilitySystem::new(tick_rate))
    }

    /// Runs a system that the game has given a seed or a tuning, which must be the same on every
    /// peer, and sets `RollbackFrameRate` to its tick rate.
    pub fn from_system(system: AbilitySystem) -> Self {
        Self { system }
    }
}

impl Plugin for ProwessGgrsPlugin {
    fn build(&self, app: &mut App) {
        assert!(app.world().contains_resource::<RollbackFrameCount>(), "add `GgrsPlugin` first");
        app.require_rollback::<Actor>()
            .insert_resource(RollbackFrameRate(self.system.tick_rate() as usize))
            .add_plugins(ProwessPlugin::from_system(self.system.clone()).in_schedule(GgrsSchedule))
            .add_plugins((
                keep::<Transform>(),
                keep::<Aim>(),
                keep::<Hurtbox>(),
                keep::<InputAxes>(),
                keep::<OnTeam>(),
            ))
            .checksum_resource::<Prowess>(|prowess| prowess.system().checksum())
            .add_systems(SaveWorld, save.before(SaveWorldSystems::Checksum))
            .add_systems(
                LoadWorld,
                (
                    rollback::begin_load.before(LoadWorldSystems::EntityResurrect),
                    load_entities
                        .after(LoadWorldSystems::EntityFlush)
                        .before(LoadWorldSystems::Data),
                    end_load.after(LoadWorldSystems::Mapping),
                ),
            )
            .add_systems(
                AdvanceWorld,
                (
                    begin_frame.in_set(AdvanceWorldSystems::First),
                    rollback::end_frame
                        .after(AdvanceWorldSystems::Main)
                        .before(AdvanceWorldSystems::Last),
                ),
            )
            .add_systems(PreUpdate, confirm.after(RunGgrsSystems))
            .add_observer(end_actor);
        rollback::enable(app);
    }
}

/// As bevy_ggrs's `CloneStrategy`. A plugin can be added only once, and with a type of our own the
/// game may still register the same component.
struct Kept<C>(PhantomData<C>);

impl<C: Clone> Strategy for Kept<C> {
    type Target = C;
    type Stored = C;

    fn store(target: &C) -> C {
        target.clone()
    }

    fn load(stored: &C) -> C {
        stored.clone()
    }
}

/// Rolls back a component that targeting or movement reads.
fn keep<C: Component<Mutability = Mutable> + Clone>() -> impl Plugin {
    ComponentSnapshotPlugin::<Kept<C>>::default()
}

fn frame(world: &World) -> i32 {
    world.resource::<RollbackFrameCount>().0
}

fn begin_frame(world: &mut World) {
    rollback::begin_frame(world, frame(world).into());
}

fn save(world: &mut World) {
    rollback::save_frame(world, frame(world).into());
}

/// `RollbackEntityMap` will not do: once an entity has come back under a new id, a second load of the
/// same frame maps the new id to the old.
fn load_entities(world: &mut World, living: &mut QueryState<(&RollbackId, Entity)>) {
    let frame = frame(world);
    let now: HashMap<_, _> = living.iter(world).map(|(&id, entity)| (id, entity)).collect();
    let then = world.resource::<GgrsComponentSnapshots<Entity>>().get().iter();
    let entities: EntityHashMap<_> =
        then.filter_map(|(id, &then)| Some((then, *now.get(id)?))).collect();
    rollback::load_entities(world, frame.into(), &entities);
}

fn end_load(world: &mut World) {
    rollback::end_load(world, frame(world).into());
}

fn confirm(world: &mut World, mut last_frame: Local<i32>) {
    let frame = frame(world);
    // Without a session, bevy_ggrs goes back to frame 0.
    if frame < std::mem::replace(&mut last_frame, frame) {
        rollback::end_session(world);
    } else {
        let confirmed = world.resource::<ConfirmedFrameCount>().0;
        rollback::confirm_frame(world, confirmed.min(frame).into());
    }
}

/// `despawn_rollback` hides an entity until its frame is confirmed, which each peer learns at
/// another time. Its actor must end on the frame itself.
fn end_actor(hidden: On<Add, RollbackDespawned>, mut commands: Commands) {
    commands.entity(hidden.entity).try_remove::<Actor>();
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod guide {}
