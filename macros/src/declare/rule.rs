//! Which arguments make sense together.

use std::slice;

use crate::args::Args;
use crate::report::Report;

/// Refuses some arguments, depending on which others are given.
pub(super) struct Rule {
    /// The arguments that it refuses.
    pub(super) refuses: &'static [&'static str],
    pub(super) when: When,
    /// Follows the refused argument's name: what is wrong, and the cure.
    pub(super) because: &'static str,
}

pub(super) enum When {
    /// None of these is given.
    Without(&'static [&'static str]),
    /// One of these is given.
    With(&'static [&'static str]),
    /// The first is given, and the second is not.
    WithOnly(&'static str, &'static str),
}

impl When {
    /// The arguments of which one must be given, if any must, and those of which none may be.
    fn lists(&self) -> (&[&'static str], &[&'static str]) {
        match self {
            Self::Without(others) => (&[], others),
            Self::With(others) => (others, &[]),
            Self::WithOnly(present, absent) => (slice::from_ref(present), slice::from_ref(absent)),
        }
    }
}

/// Reports each broken rule once, at the first argument that breaks it.
pub(super) fn check(rules: &[Rule], args: &Args, report: &mut Report) {
    let given = |name: &&str| args.key(name).is_some();
    let mut refused = Vec::new();
    for rule in rules {
        let (with, without) = rule.when.lists();
        if without.iter().any(given) || !with.is_empty() && !with.iter().any(given) {
            continue;
        }
        let mut fresh = rule.refuses.iter().filter(|name| !refused.contains(name));
        if let Some(key) = fresh.find_map(|name| args.key(name)) {
            report.error(key, format!("`{key}` {}", rule.because));
        }
        refused.extend(rule.refuses);
    }
}

/// The keys of a grammar and its rules, as `(&[key], &[(refuses, with, without, because)])`. A rule
/// applies if none of `without` is given, and `with` is empty or one of it is.
pub(super) fn export(keys: &[&str], rules: &[Rule]) -> proc_macro2::TokenStream {
    let rules = rules.iter().map(|Rule { refuses, when, because }| {
        let (with, without) = when.lists();
        quote::quote!((&[#(#refuses),*], &[#(#with),*], &[#(#without),*], #because))
    });
    quote::quote!((&[#(#keys),*], &[#(#rules),*]))
}
