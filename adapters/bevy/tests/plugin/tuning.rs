use std::path::Path;
use std::time::{Duration, Instant};

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use bevy_prowess::TuningError;
use bevy_prowess::prelude::*;

use crate::rig::*;

const FILE: &str = "hero.csv";

/// The plugins that load assets from `folder`.
pub(crate) fn assets(folder: &Dir) -> impl Plugin {
    let root = folder.clone();
    move |app: &mut App| {
        let root = root.clone();
        let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
        app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(reader));
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()));
    }
}

/// An app that loads `files` from `folder`.
fn tuned(folder: &Dir, files: &[&'static str]) -> App {
    let mut app = app_with((assets(folder), TuningPlugin::default()));
    app.listen::<TuningEvent>();
    let server = app.world().resource::<AssetServer>().clone();
    app.insert_resource(TuningFiles::new(files.iter().map(|&file| server.load(file))));
    app
}

pub(crate) fn outcome<M: Message>(app: &mut App) -> M {
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline {
        app.frames(1);
        if let Some(event) = app.heard().pop() {
            return event;
        }
    }
    panic!("the files never loaded");
}

fn save(app: &mut App, folder: &Dir, text: &str) -> TuningEvent {
    folder.insert_asset_text(Path::new(FILE), text);
    // What Bevy's file watcher does when a file is saved.
    app.world().resource::<AssetServer>().reload(FILE);
    outcome(app)
}

fn value(app: &mut App, name: &'static str) -> Option<f32> {
    app.prowess().system().tuning().value(row(name), 1.0).ok()
}

#[test]
fn files_load_together_and_reload_and_a_broken_edit_keeps_the_old_values() {
    let folder = Dir::default();
    folder.insert_asset_text(Path::new(FILE), "Name,1\nSpeed,4\n");
    folder.insert_asset_text(Path::new("foes.csv"), "Name,1\nBite,9\n");
    let mut app = tuned(&folder, &[FILE, "foes.csv"]);
    assert!(matches!(outcome(&mut app), TuningEvent::Applied { .. }));
    assert_eq!((value(&mut app, "Speed"), value(&mut app, "Bite")), (Some(4.0), Some(9.0)));

    let TuningEvent::Failed { error, .. } = save(&mut app, &folder, "Name,1\nSpeed,fast\n") else {
        panic!("the edit is broken");
    };
    assert!(error.to_string().starts_with("hero.csv:2"), "{error}");
    assert_eq!(value(&mut app, "Speed"), Some(4.0));

    assert!(matches!(save(&mut app, &folder, "Name,1\nSpeed,6\n"), TuningEvent::Applied { .. }));
    assert_eq!((value(&mut app, "Speed"), value(&mut app, "Bite")), (Some(6.0), Some(9.0)));
}

#[test]
fn a_missing_file_is_reported_and_loads_once_it_is_there() {
    let folder = Dir::default();
    let mut app = tuned(&folder, &[FILE]);
    let TuningEvent::Failed { error, .. } = outcome(&mut app) else { panic!("there is no file") };
    assert!(matches!(*error, TuningError::Asset(_)) && error.to_string().contains(FILE));
    assert!(matches!(save(&mut app, &folder, "Name,1\nSpeed,6\n"), TuningEvent::Applied { .. }));
    assert_eq!(value(&mut app, "Speed"), Some(6.0));
}

mod processed {
    use bevy::asset::io::Reader;
    use bevy::asset::io::memory::MemoryAssetWriter;
    use bevy::asset::processor::*;
    use bevy::asset::{AssetLoader, AssetPath, LoadContext};
    use bevy::tasks::BoxedFuture;

    use super::*;

    /// Keeps the processor's log off the disk.
    struct NoLog;

    type Logged<'a, T = ()> = BoxedFuture<'a, Result<T>>;

    impl ProcessorTransactionLogFactory for NoLog {
        fn read(&self) -> Logged<'_, Vec<LogEntry>> {
            Box::pin(async { Ok(Vec::new()) })
        }

        fn create_new_log(&self) -> Logged<'_, Box<dyn ProcessorTransactionLog>> {
            Box::pin(async { Ok(Box::new(Self) as _) })
        }
    }

    impl ProcessorTransactionLog for NoLog {
        fn begin_processing<'a>(&'a mut self, _: &'a AssetPath<'_>) -> Logged<'a> {
            Box::pin(async { Ok(()) })
        }

        fn end_processing<'a>(&'a mut self, _: &'a AssetPath<'_>) -> Logged<'a> {
            Box::pin(async { Ok(()) })
        }

        fn unrecoverable(&mut self) -> Logged<'_> {
            Box::pin(async { Ok(()) })
        }
    }

    /// Another plugin's asset, and its loader.
    #[derive(Asset, TypePath)]
    struct Level;

    impl AssetLoader for Level {
        type Asset = Self;
        type Settings = ();
        type Error = std::io::Error;

        async fn load(
            &self,
            _: &mut dyn Reader,
            _: &(),
            _: &mut LoadContext<'_>,
        ) -> std::io::Result<Self> {
            Ok(Self)
        }

        fn extensions(&self) -> &[&str] {
            &["json"]
        }
    }

    fn processing(raw: &Dir, processed: &Dir, has_processor: bool) -> App {
        let reader = |root: Dir| move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
        let root = processed.clone();
        let source = AssetSourceBuilder::new(reader(raw.clone()))
            .with_processed_reader(reader(processed.clone()))
            .with_processed_writer(move |_| {
                Some(Box::new(MemoryAssetWriter { root: root.clone() }))
            });
        let assets = AssetPlugin {
            mode: AssetMode::Processed,
            use_asset_processor_override: Some(has_processor),
            ..default()
        };
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), assets))
            .init_asset::<Level>()
            .register_asset_loader(Level);
        if let Some(processor) = app.world().get_resource::<AssetProcessor>() {
            processor.data().set_log_factory(Box::new(NoLog)).unwrap();
        }
        set_up(app, TuningPlugin::default())
    }

    #[test]
    fn files_load_through_the_processor_and_once_shipped_and_other_plugins_keep_theirs() {
        let (raw, processed) = (Dir::default(), Dir::default());
        raw.insert_asset_text(Path::new(FILE), "Name,1\nSpeed,4\n");
        raw.insert_asset_text(Path::new("foes.tuning.json"), r#"[{"Name": "Bite", "1": 9}]"#);
        raw.insert_asset_text(Path::new("cave.json"), "{}");
        for has_processor in [true, false] {
            let mut app = processing(&raw, &processed, has_processor);
            app.listen::<TuningEvent>();
            let server = app.world().resource::<AssetServer>().clone();
            let cave = server.load::<Level>("cave.json");
            let files = [FILE, "foes.tuning.json"].map(|file| server.load(file));
            app.insert_resource(TuningFiles::new(files));
            let event = outcome(&mut app);
            assert!(matches!(event, TuningEvent::Applied { .. }), "{event:?}");
            assert_eq!((value(&mut app, "Speed"), value(&mut app, "Bite")), (Some(4.0), Some(9.0)));
            let deadline = Instant::now() + Duration::from_secs(60);
            while server.load_state(&cave).is_loading() && Instant::now() < deadline {
                app.frames(1);
            }
            assert!(server.is_loaded(&cave));
        }
    }
}
