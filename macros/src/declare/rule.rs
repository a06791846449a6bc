//! Which arguments make sense together.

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

/// Reports each broken rule once, at the first argument that breaks it.
pub(super) fn check(rules: &[Rule], args: &Args, report: &mut Report) {
    let given = |name: &&str| args.key(name).is_some();
    let mut refused = Vec::new();
    for rule in rules {
        let applies = match rule.when {
            When::Without(others) => !others.iter().any(given),
            When::With(others) => others.iter().any(given),
            When::WithOnly(present, absent) => given(&present) && !given(&absent),
        };
        if !applies {
            continue;
        }
        let mut fresh = rule.refuses.iter().filter(|name| !refused.contains(name));
        if let Some(key) = fresh.find_map(|name| args.key(name)) {
            report.error(key, format!("`{key}` {}", rule.because));
        }
        refused.extend(rule.refuses);
    }
}
