//! The plugin and its system sets.

use bevy_app::FixedMainScheduleOrder;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor};
use bevy_input::InputSystems;
use bevy_time::{Fixed, Time};
use bevy_transform::TransformSystems;
use prowess::{AbilitySystem, GameData};

use crate::events::{Outbox, publish};
use crate::game::GameState;
use crate::input::{Activity, BindingsQuery};
use crate::mirror::MirrorQuery;
use crate::spawn::{Motion, after_fixed_steps, before_fixed_step};
use crate::synced::{Syncers, keep_transforms, store, store_new_actor};
use crate::tick::{Driver, drive, simulate, step};
use crate::{
    ActorEvent, CallFailed, CueEvent, FaultEvent, Prowess, ProwessTick, Restored, TargetSpace,
    TickSystems, input,
};

/// Runs an ability system, one tick in each `FixedUpdate`. Add it after Bevy's own plugins.
///
/// The default takes its tick rate from `Time<Fixed>`, rounded to a whole number.
#[derive(Debug, Default)]
pub struct ProwessPlugin {
    system: Option<AbilitySystem>,
    schedule: Option<InternedScheduleLabel>,
}

impl ProwessPlugin {
    /// Takes `tick_rate` steps a second, and sets `Time<Fixed>` to match.
    ///
    /// # Panics
    /// If `tick_rate` is zero.
    pub fn new(tick_rate: u32) -> Self {
        Self::from_system(AbilitySystem::new(tick_rate))
    }

    /// Runs a system that the game has given a seed, a tuning or actors, and sets `Time<Fixed>`
    /// to its tick rate.
    pub fn from_system(system: AbilitySystem) -> Self {
        Self { system: Some(system), schedule: None }
    }

    /// Takes a step each time `schedule` runs, instead of in `FixedUpdate`. Unless that is one of
    /// Bevy's fixed schedules, `Time<Fixed>` is left alone, and whoever runs it keeps the rate.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: Some(schedule.intern()), ..self }
    }
}

/// The plugin's work in Bevy's schedules. [`TickSystems`] has the parts of a tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProwessSystems {
    /// In `PreUpdate`: [`InputBindings`](crate::InputBindings) read the devices.
    Input,
    /// In `FixedUpdate`, or the [chosen schedule](ProwessPlugin::in_schedule): [`ProwessTick`] runs.
    Simulate,
    /// After `Simulate`, and in `PostStartup` and `PostUpdate`: components catch
    /// up with the system, and its events and cues are sent.
    Publish,
}

impl Plugin for ProwessPlugin {
    fn build(&self, app: &mut App) {
        let time = app.world_mut().get_resource_or_init::<Time<Fixed>>();
        let system = self.system.clone().unwrap_or_else(|| AbilitySystem::new(rate_of(&time)));
        let schedule = self.schedule.unwrap_or(FixedUpdate.intern());
        if app.world().resource::<FixedMainScheduleOrder>().labels.contains(&schedule) {
            follow_fixed_time(app, system.tick_rate());
        } else {
            // No public set may hold it, so the game cannot be asked to order its systems by it.
            let after_step = input::after_fixed_step.after(ProwessSystems::Publish);
            app.add_systems(schedule, after_step.ambiguous_with_all());
        }

        let mut tick = Schedule::new(ProwessTick);
        // A replay runs many short ticks, which waking other threads would only slow.
        tick.set_executor(SingleThreadedExecutor::new())
            .configure_sets(
                (TickSystems::BeforeStep, TickSystems::Step, TickSystems::AfterStep).chain(),
            )
            .add_systems(step.in_set(TickSystems::Step));

        app.insert_resource(Prowess::new(system))
            .insert_resource(Driver(simulate))
            .init_resource::<Outbox>()
            .init_resource::<MirrorQuery>()
            .init_resource::<Motion>()
            .init_resource::<Activity>()
            .init_resource::<BindingsQuery>()
            .init_resource::<Syncers>()
            .init_resource::<TargetSpace>()
            .init_resource::<GameState>()
            .add_message::<ActorEvent>()
            .add_message::<CueEvent>()
            .add_message::<FaultEvent>()
            .add_message::<CallFailed>()
            .add_message::<Restored>()
            .add_schedule(tick)
            .configure_sets(PreUpdate, ProwessSystems::Input.after(InputSystems))
            .configure_sets(schedule, ProwessSystems::Publish.after(ProwessSystems::Simulate))
            .configure_sets(PostUpdate, ProwessSystems::Publish.before(TransformSystems::Propagate))
            .add_systems(PreUpdate, input::read_devices.in_set(ProwessSystems::Input))
            .add_systems(schedule, drive.in_set(ProwessSystems::Simulate))
            .add_systems(schedule, publish.in_set(ProwessSystems::Publish))
            .add_systems(PostStartup, end_frame.in_set(ProwessSystems::Publish))
            .add_systems(PostUpdate, end_frame.in_set(ProwessSystems::Publish))
            .add_systems(Last, input::after_frame)
            .add_observer(store_new_actor);
        keep_transforms(app.world_mut());
        #[cfg(feature = "reflect")]
        crate::reflect::register_types(app);
        // A server's save holds it too.
        #[cfg(feature = "net")]
        register::<crate::net::TickInput>();
    }
}

fn follow_fixed_time(app: &mut App, tick_rate: u32) {
    app.world_mut().resource_mut::<Time<Fixed>>().set_timestep_hz(tick_rate.into());
    app.add_systems(PostStartup, check_rate.in_set(ProwessSystems::Publish))
        .add_systems(FixedFirst, before_fixed_step.before(ProwessSystems::Simulate))
        .add_systems(FixedLast, input::after_fixed_step.after(ProwessSystems::Publish))
        .add_systems(
            RunFixedMainLoop,
            after_fixed_steps.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
}

/// Lets saves and packets name `T` where the linker drops registrations, as on wasm.
pub(crate) fn register<T: GameData>() {
    if let Err(clash) = prowess::register::<T>() {
        log::error!("{clash}");
    }
}

fn end_frame(world: &mut World) {
    store(world);
    publish(world);
}

fn rate_of(time: &Time<Fixed>) -> u32 {
    (time.timestep().as_secs_f64().recip().round() as u32).max(1)
}

fn check_rate(time: Res<Time<Fixed>>, prowess: Res<Prowess>) {
    let (fixed, own) = (rate_of(&time), prowess.system.tick_rate());
    if fixed != own {
        log::warn!(
            "`Time<Fixed>` takes {fixed} steps a second and Prowess counts {own}, so durations \
             will be wrong; use `ProwessPlugin::new({fixed})`"
        );
    }
}
