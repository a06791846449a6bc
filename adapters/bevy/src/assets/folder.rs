//! Lists the files of a pack. `AssetServer::load_folder` fails on any file that has no loader, such
//! as a mod's `README.md`.

use bevy_asset::prelude::*;
use bevy_asset::{AssetPath, AssetServerMode};
use bevy_tasks::futures_lite::StreamExt;
use prowess::content::Pack;
use prowess::files::limits;

/// How many files and folders are looked at, since links can lead in a circle.
const MAX_ENTRIES: usize = 10 * limits::FILES;

pub(super) type Files = Vec<AssetPath<'static>>;

/// In the order in which `Pack::open` reads them. The error says why there are none.
pub(super) async fn list(server: &AssetServer, pack: &AssetPath<'_>) -> Result<Files, String> {
    let source = server.get_source(pack.source()).map_err(|error| error.to_string())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().map_err(|it| it.to_string())?,
    };
    let (mut folders, mut files, mut seen) = (vec![pack.path().to_owned()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        let mut paths = reader.read_directory(&folder).await.map_err(|it| it.to_string())?;
        while let Some(path) = paths.next().await {
            seen += 1;
            if seen > MAX_ENTRIES {
                return Err(format!("it holds more than {MAX_ENTRIES} files and folders"));
            } else if reader.is_directory(&path).await.unwrap_or(false) {
                folders.push(path);
            } else if Pack::reads(path.strip_prefix(pack.path()).unwrap_or(&path)) {
                files.push(path);
            }
        }
    }
    if files.is_empty() {
        return Err("it has no TOML file and no sheet".into());
    }
    files.sort_by(|a, b| (a.parent(), a).cmp(&(b.parent(), b)));
    let named = |path| AssetPath::from_path_buf(path).with_source(source.id());
    Ok(files.into_iter().map(named).collect())
}
