use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimePlugin;
use bevy_prowess::prelude::*;

use crate::game::*;
use crate::rig::*;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn;

fn stepping_in(schedule: impl ScheduleLabel) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ProwessPlugin::new(10).in_schedule(schedule)));
    app.frame(0);
    app
}

fn timestep(app: &App) -> f32 {
    app.world().resource::<Time<Fixed>>().timestep().as_secs_f32()
}

#[test]
fn a_schedule_of_the_games_steps_only_when_it_is_run_and_presses_wait_for_it() {
    let mut app = stepping_in(Turn);
    let hero = app.fighter(());
    app.prowess().press(hero, tags::Input::Jab).unwrap();
    app.frames(3);
    assert_eq!((app.prowess().system().tick(), timestep(&app)), (0, 1.0 / 64.0));
    app.world_mut().run_schedule(Turn);
    assert_eq!((app.prowess().system().tick(), app.value(hero, Vitals::JABS)), (1, 1.0));
}

#[test]
fn another_fixed_schedule_takes_the_tick_rate() {
    let mut app = stepping_in(FixedPostUpdate);
    app.frames(3);
    assert_eq!((app.prowess().system().tick(), timestep(&app)), (3, 0.1));
}

#[test]
fn set_held_presses_only_when_the_button_changes() {
    let mut app = app();
    let hero = app.fighter(());
    for is_down in [true, true, false, false, true] {
        for _ in 0..2 {
            app.prowess().set_held(hero, tags::Input::Jab, is_down).unwrap();
        }
        app.frames(2);
    }
    assert_eq!(app.value(hero, Vitals::JABS), 2.0);
}
