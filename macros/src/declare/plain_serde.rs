//! Serde's traits for a struct that asks for nothing special.
//!
//! They read and write as the derives would, but share the runtime's visitors. A derived visitor
//! costs more to compile than all the rest of a declaration.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Path};

use super::conditional;

/// How one field is read.
pub(super) struct Reading {
    /// `Kept::__place`, as the field's type is to reach it.
    pub(super) place: TokenStream,
    /// The function that gives its value when it is absent.
    pub(super) default: Option<TokenStream>,
}

/// The fields of a struct, unless it is generic, or `cfg` or serde's attributes have a say in it.
pub(super) fn fields(item: &DeriveInput) -> Option<&Fields> {
    let Data::Struct(data) = &item.data else { return None };
    let lacks = |attrs, name| conditional::settings(attrs, name).is_empty();
    let is_plain = item.generics.params.is_empty()
        && lacks(&item.attrs, "serde")
        && data.fields.iter().all(|it| lacks(&it.attrs, "serde") && lacks(&it.attrs, "cfg"));
    is_plain.then_some(&data.fields)
}

/// Both traits, for a unit struct.
pub(super) fn unit(item: &DeriveInput, rt: &Path) -> TokenStream {
    let (ident, name) = (&item.ident, item.ident.unraw().to_string());
    let deserialize =
        deserialize(item, rt, quote!(#rt::__private::read_unit(__input, #name, Self)));
    quote! {
        #deserialize
        #[automatically_derived]
        impl #rt::__private::serde::Serialize for #ident {
            fn serialize<__S: #rt::__private::serde::Serializer>(
                &self,
                __output: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                __S::serialize_unit_struct(__output, #name)
            }
        }
    }
}

/// `Deserialize`, for a struct with these named `fields`.
pub(super) fn deserialize_named(
    item: &DeriveInput,
    fields: &Fields,
    readings: &[Reading],
    rt: &Path,
) -> TokenStream {
    let name = item.ident.unraw().to_string();
    let idents: Vec<_> = fields.iter().flat_map(|field| &field.ident).collect();
    let names = idents.iter().map(|ident| ident.unraw().to_string());
    let locals: Vec<_> = (0..idents.len()).map(|at| format_ident!("__field{at}")).collect();
    let (places, values): (Vec<_>, Vec<_>) = std::iter::zip(&locals, readings)
        .map(|(local, Reading { place, default })| {
            let is_optional = default.is_some();
            let value = match default {
                Some(default) => quote!(#local.unwrap_or_else(#default)),
                None => quote!(#rt::__private::filled(#local)),
            };
            (quote!(#rt::__private::Field::new(#place(&mut #local), #is_optional)), value)
        })
        .unzip();
    let body = quote! {
        #(let mut #locals = ::core::option::Option::None;)*
        #rt::__private::read_struct(__input, #name, &[#(#names),*], &mut [#(#places),*])?;
        ::core::result::Result::Ok(Self { #(#idents: #values),* })
    };
    deserialize(item, rt, body)
}

fn deserialize(item: &DeriveInput, rt: &Path, body: TokenStream) -> TokenStream {
    let ident = &item.ident;
    quote! {
        #[automatically_derived]
        impl<'de> #rt::__private::serde::Deserialize<'de> for #ident {
            fn deserialize<__D: #rt::__private::serde::Deserializer<'de>>(
                __input: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                #body
            }
        }
    }
}
