//! Moves each await out of the expression around it, keeping the order of evaluation.
//!
//! Afterwards an await is a whole initialiser or a block's last expression, and stands only within
//! blocks, `if`, `match`, `loop` and `let … else`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, ExprIf, Ident, Label, Pat, Stmt, Token, UnOp, parse_quote};

use super::cfg::{self, Cfg};
use super::operands::{Role, may_change, operands, roots};
use super::syntax::{
    awaits, block_expr, block_of, checked, find_await, label, name_expr, statement_awaits, take,
};
use crate::report::Report;

pub(super) fn flatten(body: &mut Block, context: &Pat, cfg: &Cfg, report: &mut Report) {
    let context = if let Pat::Ident(it) = context { Some(it.ident.clone()) } else { None };
    Flatten { context, cfg, report, names: 0, statements: Vec::new() }.block(body);
}

struct Flatten<'a> {
    context: Option<Ident>,
    cfg: &'a Cfg,
    report: &'a mut Report,
    names: usize,
    /// The statements so far of the innermost block. Whatever is moved out goes here.
    statements: Vec<Stmt>,
}

impl Flatten<'_> {
    fn block(&mut self, block: &mut Block) {
        let outer = std::mem::take(&mut self.statements);
        for mut statement in block.stmts.drain(..) {
            if statement_awaits(&statement) {
                self.statement(&mut statement);
            }
            self.statements.push(statement);
        }
        block.stmts = std::mem::replace(&mut self.statements, outer);
    }

    fn statement(&mut self, statement: &mut Stmt) {
        self.reject_cfg(statement);
        match statement {
            Stmt::Local(syn::Local { init: Some(init), .. }) => match &mut init.diverge {
                Some((_, otherwise)) => {
                    self.remove_awaits(&mut init.expr);
                    self.branch(otherwise);
                }
                None => self.simplify(&mut init.expr),
            },
            Stmt::Expr(expr, semicolon) => {
                self.simplify(expr);
                if semicolon.is_some() && awaits(expr) {
                    *statement = binding(quote!(_), take(expr));
                }
            }
            _ => {}
        }
    }

    /// Whether a script pauses must not depend on an attribute that is evaluated after this macro.
    fn reject_cfg(&mut self, statement: &impl ToTokens) {
        for cfg in cfg::leading(statement) {
            self.report.error(cfg, "code that awaits cannot have `#[cfg]`; use `if cfg!(…) { … }`");
        }
    }

    /// Applies the `#[cfg]` of each operand, which could not go along when the operand moves out.
    fn configure<T: Parse + ToTokens>(
        &mut self,
        list: &mut Punctuated<T, Token![,]>,
        value: fn(&T) -> &Expr,
    ) {
        for operand in std::mem::take(list) {
            let (conditions, bare) = cfg::split(&operand);
            if awaits(value(&operand)) {
                self.reject_cfg(&operand);
            }
            if conditions.is_empty() {
                list.push(operand);
            } else if !self.cfg.removes(&operand) {
                list.push(parse_quote!(#bare));
            }
        }
    }

    /// Flattens an expression that is not always evaluated, so nothing may move out of it.
    fn branch(&mut self, expr: &mut Expr) {
        if !matches!(expr, Expr::Block(_)) && awaits(expr) {
            *expr = block_expr(block_of(vec![Stmt::Expr(take(expr), None)]));
        }
        self.simplify(expr);
    }

    /// Leaves no await in `expr`.
    fn remove_awaits(&mut self, expr: &mut Expr) {
        self.simplify(expr);
        if awaits(expr) {
            self.evaluate_now(expr);
        }
    }

    fn evaluate_now(&mut self, expr: &mut Expr) {
        let span = if let Expr::Await(it) = expr { it.await_token.span } else { expr.span() };
        let name = self.fresh("value", span);
        let value = std::mem::replace(expr, name_expr(name.clone()));
        self.statements.push(binding(quote!(mut #name), value));
    }

    fn fresh(&mut self, name: &str, span: Span) -> Ident {
        self.names += 1;
        format_ident!("__{name}{}", self.names, span = span)
    }

    /// Leaves `expr` without awaits, or as an await or a control structure.
    fn simplify(&mut self, expr: &mut Expr) {
        if !awaits(expr) {
            return;
        }
        match expr {
            Expr::Struct(it) => self.configure(&mut it.fields, |field| &field.expr),
            Expr::Array(syn::ExprArray { elems: list, .. })
            | Expr::Tuple(syn::ExprTuple { elems: list, .. })
            | Expr::Call(syn::ExprCall { args: list, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: list, .. }) => {
                self.configure(list, |operand| operand);
            }
            _ => {}
        }
        let Some(await_span) = find_await(expr) else { return };
        if let Some(simpler) = self.desugar(expr) {
            *expr = simpler;
            return self.simplify(expr);
        }
        match expr {
            Expr::Block(it) => self.block(&mut it.block),
            Expr::Loop(it) => self.block(&mut it.body),
            Expr::If(it) => {
                self.remove_awaits(first_condition(&mut it.cond));
                self.block(&mut it.then_branch);
                it.else_branch.iter_mut().for_each(|(_, otherwise)| self.branch(otherwise));
            }
            Expr::Match(it) => {
                self.remove_awaits(&mut it.expr);
                for arm in &mut it.arms {
                    if let Pat::Guard(guarded) = &arm.pat
                        && let Some(span) = find_await(&guarded.guard)
                    {
                        let cure = "move it into the arm: `pattern => if ….await { … } else { … }`";
                        self.reject(span, "in a match guard", cure);
                    }
                    if awaits(&arm.body) {
                        self.reject_cfg(arm);
                    }
                    self.branch(&mut arm.body);
                }
            }
            Expr::Closure(_) => {
                let cure = "use a `for` loop, or make the closure a `#[script] async fn`";
                self.reject(await_span, "in a closure", cure);
                *expr = parse_quote!(());
            }
            _ => match operands(expr) {
                Some(operands) => self.operation(operands),
                None => {
                    let cure = "await first: `let value = ….await;`, then use `value`";
                    self.reject(await_span, "here", cure);
                    *expr = parse_quote!(());
                }
            },
        }
    }

    fn reject(&mut self, span: Span, place: &str, cure: &str) {
        self.report.push(syn::Error::new(span, format!("a script cannot await {place}; {cure}")));
    }

    /// Rewrites the constructs that others can express.
    fn desugar(&mut self, expr: &mut Expr) -> Option<Expr> {
        Some(match expr {
            Expr::Paren(it) => take(&mut it.expr),
            Expr::Group(it) => take(&mut it.expr),
            Expr::Binary(it) if awaits(&it.right) && matches!(it.op, BinOp::And(_)) => {
                choice(take(&mut it.left), take(&mut it.right), Some(parse_quote!(false)))
            }
            Expr::Binary(it) if awaits(&it.right) && matches!(it.op, BinOp::Or(_)) => {
                choice(take(&mut it.left), parse_quote!(true), Some(take(&mut it.right)))
            }
            Expr::If(it) => return self.split_chain(it),
            Expr::While(it) => {
                let exit = it.label.as_ref().map(|label| &label.name);
                let stop = Some(parse_quote!(break #exit));
                repeat(it.label.clone(), choice(take(&mut it.cond), take_block(&mut it.body), stop))
            }
            Expr::ForLoop(it) if it.body.stmts.iter().any(statement_awaits) => {
                let span = it.expr.span();
                let cursor = self.fresh("cursor", span);
                let start = checked("cursor", &it.expr, span);
                let (pattern, exit) = (&it.pat, it.label.as_ref().map(|label| &label.name));
                let next = parse_quote! {
                    let __lowered::Some(#pattern) = ::core::iter::Iterator::next(&mut #cursor)
                };
                let round = choice(next, take_block(&mut it.body), Some(parse_quote!(break #exit)));
                block_expr(block_of(vec![
                    binding(quote!(mut #cursor), parse_quote!(#start)),
                    Stmt::Expr(repeat(it.label.clone(), round), None),
                ]))
            }
            Expr::ForLoop(it) => {
                self.remove_awaits(&mut it.expr);
                take(expr)
            }
            _ => return None,
        })
    }

    /// Nests `if a && b` at the first later condition that awaits, without copying the `else`.
    fn split_chain(&mut self, chain: &mut ExprIf) -> Option<Expr> {
        let mut conditions = Vec::new();
        split_conditions((*chain.cond).clone(), &mut conditions);
        let later = conditions.split_off(1 + conditions[1..].iter().position(awaits)?);
        let (earlier, later) = (join_conditions(conditions)?, join_conditions(later)?);
        let then = take_block(&mut chain.then_branch);
        let Some((_, otherwise)) = chain.else_branch.take() else {
            return Some(choice(earlier, choice(later, then, None), None));
        };
        let name = label(&self.fresh("chain", Span::call_site()).to_string());
        let mut leave: syn::ExprBreak = parse_quote!(break #name);
        leave.expr = Some(Box::new(then));
        let nested = choice(earlier, choice(later, Expr::Break(leave), None), None);
        let mut block: syn::ExprBlock = parse_quote!(#name: {});
        block.block.stmts = vec![Stmt::Expr(nested, None), Stmt::Expr(*otherwise, None)];
        Some(Expr::Block(block))
    }

    /// Evaluates the operands into variables, up to the last one that awaits.
    fn operation(&mut self, mut operands: Vec<(&mut Expr, Role)>) {
        let last = operands.iter().rposition(|(operand, _)| awaits(operand)).unwrap_or(0);
        let mut rest = &mut operands[..=last];
        while let [(operand, role), later @ ..] = rest {
            self.remove_awaits(operand);
            if !later.is_empty() {
                self.hold(operand, *role, later);
            }
            rest = later;
        }
    }

    /// Makes sure that `operand` keeps its value while the `later` ones are evaluated.
    fn hold(&mut self, operand: &mut Expr, role: Role, later: &[(&mut Expr, Role)]) {
        let changes = |name: &Ident| {
            Some(name) != self.context.as_ref() && later.iter().any(|(it, _)| may_change(it, name))
        };
        match (roots(operand), &mut *operand) {
            (Some(names), _) if !names.iter().any(changes) => {}
            (Some(_), _) if role == Role::Compared => {
                *operand = parse_quote!(::core::clone::Clone::clone(&#operand));
                self.evaluate_now(operand);
            }
            (Some(_), _) if role == Role::Receiver => {
                let message = "this may change before the `.await` after it is over; await first: \
                               `let value = ….await;`, then use `value` here";
                self.report.error(operand, message);
            }
            // The borrow checker sees to it that a borrowed variable does not change.
            (_, Expr::Reference(it)) if roots(&it.expr).is_some_and(|names| names.len() < 2) => {}
            (_, Expr::Reference(it)) => self.hold(&mut it.expr, Role::Receiver, later),
            (_, Expr::Paren(it)) => self.hold(&mut it.expr, role, later),
            (_, Expr::Group(it)) => self.hold(&mut it.expr, role, later),
            // Evaluating a place would copy it, and a later change would go to the copy.
            (_, Expr::Field(it)) if role != Role::Value => {
                self.hold(&mut it.base, Role::Receiver, later);
            }
            (_, Expr::Index(it)) if role != Role::Value => {
                self.hold(&mut it.expr, Role::Receiver, later);
                self.hold(&mut it.index, Role::Value, later);
            }
            (_, Expr::Unary(it)) if role != Role::Value && matches!(it.op, UnOp::Deref(_)) => {
                self.hold(&mut it.expr, Role::Receiver, later);
            }
            _ => self.evaluate_now(operand),
        }
    }
}

fn binding(pattern: TokenStream, value: Expr) -> Stmt {
    let mut statement: Stmt = parse_quote!(let #pattern = (););
    if let Stmt::Local(syn::Local { init: Some(init), .. }) = &mut statement {
        *init.expr = value;
    }
    statement
}

fn take_block(block: &mut Block) -> Expr {
    block_expr(Block { brace_token: block.brace_token, stmts: std::mem::take(&mut block.stmts) })
}

fn into_block(expr: Expr) -> Block {
    match expr {
        Expr::Block(it) if it.label.is_none() => it.block,
        other => block_of(vec![Stmt::Expr(other, None)]),
    }
}

fn choice(condition: Expr, then: Expr, otherwise: Option<Expr>) -> Expr {
    let otherwise = otherwise.map(|it| Box::new(block_expr(into_block(it))));
    Expr::If(ExprIf {
        attrs: Vec::new(),
        if_token: Default::default(),
        cond: Box::new(condition),
        then_branch: into_block(then),
        else_branch: otherwise.map(|it| (Default::default(), it)),
    })
}

fn repeat(label: Option<Label>, round: Expr) -> Expr {
    let (attrs, loop_token) = Default::default();
    Expr::Loop(syn::ExprLoop { attrs, label, loop_token, body: into_block(round) })
}

fn first_condition(chain: &mut Expr) -> &mut Expr {
    if !matches!(chain, Expr::Binary(syn::ExprBinary { op: BinOp::And(_), .. })) {
        return chain;
    }
    let Expr::Binary(both) = chain else { unreachable!("just matched") };
    first_condition(&mut both.left)
}

fn split_conditions(chain: Expr, conditions: &mut Vec<Expr>) {
    match chain {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            split_conditions(*both.left, conditions);
            conditions.push(*both.right);
        }
        single => conditions.push(single),
    }
}

fn join_conditions(conditions: Vec<Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|left, right| {
        let (left, right, op) = (Box::new(left), Box::new(right), BinOp::And(Default::default()));
        Expr::Binary(syn::ExprBinary { attrs: Vec::new(), left, op, right })
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::{block, flattened, text};
    use super::*;

    #[track_caller]
    fn assert_becomes(code: &str, expected: &str) {
        assert_eq!(text(flattened(code)), text(block(expected)));
    }

    #[test]
    fn code_without_an_await_of_the_scripts_own_is_left_alone() {
        let code = "while a { f(g(), h()); } let b = async { w.await }; let c = w.await; c";
        assert_becomes(code, code);
    }

    #[test]
    fn operands_before_an_await_are_evaluated_first_and_those_after_it_stay() {
        assert_becomes(
            "f(g(), w.await, h())",
            "let mut __value1 = g(); let mut __value2 = w.await; f(__value1, __value2, h())",
        );
    }

    #[test]
    fn a_variable_is_copied_only_if_a_later_operand_may_change_it() {
        assert_becomes("f(a, w.await)", "let mut __value1 = w.await; f(a, __value1)");
        assert_becomes(
            "f(a, g(&mut a).await)",
            "let mut __value1 = a; let mut __value2 = g(&mut a).await; f(__value1, __value2)",
        );
    }

    #[test]
    fn an_await_that_may_be_skipped_stays_in_its_branch() {
        assert_becomes("a && w.await", "if a { w.await } else { false }");
        assert_becomes("a || w.await", "if a { true } else { w.await }");
        assert_becomes(
            "match a { _ => f(w.await) }",
            "match a { _ => { let mut __value1 = w.await; f(__value1) } }",
        );
    }

    #[test]
    fn a_while_loop_awaits_its_condition_in_each_round() {
        assert_becomes(
            "while w.await { f(); }",
            "'__exit0: loop { let mut __value1 = w.await; if __value1 { f(); } else { break '__exit0 } }",
        );
    }

    #[test]
    fn a_for_loop_gets_a_cursor_only_if_its_body_awaits() {
        assert_becomes(
            "for a in w.await {}",
            "let mut __value1 = w.await; '__exit0: for a in __value1 {}",
        );
        let looped = text(flattened("for a in b { w.await; }"));
        assert!(looped.starts_with("{{letmut__cursor1=__lowered::cursor("), "{looped}");
        assert!(
            looped.contains("next(&mut__cursor1){let_=w.await;}else{break'__exit0}"),
            "{looped}"
        );
    }

    #[test]
    fn a_split_chain_has_one_copy_of_its_else() {
        assert_becomes(
            "if let A(a) = b && w.await { f(a) } else { g() }",
            "'____chain1: {
                if let A(a) = b { let mut __value2 = w.await; if __value2 { break '____chain1 { f(a) } } }
                { g() }
            }",
        );
    }

    #[test]
    fn an_await_that_cannot_be_moved_out_gets_one_error() {
        for (code, error) in [
            ("match a { _ if w.await => {} }", "cannot await in a match guard"),
            ("f(|| w.await);", "cannot await in a closure"),
            ("a.b.max(g(&mut a).await);", "may change before the `.await`"),
            ("#[cfg(x)] w.await;", "cannot have `#[cfg]`"),
        ] {
            let mut report = Report::default();
            flatten(&mut block(code), &parse_quote!(cx), &Cfg::default(), &mut report);
            let messages = report.messages();
            assert!(
                matches!(&messages[..], [only] if only.contains(error)),
                "{code}: {messages:?}"
            );
        }
    }
}
