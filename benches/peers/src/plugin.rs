//! Prowess through its Bevy plugin.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess_benches::Case;
use prowess_benches::kit::Timed;
use prowess_benches::workload::{CROWD, RATE};

use crate::frame;

/// A whole update with one step, in which each actor has three timers and none is due.
pub fn idle_frame() -> Case {
    const FRAMES: usize = 16;
    let mut app = frame::app();
    app.add_plugins(ProwessPlugin::new(RATE));
    for _ in 0..CROWD {
        let mut commands = app.world_mut().commands();
        commands.spawn(Actor).apply(Timed).apply(Timed).apply(Timed);
    }
    app.world_mut().flush();
    (0..4).for_each(|_| app.update());
    let system = app.world().resource::<Prowess>().system();
    assert_eq!(system.actors().flat_map(|actor| system.effects(actor)).count(), 3 * CROWD);
    Case::new(FRAMES, move || {
        let tick = |app: &App| app.world().resource::<Prowess>().system().tick();
        let before = tick(&app);
        (0..FRAMES).for_each(|_| app.update());
        assert_eq!(tick(&app), before + FRAMES as u64);
    })
}
