//! What can be wrong with tuning.

/// The tuning has no row of a name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the tuning has no row `{row}`{}",
    nearest.as_ref().map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
)]
#[non_exhaustive]
pub struct MissingRow {
    /// The name that was asked for.
    pub row: &'static str,
    /// A row that is spelt nearly alike.
    pub nearest: Option<Box<str>>,
}

/// Rows that cannot make a [`Tuning`](super::Tuning).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidTuning {
    /// A level or a value is infinite or not a number.
    #[error("row `{row}` holds a number that is not finite")]
    #[non_exhaustive]
    NotFinite {
        /// The row's name.
        row: String,
    },
    /// A curve is empty.
    #[error("row `{row}` has no values")]
    #[non_exhaustive]
    NoKeys {
        /// The row's name.
        row: String,
    },
    /// A curve has two keys at one level.
    #[error("row `{row}` has two values at level {level}")]
    #[non_exhaustive]
    RepeatedLevel {
        /// The row's name.
        row: String,
        /// The level that is given twice.
        level: f32,
    },
    /// A row has the name under which a saved tuning lists its interpolations.
    #[error("`{row}` cannot name a row")]
    #[non_exhaustive]
    ReservedName {
        /// The row's name.
        row: String,
    },
    /// Two rows have one name, ignoring ASCII case.
    #[error("row `{row}` is given twice")]
    #[non_exhaustive]
    RepeatedRow {
        /// The row's name.
        row: String,
    },
}
