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

#[cfg(test)]
mod tests {
    use super::super::testing::{block, text};

    #[track_caller]
    fn assert_becomes(code: &str, wrap_returns: bool, expected: &str) {
        let mut body = block(code);
        super::label_jumps(&mut body, wrap_returns);
        assert_eq!(text(body), text(block(expected)));
    }

    #[test]
    fn only_a_loop_that_awaits_gets_a_label_and_its_jumps_name_it() {
        assert_becomes(
            "loop { w.await; loop { break; } continue; }",
            false,
            "'__exit0: loop { w.await; loop { break; } continue '__exit0; }",
        );
    }

    #[test]
    fn a_written_label_means_the_innermost_of_its_name() {
        assert_becomes(
            "'a: loop { 'a: while c { w.await; break 'a; } for i in j { break 'a; } }",
            false,
            "'__exit0: loop { '__exit1: while c { w.await; break '__exit1; } for i in j { break '__exit0; } }",
        );
    }

    #[test]
    fn a_bare_break_passes_over_a_labelled_block_and_over_the_loop_whose_head_it_is_in() {
        assert_becomes(
            "loop { 'b: { w.await; break; } for i in f(break) {} }",
            false,
            "'__exit0: loop { '__exit1: { w.await; break '__exit0; } for i in f(break '__exit0) {} }",
        );
    }

    #[test]
    fn only_the_scripts_own_returns_are_wrapped() {
        assert_becomes(
            "return; m!(return 1); f(|| return 2); fn g() { return; }",
            true,
            "return __lowered::Ready(()); m!(return __lowered::Ready(1)); f(|| return 2); fn g() { return; }",
        );
        assert_becomes("return 1;", false, "return 1;");
    }
}
