//! `#[init_states]`, `#[init_feature]`, `#[init_group]` and `transition!`.
//!
//! These check only syntax. What needs types is checked by constants in the expansion.

mod feature;
mod states;
mod transition;

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Generics, Path, Token};

pub(crate) use feature::{feature, group};
pub(crate) use states::states;
pub(crate) use transition::transition;

use crate::report::Report;

/// Derives those of `traits` (paths under `core`) that the user has not derived.
fn derive_missing(attributes: &[Attribute], traits: &[(&str, &str)]) -> TokenStream {
    let derived: Vec<Path> = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("derive"))
        .filter_map(|list| {
            list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()
        })
        .flatten()
        .collect();
    let is_derived = |name: &str| {
        derived.iter().any(|path| path.segments.last().is_some_and(|last| last.ident == name))
    };
    let missing = traits.iter().filter(|(_, name)| !is_derived(name)).map(|(module, name)| {
        let (module, name) = (quote::format_ident!("{module}"), quote::format_ident!("{name}"));
        quote!(::core::#module::#name)
    });
    quote!(#[derive(#(#missing),*)])
}

fn refuse_generics(generics: &mut Generics, what: &str, report: &mut Report) {
    if !generics.params.is_empty() {
        report.error(&generics, format!("{what} cannot be generic; remove the parameters"));
    }
    *generics = Generics::default();
}
