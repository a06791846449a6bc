//! A top-down fight against waves of bots. `docs/arena.md` has the keys and a map of the code.

mod assets;
mod controls;
mod host;
mod inspector;
mod journal;
mod lag;
mod notice;
mod online;
mod options;
mod quick_save;
mod rules;
#[cfg(test)]
mod tests;
mod view;

use bevy::prelude::*;
use notice::Notice;
use options::{Mode, Options, USAGE};

fn main() -> AppExit {
    if std::env::args_os().any(|arg| arg == "--help" || arg == "-h") {
        println!("{USAGE}");
        return AppExit::Success;
    }
    let args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    let game = Options::parse(args).map_err(|error| format!("{error}\n\n{USAGE}")).and_then(game);
    match game {
        Ok(mut game) => game.run(),
        Err(error) => {
            eprintln!("error: {error}");
            AppExit::from_code(2)
        }
    }
}

fn game(options: Options) -> Result<App, String> {
    let mut app = App::new();
    // A bad token or address is reported before a window opens.
    match options.mode {
        Mode::Host => _ = app.insert_resource(online::listen(options.address, &options.token)?),
        Mode::Join => _ = app.insert_resource(online::call(&options.token)?),
        Mode::Offline | Mode::Lag(_) => {}
    }
    app.add_plugins(DefaultPlugins.set(view::window()).set(assets::folder(&options)))
        .add_message::<Notice>()
        .add_plugins((rules::plugin, controls::plugin, view::plugin))
        .add_plugins((inspector::plugin, journal::plugin));
    let authority = (host::plugin, assets::plugin, quick_save::plugin);
    match options.mode {
        Mode::Offline => _ = app.add_plugins(authority),
        Mode::Lag(round_trip) => {
            lag::connect(app.add_plugins(quick_save::plugin), round_trip, &options);
        }
        Mode::Host => _ = app.add_plugins((online::plugin, authority)),
        Mode::Join => _ = app.add_plugins(online::plugin).add_systems(Update, quick_save::refuse),
    }
    app.insert_resource(options);
    Ok(app)
}
