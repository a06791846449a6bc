//! Finds out which of a script's `#[cfg]` conditions hold.
//!
//! A macro cannot evaluate one. So it hands its item back under two `cfg_attr`s, for the condition
//! and for its opposite, each with a `#[script]` that is told the answer.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::visit::Visit;
use syn::{Attribute, Item, Path};

use crate::tokens::{is_punct, is_word};

/// The conditions that do not hold.
#[derive(Default)]
pub(super) struct Cfg {
    off: Vec<String>,
}

/// The answers so far, which lead the macro's arguments as `@true @false …`.
pub(super) struct Answers(Vec<bool>);

impl Answers {
    /// Returns the other arguments too.
    pub(super) fn take(args: TokenStream) -> (Self, TokenStream) {
        let args: Vec<TokenTree> = args.into_iter().collect();
        let given = args.chunks_exact(2).take_while(|pair| is_punct(pair.first(), '@'));
        let answers: Vec<_> = given.map(|pair| is_word(pair.last(), "true")).collect();
        let rest = args.into_iter().skip(2 * answers.len()).collect();
        (Self(answers), rest)
    }

    /// What holds in `item`, or else the code that asks about the next condition.
    pub(super) fn settle(
        self,
        item: &Item,
        tokens: &TokenStream,
        rt: &Path,
    ) -> Result<Cfg, TokenStream> {
        let (Self(answers), mut found) = (self, Conditions(Vec::new()));
        found.visit_item(item);
        if let Some(next) = found.0.get(answers.len()) {
            return Err(quote! {
                #[cfg_attr(all(#next), #rt::script(#(@#answers)* @true crate = #rt))]
                #[cfg_attr(not(#next), #rt::script(#(@#answers)* @false crate = #rt))]
                #tokens
            });
        }
        let off = found.0.iter().zip(answers).filter(|(_, holds)| !holds);
        Ok(Cfg { off: off.map(|(condition, _)| condition.to_string()).collect() })
    }
}

impl Cfg {
    /// Whether `code` starts with a `#[cfg]` that removes it.
    pub(super) fn removes(&self, code: &impl ToTokens) -> bool {
        let is_off = |it: &TokenStream| self.off.contains(&it.to_string());
        !self.off.is_empty() && leading(code).iter().filter_map(condition).any(is_off)
    }
}

/// The `#[cfg]` attributes that `code` starts with.
pub(super) fn leading(code: &impl ToTokens) -> Vec<Attribute> {
    split(code).0
}

/// The `#[cfg]` attributes that `code` starts with, and what follows all its attributes.
pub(super) fn split(code: &impl ToTokens) -> (Vec<Attribute>, TokenStream) {
    let parser = |input: ParseStream<'_>| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    let (mut attributes, rest) = parser.parse2(code.to_token_stream()).unwrap_or_default();
    attributes.retain(|attribute| condition(attribute).is_some());
    (attributes, rest)
}

fn condition(attribute: &Attribute) -> Option<&TokenStream> {
    let list = attribute.meta.require_list().ok()?;
    list.path.is_ident("cfg").then_some(&list.tokens)
}

/// Each distinct condition, in source order.
struct Conditions(Vec<TokenStream>);

impl Visit<'_> for Conditions {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        let is_new = |new: &&TokenStream| self.0.iter().all(|it| it.to_string() != new.to_string());
        let new = condition(attribute).filter(is_new).cloned();
        self.0.extend(new);
    }
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::super::testing::{block, text};
    use super::*;

    fn settle(answers: TokenStream) -> Result<Cfg, TokenStream> {
        let item = parse_quote! {
            async fn f() { #[cfg(a)] g(); #[cfg(b)] g(); #[cfg(a)] h(); }
        };
        Answers::take(answers).0.settle(&item, &quote!(item), &parse_quote!(rt))
    }

    #[test]
    fn the_next_condition_is_asked_both_ways_with_the_answers_so_far() {
        let expected = quote! {
            #[cfg_attr(all(b), rt::script(@false @true crate = rt))]
            #[cfg_attr(not(b), rt::script(@false @false crate = rt))]
            item
        };
        assert_eq!(text(settle(quote!(@false)).err()), text(expected));
    }

    #[test]
    fn one_answer_for_each_distinct_condition_says_what_is_removed() {
        let cfg = settle(quote!(@false @true)).unwrap();
        let body = block("#[cfg(a)] g(); #[cfg(b)] g(); #[cfg(b)] #[cfg(a)] g(); g();");
        let removed: Vec<_> = body.stmts.iter().map(|statement| cfg.removes(statement)).collect();
        assert_eq!(removed, [true, false, true, false]);
    }
}
