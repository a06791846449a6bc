//! Reads a new save back, so that one which would not load is never handed out.
//!
//! Serde lets a type write what it cannot read, or reads as another value. Only reading shows that.

use serde::Serialize;

use super::open::Opened;
use super::schema::latest::Contents;
use super::store::Record;
use super::{LoadError, LoadOptions, SaveError};
use crate::id::ActorId;
use crate::snapshot::checksum_of;
use crate::store::outline::{Mismatch, Outline};

pub(super) fn verify(
    bytes: &[u8],
    contents: &Contents<Record<'_>>,
    limit: u64,
) -> Result<(), SaveError> {
    let options = LoadOptions::new().with_size_limit(limit);
    let (save, scope) = Opened::new(bytes, &options).map_err(|error| refusal(None, error))?;
    compare(None, &contents.scope, &scope)?;
    let records = contents.actors.iter().filter_map(|entry| entry.record);
    for (tree, Record(record)) in save.trees().zip(records) {
        let (tree, _) = tree.map_err(|error| refusal(None, error))?;
        let (entry, node) = save.entry(&tree).map_err(|error| refusal(None, error))?;
        let (actor, recovery) = (Some(entry.id), save.recovery(None));
        let decoded = match save.decode(&entry, node, &recovery) {
            // Saving needs no registration. The load will ask for it.
            Err(LoadError::UnknownName { .. } | LoadError::UnknownTag { .. })
                if Outline::of(record).has_name(&recovery.unknown_name.borrow()) =>
            {
                continue;
            }
            result => result.map_err(|error| refusal(actor, error))?,
        };
        compare(actor, record, &decoded.0)?;
        save.admit(&entry, decoded, (entry.id, save.clock), &mut Vec::new())
            .map_err(|error| refusal(actor, error))?;
    }
    Ok(())
}

fn compare<T: Serialize>(actor: Option<ActorId>, written: &T, read: &T) -> Result<(), SaveError> {
    if checksum_of(written) == checksum_of(read) {
        return Ok(());
    }
    // A set may come back in another order.
    let alike = |a: &Outline, b: &Outline| a.unordered() == b.unordered();
    let Some(Mismatch { path, values }) = Outline::of(written).mismatch(&Outline::of(read), alike)
    else {
        return Ok(());
    };
    let [written, read] = values.map(|value| value.unwrap_or_else(|| "absent".into()));
    let problem = format!("it is {written}, and would load as {read}");
    Err(SaveError::Unsaveable { actor, place: path, problem })
}

fn refusal(actor: Option<ActorId>, error: LoadError) -> SaveError {
    let (place, cause) = match error {
        LoadError::TooLarge { size, limit } => return SaveError::TooLarge { size, limit },
        LoadError::NameClash(clash) => return SaveError::NameClash(clash),
        LoadError::Malformed { place, problem } => (place, problem),
        LoadError::Contradictory { problem, .. } => (String::new(), problem.into()),
        other => (String::new(), other.to_string()),
    };
    SaveError::Unsaveable { actor, place, problem: format!("it would not load: {cause}") }
}
