//! The rules of a list of `(level, value)` keys.

use super::InvalidTuning;

pub(super) type Keys = Box<[(f32, f32)]>;

/// The value at `level`: linear between keys, flat beyond the ends, and 0 if there are none.
///
/// `keys` must be sorted by level.
#[inline]
pub(crate) fn interpolate(keys: &[(f32, f32)], level: f32) -> f32 {
    let reached = keys.partition_point(|&(key, _)| key <= level);
    match (keys[..reached].last(), keys.get(reached)) {
        (Some(&(from, start)), Some(&(to, end))) => {
            // In `f64`, so that no difference between finite keys overflows.
            let [level, from, to, start, end] = [level, from, to, start, end].map(f64::from);
            let value = start + (end - start) * ((level - from) / (to - from));
            value.clamp(start.min(end), start.max(end)) as f32 + 0.0
        }
        (Some(&(_, value)), None) | (None, Some(&(_, value))) => value,
        (None, None) => 0.0,
    }
}

/// Checks the keys of `row`, and puts them in their one canonical form.
pub(super) fn checked(row: &str, mut keys: Vec<(f32, f32)>) -> Result<Keys, InvalidTuning> {
    if keys.is_empty() {
        return Err(InvalidTuning::NoKeys { row: row.into() });
    }
    for (level, value) in &mut keys {
        if !level.is_finite() || !value.is_finite() {
            return Err(InvalidTuning::NotFinite { row: row.into() });
        }
        // Adding zero turns -0.0 into 0.0.
        (*level, *value) = (*level + 0.0, *value + 0.0);
    }
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    match keys.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(InvalidTuning::RepeatedLevel { row: row.into(), level: pair[0].0 }),
        None => Ok(keys.into()),
    }
}
