//! Shortens a list of lasting modifiers to what an attribute's value needs of it.

use super::{Attribute, Contribution, Operation};

impl Attribute {
    /// Modifiers that give the same value as `all`, bit for bit, beside any others. The result does
    /// not depend on the order of `all`, and folding it again changes nothing.
    ///
    /// Additions become their sum. Unequal factors stay apart, since their product would be rounded.
    pub(crate) fn fold(self, mut all: Vec<Contribution>) -> Vec<Contribution> {
        let overrides = all.iter().filter(|it| it.operation == Operation::SetTo);
        if let Some(&newest) = overrides.max_by_key(|it| it.order) {
            return vec![Contribution { stacks: 1, ..newest }];
        }
        let competes = |it: &Contribution| {
            self.definition().worst_penalty_only && it.operation.is_penalty(it.amount)
        };
        let rank = |it: &Contribution| (it.operation, competes(it), it.amount.to_bits(), it.stacks);
        all.sort_unstable_by_key(rank);
        all.dedup_by(|a, b| competes(a) && rank(a) == rank(b));

        let mut folded = Vec::new();
        for alike in all.chunk_by(|a, b| a.operation == b.operation && competes(a) == competes(b)) {
            match alike[0].operation {
                _ if competes(&alike[0]) => folded.extend(alike),
                Operation::Multiply | Operation::Divide => {
                    folded.extend(alike.chunk_by(|a, b| a.amount == b.amount).map(|equal| {
                        let stacks = equal.iter().map(|it| it.stacks).fold(0, u32::saturating_add);
                        Contribution { stacks, ..equal[0] }
                    }));
                }
                _ => {
                    let sum = alike.iter().map(|it| f64::from(it.amount) * f64::from(it.stacks));
                    let term = |amount| Contribution { amount, stacks: 1, ..alike[0] };
                    folded.extend(split(sum.sum()).map(term));
                }
            }
        }
        // Only an override needs its order.
        folded.iter_mut().for_each(|term| term.order = 0);
        folded
    }
}

/// Up to three numbers of one sign that add up to `rest`.
fn split(mut rest: f64) -> impl Iterator<Item = f32> {
    let next = move || {
        let nearest = rest as f32;
        let is_past = f64::from(nearest).abs() > rest.abs();
        let piece = f32::from_bits(nearest.to_bits() - u32::from(is_past));
        rest -= f64::from(piece);
        (piece != 0.0).then_some(piece)
    };
    std::iter::from_fn(next).take(3)
}
