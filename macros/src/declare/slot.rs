//! The fields of an attribute set or an effect, and the constants that stand for them.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Field, Fields, Ident, parse_quote};

use super::item::called;
use crate::report::Report;
use crate::tokens::generated_at;

/// A field that generated code reaches by its position.
pub(super) struct Slot {
    pub(super) member: syn::Member,
    /// Its name in saves and messages.
    pub(super) name: String,
    pub(super) cfgs: Vec<Attribute>,
    /// An expression for its position among the fields that `cfg` keeps.
    pub(super) index: TokenStream,
}

impl Slot {
    /// The slots of a struct's fields, and an expression for their number. `#[name]` takes no
    /// tuple struct.
    pub(super) fn all(
        item: &DeriveInput,
        name: &str,
        report: &mut Report,
    ) -> (Vec<Self>, TokenStream) {
        let Data::Struct(data) = &item.data else { return (Vec::new(), quote!(0)) };
        if let Fields::Unnamed(fields) = &data.fields {
            report.error(fields, format!("`#[{name}]` saves fields by name; give each one a name"));
        }
        let (mut slots, mut certain, mut conditional) = (Vec::new(), 0_usize, TokenStream::new());
        for (field, member) in data.fields.iter().zip(data.fields.members()) {
            let index = quote!(#certain #conditional);
            let cfgs = called(&field.attrs, "cfg");
            if cfgs.is_empty() {
                certain += 1;
            } else {
                let lists = cfgs.iter().filter_map(|cfg| cfg.meta.require_list().ok());
                let conditions = lists.map(|list| &list.tokens);
                conditional.extend(quote! {
                    + ::core::cfg!(all(#(#conditions),*)) as ::core::primitive::usize
                });
            }
            let name = field.ident.as_ref().map(|ident| ident.unraw().to_string());
            slots.push(Self { member, name: name.unwrap_or_default(), cfgs, index });
        }
        (slots, quote!(#certain #conditional))
    }

    /// The name of the field's constant, such as `MAX_HEALTH`.
    pub(super) fn constant_name(&self) -> Option<Ident> {
        let syn::Member::Named(ident) = &self.member else { return None };
        Some(Ident::new(&self.name.to_uppercase(), generated_at(ident.span())))
    }

    /// The field's constant, with the field's docs and visibility.
    pub(super) fn constant(
        &self,
        field: &Field,
        ty: TokenStream,
        value: TokenStream,
    ) -> Option<TokenStream> {
        let (name, cfgs, vis) = (self.constant_name()?, &self.cfgs, &field.vis);
        let mut docs = called(&field.attrs, "doc");
        if docs.is_empty() {
            let text = format!("Stands for the field `{}`.", self.name);
            docs.push(parse_quote!(#[doc = #text]));
        }
        Some(quote!(#(#cfgs)* #(#docs)* #vis const #name: #ty = #value;))
    }
}
