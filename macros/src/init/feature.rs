//! `#[init_feature]` and `#[init_group]`, which both go on a unit struct.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Fields, ItemStruct, Path, parse_quote};

use super::refuse_generics;
use crate::args::{Args, ungroup};
use crate::derives;
use crate::editor::{self, Leading, Vocabulary};
use crate::naming::Naming;
use crate::report::Report;
use crate::tokens::generated_at;

const KEYS: &[&str] = &["waits", "name", "renamed_from"];
const DERIVES: &[(&str, &str)] = &[("clone", "Clone"), ("marker", "Copy"), ("fmt", "Debug")];

/// The item as a unit struct, mended if it was another kind of struct.
fn unit_struct(item: &TokenStream, what: &str, report: &mut Report) -> Option<ItemStruct> {
    let Ok(mut item) = syn::parse2::<ItemStruct>(item.clone()) else {
        report.error(item, format!("{what} is a unit struct; write `struct Name;`"));
        return None;
    };
    refuse_generics(&mut item.generics, what, report);
    if !matches!(item.fields, Fields::Unit) {
        let cure = "remove the fields, and keep data in the actor's `#[game_data]` state";
        report.error(&item.fields, format!("{what} holds no data; {cure}"));
        item.fields = Fields::Unit;
    }
    Some(item)
}

fn type_name(value: Expr, expected: &str, report: &mut Report) -> Option<Path> {
    match ungroup(value) {
        Expr::Path(name) => Some(name.path),
        other => {
            report.error(other, format!("expected the name of {expected}"));
            None
        }
    }
}

pub(crate) fn feature_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(args, &Vocabulary::of(KEYS).after(Leading::Type), item, None)
}

pub(crate) fn feature(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let mut args = Args::parse_with_positional(args, 1, KEYS, &mut report);
    let rt = args.runtime(&mut report);
    let Some(item) = unit_struct(&item, "a feature", &mut report) else {
        return report.beside(item);
    };
    let ident = &item.ident;
    let naming = Naming::take(&mut args, ident, &mut report);
    let mut waits = args.list("waits", &mut report);
    let chain = match args.positional.pop() {
        Some(chain) => type_name(chain, "an `#[init_states]` enum", &mut report),
        None if args.is_cut_short => None,
        None => {
            report.error(ident, "name the feature's chain first, as in `#[init_feature(Init)]`");
            None
        }
    };
    let chain = chain.unwrap_or_else(|| {
        waits.clear();
        parse_quote!(#rt::__private::UnknownChain)
    });

    let rules = waits.iter().map(|wait| quote!(#rt::init::InitWait::<#chain>::__rule(#wait)));
    let plan = quote!(<#ident as #rt::init::InitFeature>::PLAN);
    let definition = quote!({
        const DEFINITION: &#rt::__private::FeatureDefinition =
            &#rt::__private::FeatureDefinition::new(
                #plan,
                &#rt::__private::FeatureHooks::of::<#ident>(),
            );
        DEFINITION
    });
    let declaration = naming.declare(&rt, ident, quote!(Feature), definition);
    let derives = derives::missing(&item.attrs, DERIVES);
    report.beside(quote! {
        #derives
        #item
        #declaration

        #[automatically_derived]
        impl #rt::Names<#rt::FeatureRef> for #ident {
            const REF: #rt::FeatureRef = #rt::FeatureRef::__declared::<Self>();
        }

        #[automatically_derived]
        impl #rt::init::InitFeature for #ident {
            type State = #chain;
            const PLAN: &'static #rt::__private::InitPlan = &#rt::__private::InitPlan::new(
                #rt::FeatureRef::__declared::<Self>(),
                <#chain as #rt::init::InitState>::CHAIN,
                &[#(#rules),*],
            );
            const VALUE: Self = Self;
        }

        #[automatically_derived]
        impl #rt::init::InitGroup for #ident {
            const PLANS: &'static [&'static #rt::__private::InitPlan] = &[#plan];
        }
    })
}

pub(crate) fn group_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(args, &Vocabulary::default().after(Leading::Types), item, None)
}

pub(crate) fn group(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let mut args = Args::parse_with_positional(args, usize::MAX, &[], &mut report);
    let rt = args.runtime(&mut report);
    let Some(item) = unit_struct(&item, "a group", &mut report) else {
        return report.beside(item);
    };
    let ident = &item.ident;
    if args.positional.is_empty() && report.is_clean() {
        report.error(ident, "list the group's features, as in `#[init_group(Body, Camera)]`");
    }
    let plans: Vec<_> = (args.positional.into_iter())
        .filter_map(|feature| type_name(feature, "an `#[init_feature]` struct", &mut report))
        .map(|feature| quote!(<#feature as #rt::init::InitFeature>::PLAN))
        .collect();

    let (name, count) = (ident.unraw().to_string(), plans.len());
    let checker = quote!(#rt::__private::check_init_group).into_iter().map(|mut token| {
        token.set_span(token.span().located_at(ident.span()));
        token
    });
    // After a mistake the list may be short, and would seem to lack a feature.
    let check = report
        .is_clean()
        .then(|| quote_spanned!(generated_at(ident.span())=> const _: () = #(#checker)*(#name, &__PLANS);));
    let derives = derives::missing(&item.attrs, DERIVES);
    report.beside(quote! {
        #derives
        #item

        const _: () = {
            const __PLANS: [&#rt::__private::InitPlan; #count] = [#(#plans),*];
            #check

            #[automatically_derived]
            impl #rt::init::InitGroup for #ident {
                const PLANS: &'static [&'static #rt::__private::InitPlan] = &__PLANS;
            }
        };
    })
}
