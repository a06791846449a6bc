//! The type that a macro is put on.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Path, Token};

use crate::report::Report;

/// Parses a struct or an enum. Anything else is handed back, beside `complaint`.
pub(super) fn parse(tokens: TokenStream, complaint: &str) -> Result<DeriveInput, TokenStream> {
    match syn::parse2::<DeriveInput>(tokens.clone()) {
        Ok(item) if !matches!(item.data, Data::Union(_)) => Ok(item),
        _ => {
            let mut report = Report::default();
            report.error(quote!(macro_call), complaint);
            Err(report.beside(tokens))
        }
    }
}

/// Whether the user derives the trait called `name`.
pub(super) fn derives(item: &DeriveInput, name: &str) -> bool {
    let lists = item.attrs.iter().filter(|attr| attr.path().is_ident("derive"));
    lists
        .filter_map(|attr| attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok())
        .flatten()
        .any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

/// The attributes called `name`, such as `cfg` or `doc`.
pub(super) fn called(attrs: &[Attribute], name: &str) -> Vec<Attribute> {
    attrs.iter().filter(|attr| attr.path().is_ident(name)).cloned().collect()
}

/// Removes the attributes called `name`, and returns their arguments as one list.
pub(super) fn take_arguments(attrs: &mut Vec<Attribute>, name: &str, report: &mut Report) -> TokenStream {
    let mut arguments = TokenStream::new();
    for attr in attrs.extract_if(.., |attr| attr.path().is_ident(name)) {
        let syn::Meta::List(list) = attr.meta else {
            report.error(&attr, format!("`{name}` needs arguments; write `#[{name}(…)]`"));
            continue;
        };
        let last = list.tokens.clone().into_iter().last();
        arguments.extend(list.tokens);
        if last.is_some_and(|last| last.to_string() != ",") {
            arguments.extend(quote!(,));
        }
    }
    arguments
}
