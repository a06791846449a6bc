//! Packs as assets.

use std::sync::Arc;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_asset::{AssetEventSystems, AssetLoadError, AssetLoadFailedEvent, AssetPath};
use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{IoTaskPool, Task};
use prowess::content::{Content, Mistakes, Pack, ReloadError};
use prowess::files::{Loaded, Source, Warning};
use prowess::save::LoadReport;

use super::folder::{self, Files};
use super::tuning::{TuningEvent, TuningFiles, retune};
use super::{TuningAsset, add_loader};
use crate::events::announce;
use crate::{Prowess, ProwessSystems};

/// How often folders are searched for new files, while Bevy watches for changes.
const LISTING_INTERVAL: Duration = Duration::from_secs(1);

/// Makes the [`ContentPacks`] the system's content, once they have loaded and again after each
/// edit. Add it after `AssetPlugin`. Bevy notices edits if its `file_watcher` feature is on.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ContentPlugin;

impl Plugin for ContentPlugin {
    fn build(&self, app: &mut App) {
        add_loader(app);
        let systems = (list_files, notice_edits, reload.run_if(is_due)).chain();
        app.init_resource::<ContentPacks>()
            .init_resource::<Reloads>()
            .add_message::<ContentEvent>()
            .add_observer(retry_after_tuning)
            .add_systems(
                PostUpdate,
                systems.after(AssetEventSystems).after(retune).before(ProwessSystems::Publish),
            );
        #[cfg(feature = "net")]
        app.add_observer(net::follow_server).add_observer(net::follow_client);
    }
}

/// The packs that make the content, in order. With none, the plugin leaves the content alone.
#[derive(Resource, Clone, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Resource))]
pub struct ContentPacks(Vec<AssetPath<'static>>);

impl ContentPacks {
    /// These folders of assets. A pack takes its folder's name.
    pub fn new(folders: impl IntoIterator<Item = impl Into<AssetPath<'static>>>) -> Self {
        Self(folders.into_iter().map(Into::into).collect())
    }
}

/// How a load or a reload of the content went. Read it as a message, or observe it.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub enum ContentEvent {
    /// The new content is in force. On a client it is the server's, and both fields are empty.
    #[non_exhaustive]
    Applied {
        /// What was skipped or assumed in the files.
        warnings: Vec<Warning>,
        /// What was patched in the actors.
        report: LoadReport,
    },
    /// The old content stays in force.
    #[non_exhaustive]
    Failed {
        /// Why.
        error: Arc<ContentError>,
    },
}

/// Why packs were not applied.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ContentError {
    /// A folder is missing, unreadable or empty.
    #[error("the pack `{folder}` cannot be read: {cause}")]
    #[non_exhaustive]
    Folder {
        /// Which.
        folder: AssetPath<'static>,
        /// Why.
        cause: String,
    },
    /// A file is unreadable.
    #[error(transparent)]
    Asset(Box<AssetLoadError>),
    /// The files have mistakes.
    #[error(transparent)]
    Invalid(Mistakes),
    /// The content does not fit the tuning or the actors.
    #[error(transparent)]
    Unfit(ReloadError),
}

#[derive(Resource, Default)]
struct Reloads {
    /// Each pack's files. There are none until all the folders have been listed.
    files: Vec<Vec<Handle<TuningAsset>>>,
    /// Whether the files may have changed since they were last tried, and how they were then.
    is_due: bool,
    tried: Option<Vec<Pack>>,
    /// Whether the last try failed for lack of rows.
    lacks_rows: bool,
    /// Those of each content that the server has planned.
    #[cfg(feature = "net")]
    warnings: std::collections::VecDeque<Vec<Warning>>,
}

impl Reloads {
    fn has(&self, id: AssetId<TuningAsset>) -> bool {
        self.files.iter().flatten().any(|file| file.id() == id)
    }
}

