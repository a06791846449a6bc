//! Reads an item whose function bodies may be half-typed, so that a syntax error causes no others.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Block, Expr, ImplItem, Item, Stmt};

/// A body that does not parse is kept as tokens, which [`is_unread`] tells.
pub(super) fn parse(tokens: &TokenStream) -> Option<Item> {
    syn::parse2(tokens.clone()).ok().or_else(|| {
        let mut tokens: Vec<_> = tokens.clone().into_iter().collect();
        let body = tokens.last_mut().and_then(hollow)?;
        let mut item = syn::parse2(tokens.into_iter().collect()).ok()?;
        match &mut item {
            Item::Fn(function) => fill(&mut function.block, body),
            Item::Impl(block) => block.items = methods(&body)?,
            _ => return None,
        }
        Some(item)
    })
}

pub(super) fn is_unread(body: &Block) -> bool {
    matches!(&body.stmts[..], [Stmt::Expr(Expr::Verbatim(_), None)])
}

fn methods(body: &Group) -> Option<Vec<ImplItem>> {
    let (mut methods, mut head) = (Vec::new(), TokenStream::new());
    for mut token in body.stream() {
        let body = hollow(&mut token);
        token.to_tokens(&mut head);
        if let Some(body) = body {
            let mut method: syn::ImplItemFn = syn::parse2(std::mem::take(&mut head)).ok()?;
            fill(&mut method.block, body);
            methods.push(ImplItem::Fn(method));
        }
    }
    head.is_empty().then_some(methods)
}

/// Empties a pair of braces, and returns it as it was.
fn hollow(token: &mut TokenTree) -> Option<Group> {
    let TokenTree::Group(group) = token else { return None };
    let mut empty = Group::new(Delimiter::Brace, TokenStream::new());
    empty.set_span(group.span());
    (group.delimiter() == Delimiter::Brace).then(|| std::mem::replace(group, empty))
}

fn fill(block: &mut Block, body: Group) {
    match syn::parse2(body.to_token_stream()) {
        Ok(parsed) => *block = parsed,
        Err(_) => block.stmts = vec![Stmt::Expr(Expr::Verbatim(body.stream()), None)],
    }
}
