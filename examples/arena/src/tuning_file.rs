//! Loads the tuning file on the authority, and says how each load went.

use std::path::Path;

use bevy::prelude::*;
use bevy_prowess::{TuningEvent, TuningFiles, TuningPlugin};

use crate::notice::Notice;
use crate::options::Options;

/// Watches the folder of the tuning file, which is the game's only asset.
pub fn assets(options: &Options) -> AssetPlugin {
    let folder = options.tuning.parent().unwrap_or(Path::new("."));
    AssetPlugin { file_path: folder.to_string_lossy().into_owned(), ..default() }
}

pub fn plugin(app: &mut App) {
    app.add_plugins(TuningPlugin::default()).add_systems(Startup, load).add_observer(report);
}

fn load(options: Res<Options>, assets: Res<AssetServer>, mut commands: Commands) {
    let name = options.tuning.file_name().map(std::path::PathBuf::from);
    commands.insert_resource(TuningFiles::new(name.map(|name| assets.load(name))));
}

fn report(event: On<TuningEvent>, mut notices: MessageWriter<Notice>) {
    match &*event {
        TuningEvent::Applied { warnings, .. } => {
            notices.write(Notice::news("Tuning loaded"));
            notices
                .write_batch(warnings.iter().map(|warning| Notice::trouble(warning.to_string())));
        }
        TuningEvent::Failed { error, .. } => {
            notices.write(Notice::trouble(format!("Tuning unchanged: {error}")));
        }
        _ => {}
    }
}
