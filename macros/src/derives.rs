//! Adds the derives that a macro needs, without repeating the user's.

use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token, parse_quote};

/// Where the user derives the trait called `name`, if they do.
pub(crate) fn find(attrs: &[Attribute], name: &str) -> Option<Path> {
    let list = Punctuated::<Path, Token![,]>::parse_terminated;
    let derives = attrs.iter().filter(|attr| attr.path().is_ident("derive"));
    derives
        .filter_map(|attr| attr.parse_args_with(list).ok())
        .flatten()
        .find(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

/// A derive of each of `traits`, given as `(module of core, name)`, that `attrs` lack.
pub(crate) fn missing(attrs: &[Attribute], traits: &[(&str, &str)]) -> Attribute {
    let missing = traits.iter().filter(|(_, name)| find(attrs, name).is_none());
    let paths = missing.map(|(module, name)| {
        let (module, name) = (format_ident!("{module}"), format_ident!("{name}"));
        quote!(::core::#module::#name)
    });
    parse_quote!(#[derive(#(#paths),*)])
}
