//! Effects are spawned directly, which is faster than the `with_effect` command.

use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectTimer, EffectedBy, Effecting, Lifetime};
use prowess_benches::Case;
use prowess_benches::workload::{BATCH, CROWD, FOREVER_SECS, RATE};

use crate::frame;

#[derive(Component)]
struct Health(f32);

fn app() -> App {
    let mut app = frame::app();
    app.add_plugins(AlchemyPlugin);
    // The first update takes no time.
    (0..2).for_each(|_| app.update());
    app
}

fn timed(target: Entity) -> impl Bundle {
    (Effecting(target), Lifetime::from_seconds(FOREVER_SECS))
}

pub fn timed_effect() -> Case {
    let mut app = app();
    let actor = app.world_mut().spawn_empty().id();
    // With another effect there, the actor keeps its `EffectedBy` and never changes archetype.
    app.world_mut().spawn(timed(actor));
    Case::new(BATCH, move || {
        let world = app.world_mut();
        for _ in 0..BATCH {
            let effect = world.spawn(timed(actor)).id();
            assert!(world.despawn(effect));
        }
        assert_eq!(world.get::<EffectedBy>(actor).unwrap().into_iter().count(), 1);
    })
}

fn idle(frame: fn(&mut App)) -> Case {
    let mut app = app();
    let mut timers = Vec::new();
    for _ in 0..CROWD {
        let actor = app.world_mut().spawn_empty().id();
        timers.extend([(); 3].map(|()| app.world_mut().spawn(timed(actor)).id()));
    }
    Case::new(1, move || {
        let elapsed = |app: &App| app.world().get::<Lifetime>(timers[0]).unwrap().timer.elapsed();
        let before = elapsed(&app);
        frame(&mut app);
        assert_eq!(elapsed(&app), before + frame::tick());
    })
}

/// Only the schedule that has its systems.
pub fn idle_frame() -> Case {
    idle(|app| app.world_mut().run_schedule(PreUpdate))
}

/// A whole update.
pub fn bevy_idle_frame() -> Case {
    idle(App::update)
}

pub fn periodic_sparse() -> Case {
    periodic(RATE)
}

pub fn periodic_dense() -> Case {
    periodic(1)
}

/// The crate only counts time, so the game has to deal the damage.
fn deal_damage(effects: Query<(&Effecting, &Delay)>, mut targets: Query<&mut Health>) {
    for (target, _) in effects.iter().filter(|(_, delay)| delay.timer.is_finished()) {
        targets.get_mut(target.0).unwrap().0 -= 1.0;
    }
}

fn periodic(period: u32) -> Case {
    let mut app = app();
    app.add_systems(Update, deal_damage);
    let actors: Vec<_> = (0..CROWD).map(|_| app.world_mut().spawn(Health(1e7)).id()).collect();
    for (&actor, phase) in actors.iter().zip((0..period).cycle()) {
        let mut delay = Delay::new(frame::tick() * period);
        delay.timer.set_elapsed(frame::tick() * phase);
        app.world_mut().spawn((Effecting(actor), delay));
    }
    Case::new(period as usize, move || {
        let world = app.world_mut();
        let before = world.get::<Health>(actors[0]).unwrap().0;
        for _ in 0..period {
            world.run_schedule(PreUpdate);
            world.run_schedule(Update);
        }
        assert_eq!(world.get::<Health>(actors[0]).unwrap().0, before - 1.0);
    })
}
