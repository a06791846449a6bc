//! A flattened body as a tree of its control structures. Code without awaits is only tokens.

use std::ops::Range;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, Expr, Item, Lifetime, Stmt};

use super::syntax::{awaits, is_panic, statement_awaits};

pub(super) struct Node {
    /// The awaits within, numbered in source order.
    pub(super) awaits: Range<usize>,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Plain { tokens: TokenStream, diverges: bool },
    Item { tokens: TokenStream, is_macro: bool },
    Await { wait: Box<Expr> },
    Block { label: Option<Lifetime>, statements: Vec<Node> },
    Let { binding: TokenStream, value: Box<Node>, id: usize },
    LetElse { binding: TokenStream, otherwise: Box<Node> },
    If { condition: TokenStream, then: Box<Node>, otherwise: Option<Box<Node>> },
    Match { value: TokenStream, arms: Vec<(TokenStream, Node)> },
    Loop { label: Lifetime, body: Box<Node> },
}

/// The tree, and the span of each `await` keyword.
pub(super) fn build(body: &Block) -> (Node, Vec<Span>) {
    let mut builder = Builder::default();
    (builder.block(None, body), builder.spans)
}

#[derive(Default)]
struct Builder {
    spans: Vec<Span>,
    lets: usize,
}

impl Builder {
    fn node(&mut self, kind: impl FnOnce(&mut Self) -> Kind) -> Node {
        let first = self.spans.len();
        let kind = kind(self);
        Node { awaits: first..self.spans.len(), kind }
    }

    fn block(&mut self, label: Option<Lifetime>, block: &Block) -> Node {
        self.node(|builder| {
            let statements =
                block.stmts.iter().map(|it| builder.node(|builder| builder.statement(it)));
            Kind::Block { label, statements: statements.collect() }
        })
    }

    fn statement(&mut self, statement: &Stmt) -> Kind {
        match statement {
            Stmt::Item(item) => Kind::Item {
                tokens: item.to_token_stream(),
                is_macro: matches!(item, Item::Macro(_)),
            },
            Stmt::Expr(expr, _) if awaits(expr) => self.expr(expr).kind,
            Stmt::Local(syn::Local { let_token, pat, init: Some(init), .. })
                if statement_awaits(statement) =>
            {
                let value = &init.expr;
                if let Some((_, otherwise)) = &init.diverge {
                    let otherwise = Box::new(self.expr(otherwise));
                    return Kind::LetElse { binding: quote!(let #pat = (#value)), otherwise };
                }
                self.lets += 1;
                let (id, binding) = (self.lets, quote!(#let_token #pat));
                Kind::Let { id, binding, value: Box::new(self.expr(value)) }
            }
            _ => Kind::Plain {
                tokens: statement.to_token_stream(),
                diverges: statement_diverges(statement),
            },
        }
    }

    fn expr(&mut self, expr: &Expr) -> Node {
        self.node(|builder| match expr {
            _ if !awaits(expr) => {
                Kind::Plain { tokens: expr.to_token_stream(), diverges: diverges(expr) }
            }
            Expr::Await(it) => {
                builder.spans.push(it.await_token.span);
                Kind::Await { wait: it.base.clone() }
            }
            Expr::Block(it) => builder.block(it.label.clone().map(|it| it.name), &it.block).kind,
            Expr::If(it) => Kind::If {
                condition: head(&it.cond),
                then: Box::new(builder.block(None, &it.then_branch)),
                otherwise: it.else_branch.as_ref().map(|(_, it)| Box::new(builder.expr(it))),
            },
            Expr::Match(it) => {
                let arms = it.arms.iter().map(|syn::Arm { attrs, pat, body, .. }| {
                    (quote!(#(#attrs)* #pat), builder.expr(body))
                });
                Kind::Match { value: head(&it.expr), arms: arms.collect() }
            }
            Expr::Loop(syn::ExprLoop { label: Some(label), body, .. }) => {
                Kind::Loop { label: label.name.clone(), body: Box::new(builder.block(None, body)) }
            }
            _ => unreachable!("flattening leaves awaits nowhere else"),
        })
    }
}

/// Spells what follows `if` or `match`, where syn knows that a struct literal needs parentheses.
fn head(expr: &Expr) -> TokenStream {
    let mut test: syn::ExprWhile = syn::parse_quote!(while true {});
    *test.cond = expr.clone();
    let mut tokens: Vec<_> = test.into_token_stream().into_iter().skip(1).collect();
    tokens.pop();
    tokens.into_iter().collect()
}

/// Whether `expr` plainly never finishes. A wrong "no" only costs some dead code.
fn diverges(expr: &Expr) -> bool {
    match expr {
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
        Expr::Macro(it) => it.attrs.is_empty() && is_panic(&it.mac),
        Expr::Block(it) => it.label.is_none() && it.block.stmts.iter().any(statement_diverges),
        _ => false,
    }
}

fn statement_diverges(statement: &Stmt) -> bool {
    let diverges = match statement {
        Stmt::Expr(expr, _) => diverges(expr),
        Stmt::Macro(it) => is_panic(&it.mac),
        Stmt::Local(_) | Stmt::Item(_) => false,
    };
    // An attribute may be a `cfg` that removes the statement.
    let first = || statement.to_token_stream().into_iter().next();
    diverges && !crate::tokens::is_punct(first().as_ref(), '#')
}

#[cfg(test)]
mod tests {
    use super::super::testing::{block, flattened};
    use super::*;

    #[test]
    fn awaits_are_numbered_in_source_order_and_each_node_knows_its_own() {
        let (root, spans) =
            build(&flattened("a.await; f(); if c { b.await } else { c.await } loop { d.await; }"));
        let Kind::Block { statements, .. } = root.kind else { panic!("a body is a block") };
        let ranges: Vec<_> = statements.iter().map(|node| node.awaits.clone()).collect();
        assert_eq!((spans.len(), ranges), (4, vec![0..1, 1..1, 1..3, 3..4]));
        assert!(matches!(statements[1].kind, Kind::Plain { .. }));
    }

    #[test]
    fn only_what_plainly_never_finishes_diverges() {
        for (code, expected) in [
            ("return;", true),
            ("{ f(); break; }", true),
            ("panic!();", true),
            ("if a { return; }", false),
            ("'a: { break 'a; }", false),
            ("#[cfg(x)] return;", false),
        ] {
            assert_eq!(statement_diverges(&block(code).stmts[0]), expected, "{code}");
        }
    }
}
