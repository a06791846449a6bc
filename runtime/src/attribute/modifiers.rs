//! Combines the lasting modifiers on one attribute.
//!
//! The result depends on which modifiers there are and never on the order in which they came and
//! went, so it can be rebuilt from the effects, bit for bit.

use std::array::from_fn;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::store::{Multiset, Sparse, Total};

/// How a modifier changes a value.
///
/// `current = (base + add) × (1 + add_percent / 100) × multiply / divide + add_final`
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Operation {
    /// Adds to the base.
    Add,
    /// Adds a percentage. Percentages sum: +50 and +50 double a value.
    AddPercent,
    /// Adds after every multiplier.
    AddFinal,
    /// Multiplies. Multipliers compound: 0.5 and 0.5 give a quarter.
    Multiply,
    /// Divides. A divisor of zero is skipped.
    Divide,
    /// Replaces the value. The newest wins.
    #[serde(rename = "Override")]
    SetTo,
}

impl Operation {
    pub(super) fn is_penalty(self, amount: f32) -> bool {
        match self {
            Self::Add | Self::AddPercent | Self::AddFinal => amount < 0.0,
            Self::Multiply => amount < 1.0,
            Self::Divide => amount > 1.0,
            Self::SetTo => false,
        }
    }
}

/// A change to a base.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    pub(crate) operation: Operation,
    pub(crate) amount: f32,
    /// How many times the operation is repeated.
    pub(crate) stacks: u32,
}

impl Write {
    pub(crate) fn add(amount: f32) -> Self {
        Self { operation: Operation::Add, amount, stacks: 1 }
    }

    pub(crate) fn set(amount: f32) -> Self {
        Self { operation: Operation::SetTo, amount, stacks: 1 }
    }

    /// The new base, or `None` if it is not finite as an `f32`.
    #[inline(always)]
    pub(crate) fn apply(self, base: f64) -> Option<f64> {
        let (amount, stacks) = (f64::from(self.amount), f64::from(self.stacks));
        let new = match self.operation {
            // Subtracting the base as an `f32` must give exactly 0, or lethal damage could leave a
            // remainder.
            Operation::Add | Operation::AddFinal if base as f32 == -(amount * stacks) as f32 => 0.0,
            Operation::Add | Operation::AddFinal => base + amount * stacks,
            Operation::AddPercent => base * (1.0 + amount * stacks / 100.0),
            Operation::Multiply => base * power(amount, self.stacks.into()),
            Operation::Divide if amount == 0.0 => base,
            Operation::Divide => base / power(amount, self.stacks.into()),
            Operation::SetTo => amount,
        };
        (new as f32).is_finite().then_some(new)
    }
}

/// By squaring, because `powi` may differ between platforms.
fn power(mut base: f64, mut exponent: u64) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result *= base;
        }
        base *= base;
        exponent >>= 1;
    }
    result
}

/// What one lasting modifier does to an attribute.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contribution {
    pub(crate) operation: Operation,
    pub(crate) amount: f32,
    pub(crate) stacks: u32,
    /// Greater for a newer modifier.
    pub(crate) order: u64,
}

pub(crate) type Contributions = SmallVec<[Contribution; 8]>;

/// What `all` make of a number that is no attribute, by the same formula.
pub(crate) fn combine(base: f32, all: &[Contribution]) -> f32 {
    Modifiers::default().apply_with(base, false, all).clamp(f32::MIN, f32::MAX)
}

const FRACTION_BITS: i32 = 48;

/// `amount` in fixed point, if it fits exactly with room for any sum.
#[inline]
fn fixed(amount: f32) -> Option<i128> {
    let bits = amount.to_bits();
    let shift = (bits >> 23 & 0xff) as i32 - 150 + FRACTION_BITS;
    let digits = i64::from(bits & 0x7f_ffff | 0x80_0000);
    let digits = if amount.is_sign_negative() { -digits } else { digits };
    match shift {
        0..39 => Some((digits << shift).into()),
        39..56 => Some(i128::from(digits) << shift),
        _ => None,
    }
}

#[inline]
fn to_float(Sum(sum): Sum) -> f64 {
    // Kept apart, or the compiler runs this slow conversion for small sums too.
    #[cold]
    #[inline(never)]
    fn from_large(sum: i128) -> f64 {
        sum as f64
    }
    let unit = 1.0 / (1_u64 << FRACTION_BITS) as f64;
    i64::try_from(sum).map_or_else(|_| from_large(sum), |small| small as f64) * unit
}

/// An exact sum. It is packed, since an `i128` would pad whatever holds it to 16 bytes.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(8))]
struct Sum(i128);

#[derive(Default)]
pub(super) struct Modifiers {
    /// The exact sum of what is added to the base, so that one comes or goes in constant time.
    add: Sum,
    rest: Sparse<Rest>,
}

clone_in_place!(Modifiers { add, rest });

#[derive(Default)]
struct Rest {
    /// Exact sums, as for `add`.
    percent: Sum,
    add_final: Sum,
    /// All the others, but for the penalties that compete.
    terms: Multiset<Totals>,
    penalties: Multiset<Extremes>,
}

clone_in_place!(Rest { percent, add_final, terms, penalties });
blank!(Rest);

impl Modifiers {
    pub(super) fn clear(&mut self) {
        self.clone_from(&Self::default());
    }

