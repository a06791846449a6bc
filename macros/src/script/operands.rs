//! The order in which an expression evaluates its operands, and which of them can be put off.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Ident, UnOp};

use super::syntax::{as_name, is_variable};
use crate::tokens::{edit_tokens, is_word};

/// How an expression takes an operand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    /// Borrowed, or copied if it is a number: the left of a comparison.
    Compared,
    /// Borrowed or moved, as only its type tells: a receiver, or what is called or indexed.
    Receiver,
}

/// The operands in order of evaluation, or `None` if `expr` is not a mere operation on them.
pub(super) fn operands(expr: &mut Expr) -> Option<Vec<(&mut Expr, Role)>> {
    fn values<'a>(list: impl IntoIterator<Item = &'a mut Expr>) -> Vec<(&'a mut Expr, Role)> {
        list.into_iter().map(|operand| (operand, Role::Value)).collect()
    }
    fn applied<'a>(
        receiver: &'a mut Expr,
        list: impl IntoIterator<Item = &'a mut Expr>,
    ) -> Vec<(&'a mut Expr, Role)> {
        [(receiver, Role::Receiver)].into_iter().chain(values(list)).collect()
    }
    Some(match expr {
        Expr::Array(it) => values(&mut it.elems),
        Expr::Tuple(it) => values(&mut it.elems),
        Expr::Call(it) => applied(&mut it.func, &mut it.args),
        Expr::MethodCall(it) => applied(&mut it.receiver, &mut it.args),
        Expr::Index(it) => applied(&mut it.expr, [&mut *it.index]),
        Expr::Assign(it) => values([&mut *it.right, &mut *it.left]),
        Expr::Binary(syn::ExprBinary { left, op, right, .. }) => match *op {
            op if is_assignment(op) => values([&mut **right, &mut **left]),
            op if is_comparison(op) => vec![(left, Role::Compared), (right, Role::Value)],
            _ => values([&mut **left, &mut **right]),
        },
        Expr::Range(it) => values(it.start.as_deref_mut().into_iter().chain(it.end.as_deref_mut())),
        Expr::Struct(it) => {
            let fields = it.fields.iter_mut().map(|field| {
                field.colon_token.get_or_insert_default();
                &mut field.expr
            });
            values(fields.chain(it.rest.as_deref_mut()))
        }
        Expr::Break(syn::ExprBreak { expr, .. }) | Expr::Return(syn::ExprReturn { expr, .. }) => {
            values(expr.as_deref_mut())
        }
        Expr::Await(syn::ExprAwait { base: expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Let(syn::ExprLet { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Try(syn::ExprTry { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. }) => values([&mut **expr]),
        _ => return None,
    })
}

fn is_comparison(op: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

fn is_assignment(op: BinOp) -> bool {
    !is_comparison(op) && op.to_token_stream().to_string().ends_with('=')
}

/// The variables that `expr` reads, if it only names a place or a constant and does nothing else.
pub(super) fn roots(expr: &Expr) -> Option<Vec<Ident>> {
    match expr {
        Expr::Lit(_) => Some(Vec::new()),
        Expr::Path(_) => {
            Some(as_name(expr).filter(|it| is_variable(it)).into_iter().cloned().collect())
        }
        Expr::Field(it) => roots(&it.base),
        Expr::Paren(it) => roots(&it.expr),
        Expr::Group(it) => roots(&it.expr),
        Expr::Unary(it) if matches!(it.op, UnOp::Deref(_)) => roots(&it.expr),
        Expr::Index(it) => Some([roots(&it.expr)?, roots(&it.index)?].concat()),
        _ => None,
    }
}

/// Whether evaluating `expr` could change the variable `name`.
pub(super) fn may_change(expr: &Expr, name: &Ident) -> bool {
    let mut search = Changes { name, found: false };
    search.visit_expr(expr);
    search.found
}

struct Changes<'a> {
    name: &'a Ident,
    found: bool,
}

impl Changes<'_> {
    fn suspect(&mut self, tokens: impl ToTokens) {
        let name = self.name.to_string();
        edit_tokens(tokens.into_token_stream(), &mut |tokens| {
            self.found |= tokens.iter().any(|token| is_word(Some(token), &name));
        });
    }
}

impl Visit<'_> for Changes<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Assign(it) => self.suspect(&it.left),
            Expr::Binary(it) if is_assignment(it.op) => self.suspect(&it.left),
            Expr::Reference(it) if it.mutability.is_some() => self.suspect(&it.expr),
            Expr::MethodCall(it) if roots(&it.receiver).is_some() => self.suspect(&it.receiver),
            // `self` is a `&mut`, so passing it on is enough.
            Expr::Path(_) if self.name == super::syntax::HOST => self.suspect(expr),
            Expr::Field(_) if roots(expr).is_some() => return,
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.suspect(&call.tokens);
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        // A `ref mut` binding can reach into any place that is matched on.
        self.found |= binding.by_ref.is_some() && binding.mutability.is_some();
    }
}
