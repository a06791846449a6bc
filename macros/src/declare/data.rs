//! `#[game_data]`.

use proc_macro2::TokenStream;
use quote::quote;

use super::field::FieldOptions;
use super::{item, saveable, shape};
use crate::args::Args;
use crate::editor::{self, Vocabulary};
use crate::naming::Naming;
use crate::report::Report;

const KEYS: &[&str] = &["name", "renamed_from"];

pub(crate) fn data_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(args, &Vocabulary::of(KEYS), item, Some(FieldOptions::helper()))
}

pub(crate) fn game_data(args: TokenStream, tokens: TokenStream) -> TokenStream {
    let item = match item::parse(tokens, "`#[game_data]` goes on a struct or an enum") {
        Ok(item) => item,
        Err(refusal) => return refusal,
    };
    let mut report = Report::default();
    let shape = shape::of(&args, &item);
    let mut args = Args::parse(args, KEYS, &mut report);
    let rt = args.runtime(&mut report);
    let ident = item.ident.clone();
    let declaration = if item.generics.params.is_empty() {
        let definition = quote!(const { &#rt::__private::DataType::of::<#ident>() });
        let declared = Naming::take(&mut args, &ident, &mut report)
            .with_shape(&shape)
            .with_layout()
            .declare(&rt, &ident, quote!(Data), definition);
        quote! {
            #declared
            #[automatically_derived]
            impl #rt::GameData for #ident {}
        }
    } else {
        for key in KEYS.iter().filter_map(|name| args.key(name)) {
            report.error(key, format!("a generic type is not saved under a name; remove `{key}`"));
        }
        TokenStream::new()
    };
    let saveable = saveable::derive(item, false, &rt, &mut report);
    report.beside(quote!(#saveable #declaration))
}