    #[inline]
    pub(super) fn change(
        &mut self,
        modifier: Contribution,
        present: bool,
        worst_penalty_only: bool,
    ) {
        let Contribution { operation, amount, stacks, .. } = modifier;
        let competes = worst_penalty_only && operation.is_penalty(amount);
        let (sum, size) = match (operation, fixed(amount).filter(|_| !competes)) {
            (Operation::Add, Some(size)) => (&mut self.add, size),
            (Operation::AddPercent, Some(size)) => (&mut self.rest.percent, size),
            (Operation::AddFinal, Some(size)) => (&mut self.rest.add_final, size),
            _ => return self.rest.change_term(modifier, present, competes),
        };
        let size = if stacks == 1 { size } else { size.wrapping_mul(stacks.into()) };
        sum.0 = if present { sum.0.wrapping_add(size) } else { sum.0.wrapping_sub(size) };
    }

    #[inline]
    pub(super) fn apply(&self, base: f32, worst_penalty_only: bool) -> f32 {
        match self.rest.used() {
            None => (f64::from(base) + to_float(self.add)) as f32,
            Some(_) => self.apply_with(base, worst_penalty_only, &[]),
        }
    }

    /// As if `extra` were among them, and newer than the rest.
    pub(super) fn apply_with(
        &self,
        base: f32,
        worst_penalty_only: bool,
        extra: &[Contribution],
    ) -> f32 {
        let Rest { percent, add_final, ref terms, ref penalties } = *self.rest;
        let sums = [self.add, percent, add_final].map(to_float);
        let mut totals =
            terms.total().into_iter().fold(Totals { sums, ..Totals::NONE }, Total::then);
        let mut worst = penalties.total();
        for &Contribution { operation, amount, stacks, .. } in extra {
            let term = Term::new(operation, amount, stacks.into());
            if worst_penalty_only && operation.is_penalty(amount) {
                worst = Some(worst.into_iter().fold(Extremes::of(term), Total::then));
            } else {
                totals = totals.then(Totals::of(term));
            }
        }
        let Some(worst) = worst else { return totals.apply(base) };
        let penalised = worst.terms().map(|term| totals.then(Totals::of(term)).apply(base));
        penalised.fold(f32::INFINITY, f32::min)
    }
}

impl Rest {
    fn change_term(&mut self, modifier: Contribution, present: bool, competes: bool) {
        let Contribution { operation, amount, stacks, order } = modifier;
        // Both zeros must have one key, since they compare as equal.
        let amount = amount + 0.0;
        let key = |rank: u64| {
            (operation as u128) << 96 | u128::from(rank) << 32 | u128::from(amount.to_bits())
        };
        let more = if present { 1 } else { -1 };
        if competes {
            // Each competes with its own stacks.
            let term = Term::new(operation, amount, stacks.into());
            self.penalties.add(key(stacks.into()), more, |_| Extremes::of(term));
        } else {
            let key = key(if operation == Operation::SetTo { order } else { 0 });
            let total = |count| Totals::of(Term::new(operation, amount, count));
            self.terms.add(key, more * i64::from(stacks), total);
        }
    }
}

/// What some equal modifiers come to.
#[derive(Clone, Copy)]
struct Term {
    operation: Operation,
    size: f64,
}

impl Term {
    fn new(operation: Operation, amount: f32, count: u64) -> Self {
        let amount = f64::from(amount);
        let size = match operation {
            Operation::Divide if amount == 0.0 => 1.0,
            Operation::Multiply | Operation::Divide => power(amount, count),
            Operation::SetTo => amount,
            Operation::Add | Operation::AddPercent | Operation::AddFinal => amount * count as f64,
        };
        Self { operation, size }
    }
}

#[derive(Clone, Copy)]
struct Totals {
    sums: [f64; 3],
    factor: f64,
    divisor: f64,
    replaced: Option<f32>,
}

impl Totals {
    const NONE: Self = Self { sums: [0.0; 3], factor: 1.0, divisor: 1.0, replaced: None };

    fn of(Term { operation, size }: Term) -> Self {
        let mut totals = Self::NONE;
        match operation {
            Operation::Multiply => totals.factor = size,
            Operation::Divide => totals.divisor = size,
            Operation::SetTo => totals.replaced = Some(size as f32),
            adding => totals.sums[adding as usize] = size,
        }
        totals
    }

    fn apply(self, base: f32) -> f32 {
        let [add, percent, add_final] = self.sums;
        let factor = self.factor / self.divisor;
        let scaled = (f64::from(base) + add) * (1.0 + percent / 100.0) * factor;
        // Only zero against an overflow is NaN here, and the zero wins.
        let scaled = if scaled.is_nan() { 0.0 } else { scaled };
        self.replaced.unwrap_or((scaled + add_final) as f32)
    }
}

impl Total for Totals {
    #[inline]
    fn then(self, newer: Self) -> Self {
        Self {
            sums: from_fn(|at| self.sums[at] + newer.sums[at]),
            factor: self.factor * newer.factor,
            divisor: self.divisor * newer.divisor,
            replaced: newer.replaced.or(self.replaced),
        }
    }
}

/// The least and the greatest penalty of each operation. Whatever else the attribute has, the worst
/// penalty is among them.
#[derive(Clone, Copy)]
struct Extremes([Option<[f64; 2]>; Self::OPERATIONS.len()]);

impl Extremes {
    const OPERATIONS: [Operation; 5] = {
        use Operation::*;
        [Add, AddPercent, AddFinal, Multiply, Divide]
    };

    fn of(term: Term) -> Self {
        Self(Self::OPERATIONS.map(|it| (it == term.operation).then_some([term.size; 2])))
    }

    fn terms(self) -> impl Iterator<Item = Term> {
        let ends = Self::OPERATIONS.into_iter().zip(self.0);
        ends.flat_map(|(operation, ends)| {
            ends.into_iter().flatten().map(move |size| Term { operation, size })
        })
    }
}

impl Total for Extremes {
    fn then(self, other: Self) -> Self {
        let widen = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Self(from_fn(|at| self.0[at].into_iter().chain(other.0[at]).reduce(widen)))
    }
}
