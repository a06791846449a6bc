//! Tuning files as assets.

use std::sync::Arc;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_asset::{AssetEventSystems, AssetLoadError, AssetLoadFailedEvent};
use bevy_ecs::prelude::*;
use prowess::MissingRows;
use prowess::files::{ImportError, Source, Warning, parse_tuning};
use prowess::tuning::Tuning;

use super::{TuningAsset, add_loader};
use crate::events::announce;
use crate::{Prowess, ProwessSystems};

/// Makes the [`TuningFiles`] the system's tuning, once they have loaded and again after each edit.
/// Add it after `AssetPlugin`. Bevy notices edits if its `file_watcher` feature is on.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TuningPlugin;

impl Plugin for TuningPlugin {
    fn build(&self, app: &mut App) {
        add_loader(app);
        app.init_resource::<TuningFiles>().add_message::<TuningEvent>().add_systems(
            PostUpdate,
            retune.after(AssetEventSystems).before(ProwessSystems::Publish),
        );
    }
}

/// The files that together make the tuning. With none, the plugin leaves the tuning alone.
#[derive(Resource, Clone, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Resource))]
pub struct TuningFiles(pub(super) Vec<Handle<TuningAsset>>);

impl TuningFiles {
    /// These files.
    pub fn new(files: impl IntoIterator<Item = Handle<TuningAsset>>) -> Self {
        Self(files.into_iter().collect())
    }

    fn contains(&self, id: AssetId<TuningAsset>) -> bool {
        self.0.iter().any(|file| file.id() == id)
    }
}

/// How a load or a reload of the [`TuningFiles`] went. Read it as a message, or observe it.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub enum TuningEvent {
    /// The new values are in force, or on a server will be in a second.
    #[non_exhaustive]
    Applied {
        /// What was skipped, merged or assumed.
        warnings: Vec<Warning>,
    },
    /// The old values stay in force.
    #[non_exhaustive]
    Failed {
        /// Why.
        error: Arc<TuningError>,
    },
}

/// Why tuning files were not applied.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TuningError {
    /// A file is missing or unreadable.
    #[error(transparent)]
    Asset(Box<AssetLoadError>),
    /// A file is wrong, or two name one row.
    #[error(transparent)]
    Invalid(ImportError),
    /// Declarations name rows that the files lack.
    #[error(transparent)]
    MissingRows(MissingRows),
}

pub(super) fn retune(
    files: Res<TuningFiles>,
    assets: Res<Assets<TuningAsset>>,
    mut changes: MessageReader<AssetEvent<TuningAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<TuningAsset>>,
    mut commands: Commands,
) {
    for failure in failures.read().filter(|failure| files.contains(failure.id)) {
        let error = TuningError::Asset(Box::new(failure.error.clone()));
        commands.queue(|world: &mut World| report(world, Err(error)));
    }
    let edits = changes.read().filter(|change| match change {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => files.contains(*id),
        _ => false,
    });
    if (edits.count() == 0 && !files.is_changed()) || files.0.is_empty() {
        return;
    }
    let sources = files.0.iter().map(|file| Some(assets.get(file)?.0.clone()));
    if let Some(sources) = sources.collect::<Option<Vec<_>>>() {
        commands.queue(move |world: &mut World| {
            // A client is sent the server's tuning.
            if !world.resource::<Prowess>().is_client {
                let outcome = apply(world, &sources);
                report(world, outcome);
            }
        });
    }
}

fn apply(world: &mut World, sources: &[Source]) -> Result<Vec<Warning>, TuningError> {
    let loaded = parse_tuning(sources).map_err(TuningError::Invalid)?;
    install(world, loaded.value).map_err(TuningError::MissingRows)?;
    Ok(loaded.warnings)
}

fn install(world: &mut World, tuning: Tuning) -> Result<(), MissingRows> {
    // An edit waits until the clients can switch on the same tick. The first load cannot wait.
    #[cfg(feature = "net")]
    if *world.resource::<Prowess>().system.tuning() != Tuning::default()
        && let Some(mut server) = world.get_resource_mut::<crate::ProwessServer>()
    {
        return server.plan_tuning(tuning).map(drop);
    }
    world.resource_mut::<Prowess>().system.set_tuning(tuning)
}

fn report(world: &mut World, outcome: Result<Vec<Warning>, TuningError>) {
    match &outcome {
        Ok(warnings) => warnings.iter().for_each(|warning| log::warn!("{warning}")),
        Err(error) => log::error!("the tuning stays as it was: {error}"),
    }
    let failed = |error| TuningEvent::Failed { error: Arc::new(error) };
    announce(world, outcome.map_or_else(failed, |warnings| TuningEvent::Applied { warnings }));
}
