//! `#[init_states]`: an enum becomes an ordered chain, with a tag for each state.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Fields, ItemEnum, Lit, Meta, Path, Variant, parse_quote};

use super::refuse_generics;
use crate::args::Args;
use crate::derives;
use crate::editor::{self, Vocabulary};
use crate::report::Report;

const KEYS: &[&str] = &["name"];
const DERIVES: &[(&str, &str)] = &[
    ("clone", "Clone"),
    ("marker", "Copy"),
    ("fmt", "Debug"),
    ("cmp", "PartialEq"),
    ("cmp", "Eq"),
    ("cmp", "PartialOrd"),
    ("cmp", "Ord"),
    ("hash", "Hash"),
];

pub(crate) fn states_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(args, &Vocabulary::of(KEYS), item, None)
}

pub(crate) fn states(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let mut args = Args::parse(args, KEYS, &mut report);
    let rt = args.runtime(&mut report);
    let Ok(mut chain) = syn::parse2::<ItemEnum>(item.clone()) else {
        report.error(&item, "`#[init_states]` goes on an enum that lists the states in order");
        return report.beside(item);
    };

    let mut root = chain.ident.unraw().to_string();
    if let Some(name) = args.string("name", &mut report) {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        };
        if name.value().split('.').all(is_word) {
            root = name.value();
        } else {
            report.error(name, "the name is the states' parent tag; write words joined by dots");
        }
    }
    check(&mut chain, &mut report);
    let derives = derives::missing(&chain.attrs, DERIVES);
    let (traits, waits) = (traits(&rt, &chain, &root), wait_methods(&rt, &chain));
    report.beside(quote!(#derives #chain #traits #waits))
}

/// Reports each mistake and mends it, so that the rest of the expansion still holds.
fn check(chain: &mut ItemEnum, report: &mut Report) {
    refuse_generics(&mut chain.generics, "a chain", report);
    if chain.variants.is_empty() {
        report.error(&chain.ident, "a chain needs a state; add one, such as `Spawned`");
        chain.variants.push(parse_quote!(Spawned));
    }
    let mut kept: Vec<Variant> = Vec::new();
    for mut state in std::mem::take(&mut chain.variants) {
        if !matches!(state.fields, Fields::Unit) {
            report.error(&state.fields, "a state holds no data; remove its fields");
            state.fields = Fields::Unit;
        }
        if let Some((_, number)) = state.discriminant.take() {
            report.error(number, "states are ordered as they are listed; remove the number");
        }
        let name = state.ident.unraw().to_string();
        let mut earlier = kept.iter().map(|other| other.ident.unraw().to_string());
        match earlier.find(|other| other.eq_ignore_ascii_case(&name)) {
            Some(other) if other == name => {
                report.error(&state.ident, format!("`{name}` is listed twice; keep one"));
                continue;
            }
            Some(other) => report.error(
                &state.ident,
                format!(
                    "`{name}` and `{other}` differ only in case, which tags ignore; rename one"
                ),
            ),
            None => {}
        }
        kept.push(state);
    }
    chain.variants.extend(kept);
}

fn comment(state: &Variant) -> String {
    let lines = state.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    });
    lines.map(|line| line.trim().to_owned()).collect::<Vec<_>>().join("\n")
}

fn traits(rt: &Path, chain: &ItemEnum, root: &str) -> TokenStream {
    let ident = &chain.ident;
    let mut ancestors = Vec::new();
    let mut parent = quote!(::core::option::Option::None);
    for end in root.match_indices('.').map(|(dot, _)| dot).chain([root.len()]) {
        let name = &root[..end];
        let tag = quote!(#rt::__private::TagNode::new(#name, #parent).tag());
        parent = quote!(::core::option::Option::Some(#tag));
        ancestors.push(tag);
    }
    let no_comments = ancestors.iter().map(|_| "");

    let (mut tags, mut values, mut comments) = (Vec::new(), Vec::new(), Vec::new());
    for state in &chain.variants {
        let cfg = state.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let cfg = quote!(#(#cfg)*);
        let (variant, comment) = (&state.ident, comment(state));
        let name = format!("{root}.{}", variant.unraw());
        tags.push(quote!(#cfg #rt::__private::TagNode::new(#name, #parent).tag()));
        values.push(quote!(#cfg Self::#variant));
        comments.push(quote!(#cfg #comment));
    }
    let origin = quote! {
        ::core::concat!(
            ::core::module_path!(), "::", ::core::stringify!(#ident), " (line ", ::core::line!(), ")"
        )
    };

    quote! {
        #[automatically_derived]
        impl #rt::tag::Tagged for #ident {
            const TAGS: &'static [#rt::tag::Tag] = &[#(#tags),*];

            fn tag(&self) -> #rt::tag::Tag {
                <Self as #rt::tag::Tagged>::TAGS[*self as ::core::primitive::usize]
            }
        }

        #[automatically_derived]
        impl #rt::init::InitState for #ident {
            const CHAIN: &'static #rt::__private::InitChain =
                &#rt::__private::InitChain::new(#origin, <Self as #rt::tag::Tagged>::TAGS);
            const ALL: &'static [Self] = &[#(#values),*];

            fn index(self) -> ::core::primitive::usize {
                self as ::core::primitive::usize
            }
        }

        #rt::__private::inventory::submit! {{
            const TABLE: #rt::tag::TagTable = #rt::tag::TagTable::__new(
                #origin,
                &[#(#ancestors,)* #(#tags),*],
                &[#(#no_comments,)* #(#comments),*],
                &[],
            );
            #rt::__private::TagRegistration(TABLE)
        }}
    }
}

/// These are inherent, because a constant cannot call a trait's methods.
fn wait_methods(rt: &Path, chain: &ItemEnum) -> TokenStream {
    let ident = &chain.ident;
    let wait = quote!(#rt::init::InitWait);
    let usize = quote!(::core::primitive::usize);
    quote! {
        impl #ident {
            /// A feature enters this state only once the game has provided `fact`.
            pub const fn needs(self, fact: #rt::tag::Tag) -> #wait<Self> {
                #wait::__needs(self as #usize, fact)
            }

            /// A feature enters this state only once `feature` has reached `state`.
            pub const fn after(
                self,
                feature: impl #rt::init::InitFeature<State = Self>,
                state: Self,
            ) -> #wait<Self> {
                #wait::__after(self as #usize, #rt::FeatureRef::of(feature), state as #usize)
            }

            /// A feature enters this state only once all others on this chain have reached `state`.
            pub const fn after_all(self, state: Self) -> #wait<Self> {
                #wait::__after_all(self as #usize, state as #usize)
            }

            /// A feature enters this state only by an explicit transition.
            #[track_caller]
            pub const fn manual(self) -> #wait<Self> {
                #wait::__manual(self as #usize)
            }

            #[doc(hidden)]
            pub const fn __transition(self) -> #rt::init::Transition<Self> {
                #rt::init::Transition::__new(self)
            }

            #[doc(hidden)]
            #[track_caller]
            pub const fn __check_transition(self, to: Self) {
                <Self as #rt::init::InitState>::CHAIN.check_step(self as #usize, to as #usize);
            }
        }
    }
}
