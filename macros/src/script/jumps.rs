//! Gives each loop and labelled block that awaits a label of its own, which its jumps then name.

use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Label, Lifetime, Macro, parse_quote};

use super::macro_input::visit_arguments;
use super::syntax::{awaits, label};

/// With `wrap_returns`, `return value` also becomes `return Ready(value)`.
pub(super) fn label_jumps(body: &mut Block, wrap_returns: bool) {
    Jumps { targets: Vec::new(), labels: 0, wrap_returns }.visit_block_mut(body);
}

struct Jumps {
    targets: Vec<Target>,
    labels: usize,
    wrap_returns: bool,
}

struct Target {
    written: Option<Lifetime>,
    given: Option<Lifetime>,
    is_loop: bool,
}

impl Jumps {
    fn retarget(&self, jump: &mut Option<Lifetime>) {
        let is_meant = |target: &&Target| {
            if jump.is_some() { target.written == *jump } else { target.is_loop }
        };
        if let Some(given) = self.targets.iter().rfind(is_meant).and_then(|it| it.given.clone()) {
            *jump = Some(given);
        }
    }

    fn enter(&mut self, own: &mut Option<Label>, awaits: bool, is_loop: bool) {
        let written = own.as_ref().map(|own| own.name.clone());
        let given = awaits.then(|| label(&format!("exit{}", self.labels)));
        if let Some(name) = given.clone() {
            self.labels += 1;
            *own = Some(Label { name, colon_token: Default::default() });
        }
        self.targets.push(Target { written, given, is_loop });
    }
}

impl VisitMut for Jumps {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let depth = self.targets.len();
        let pauses =
            matches!(expr, Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) | Expr::Block(_))
                && awaits(expr);
        match expr {
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => return,
            Expr::ForLoop(it) => {
                self.visit_expr_mut(&mut it.expr);
                self.enter(&mut it.label, pauses, true);
                self.visit_block_mut(&mut it.body);
                self.targets.truncate(depth);
                return;
            }
            Expr::Loop(it) => self.enter(&mut it.label, pauses, true),
            Expr::While(it) => self.enter(&mut it.label, pauses, true),
            Expr::Block(it) if it.label.is_some() => self.enter(&mut it.label, pauses, false),
            Expr::Break(it) => self.retarget(&mut it.label),
            Expr::Continue(it) => self.retarget(&mut it.label),
            Expr::Return(syn::ExprReturn { expr: value, .. }) if self.wrap_returns => {
                let mut ready: syn::ExprCall = parse_quote!(__lowered::Ready());
                ready.args.push(value.take().map_or_else(|| parse_quote!(()), |value| *value));
                *value = Some(Box::new(Expr::Call(ready)));
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        self.targets.truncate(depth);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_arguments(call, |argument| self.visit_expr_mut(argument));
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
