//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;

pub const USAGE: &str = "\
usage: arena [--lag MS] [--assets FOLDER] [--save FILE]

  --lag MS         play through a server with this round trip, from 0 to 1000
  --assets FOLDER  holds tuning.csv and the pack perks/, reloaded as they change [assets]
  --save FILE      where F5 saves and F9 loads [arena.save]";

const MOST_LAG_MS: u64 = 1000;

#[derive(Resource, Clone, Debug)]
pub struct Options {
    pub lag: Option<Duration>,
    pub assets: PathBuf,
    pub save: PathBuf,
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self, String> {
        let home = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
        let (assets, save) = (home.join("assets"), home.join("arena.save"));
        let mut options = Self { lag: None, assets, save };
        while let Some(flag) = args.next() {
            let mut value = || args.next().ok_or_else(|| format!("`{flag}` needs a value"));
            match flag.as_str() {
                "--lag" => options.lag = Some(lag(&value()?)?),
                "--assets" => options.assets = file(&value()?)?,
                "--save" => options.save = file(&value()?)?,
                _ => return Err(format!("`{flag}` is not an option")),
            }
        }
        Ok(options)
    }
}

fn lag(text: &str) -> Result<Duration, String> {
    let ms = text.parse().ok().filter(|&ms| ms <= MOST_LAG_MS);
    ms.map(Duration::from_millis)
        .ok_or_else(|| format!("the lag is 0 to {MOST_LAG_MS} milliseconds, not `{text}`"))
}

fn file(text: &str) -> Result<PathBuf, String> {
    let path = std::path::absolute(text).ok().filter(|path| path.file_name().is_some());
    path.ok_or_else(|| format!("`{text}` does not name a file"))
}
