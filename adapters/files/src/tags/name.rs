//! Which names are tags.

use crate::limits;
use crate::report::{FileError, Place, Quoted};
use crate::text::trim;

/// The name without stray spaces around its segments, or `None` if it is empty.
pub(super) fn tidy(name: &str, place: &Place) -> Result<Option<String>, FileError> {
    let name = trim(name);
    if name.is_empty() {
        return Ok(None);
    }
    place.within(name.len(), limits::NAME_BYTES, "bytes in a tag's name")?;
    let segments: Vec<_> = name.split('.').map(trim).collect();
    place.within(segments.len(), limits::TAG_DEPTH, "segments in a tag's name")?;

    let invalid = |why: &str| place.malformed(format!("{} is not a tag: {why}", Quoted(name)));
    if segments.contains(&"") {
        return Err(invalid("a dot needs a name on each side"));
    }
    if let Some(bad) = name.matches(|c: char| "\"',".contains(c) || c.is_control()).next() {
        return Err(invalid(&format!("a name cannot hold {}", Quoted(bad))));
    }
    Ok(Some(segments.join(".")))
}
