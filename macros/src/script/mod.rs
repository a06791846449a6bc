//! `#[script]`: lowers an `async fn` to a state that is plain data, and a function that steps it.
//!
//! Once `cfg` knows which code is switched on, `expand` handles the annotated item and `parse` its
//! function. `lower` then runs `jumps`, `flatten`, `locals`, `tree` and `resume`, in that order.

mod cfg;
mod commits;
mod expand;
mod flatten;
mod jumps;
mod locals;
mod lower;
mod macro_input;
mod operands;
mod parse;
mod resume;
mod syntax;
mod tree;
mod version;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Item;

use crate::args::Args;
use crate::report::Report;

pub(crate) fn expand(args: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let (answers, args) = cfg::Answers::take(args);
    let rt = Args::parse(args, &[], &mut report).runtime(&mut report);
    // rustc reports a syntax error better.
    let Ok(item) = syn::parse2(tokens.clone()) else { return report.beside(tokens) };
    let output = match (answers.settle(&item, &tokens, &rt), item) {
        (Err(question), _) => question,
        (Ok(cfg), Item::Impl(block)) => expand::ability(&rt, block, &cfg, &mut report),
        (Ok(cfg), Item::Fn(function)) => expand::helper(&rt, function, &cfg, &mut report),
        (Ok(_), other) => {
            let message = "`#[script]` goes on `impl Ability for …` or on a helper `async fn`";
            report.push(syn::Error::new(proc_macro2::Span::call_site(), message));
            other.into_token_stream()
        }
    };
    report.beside(output)
}
