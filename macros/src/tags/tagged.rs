//! `#[tagged]`: a tag for each variant of an enum.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, ItemEnum, Variant};

use super::parse::take_tag_attribute;
use crate::args::{Args, ungroup};
use crate::editor::{self, Leading, Vocabulary};
use crate::report::Report;

pub(crate) fn tagged_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    let tag = || Vocabulary::default().after(Leading::Values);
    editor::hints(args, &tag(), item, Some(("tag", tag())))
}

pub(crate) fn tagged(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let mut args = Args::parse_with_positional(args, 1, &[], &mut report);
    let rt = args.runtime(&mut report);
    let Ok(mut item) = syn::parse2::<ItemEnum>(item.clone()) else {
        report.push(syn::Error::new(Span::call_site(), "`#[tagged]` goes on an enum"));
        return report.beside(item);
    };
    let parent = args.positional.pop().map(ungroup);
    if let Some(other) = parent.as_ref().filter(|parent| !matches!(parent, Expr::Path(_))) {
        report.error(other, "expected the path of a parent tag, as in `#[tagged(tags::Movement)]`");
    }

    let has_own = |variant: &Variant| variant.attrs.iter().any(|attr| attr.path().is_ident("tag"));
    if let Some(parent @ Expr::Path(_)) = &parent
        && item.variants.iter().all(has_own)
    {
        report.error(parent, "no variant takes its tag from this parent; remove it");
    }
    // A parent that does not parse has its error, and stands for no tag.
    let parent = parent.or(args.is_cut_short.then(|| Expr::Verbatim(TokenStream::new())));

    let (mut tags, mut arms) = (Vec::new(), Vec::new());
    for variant in &mut item.variants {
        let tag = tag_of(variant, parent.as_ref(), &mut report);
        let cfgs: Vec<_> = variant.attrs.iter().filter(|a| a.path().is_ident("cfg")).collect();
        let ident = &variant.ident;
        tags.extend(tag.as_ref().map(|tag| quote!(#(#cfgs)* #tag)));
        let tag = tag.unwrap_or_else(|| quote!(::core::unreachable!()));
        arms.push(quote!(#(#cfgs)* Self::#ident { .. } => #tag));
    }

    let ident = &item.ident;
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    report.beside(quote! {
        #item

        #[automatically_derived]
        impl #parameters #rt::tag::Tagged for #ident #arguments #bounds {
            const TAGS: &'static [#rt::tag::Tag] = &[#(#tags),*];

            fn tag(&self) -> #rt::tag::Tag {
                match *self { #(#arms,)* }
            }
        }
    })
}

/// The variant's own `#[tag(…)]`, or else its namesake under `parent`.
fn tag_of(
    variant: &mut Variant,
    parent: Option<&Expr>,
    report: &mut Report,
) -> Option<TokenStream> {
    let ident = &variant.ident;
    match (take_tag_attribute(&mut variant.attrs, report), parent) {
        (Some(attr), _) => report.check(attr.parse_args::<Expr>()).map(Expr::into_token_stream),
        (None, Some(Expr::Path(parent))) => Some(quote!(#parent::#ident)),
        (None, Some(_)) => None,
        (None, None) => {
            report.error(ident, format!("`{ident}` has no tag; put `#[tag(…)]` on it"));
            None
        }
    }
}
