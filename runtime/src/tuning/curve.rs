//! The rules of a list of `(level, value)` keys.

use serde::{Deserialize, Serialize};

use super::InvalidTuning;
use crate::id::hash::mix;

pub(super) type Keys = Box<[(f32, f32)]>;

/// How a curve goes from one key to the next. Every curve is flat beyond its first and last keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Interpolation {
    /// A straight line.
    #[default]
    Linear,
    /// Each key's value holds until the next key.
    Constant,
    /// A smooth curve, with Unreal's automatic tangents: level at the first and last keys, and
    /// elsewhere parallel to the line between a key's neighbours. It can overshoot its keys.
    Cubic,
}

impl Interpolation {
    /// The value at `level`, or 0 if there are no `keys`. They must be sorted by level.
    pub(crate) fn value(self, keys: &[(f32, f32)], level: f32) -> f32 {
        let reached = keys.partition_point(|&(key, _)| key <= level);
        match (keys[..reached].last(), keys.get(reached)) {
            (Some(&(from, start)), Some(&(to, end))) => {
                // In `f64`, so that no difference between finite keys overflows.
                let [level, from, to, start, end] = [level, from, to, start, end].map(f64::from);
                let (rise, t) = (end - start, (level - from) / (to - from));
                let value = match self {
                    Self::Linear => (start + rise * t).clamp(start.min(end), start.max(end)),
                    Self::Constant => start,
                    Self::Cubic => {
                        let [leave, arrive] =
                            [reached - 1, reached].map(|key| tangent(keys, key) * (to - from));
                        let cubic = leave + arrive - 2.0 * rise;
                        let square = rise - leave - cubic;
                        let value = start + t * (leave + t * (square + t * cubic));
                        value.clamp(f32::MIN.into(), f32::MAX.into())
                    }
                };
                value as f32 + 0.0
            }
            (Some(&(_, value)), None) | (None, Some(&(_, value))) => value,
            (None, None) => 0.0,
        }
    }

    /// Saves keep these hashes, and those of format 1 have nothing for a linear curve.
    pub(crate) fn mix_into(self, hash: u64) -> u64 {
        match self {
            Self::Linear => hash,
            Self::Constant => mix(hash, u64::MAX - 1),
            Self::Cubic => mix(hash, u64::MAX - 2),
        }
    }
}

fn tangent(keys: &[(f32, f32)], key: usize) -> f64 {
    match (keys[..key].last(), keys.get(key + 1)) {
        (Some(&(from, start)), Some(&(to, end))) => {
            (f64::from(end) - f64::from(start)) / (f64::from(to) - f64::from(from))
        }
        _ => 0.0,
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
