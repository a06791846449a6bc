//! `#[script]`: lowers an `async fn` to a state that is plain data, and a function that steps it.
//!
//! `expand` handles the annotated item and `parse` its function. `lower` then runs `jumps`,
//! `flatten`, `locals`, `tree` and `resume`, in that order.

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

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Item;

use crate::args::Args;
use crate::report::Report;

pub(crate) fn expand(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let rt = Args::parse(args, &[], &mut report).runtime(&mut report);
    let output = match syn::parse2(item.clone()) {
        Ok(Item::Impl(block)) => expand::ability(&rt, block, &mut report),
        Ok(Item::Fn(function)) => expand::helper(&rt, function, &mut report),
        Ok(other) => {
            let message = "`#[script]` goes on `impl Ability for …` or on a helper `async fn`";
            report.push(syn::Error::new(proc_macro2::Span::call_site(), message));
            other.into_token_stream()
        }
        // rustc reports the syntax error better.
        Err(_) => item,
    };
    report.beside(output)
}
