//! Refuses game data that would silently arrive as something else, or in another order.
//!
//! Packets hold fields and variants by position, so both ends must count them alike.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Data, DeriveInput, Field, Ident, Meta, Path, Token, Type, Variant};

use super::{conditional, item};
use crate::derives;
use crate::report::Report;
use crate::tokens::{hash_tokens, resolve_self};

const UNORDERED: &str = "a `HashSet` has another order on each machine; use a `BTreeSet`";

/// What `#[serde(…)]` says of a type, a variant or a field, in any build.
struct Options(Vec<Meta>);

impl Options {
    fn of(attrs: &[Attribute]) -> Self {
        let list = Punctuated::<Meta, Token![,]>::parse_terminated;
        let settings = conditional::settings(attrs, "serde").into_iter();
        Self(settings.filter_map(|setting| list.parse2(setting.tokens).ok()).flatten().collect())
    }

    fn find(&self, names: &[&str]) -> Option<&Meta> {
        self.0.iter().find(|meta| names.iter().any(|name| meta.path().is_ident(name)))
    }

    /// Whether what has these options is never written by its own type's `Serialize`.
    fn is_bypassed(&self) -> bool {
        self.find(&["skip", "skip_serializing", "with", "serialize_with", "into"]).is_some()
    }
}

/// Reports what the tokens reveal, and returns the checks that need types.
pub(super) fn check(item: &DeriveInput, rt: &Path, report: &mut Report) -> TokenStream {
    let options = Options::of(&item.attrs);
    if let Data::Enum(data) = &item.data {
        let variants: Vec<_> = data.variants.iter().collect();
        check_variants(&variants, report);
        check_untagged(&variants, &options, report);
    }
    let mut checks = TokenStream::new();
    for (attrs, fields) in item::field_lists(item) {
        let is_written = !options.is_bypassed() && !Options::of(attrs).is_bypassed();
        for field in fields {
            let own = Options::of(&field.attrs);
            check_skips(&own, report);
            if is_written && !own.is_bypassed() {
                let present = conditional::presence(&[attrs, &field.attrs].concat());
                let each = check_order(item, field, rt, report);
                check_entities(item, field, report);
                checks.extend(quote!(#(#[cfg(#present)] #each)*));
            }
        }
    }
    checks
}

fn check_variants(variants: &[&Variant], report: &mut Report) {
    let options: Vec<_> = variants.iter().map(|variant| Options::of(&variant.attrs)).collect();
    let is_read = |options: &Options| options.find(&["skip", "skip_deserializing"]).is_none();
    for (index, own) in options.iter().enumerate() {
        let name = &variants[index].ident;
        let Some(skip) = own.find(&["skip", "skip_deserializing"]) else { continue };
        if own.find(&["skip", "skip_serializing"]).is_none() {
            report.error(skip, format!("`{name}` would be written but never read; remove this"));
        } else if options[index..].iter().any(is_read) {
            let cure = format!("put `{name}` last");
            report.error(
                skip,
                format!("the variants after a skipped one would arrive as others; {cure}"),
            );
        }
    }
}

/// Refuses an untagged variant that is written exactly as an earlier one is.
fn check_untagged(variants: &[&Variant], outer: &Options, report: &mut Report) {
    let mut earlier = BTreeMap::new();
    for Variant { attrs, ident, fields, .. } in variants {
        let own = Options::of(attrs);
        if outer.find(&["untagged"]).or(own.find(&["untagged"])).is_none() || own.is_bypassed() {
            continue;
        }
        let fields =
            fields.iter().map(|Field { attrs, ident, ty, .. }| quote!(#(#attrs)* #ident: #ty,));
        let present = conditional::presence(attrs);
        if let Some(first) = earlier.insert(hash_tokens(quote!(#present #(#fields)*)), ident) {
            report.error(ident, format!("`{ident}` would be read as `{first}`; remove `untagged`"));
        }
    }
}

fn check_skips(options: &Options, report: &mut Report) {
    let sides = ["skip_serializing", "skip_deserializing"].map(|side| options.find(&[side]));
    if let [Some(half), None] | [None, Some(half)] = sides
        && options.find(&["skip"]).is_none()
    {
        report.error(
            half,
            "a field that only one side skips would shift those after it; write `skip`",
        );
    }
}

/// Refuses a Bevy component's `Entity` that Bevy would not let the plugin map.
fn check_entities(item: &DeriveInput, field: &Field, report: &mut Report) {
    struct Entities<'a>(Option<&'a Ident>);
    impl<'a> Visit<'a> for Entities<'a> {
        fn visit_ident(&mut self, ident: &'a Ident) {
            self.0 = self.0.or((ident == "Entity").then_some(ident));
        }
    }
    let maps_itself = |attr: &Attribute| quote!(#attr).to_string().contains("map_entities");
    let is_mapped = !item::called(&field.attrs, "entities").is_empty()
        || item::called(&item.attrs, "component").iter().any(maps_itself);
    let mut found = Entities(None);
    found.visit_type(&field.ty);
    if let Some(entity) = found.0
        && !is_mapped
        && derives::find(&item.attrs, "Component").is_some()
    {
        let cure = "mark the field `#[entities]`, or keep an `ActorId`";
        report.error(entity, format!("an `Entity` means nothing in a save or on a client; {cure}"));
    }
}

/// Refuses a `HashSet` that is spelt out, and returns constants that refuse one behind an alias.
fn check_order(
    item: &DeriveInput,
    field: &Field,
    rt: &Path,
    report: &mut Report,
) -> Vec<TokenStream> {
    let mut search = Search { set: None, types: vec![&field.ty] };
    search.visit_type(&field.ty);
    if let Some(set) = search.set {
        report.error(set, UNORDERED);
        return Vec::new();
    }
    // A constant cannot name its item's parameters.
    let is_doubtful =
        |ty: &&Type| item.generics.params.is_empty() && !item::is_plain(ty, &["String", "Vec"]);
    let check = |ty: &Type| {
        let named = resolve_self(quote!(#ty), &item.ident);
        let assertion = quote_spanned!(ty.span()=> ::core::assert!(__ORDERED, #UNORDERED));
        quote! {
            const _: () = {
                #[allow(unused_imports)]
                use #rt::__private::OrderedByDefault as _;
                const __ORDERED: ::core::primitive::bool = <#rt::__private::Order<#named>>::IS_STABLE;
                #assertion
            };
        }
    };
    search.types.into_iter().filter(is_doubtful).map(check).collect()
}

struct Search<'a> {
    set: Option<&'a Type>,
    /// The field's type, and the elements of its tuples, into which the runtime's check cannot see.
    types: Vec<&'a Type>,
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_type(&mut self, ty: &'a Type) {
        match ty {
            // This also finds other crates' sets, such as `FxHashSet`.
            Type::Path(path)
                if path
                    .path
                    .segments
                    .iter()
                    .any(|it| it.ident.to_string().ends_with("HashSet")) =>
            {
                self.set.get_or_insert(ty);
            }
            Type::Tuple(tuple) => self.types.extend(&tuple.elems),
            _ => {}
        }
        visit::visit_type(self, ty);
    }
}
