//! A top-down fight against waves of bots. `docs/arena.md` has the keys and a map of the code.

mod assets;
mod controls;
mod host;
mod inspector;
mod journal;
mod lag;
mod notice;
mod options;
mod quick_save;
mod rules;
#[cfg(test)]
mod tests;
mod view;

use bevy::prelude::*;
use notice::Notice;
use options::{Options, USAGE};

fn main() -> AppExit {
    if std::env::args_os().any(|arg| arg == "--help" || arg == "-h") {
        println!("{USAGE}");
        return AppExit::Success;
    }
    let args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    match Options::parse(args) {
        Ok(options) => game(options).run(),
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            AppExit::from_code(2)
        }
    }
}

fn game(options: Options) -> App {
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(view::window()).set(assets::folder(&options)))
        .add_message::<Notice>()
        .add_plugins((rules::plugin, controls::plugin, view::plugin))
        .add_plugins((inspector::plugin, quick_save::plugin, journal::plugin));
    match options.lag {
        Some(round_trip) => lag::connect(&mut app, round_trip, &options),
        None => _ = app.add_plugins((host::plugin, assets::plugin)),
    }
    app.insert_resource(options);
    app
}
