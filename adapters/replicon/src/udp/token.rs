//! What lets one guest in.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, SystemTime};

use renetcode::ConnectToken;

/// More than a token has.
const MAX_BYTES: u64 = 4096;

/// Lets one guest connect once to the [`Host`](super::Host) that made it, within ten minutes. It
/// holds the host's address and the connection's keys, so hand it over privately.
#[derive(Clone)]
pub struct Token {
    pub(super) sealed: Box<ConnectToken>,
    pub(super) host: SocketAddr,
}

/// Why a [`Token`] cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TokenError {
    /// Its file is missing, or cannot be read.
    #[error("the token cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    /// It has been changed or cut, or is no token.
    #[error("the token is damaged")]
    Damaged,
    /// It is too old, by this machine's clock.
    #[error("the token has expired; ask the host for a new one")]
    Expired,
}

pub(super) fn time_of_day() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl Token {
    /// Its bytes, with a checksum, so that damage cannot send a guest to another address.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.sealed.write(&mut bytes).expect("a vector takes any bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    /// If it is damaged or has expired.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TokenError> {
        let (mut body, sum) = bytes.split_last_chunk().ok_or(TokenError::Damaged)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*sum) {
            return Err(TokenError::Damaged);
        }
        let sealed = Box::new(ConnectToken::read(&mut body).map_err(|_| TokenError::Damaged)?);
        // Renetcode would panic on the first two, and wait for ever on the third.
        let host = sealed.server_addresses[0].ok_or(TokenError::Damaged)?;
        if sealed.expire_timestamp < sealed.create_timestamp || sealed.timeout_seconds <= 0 {
            return Err(TokenError::Damaged);
        }
        if sealed.expire_timestamp <= time_of_day().as_secs() {
            return Err(TokenError::Expired);
        }
        Ok(Self { sealed, host })
    }

    /// Reads a file that [`write`](Self::write) made.
    ///
    /// # Errors
    /// If it cannot be read, is damaged or has expired.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, TokenError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Writes a file. On Unix only its owner can read it; on Windows it has its folder's rights.
    ///
    /// # Errors
    /// If it cannot be written, or the file holds something other than a token. Nothing changes.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let holds_something = path.metadata().is_ok_and(|it| !it.is_file() || it.len() > 0);
        if holds_something && (!path.is_file() || !Self::is_at(path)) {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it holds something else"));
        }
        // A new file, so that it has no earlier one's rights, and nobody reads half of it.
        let name = u64::from_le_bytes(renetcode::generate_random_bytes());
        let draft = path.with_added_extension(format!("{name:x}"));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written =
            options.write(true).create_new(true).open(&draft)?.write_all(&self.to_bytes());
        written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
    }

    fn is_at(path: &Path) -> bool {
        matches!(Self::read(path), Ok(_) | Err(TokenError::Expired))
    }

    /// Where the host is.
    pub fn host(&self) -> SocketAddr {
        self.host
    }
}

/// It leaves the keys out.
impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Token").field("host", &self.host).finish_non_exhaustive()
    }
}
