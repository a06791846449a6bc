//! Tells one version of a body from another, however each is formatted.
//!
//! Saves hold what is worked out here, so the result for a given body must never change.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Item, Lit, Macro, Pat, Path, Stmt, Type, UseTree, parse_quote};

use super::macro_input::{visit_arguments, visit_rules, visit_statements};
use super::syntax::{block_expr, block_of, is_variable, take};
use crate::tokens::{hash_tokens, is_punct, is_word};

#[derive(Default)]
pub(super) struct Version {
    /// The hash of the body's normal form, with a blank for each of `names`.
    shape: u64,
    /// The capitalised names, in order. They are kept apart so that a load can follow renames.
    names: Vec<String>,
    /// The hash of the tokens as they are written.
    exact: u64,
}

impl Version {
    pub(super) fn of(arguments: &[&Pat], body: &Block) -> Self {
        let exact = hash_tokens(quote!(#(#arguments,)* #body));
        let mut arguments: Vec<_> = arguments.iter().copied().cloned().collect();
        let mut body = body.clone();
        arguments.iter_mut().for_each(|argument| Normalise.visit_pat_mut(argument));
        Normalise.visit_block_mut(&mut body);
        let mut names = Vec::new();
        let shape = hash_tokens(respell(quote!(#(#arguments,)* #body), &mut names));
        Self { shape, names, exact }
    }

    /// Declares the type `__Body`, whose name spells out this version.
    pub(super) fn declare(&self, rt: &Path) -> TokenStream {
        let Self { shape, names, exact } = self;
        let name = |name: &String| Ident::new(name, Span::call_site());
        let distinct = names.iter().collect::<BTreeSet<_>>().into_iter().map(name);
        let names = names.iter().map(name);
        quote! {
            mod __names { #(pub(super) struct #distinct {})* }
            type __Body = #rt::__private::lowered::Body<
                (#(__names::#names,)*),
                #rt::__private::lowered::Hashes<#shape, #exact>,
            >;
        }
    }
}

/// Gives one form to each construct that rustfmt can write in several.
struct Normalise;

impl VisitMut for Normalise {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let mut imports = Vec::new();
        block.stmts.retain_mut(|statement| {
            match statement {
                Stmt::Expr(Expr::Verbatim(tokens), _) => return !tokens.is_empty(),
                Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), semicolon)
                | Stmt::Expr(Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_), semicolon) => {
                    *semicolon = Some(Default::default());
                }
                Stmt::Item(Item::Use(syn::ItemUse { attrs, tree, .. })) => {
                    list_imports(quote!(#(#attrs)* use), tree, &mut imports);
                    return false;
                }
                _ => {}
            }
            true
        });
        visit_mut::visit_block_mut(self, block);
        imports.sort_by_cached_key(|import| {
            let mut names = Vec::new();
            (hash_tokens(respell(import.clone(), &mut names)), names)
        });
        block.stmts.insert(0, Stmt::Item(Item::Verbatim(quote!(#(#imports;)*))));
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Paren(outer) => {
                while let Expr::Paren(inner) = &mut *outer.expr {
                    *outer.expr = take(&mut inner.expr);
                }
            }
            Expr::Closure(closure) => {
                closure.inputs.pop_punct();
                brace(&mut closure.body);
            }
            // The one trailing comma that means something.
            Expr::Tuple(tuple) if tuple.elems.len() == 1 => tuple.elems.push(parse_quote!(__alone)),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        arm.comma = None;
        brace(&mut arm.body);
        visit_mut::visit_arm_mut(self, arm);
    }

    fn visit_pat_or_mut(&mut self, alternatives: &mut syn::PatOr) {
        alternatives.leading_vert = None;
        visit_mut::visit_pat_or_mut(self, alternatives);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Tuple(tuple) = ty
            && tuple.elems.len() == 1
        {
            tuple.elems.push(parse_quote!(__alone));
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_where_clause_mut(&mut self, clause: &mut syn::WhereClause) {
        clause.predicates.pop_punct();
        visit_mut::visit_where_clause_mut(self, clause);
    }

    fn visit_abi_mut(&mut self, abi: &mut syn::Abi) {
        abi.name.get_or_insert_with(|| parse_quote!("C"));
    }

    fn visit_vis_restricted_mut(&mut self, visibility: &mut syn::VisRestricted) {
        visibility.in_token = None;
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        call.delimiter = syn::MacroDelimiter::Brace(Default::default());
        if call.path.is_ident("macro_rules") {
            visit_rules(call, |rule| {
                visit_statements(rule, |block| self.visit_block_mut(block));
            });
            let parts = call.tokens.clone().into_iter().filter_map(|token| match token {
                TokenTree::Group(part) => Some(part.stream()),
                _ => None,
            });
            call.tokens = quote!(#({ #parts })*);
        } else if !visit_arguments(call, |argument| self.visit_expr_mut(argument)) {
            visit_statements(call, |block| self.visit_block_mut(block));
        }
    }
}

/// Leaves exactly one pair of braces around the body of an arm or a closure.
fn brace(body: &mut Expr) {
    let mut statements = vec![Stmt::Expr(take(body), None)];
    loop {
        statements = match &mut statements[..] {
            [Stmt::Expr(Expr::Group(it), None)] => vec![Stmt::Expr(take(&mut it.expr), None)],
            [Stmt::Expr(Expr::Block(it), None)] if it.label.is_none() && it.attrs.is_empty() => {
                std::mem::take(&mut it.block.stmts)
            }
            _ => break,
        };
    }
    *body = block_expr(block_of(statements));
}

/// Adds each path that `tree` imports. A type's name is left to the code that uses it.
fn list_imports(path: TokenStream, tree: &UseTree, imports: &mut Vec<TokenStream>) {
    let named = |name: &Ident| (name != "self").then(|| name.clone());
    match tree {
        UseTree::Path(syn::UsePath { ident, tree, .. }) => {
            list_imports(quote!(#path #ident), tree, imports);
        }
        UseTree::Group(group) => {
            group.items.iter().for_each(|tree| list_imports(path.clone(), tree, imports));
        }
        UseTree::Rename(syn::UseRename { ident, rename, .. }) if ident != rename => {
            let name = named(ident);
            imports.push(quote!(#path #name as #rename));
        }
        UseTree::Name(syn::UseName { ident, .. })
        | UseTree::Rename(syn::UseRename { ident, .. }) => {
            let name = named(ident).filter(is_variable);
            imports.push(quote!(#path #name));
        }
        UseTree::Glob(_) => imports.push(quote!(#path *)),
    }
}

/// Evens out what single tokens show, and moves the capitalised names to `names`.
fn respell(tokens: TokenStream, names: &mut Vec<String>) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let (mut rest, mut spelt) = (&tokens[..], TokenStream::new());
    while let Some(token) = rest.first() {
        let starts = |text: &str| text.chars().zip(0..).all(|(it, at)| is_punct(rest.get(at), it));
        let mut length = 1;
        match token {
            _ if starts(",>") => {}
            _ if starts("::<") || starts("<>") => length = 2,
            _ if starts("#") && rest.get(1).and_then(derived).is_some() => {
                spelt.extend(rest.get(1).and_then(derived).map(|list| respell(list, names)));
                length = 2;
            }
            TokenTree::Group(group) => {
                spelt.extend([Group::new(group.delimiter(), respell(group.stream(), names))]);
            }
            TokenTree::Ident(word) if can_be_renamed(word) => {
                names.push(word.unraw().to_string());
                format_ident!("__name").to_tokens(&mut spelt);
            }
            TokenTree::Literal(literal) => spelt.extend(value_of(literal)),
            _ => token.to_tokens(&mut spelt),
        }
        rest = &rest[length..];
    }
    spelt
}

fn can_be_renamed(word: &Ident) -> bool {
    !is_variable(word) && !["Self", "Ok", "Err", "Some", "None"].iter().any(|name| word == name)
}

/// The traits in `[derive(…)]`, with nothing to show which attribute lists them.
fn derived(attribute: &TokenTree) -> Option<TokenStream> {
    let TokenTree::Group(attribute) = attribute else { return None };
    let tokens: Vec<_> = attribute.stream().into_iter().collect();
    let [name, TokenTree::Group(list)] = &tokens[..] else { return None };
    (attribute.delimiter() == Delimiter::Bracket && is_word(Some(name), "derive"))
        .then(|| list.stream().into_iter().filter(|it| !is_punct(Some(it), ',')).collect())
}

/// rustfmt can change a number's case and zeros, and break a string over lines.
fn value_of(literal: &Literal) -> TokenStream {
    let value = match Lit::new(literal.clone()) {
        Lit::Int(it) => format!("{}{}", it.base10_digits(), it.suffix()),
        Lit::Float(it) => {
            format!("{:x}.{}", it.base10_parse().map_or(0, f64::to_bits), it.suffix())
        }
        Lit::Str(it) => it.value().bytes().map(|byte| format!("s{byte:x}")).collect(),
        _ => return literal.to_token_stream(),
    };
    // Only letters and digits, which every compiler spells alike as a string.
    quote!(__value #value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(body: &str) -> (u64, Vec<String>) {
        let Version { shape, names, .. } =
            Version::of(&[], &syn::parse_str(&format!("{{ {body} }}")).unwrap());
        (shape, names)
    }

    #[test]
    fn what_rustfmt_rewrites_is_the_same_version() {
        for (before, after) in [
            ("if a { return Ok(()) }", "if a { return Ok(()); }"),
            ("loop { if a { continue } break };", "loop { if a { continue; } break; }"),
            ("f();; for a in b {};", "f(); for a in b {}"),
            ("match a { | 0 | 1 => { { f() } }, _ => {}, }", "match a { 0 | 1 => f(), _ => {} }"),
            ("match a { _ => return f() }", "match a { _ => { return f(); } }"),
            ("match a { _ => { m!() } }", "match a { _ => m!(), }"),
            ("f(|a, b,| { a + b })", "f(|a, b| a + b)"),
            ("(((a + b))) * c", "(a + b) * c"),
            ("let a: Vec::<u8,> = f::<>();", "let a: Vec<u8> = f();"),
            ("use b::{d, c::{self}}; use a::{E}; use f::{};", "use a::E; use b::{c, d};"),
            ("vec!(|a| { a }; 2)", "vec![|a| a; 2]"),
            ("assert!(f(|a| { a }), \"no\")", "assert!(f(|a| a), \"no\",)"),
            ("matches!(f(((a))), | 1 | 2)", "matches!(f((a)), 1 | 2)"),
            (
                "macro_rules! m { [$a:expr] => (if $a { return }) }",
                "macro_rules! m { ($a:expr) => { if $a { return; } }; }",
            ),
            ("#[derive(A)] #[derive(B,)] struct C;", "#[derive(A, B)] struct C;"),
            ("extern fn f<T>() where T: A {}", "extern \"C\" fn f<T>() where T: A, {}"),
            ("A { b: b, c: 0xAB, d: 1. }", "A { b, c: 0xab, d: 1.0 }"),
            ("f(\"a b\")", "f(\"a \\\n   b\")"),
            ("/** Words. */ const A: u8 = 1;", "const A: u8 = 1;"),
        ] {
            assert_eq!(version(before), version(after), "{before}");
        }
    }

    #[test]
    fn an_edit_is_another_version() {
        for (before, after) in [
            ("f(1)", "f(2)"),
            ("f(1)", "f(1.0)"),
            ("f(1.5)", "f(1.25)"),
            ("f(1)", "f(\"1\")"),
            ("f((a))", "f((a,))"),
            ("(a + b) * c", "a + b * c"),
            ("f(|| { g(); })", "f(|| g())"),
            ("f(A, B)", "f(B, A)"),
            ("f(Some(a))", "f(Ok(a))"),
            ("loop { break }", "loop { continue }"),
            ("use a::f; f()", "use b::f; f()"),
            ("use a::B as C;", "use a::D as C;"),
            ("macro_rules! m { () => { a } }", "macro_rules! m { () => { b } }"),
            ("m!(a => 1)", "m!(a => 2)"),
        ] {
            assert_ne!(version(before), version(after), "{before}");
        }
    }

    #[test]
    fn the_hashes_that_saves_hold_never_change() {
        let Version { shape, names, exact } =
            Version::of(&[&parse_quote!(a)], &parse_quote!({ f(Axe, 0x10) }));
        // FNV-1a of `a , {f (__name , __value "16" )}`, and of `a , {f (Axe , 0x10 )}`.
        assert_eq!((shape, exact), (0xf662_2f7c_90fe_f95a, 0xcce0_66f3_4c47_a9fe));
        assert_eq!(names, ["Axe"]);
    }

    #[test]
    fn the_order_of_a_helpers_arguments_is_part_of_its_version() {
        let (a, b, body) = (parse_quote!(a), parse_quote!(b), parse_quote!({ a - b }));
        assert_ne!(Version::of(&[&a, &b], &body).shape, Version::of(&[&b, &a], &body).shape);
    }

    #[test]
    fn a_renamed_type_changes_only_the_names() {
        let before = version("use a::{Axe, Bow}; let b: Axe = Axe::new(Bow);");
        let after = version("use a::{Bow, Club}; let b: Club = Club::new(Bow);");
        assert_eq!(before.0, after.0);
        assert_eq!(after.1, ["Club", "Club", "Bow"]);
    }
}