/// Each pack's files, or a folder and why it has none.
type Listing = Result<Vec<Files>, (AssetPath<'static>, String)>;

#[derive(Default)]
struct Lister {
    task: Option<Task<Listing>>,
    latest: Option<(Instant, Listing)>,
}

fn list_files(
    packs: Res<ContentPacks>,
    server: Res<AssetServer>,
    mut lister: Local<Lister>,
    mut reloads: ResMut<Reloads>,
    mut commands: Commands,
) {
    if packs.is_changed() {
        (*lister, reloads.files) = Default::default();
    }
    let is_stale = |(since, _): &(Instant, _)| {
        server.watching_for_changes() && since.elapsed() > LISTING_INTERVAL
    };
    if lister.task.is_none() && !packs.0.is_empty() && lister.latest.as_ref().is_none_or(is_stale) {
        let (server, packs) = (server.clone(), packs.0.clone());
        lister.task = Some(IoTaskPool::get().spawn(async move {
            let mut all = Vec::new();
            for pack in packs {
                all.push(
                    folder::list(&server, &pack).await.map_err(|cause| (pack.clone(), cause))?,
                );
            }
            Ok(all)
        }));
    }
    let Some(listing) = lister.task.as_mut().and_then(check_ready) else { return };
    lister.task = None;
    if lister.latest.replace((Instant::now(), listing.clone())).is_some_and(|it| it.1 == listing) {
        return;
    }
    let load = |files: &Files| files.iter().map(|file| server.load(file)).collect();
    (reloads.files, reloads.is_due) =
        (listing.iter().flatten().map(load).collect(), listing.is_ok());
    if let Err((folder, cause)) = listing {
        fail(&mut commands, ContentError::Folder { folder, cause });
    }
}

fn notice_edits(
    mut changes: MessageReader<AssetEvent<TuningAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<TuningAsset>>,
    mut reloads: ResMut<Reloads>,
    mut commands: Commands,
) {
    for failure in failures.read().filter(|failure| reloads.has(failure.id)) {
        fail(&mut commands, ContentError::Asset(Box::new(failure.error.clone())));
    }
    let edits = changes.read().filter(|change| match change {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => reloads.has(*id),
        _ => false,
    });
    reloads.is_due |= edits.count() > 0;
}

fn fail(commands: &mut Commands, error: ContentError) {
    commands.queue(|world: &mut World| {
        world.resource_mut::<Reloads>().tried = None;
        report(world, Err(error));
    });
}

fn retry_after_tuning(event: On<TuningEvent>, mut reloads: ResMut<Reloads>) {
    reloads.is_due |= reloads.lacks_rows && matches!(*event, TuningEvent::Applied { .. });
}

/// Formulas may name rows, so the packs wait for a tuning that is on its way.
fn is_due(
    reloads: Res<Reloads>,
    tuning: Option<Res<TuningFiles>>,
    server: Res<AssetServer>,
) -> bool {
    let mut tables = tuning.iter().flat_map(|files| &files.0);
    reloads.is_due
        && !reloads.files.is_empty()
        && !tables.any(|table| server.load_state(table).is_loading())
}

fn reload(world: &mut World) {
    let Some(packs) = gather(world) else { return };
    let mut reloads = world.resource_mut::<Reloads>();
    reloads.is_due = false;
    // One save of a file can make several events.
    let is_old =
        reloads.tried.replace(packs.clone()).as_ref() == Some(&packs) && !reloads.lacks_rows;
    // A client is sent the server's content.
    if is_old || world.resource::<Prowess>().is_client {
        return;
    }
    let loaded = Content::parse(packs).map_err(ContentError::Invalid);
    let outcome = loaded.and_then(|loaded| install(world, loaded).map_err(ContentError::Unfit));
    world.resource_mut::<Reloads>().lacks_rows =
        matches!(outcome, Err(ContentError::Unfit(ReloadError::MissingRows(_))));
    outcome.transpose().into_iter().for_each(|outcome| report(world, outcome));
}

/// `None` until every file has loaded.
fn gather(world: &World) -> Option<Vec<Pack>> {
    let assets = world.resource::<Assets<TuningAsset>>();
    let packs = world.resource::<ContentPacks>().0.iter().zip(&world.resource::<Reloads>().files);
    let pack = |(pack, files): (&AssetPath<'_>, &Vec<Handle<TuningAsset>>)| {
        let folder = pack.path();
        let sources = files.iter().map(|file| {
            let source = &assets.get(file)?.0;
            Some(Source::new(
                source.name().strip_prefix(folder).unwrap_or(source.name()),
                source.bytes(),
            ))
        });
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        Some(Pack::new(name, sources.collect::<Option<Vec<_>>>()?))
    };
    packs.map(pack).collect()
}

type Applied = (Vec<Warning>, LoadReport);

/// `None` if it is only planned.
fn install(world: &mut World, loaded: Loaded<Content>) -> Result<Option<Applied>, ReloadError> {
    // An edit waits until the clients can switch on the same tick. The first load cannot wait.
    #[cfg(feature = "net")]
    if world.resource::<Prowess>().system.content() != Content::default()
        && let Some(mut server) = world.get_resource_mut::<crate::ProwessServer>()
    {
        server.plan_content(&loaded.value)?;
        world.resource_mut::<Reloads>().warnings.push_back(loaded.warnings);
        return Ok(None);
    }
    let report = world.resource_mut::<Prowess>().system.set_content(&loaded.value)?;
    Ok(Some((loaded.warnings, report)))
}

fn report(world: &mut World, outcome: Result<Applied, ContentError>) {
    let event = match outcome {
        Ok((warnings, report)) => {
            warnings.iter().for_each(|warning| log::warn!("{warning}"));
            ContentEvent::Applied { warnings, report }
        }
        Err(error) => {
            log::error!("the content stays as it was: {error}");
            ContentEvent::Failed { error: Arc::new(error) }
        }
    };
    announce(world, event);
}

#[cfg(feature = "net")]
mod net {
    use prowess::net::{ClientEvent, ServerEvent};

    use super::*;
    use crate::{ClientNotice, ServerNotice};

    pub(super) fn follow_server(
        notice: On<ServerNotice>,
        mut reloads: ResMut<Reloads>,
        mut commands: Commands,
    ) {
        if let ServerEvent::Reloaded { outcome, .. } = &notice.0 {
            let warnings = reloads.warnings.pop_front().unwrap_or_default();
            let outcome = outcome.clone().map(|it| (warnings, it)).map_err(ContentError::Unfit);
            commands.queue(|world: &mut World| report(world, outcome));
        }
    }

    pub(super) fn follow_client(notice: On<ClientNotice>, mut commands: Commands) {
        if notice.0 == ClientEvent::Reloaded {
            commands.queue(|world: &mut World| report(world, Ok(Applied::default())));
        }
    }
}
