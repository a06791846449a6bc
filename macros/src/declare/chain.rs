//! Refuses a call of a builder method, within an argument, that would do nothing.

use syn::visit::{self, Visit};
use syn::{Expr, ExprMethodCall, Ident};

use crate::args::{is_written_empty, ungroup};
use crate::report::Report;

/// The conditions of a modifier that take a list.
const LISTS: &[&str] = &["when", "unless", "when_source", "unless_source", "for_tags"];

/// Each is the methods that set one thing, so that a later call replaces an earlier one.
const SETTERS: &[&[&str]] = &[
    &["when"],
    &["unless"],
    &["when_query"],
    &["when_source"],
    &["unless_source"],
    &["for_tags"],
    &["for_query"],
    &["base", "bonus"],
    &["keep_duration", "keep_longer", "carry_over"],
    &["priority"],
    &["ability_tagged"],
    &["expiry"],
    &["overflow"],
    &["tagged"],
    &["tagged_or_granting"],
    &["source_tagged"],
    &["modifying"],
    &["matching"],
];

pub(super) fn check(value: &Expr, report: &mut Report) {
    Search(report).visit_expr(value);
}

struct Search<'a>(&'a mut Report);

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, value: &Expr) {
        // These hold the game's own code, whose methods may have any name.
        if !matches!(value, Expr::Closure(_) | Expr::Block(_)) {
            visit::visit_expr(self, value);
        }
    }

    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        visit::visit_expr_method_call(self, call);
        let method = &call.method;
        let Some(rivals) = SETTERS.iter().find(|names| names.iter().any(|name| method == name))
        else {
            return;
        };
        let mut earlier = std::iter::successors(receiver(call), |&call| receiver(call));
        if let Some(lost) = earlier.find(|it| rivals.iter().any(|name| it.method == name)) {
            let lost = &lost.method;
            self.0.error(
                method,
                format!("`{method}` replaces the `{lost}` before it; make one call"),
            );
        } else if LISTS.iter().any(|name| method == name)
            && call.args.iter().any(|list| is_empty_list(list, method))
        {
            self.0.error(method, format!("`{method}` lists no tags; remove the call"));
        }
    }
}

fn receiver(call: &ExprMethodCall) -> Option<&ExprMethodCall> {
    if let Expr::MethodCall(earlier) = &*call.receiver { Some(earlier) } else { None }
}

fn is_empty_list(value: &Expr, method: &Ident) -> bool {
    match ungroup(value.clone()) {
        Expr::Reference(list) => is_empty_list(&list.expr, method),
        other => matches!(other, Expr::Array(list) if is_written_empty(&list, method)),
    }
}
