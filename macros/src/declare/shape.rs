//! A hash of what a declaration says, so that a client and a server can tell that theirs differ.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Fields};

use crate::tokens::hash_tokens;

/// Hashes the macro's arguments and the item's variants and fields. Docs, derives, visibility and
/// layout do not count.
pub(super) fn of(args: &TokenStream, item: &DeriveInput) -> u64 {
    let body: TokenStream = match &item.data {
        Data::Struct(data) => fields(&data.fields),
        Data::Enum(data) => {
            let variants = data.variants.iter().map(|variant| {
                let (name, fields) = (&variant.ident, fields(&variant.fields));
                quote!(#name { #fields })
            });
            variants.collect()
        }
        Data::Union(_) => TokenStream::new(),
    };
    hash_tokens(quote!((#args) #body))
}

fn fields(fields: &Fields) -> TokenStream {
    let counts =
        |attr: &&Attribute| ["attribute", "serde"].iter().any(|name| attr.path().is_ident(name));
    let fields = fields.iter().map(|field| {
        let (attrs, name, ty) = (field.attrs.iter().filter(counts), &field.ident, &field.ty);
        quote!((#(#attrs)* #name: #ty))
    });
    fields.collect()
}

#[cfg(test)]
mod tests {
    fn shape(args: &str, item: &str) -> u64 {
        super::of(&args.parse().unwrap(), &syn::parse_str(item).unwrap())
    }

    #[test]
    fn docs_derives_visibility_and_layout_do_not_count() {
        assert_eq!(
            shape("tags=[A],range=2.0", "struct S{#[attribute(min=0.0)]a:f32}"),
            shape(
                "tags = [A,],\n range = 2.0,",
                "/// S.\n#[derive(Debug)] pub struct S { /// A.\n #[attribute(min = 0.0,)] pub a: f32, }",
            ),
        );
    }

    #[test]
    fn arguments_names_types_and_order_count() {
        let shapes = [
            shape("", "struct S { a: f32, b: f32 }"),
            shape("range = 2.0", "struct S { a: f32, b: f32 }"),
            shape("range = 3.0", "struct S { a: f32, b: f32 }"),
            shape("range = f(A, -B)", "struct S;"),
            shape("range = f(A - B)", "struct S;"),
            shape("", "struct S { b: f32, a: f32 }"),
            shape("", "struct S { a: f32, b: u32 }"),
            shape("", "struct S { #[attribute(min = 0.0)] a: f32, b: f32 }"),
            shape("", "enum S { A, B }"),
            shape("", "enum S { B, A }"),
            shape("", "enum S { A(f32), B }"),
        ];
        assert_eq!(std::collections::BTreeSet::from(shapes).len(), shapes.len());
    }
}
