//! What a declaration says, as hashes, so that a client and a server can tell that theirs differ.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Fields};

use super::conditional::{self, Setting};
use crate::tokens::{hash_tokens, is_punct, is_word};

/// A list with a hash for the macro's arguments, and for each variant, field and setting that
/// `cfg` keeps. Docs, derives, visibility and layout do not count.
pub(super) fn of(args: &TokenStream, item: &DeriveInput) -> TokenStream {
    let (mut shape, always) = (Shape::default(), quote!(all()));
    shape.add(&always, args.clone());
    shape.settings(&always, &item.attrs);
    match &item.data {
        Data::Struct(data) => shape.fields(&always, &data.fields),
        Data::Enum(data) => {
            for variant in &data.variants {
                let (name, when) = (&variant.ident, conditional::presence(&variant.attrs));
                shape.add(&when, quote!(#name));
                shape.settings(&when, &variant.attrs);
                shape.fields(&when, &variant.fields);
            }
        }
        Data::Union(_) => {}
    }
    let hashes = shape.0;
    quote!([#(#hashes),*])
}

#[derive(Default)]
struct Shape(Vec<TokenStream>);

impl Shape {
    fn add(&mut self, when: &TokenStream, tokens: TokenStream) {
        let hash = hash_tokens(tokens.clone());
        self.0.push(quote!(#[cfg(#when)] #hash));
        self.switches(when, tokens, false);
    }

    /// Notes whether each `#[cfg(…)]` and `cfg!(…)` within an argument holds.
    fn switches(&mut self, when: &TokenStream, tokens: TokenStream, in_attribute: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let is_switch = match &tokens[..index] {
                [.., name, bang] => is_word(Some(name), "cfg") && is_punct(Some(bang), '!'),
                [name] => in_attribute && is_word(Some(name), "cfg"),
                [] => false,
            };
            if is_switch {
                let predicate = group.stream();
                self.0.push(quote!(
                    #[cfg(#when)]
                    (::core::cfg!(#predicate) as _)
                ));
            } else {
                self.switches(when, group.stream(), is_punct(tokens[..index].last(), '#'));
            }
        }
    }

    fn settings(&mut self, present: &TokenStream, attrs: &[Attribute]) {
        for name in ["attribute", "serde"] {
            for Setting { when, tokens } in conditional::settings(attrs, name) {
                self.add(&quote!(all(#present, #when)), quote!([#tokens]));
            }
        }
    }

    fn fields(&mut self, present: &TokenStream, fields: &Fields) {
        for field in fields {
            let (name, ty, own) = (&field.ident, &field.ty, conditional::presence(&field.attrs));
            let when = quote!(all(#present, #own));
            self.add(&when, quote!(#name: #ty));
            self.settings(&when, &field.attrs);
        }
    }
}

#[cfg(test)]
mod tests {
    fn shape(args: &str, item: &str) -> String {
        super::of(&args.parse().unwrap(), &syn::parse_str(item).unwrap()).to_string()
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
        assert_eq!(std::collections::BTreeSet::from_iter(&shapes).len(), shapes.len());
    }
}
