//! Reads attributes through `cfg_attr`, which the compiler leaves on fields and variants.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

/// The arguments of one attribute, such as the `skip` of `#[serde(skip)]`.
pub(super) struct Setting {
    /// The `cfg` predicate under which it is there.
    pub(super) when: TokenStream,
    pub(super) tokens: TokenStream,
}

/// Each attribute called `name`.
pub(super) fn settings(attrs: &[Attribute], name: &str) -> Vec<Setting> {
    let mut found = Vec::new();
    for attr in attrs {
        collect(&attr.meta, name, &quote!(all()), &mut found);
    }
    found
}

fn collect(meta: &Meta, name: &str, when: &TokenStream, found: &mut Vec<Setting>) {
    let Meta::List(list) = meta else { return };
    if list.path.is_ident(name) {
        found.push(Setting { when: when.clone(), tokens: list.tokens.clone() });
    } else if list.path.is_ident("cfg_attr")
        && let Ok((predicate, metas)) = list.parse_args_with(cfg_attr)
    {
        metas.iter().for_each(|meta| collect(meta, name, &quote!(all(#when, #predicate)), found));
    }
}

fn cfg_attr(input: ParseStream<'_>) -> syn::Result<(TokenStream, Punctuated<Meta, Token![,]>)> {
    let mut predicate = TokenStream::new();
    while input.parse::<Option<Token![,]>>()?.is_none() {
        predicate.extend([input.parse::<proc_macro2::TokenTree>()?]);
    }
    Ok((predicate, Punctuated::parse_terminated(input)?))
}

/// The predicate under which `cfg` keeps what has these attributes.
pub(super) fn presence(attrs: &[Attribute]) -> TokenStream {
    let cfgs = settings(attrs, "cfg").into_iter();
    let cfgs = cfgs.map(|Setting { when, tokens }| quote!(any(not(#when), #tokens)));
    quote!(all(#(#cfgs),*))
}
