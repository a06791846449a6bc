//! The header around a save's contents: what it is, its version, its length and its CRC.

use super::LoadError;

/// The version of the format that this build writes. It reads this one and all before.
pub const FORMAT_VERSION: u32 = 1;

const MAGIC: [u8; 8] = *b"PROWESS\0";
const HEADER: usize = 24;

/// A save of the contents that `write` appends, which are thus never copied.
pub(super) fn seal<E>(write: impl FnOnce(Vec<u8>) -> Result<Vec<u8>, E>) -> Result<Vec<u8>, E> {
    let mut bytes = write(vec![0; HEADER])?;
    let (header, contents) = bytes.split_at_mut(HEADER);
    let length = (contents.len() as u64).to_le_bytes();
    let crc = crc32fast::hash(contents).to_le_bytes();
    header.copy_from_slice(&[&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &length, &crc].concat());
    bytes.shrink_to_fit();
    Ok(bytes)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], LoadError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(LoadError::Truncated)?;
    *bytes = rest;
    Ok(*first)
}

/// The format version and the contents.
pub(super) fn open(mut bytes: &[u8], limit: u64) -> Result<(u32, &[u8]), LoadError> {
    let size = bytes.len() as u64;
    if size > limit {
        return Err(LoadError::TooLarge { size, limit });
    }
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(LoadError::NotASave);
    }
    take::<{ MAGIC.len() }>(&mut bytes)?;
    let version = u32::from_le_bytes(take(&mut bytes)?);
    match version {
        0 => return Err(LoadError::Corrupt),
        1..=FORMAT_VERSION => {}
        _ => return Err(LoadError::Newer { version }),
    }
    let length = u64::from_le_bytes(take(&mut bytes)?);
    let crc = u32::from_le_bytes(take(&mut bytes)?);
    match length.cmp(&(size - HEADER as u64)) {
        std::cmp::Ordering::Greater => Err(LoadError::Truncated),
        std::cmp::Ordering::Equal if crc == crc32fast::hash(bytes) => Ok((version, bytes)),
        _ => Err(LoadError::Corrupt),
    }
}
