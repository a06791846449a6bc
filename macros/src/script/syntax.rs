//! Small questions about syntax, and the names that generated code uses.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprBlock, Ident, Item, Lifetime, Macro, Stmt};

/// What `self` becomes, since a closure cannot take a `self`.
pub(super) const HOST: &str = "self_";

/// A local of the generated code's own.
pub(super) fn private(name: &str) -> Ident {
    format_ident!("__{name}", span = Span::mixed_site())
}

pub(super) fn label(name: &str) -> Lifetime {
    Lifetime::new(&format!("'__{name}"), Span::mixed_site())
}

/// Finds an await of the script's own, as opposed to one in a nested `async` block or item.
#[derive(Default)]
struct FindAwait(Option<Span>);

impl Visit<'_> for FindAwait {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            _ if self.0.is_some() || is_async(expr) => {}
            Expr::Await(found) => self.0 = Some(found.await_token.span),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_item(&mut self, _: &Item) {}
}

pub(super) fn is_async(expr: &Expr) -> bool {
    matches!(expr, Expr::Async(_)) || matches!(expr, Expr::Closure(it) if it.asyncness.is_some())
}

pub(super) fn find_await(expr: &Expr) -> Option<Span> {
    let mut search = FindAwait::default();
    search.visit_expr(expr);
    search.0
}

pub(super) fn awaits(expr: &Expr) -> bool {
    find_await(expr).is_some()
}

pub(super) fn statement_awaits(statement: &Stmt) -> bool {
    let mut search = FindAwait::default();
    search.visit_stmt(statement);
    search.0.is_some()
}

pub(super) fn is_panic(call: &Macro) -> bool {
    let name = call.path.segments.last().map(|last| &last.ident);
    name.is_some_and(|name| {
        ["panic", "todo", "unimplemented", "unreachable"].iter().any(|known| name == known)
    })
}

/// Whether the value of `expr` is plainly a string literal.
pub(super) fn is_text(expr: &Expr) -> bool {
    let ends_in_text =
        |block: &Block| matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if is_text(last));
    match expr {
        Expr::Lit(it) => matches!(it.lit, syn::Lit::Str(_)),
        Expr::Block(it) => ends_in_text(&it.block),
        Expr::If(it) => ends_in_text(&it.then_branch),
        Expr::Match(it) => it.arms.iter().any(|arm| is_text(&arm.body)),
        _ => false,
    }
}

/// The name, if `expr` is nothing more.
pub(super) fn as_name(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        Expr::Group(group) => as_name(&group.expr),
        _ => None,
    }
}

/// Tells a variable from a constant or a variant, by Rust's naming convention.
pub(super) fn is_variable(name: &Ident) -> bool {
    !name.to_string().starts_with(char::is_uppercase)
}

pub(super) fn name_expr(name: Ident) -> Expr {
    Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.into() })
}

pub(super) fn block_of(stmts: Vec<Stmt>) -> Block {
    Block { brace_token: Default::default(), stmts }
}

pub(super) fn block_expr(block: Block) -> Expr {
    Expr::Block(ExprBlock { attrs: Vec::new(), label: None, block })
}

pub(super) fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

/// Passes `value` through the runtime's check of that name, whose error then stands at `span`.
///
/// Every copy of the body spells a check alike, so that rustc merges their errors into one.
pub(super) fn checked(check: &str, value: impl ToTokens, span: Span) -> TokenStream {
    let check = Ident::new(check, span);
    let field = syn::Index { index: 0, span };
    quote_spanned!(span=> __lowered::#check(__lowered::Check(#value).#check()).#field)
}
