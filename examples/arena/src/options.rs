//! The command line.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;

pub const USAGE: &str = "\
usage: arena [--lag MS | --host | --join] [OPTION...]

  --lag MS           play through a server with this round trip, from 0 to 1000
  --host             play, and let three guests join over UDP
  --join             join the host that wrote the token
  --address IP:PORT  where the host listens and guests reach it [127.0.0.1, any port]
  --token FILE       the host writes it and a guest reads it [arena.token]
  --assets FOLDER    holds tuning.csv and the pack perks/, reloaded as they change [assets]
  --save FILE        where F5 saves and F9 loads [arena.save]";

const MOST_LAG_MS: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Offline,
    Lag(Duration),
    Host,
    Join,
}

#[derive(Resource, Clone, Debug)]
pub struct Options {
    pub mode: Mode,
    pub address: SocketAddr,
    pub token: PathBuf,
    pub assets: PathBuf,
    pub save: PathBuf,
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self, String> {
        let home = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
        let (mut assets, mut save) = (home.join("assets"), home.join("arena.save"));
        let (mut modes, mut place, mut token) = (Vec::new(), None, None);
        while let Some(flag) = args.next() {
            let mut value = || args.next().ok_or_else(|| format!("`{flag}` needs a value"));
            match flag.as_str() {
                "--lag" => modes.push(Mode::Lag(lag(&value()?)?)),
                "--host" => modes.push(Mode::Host),
                "--join" => modes.push(Mode::Join),
                "--address" => place = Some(address(&value()?)?),
                "--token" => token = Some(file(&value()?)?),
                "--assets" => assets = file(&value()?)?,
                "--save" => save = file(&value()?)?,
                _ => return Err(format!("`{flag}` is not an option")),
            }
        }
        let mode = match modes[..] {
            [] => Mode::Offline,
            [mode] => mode,
            _ => return Err("give only one of `--lag`, `--host` and `--join`".into()),
        };
        if place.is_some() && mode != Mode::Host {
            return Err("`--address` is for `--host`; a guest finds the host in its token".into());
        }
        if token.is_some() && !matches!(mode, Mode::Host | Mode::Join) {
            return Err("`--token` is for `--host` and `--join`".into());
        }
        let address = place.unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
        let token = token.unwrap_or_else(|| home.join("arena.token"));
        Ok(Self { mode, address, token, assets, save })
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    text.parse().map_err(|_| format!("an address is like 127.0.0.1:5000, not `{text}`"))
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
