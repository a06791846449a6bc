//! A set's starting values.

use smallvec::SmallVec;

use super::definition::AttributeSetDef;
use crate::id::Declared;
use crate::tuning::{MissingRow, Tuning};

/// A struct of starting values. `#[attributes]` implements it.
#[diagnostic::on_unimplemented(note = "put `#[attributes]` on `{Self}`")]
pub trait AttributeSet: Declared + Sized {
    #[doc(hidden)]
    const __DEFAULTS: Self;

    #[doc(hidden)]
    fn __field(&mut self, index: usize) -> &mut f32;

    /// The defaults, except that each attribute declared with a `row` takes that row at `level`.
    ///
    /// # Errors
    /// If the tuning lacks one of the rows.
    fn tuned(tuning: &Tuning, level: f32) -> Result<Self, MissingRow> {
        let mut values = Self::__DEFAULTS;
        let set: &AttributeSetDef = Self::DECLARATION.definition();
        for (index, def) in set.attributes.iter().enumerate() {
            if let Some(row) = def.row {
                *values.__field(index) = tuning.value(row, level)?;
            }
        }
        Ok(values)
    }
}

/// The bound on the `Default` of the set `S`. `EACH` is whether each `row` has a `default`.
#[diagnostic::on_unimplemented(
    message = "`{S}` has an attribute with a `row` and no `default`; use `{S}::tuned(tuning, level)`, or add a `default`",
    label = "that attribute would start at 0"
)]
pub trait HasDefault<S, const EACH: bool> {}

#[diagnostic::do_not_recommend]
impl<T, S> HasDefault<S, true> for T {}

/// The starting values, in the order of their fields.
pub(crate) fn bases_of<S: AttributeSet>(mut values: S) -> SmallVec<[f32; 16]> {
    let count = S::DECLARATION.definition::<AttributeSetDef>().attributes.len();
    (0..count).map(|index| *values.__field(index)).collect()
}
