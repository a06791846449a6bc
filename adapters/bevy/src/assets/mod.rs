//! Designers' files as assets.

#[cfg(feature = "content")]
pub(crate) mod content;
#[cfg(feature = "content")]
mod folder;
pub(crate) mod tuning;

use bevy_app::prelude::*;
use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::processor::AssetProcessor;
use bevy_asset::{AssetLoader, AsyncReadExt, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::futures::now_or_never;
use prowess::files::{Source, limits};

/// A curve table or a value table, in any format that `prowess::files` reads, or a file of a pack.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TuningAsset(Source);

impl From<Source> for TuningAsset {
    fn from(source: Source) -> Self {
        Self(source)
    }
}

/// It is found by its asset's type, so other plugins keep their `.csv` and `.json` files.
#[derive(Default, TypePath)]
struct TuningLoader {
    extensions: Vec<&'static str>,
}

/// Bevy prefers the longest that fits, so the last three work beside any other loader.
const EXTENSIONS: [&str; 9] =
    ["csv", "tsv", "json", "CSV", "TSV", "JSON", "tuning.csv", "tuning.tsv", "tuning.json"];

/// Lets the app load a [`TuningAsset`], unless it can already.
fn add_loader(app: &mut App) {
    if !app.world().contains_resource::<Assets<TuningAsset>>() {
        app.init_asset::<TuningAsset>()
            .register_asset_loader(TuningLoader::default())
            .add_systems(PreStartup, claim_extensions);
    }
}

/// The processor, which starts in `Startup`, knows a file only by its extension, and leaves out
/// those that have no loader.
fn claim_extensions(processor: Option<Res<AssetProcessor>>, server: Res<AssetServer>) {
    if processor.is_some() {
        let is_free = |extension: &&str| {
            matches!(now_or_never(server.get_asset_loader_with_extension(extension)), Some(Err(_)))
        };
        let of_packs = cfg!(feature = "content").then_some(["toml", "TOML", "pack.toml"]);
        let extensions = EXTENSIONS.into_iter().chain(of_packs.into_iter().flatten());
        server.register_loader(TuningLoader { extensions: extensions.filter(is_free).collect() });
    }
}

impl AssetLoader for TuningLoader {
    type Asset = TuningAsset;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<TuningAsset> {
        let mut bytes = Vec::new();
        // One byte past the limit is enough for the parser to refuse the file.
        reader.take(limits::BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        Ok(Source::new(context.path().path(), bytes).into())
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}
