//! Makes a type `Clone`, `Serialize` and `Deserialize`, for `#[game_data]` and `#[ability]`.
//!
//! A field of a type that might not be saveable is reached only as `<Type as Kept>`. If it is
//! not, every use fails alike, and rustc merges them into one error that names the cure.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Field, Fields, Ident, LitStr, Path, parse_quote};

use super::field::FieldOptions;
use super::plain_serde::{self, Reading};
use super::{item, travel};
use crate::derives;
use crate::report::Report;
use crate::tokens::resolve_self;

/// The item, with each of the three traits that the user has not derived.
///
/// `is_erased` says that it is nearly always read through an erased deserializer, so that its
/// fields lose nothing by being read through one.
pub(super) fn derive(
    mut item: DeriveInput,
    is_erased: bool,
    runtime: &Path,
    report: &mut Report,
) -> TokenStream {
    let checks = travel::check(&item, runtime, report);
    let mut missing = vec!["Serialize", "Deserialize"];
    missing.retain(|name| derives::find(&item.attrs, name).is_none());
    let plain = plain_serde::fields(&item).filter(|_| missing.len() == 2).cloned();
    // Serde takes paths as text, which `$crate` does not survive.
    let (rt, import) = match quote!(#runtime).to_string() {
        text if text.contains('$') => {
            let alias = format_ident!("__prowess_for_{}", item.ident);
            (alias.to_string(), Some(quote!(use #runtime as #alias;)))
        }
        text => (text, None),
    };
    let owner = item.generics.params.is_empty().then(|| item.ident.clone());
    let routes: Vec<_> = item::fields_mut(&mut item)
        .into_iter()
        .map(|field| Route::new(field, owner.as_ref()?, &rt))
        .collect();

    let clone = derives::find(&item.attrs, "Clone").is_none().then(|| clone(&mut item, &routes));
    let (defaults, readings) = annotate_fields(&mut item, &routes, runtime, report);
    let written = match (plain, readings) {
        (Some(Fields::Unit), _) => {
            missing.clear();
            Some(plain_serde::unit(&item, runtime))
        }
        (Some(fields @ Fields::Named(_)), Some(readings)) if is_erased => {
            missing.retain(|&name| name != "Deserialize");
            Some(plain_serde::deserialize_named(&item, &fields, &readings, runtime))
        }
        _ => None,
    };
    let serde = LitStr::new(&format!("{rt}::__private::serde"), proc_macro2::Span::call_site());
    let derive = (!missing.is_empty()).then(|| {
        let path: Option<TokenStream> = serde.parse().ok();
        let traits = missing.iter().map(|name| format_ident!("{name}"));
        quote!(#[derive(#(#path::#traits),*)] #[serde(crate = #serde)])
    });
    quote!(#import #derive #item #clone #written #defaults #checks)
}

/// `<Type as Kept>`, as text that is placed at the type.
struct Route(LitStr);

impl Route {
    /// `None` for a field that is better left to serde alone: routing costs compile time.
    fn new(field: &Field, owner: &Ident, rt: &str) -> Option<Self> {
        let ty = &field.ty;
        let text = resolve_self(quote!(#ty), owner).to_string();
        let customised = !item::called(&field.attrs, "serde").is_empty();
        let direct = customised || text.contains('$') || Self::is_needless(field);
        (!direct)
            .then(|| Self(LitStr::new(&format!("<{text} as {rt}::__private::Kept>"), ty.span())))
    }

    fn is_needless(field: &Field) -> bool {
        item::is_plain(&field.ty, &["String", "Vec"])
    }

    fn method(&self, name: &str) -> LitStr {
        LitStr::new(&format!("{}::__{name}", self.0.value()), self.0.span())
    }
}

/// Gives each field serde's attributes. Returns the functions that those name, and how to read the
/// fields without them, unless one of them needs serde's derive.
fn annotate_fields(
    item: &mut DeriveInput,
    routes: &[Option<Route>],
    rt: &Path,
    report: &mut Report,
) -> (Option<TokenStream>, Option<Vec<Reading>>) {
    let (ident, generics) = (item.ident.clone(), item.generics.clone());
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let turbofish = arguments.as_turbofish();
    let defaults_all = item::called(&item.attrs, "serde")
        .iter()
        .any(|attr| quote!(#attr).to_string().contains("default"));
    let (mut functions, mut readings) = (Vec::new(), Vec::new());
    let names = item::sibling_names(item);
    for ((field, route), names) in item::fields_mut(item).into_iter().zip(routes).zip(&names) {
        let FieldOptions { default, renamed_from } = FieldOptions::take(field, names, report);
        field.attrs.extend(renamed_from.iter().map(|old| parse_quote!(#[serde(alias = #old)])));
        let optional = field.ident.is_some() && item::is_spelt(&field.ty, &["Option"]);
        let mut absent = optional.then(|| quote!(::core::default::Default::default));
        if let Some(route) = route {
            let (save, load) = (route.method("save"), route.method("load"));
            field
                .attrs
                .push(parse_quote!(#[serde(serialize_with = #save, deserialize_with = #load)]));
            // Serde reads an absent `Option` as `None`, but not through `deserialize_with`.
            if optional && default.is_none() && !defaults_all {
                field.attrs.push(parse_quote!(#[serde(default)]));
            }
        }
        if let Some(value) = default {
            let function = format_ident!("__default_{}", functions.len());
            let path = quote!(#ident #turbofish::#function).to_string();
            field.attrs.push(parse_quote!(#[serde(default = #path)]));
            let (ty, cfgs) = (&field.ty, item::called(&field.attrs, "cfg"));
            functions.push(quote!(#(#cfgs)* fn #function() -> #ty { #value }));
            absent = Some(quote!(Self::#function));
        }
        let place = match route {
            Some(route) => route.method("place").parse().ok(),
            None => Route::is_needless(field).then(|| {
                let ty = &field.ty;
                quote!(<#ty as #rt::__private::Kept>::__place)
            }),
        };
        let place = place.filter(|_| renamed_from.is_empty());
        readings.push(place.map(|place| Reading { place, default: absent }));
    }
    let functions = (!functions.is_empty())
        .then(|| quote!(impl #parameters #ident #arguments #bounds { #(#functions)* }));
    (functions, readings.into_iter().collect())
}

/// A `Clone` whose `clone_from` reuses each field's buffers, which the derived one does not.
fn clone(item: &mut DeriveInput, routes: &[Option<Route>]) -> TokenStream {
    let shapes: Vec<_> = match &item.data {
        Data::Struct(data) => vec![(quote!(Self), Vec::new(), &data.fields)],
        Data::Enum(data) => {
            let shapes = data.variants.iter().map(|variant| {
                let name = &variant.ident;
                (quote!(Self::#name), item::called(&variant.attrs, "cfg"), &variant.fields)
            });
            shapes.collect()
        }
        Data::Union(_) => Vec::new(),
    };
    if routes.is_empty()
        || derives::find(&item.attrs, "Copy").is_some()
        || shapes.iter().any(|(_, _, fields)| is_renumbered(fields))
    {
        item.attrs.push(parse_quote!(#[derive(::core::clone::Clone)]));
        return TokenStream::new();
    }
    let mut routes = routes.iter();
    let (clones, reuses): (Vec<_>, Vec<_>) = shapes
        .iter()
        .map(|(path, cfgs, fields)| {
            let (clone, reuse) = clone_arms(path, fields, routes.by_ref());
            (quote!(#(#cfgs)* #clone), quote!(#(#cfgs)* #reuse))
        })
        .unzip();
    let mut generics = item.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::core::clone::Clone));
    }
    let (ident, (parameters, arguments, bounds)) = (&item.ident, generics.split_for_impl());
    let other_variant = (shapes.len() > 1)
        .then(|| quote!((__to, _) => *__to = ::core::clone::Clone::clone(__from),));
    quote! {
        #[automatically_derived]
        impl #parameters ::core::clone::Clone for #ident #arguments #bounds {
            fn clone(&self) -> Self {
                match self { #(#clones)* }
            }

            fn clone_from(&mut self, __from: &Self) {
                match (self, __from) { #(#reuses)* #other_variant }
            }
        }
    }
}

/// One struct's or variant's arms of `clone` and of `clone_from`.
fn clone_arms<'a>(
    path: &TokenStream,
    fields: &Fields,
    routes: impl Iterator<Item = &'a Option<Route>>,
) -> (TokenStream, TokenStream) {
    let [mut sources, mut targets, mut clones, mut reuses] = [(); 4].map(|()| TokenStream::new());
    for (index, ((field, member), route)) in
        fields.iter().zip(fields.members()).zip(routes).enumerate()
    {
        let method = |name: &str| {
            let routed = route.as_ref().and_then(|route| route.method(name).parse().ok());
            let name = format_ident!("{name}");
            routed.unwrap_or_else(|| quote!(::core::clone::Clone::#name))
        };
        let (clone, clone_from) = (method("clone"), method("clone_from"));
        let (from, to) = (format_ident!("__from_{index}"), format_ident!("__to_{index}"));
        let cfgs = item::called(&field.attrs, "cfg");
        sources.extend(quote!(#(#cfgs)* #member: #from,));
        targets.extend(quote!(#(#cfgs)* #member: #to,));
        clones.extend(quote!(#(#cfgs)* #member: #clone(#from),));
        reuses.extend(quote!(#(#cfgs)* #clone_from(#to, #from);));
    }
    (
        quote!(#path { #sources } => #path { #clones },),
        quote!((#path { #targets }, #path { #sources }) => { #reuses }),
    )
}

/// Whether `cfg` may renumber a tuple's fields, which only a derive gets to see.
fn is_renumbered(fields: &Fields) -> bool {
    let conditional = |field: &Field| !item::called(&field.attrs, "cfg").is_empty();
    matches!(fields, Fields::Unnamed(_)) && fields.iter().any(conditional)
}
