//! `#[game_data]`, and the derives that it shares with `#[ability]`.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Data, DeriveInput, Field, Fields, Path, parse_quote};

use super::field::FieldOptions;
use super::item;
use crate::args::Args;
use crate::report::Report;

pub(crate) fn game_data(args: TokenStream, tokens: TokenStream) -> TokenStream {
    let item = match item::parse(tokens, "`#[game_data]` goes on a struct or an enum") {
        Ok(item) => item,
        Err(refusal) => return refusal,
    };
    let mut report = Report::default();
    let mut args = Args::parse(args, &["name", "renamed_from"], &mut report);
    let rt = args.runtime(&mut report);
    let ident = item.ident.clone();
    let declaration = if item.generics.params.is_empty() {
        let definition = quote!(const { &#rt::__private::DataType::of::<#ident>() });
        let declared =
            args.naming(&ident, &mut report).declare(&rt, &ident, quote!(Data), definition);
        quote! {
            #declared
            #[automatically_derived]
            impl #rt::GameData for #ident {}
        }
    } else {
        for key in ["name", "renamed_from"].into_iter().filter_map(|name| args.key(name)) {
            report.error(key, format!("a generic type is not saved under a name; remove `{key}`"));
        }
        TokenStream::new()
    };
    let saveable = saveable(item, &rt, &mut report);
    report.beside(quote!(#saveable #declaration))
}

/// The item, made `Clone`, `Serialize` and `Deserialize` where the user has not derived them.
pub(super) fn saveable(mut item: DeriveInput, rt: &Path, report: &mut Report) -> TokenStream {
    let defaults = lower_field_options(&mut item, report);
    let clone = item::derived(&item, "Clone").is_none().then(|| clone(&mut item));
    let wanted = ["Serialize", "Deserialize"]
        .into_iter()
        .filter(|name| item::derived(&item, name).is_none());
    let wanted: Vec<_> = wanted.map(|name| format_ident!("{name}")).collect();
    let derive = (!wanted.is_empty()).then(|| {
        let serde = quote!(#rt::__private::serde);
        let path = serde.to_string();
        quote!(#[derive(#(#serde::#wanted),*)] #[serde(crate = #path)])
    });
    quote!(#derive #item #clone #defaults)
}

/// Turns each `#[field]` into serde's attributes, and returns the functions that those name.
fn lower_field_options(item: &mut DeriveInput, report: &mut Report) -> Option<TokenStream> {
    let (ident, generics) = (item.ident.clone(), item.generics.clone());
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let turbofish = arguments.as_turbofish();
    let mut functions = Vec::new();
    for field in item::fields_mut(item) {
        let FieldOptions { default, renamed_from } = FieldOptions::take(field, report);
        field.attrs.extend(renamed_from.iter().map(|old| parse_quote!(#[serde(alias = #old)])));
        if let Some(value) = default {
            let function = format_ident!("__default_{}", functions.len());
            let path = quote!(#ident #turbofish::#function).to_string();
            field.attrs.push(parse_quote!(#[serde(default = #path)]));
            let (ty, cfgs) = (&field.ty, item::called(&field.attrs, "cfg"));
            functions.push(quote!(#(#cfgs)* fn #function() -> #ty { #value }));
        }
    }
    (!functions.is_empty())
        .then(|| quote!(impl #parameters #ident #arguments #bounds { #(#functions)* }))
}

/// A `Clone` whose `clone_from` reuses each field's buffers, which the derived one does not.
fn clone(item: &mut DeriveInput) -> TokenStream {
    let fields = match &item.data {
        Data::Struct(data) if has_buffers_to_reuse(item, &data.fields) => &data.fields,
        _ => {
            item.attrs.push(parse_quote!(#[derive(::core::clone::Clone)]));
            return TokenStream::new();
        }
    };
    let members: Vec<_> = fields.members().collect();
    let cfgs: Vec<_> = fields.iter().map(|field| item::called(&field.attrs, "cfg")).collect();
    let mut generics = item.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::core::clone::Clone));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (ident, source) = (&item.ident, quote_spanned!(Span::mixed_site()=> __source));
    quote! {
        #[automatically_derived]
        impl #parameters ::core::clone::Clone for #ident #arguments #bounds {
            fn clone(&self) -> Self {
                Self { #(#(#cfgs)* #members: ::core::clone::Clone::clone(&self.#members)),* }
            }

            fn clone_from(&mut self, #source: &Self) {
                #(#(#cfgs)* ::core::clone::Clone::clone_from(&mut self.#members, &#source.#members);)*
            }
        }
    }
}

fn has_buffers_to_reuse(item: &DeriveInput, fields: &Fields) -> bool {
    // `cfg` renumbers a tuple's fields, which only a derive gets to see.
    let renumbered =
        |field: &Field| field.ident.is_none() && !item::called(&field.attrs, "cfg").is_empty();
    !fields.is_empty() && item::derived(item, "Copy").is_none() && !fields.iter().any(renumbered)
}
