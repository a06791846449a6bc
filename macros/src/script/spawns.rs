//! Tells whether an ability's own code calls `spawn`.

use syn::visit::{self, Visit};
use syn::{ExprMethodCall, ImplItem};

/// `items` are those of an `impl Ability`.
pub(super) fn spawns(items: &[ImplItem]) -> bool {
    let mut search = Search(false);
    items.iter().for_each(|item| search.visit_impl_item(item));
    search.0
}

struct Search(bool);

impl Visit<'_> for Search {
    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        self.0 |= call.method == "spawn" || call.method == "hold_spawn";
        visit::visit_expr_method_call(self, call);
    }
}
