//! `#[init_states]`, `#[init_feature]`, `#[init_group]` and `transition!`.
//!
//! These check only syntax. What needs types is checked by constants in the expansion.

mod feature;
mod states;
mod transition;

use syn::Generics;

pub(crate) use feature::{feature, feature_hints, group, group_hints};
pub(crate) use states::{states, states_hints};
pub(crate) use transition::transition;

use crate::report::Report;

fn refuse_generics(generics: &mut Generics, what: &str, report: &mut Report) {
    if !generics.params.is_empty() {
        report.error(&generics, format!("{what} cannot be generic; remove the parameters"));
    }
    *generics = Generics::default();
}
