//! The fields of an ability that its arguments name as magnitudes, such as `Self::RANGE`.
//!
//! Only those get constants, so an ability is free to have constants of its own.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::{DeriveInput, Field, Ident, Path};

use super::builder::Call;
use super::item;
use crate::tokens::{generated_at, is_punct, resolve_self};

/// Each field, with the name of its constant.
pub(super) struct NamedFields(Vec<(Ident, Ident)>);

impl NamedFields {
    pub(super) fn find(item: &DeriveInput, args: &TokenStream) -> Self {
        let args = resolve_self(args.clone(), &item.ident);
        let named = |field: &Field| {
            let ident = field.ident.clone().filter(|_| item::is_number(field))?;
            let name = ident.unraw().to_string().to_uppercase();
            let constant = Ident::new(&name, generated_at(ident.span()));
            mentions(args.clone(), &item.ident, &constant).then_some((ident, constant))
        };
        let fields = item::field_lists(item).into_iter().flat_map(|(_, fields)| fields);
        Self(fields.filter_map(named).collect())
    }

    pub(super) fn idents(&self) -> Vec<Ident> {
        self.0.iter().map(|(field, _)| field.clone()).collect()
    }

    pub(super) fn constants(&self, owner: &Ident, rt: &Path) -> Option<TokenStream> {
        let (names, places) = (self.0.iter().map(|(_, constant)| constant), 0..self.0.len());
        let magnitude = quote!(#rt::effect::Magnitude);
        (!self.0.is_empty()).then(|| {
            quote!(impl #owner { #(const #names: #magnitude = #magnitude::__ability_field(#places);)* })
        })
    }

    /// The builder's call that says how to read them.
    pub(super) fn reader(&self, owner: &Ident, rt: &Path) -> Option<Call> {
        let fields = self.idents();
        let read = quote! {
            |__any| match __any.downcast_ref::<#owner>() {
                ::core::option::Option::Some(__it) => #rt::__private::FieldNumbers::from_slice(
                    &[#(__it.#fields as ::core::primitive::f32),*],
                ),
                ::core::option::Option::None => #rt::__private::FieldNumbers::new(),
            }
        };
        let key = Ident::new("__read_fields", Span::call_site());
        (!fields.is_empty()).then(|| Call { tokens: quote!(.#key(#read)), end: key.span(), key })
    }
}

/// Whether `owner::constant` stands among `tokens`.
fn mentions(tokens: TokenStream, owner: &Ident, constant: &Ident) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is = |at: usize, name| matches!(tokens.get(at), Some(TokenTree::Ident(it)) if it == name);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => mentions(group.stream(), owner, constant),
        _ => is(at, owner) && is_punct(tokens.get(at + 1), ':') && is(at + 3, constant),
    })
}
