//! Loads the tuning and the pack on the authority, and says how each load went.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::notice::Notice;
use crate::options::Options;

pub fn folder(options: &Options) -> AssetPlugin {
    AssetPlugin { file_path: options.assets.to_string_lossy().into_owned(), ..default() }
}

pub fn plugin(app: &mut App) {
    app.add_plugins((TuningPlugin::default(), ContentPlugin::default()))
        .insert_resource(ContentPacks::new(["perks"]))
        .add_systems(Startup, load_tuning)
        .add_observer(report_tuning)
        .add_observer(follow_pack);
}

fn load_tuning(assets: Res<AssetServer>, mut commands: Commands) {
    commands.insert_resource(TuningFiles::new([assets.load("tuning.csv")]));
}

fn report_tuning(event: On<TuningEvent>, mut notices: MessageWriter<Notice>) {
    match &*event {
        TuningEvent::Applied { warnings, .. } => {
            notices.write(Notice::news("Tuning loaded"));
            notices.write_batch(warnings.iter().map(|it| Notice::trouble(it.to_string())));
        }
        TuningEvent::Failed { error, .. } => {
            notices.write(Notice::trouble(format!("Tuning unchanged: {error}")));
        }
        _ => {}
    }
}

fn follow_pack(
    event: On<ContentEvent>,
    mut prowess: ResMut<Prowess>,
    mut notices: MessageWriter<Notice>,
) {
    match &*event {
        ContentEvent::Applied { warnings, .. } => {
            notices.write(match enable_features(prowess.system_mut()) {
                Ok(()) => Notice::news("Pack loaded"),
                Err(error) => Notice::trouble(format!("A feature stays off: {error}")),
            });
            notices.write_batch(warnings.iter().map(|it| Notice::trouble(it.to_string())));
        }
        ContentEvent::Failed { error, .. } => {
            notices.write(Notice::trouble(format!("Pack unchanged: {error}")));
        }
        _ => {}
    }
}

/// Every feature of the pack is on, so the game needs to know none of them.
pub fn enable_features(system: &mut AbilitySystem) -> Result {
    let content = system.content();
    for name in content.names(prowess::DeclarationKind::GameFeature) {
        system.enable_game_feature(content.game_feature(name)?)?;
    }
    Ok(())
}
