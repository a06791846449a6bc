//! Tells whether an ability might spawn: its script calls `spawn`, or lends its context to other code.

use syn::visit::{self, Visit};
use syn::{Expr, FnArg, Ident, ImplItem, Macro, Pat};

use super::commits::is_stock_method;
use super::macro_input::{visit_arguments, visit_statements};
use super::syntax::as_name;

/// `items` are those of an `impl Ability`. Only `activate` has a context that can spawn.
pub(super) fn spawns(items: &[ImplItem]) -> bool {
    items.iter().any(|item| {
        let ImplItem::Fn(method) = item else { return false };
        let Some(FnArg::Typed(context)) = method.sig.inputs.iter().nth(1) else { return false };
        let Pat::Ident(context) = &*context.pat else { return false };
        let mut search = Search { context: &context.ident, found: false };
        search.visit_block(&method.block);
        search.found && method.sig.ident == "activate"
    })
}

struct Search<'a> {
    context: &'a Ident,
    found: bool,
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::MethodCall(call) if as_name(&call.receiver) == Some(self.context) => {
                let name = &call.method;
                self.found |= name == "spawn" || name == "hold_spawn" || !is_stock_method(name);
                call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            _ if as_name(expr) == Some(self.context) => self.found = true,
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        let call = &mut call.clone();
        if !visit_arguments(call, |argument| self.visit_expr(argument)) {
            visit_statements(call, |block| self.visit_block(block));
        }
    }
}
