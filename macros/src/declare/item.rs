//! The type that a macro is put on.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Field, Fields, Path, Type};

use super::conditional;
use crate::report::Report;

/// Parses a struct or an enum. Anything else is handed back, beside `complaint`.
pub(super) fn parse(tokens: TokenStream, complaint: &str) -> Result<DeriveInput, TokenStream> {
    match syn::parse2::<DeriveInput>(tokens.clone()) {
        Ok(item) if !matches!(item.data, Data::Union(_)) => Ok(item),
        _ => {
            let error = syn::Error::new(Span::call_site(), complaint).into_compile_error();
            Err(quote!(#error #tokens))
        }
    }
}

/// Parses a struct with no generic parameters, which `#[name]` needs. Any other item is handed
/// back beside an error, less the `helper` attributes of its fields.
pub(super) fn parse_struct(
    tokens: TokenStream,
    name: &str,
    helper: &str,
) -> Result<DeriveInput, TokenStream> {
    let complaint = format!("`#[{name}]` goes on a struct");
    let mut item = parse(tokens, &complaint)?;
    let mut report = Report::default();
    if let Data::Enum(data) = &item.data {
        report.error(data.enum_token, complaint);
    } else if !item.generics.params.is_empty() {
        let cure = "declare a struct for each case";
        report.error(&item.generics, format!("`#[{name}]` cannot be generic; {cure}"));
    } else {
        return Ok(item);
    }
    for field in fields_mut(&mut item) {
        field.attrs.retain(|attr| !attr.path().is_ident(helper));
    }
    Err(report.beside(quote!(#item)))
}

/// The fields of a struct, or of every variant of an enum.
pub(super) fn fields_mut(item: &mut DeriveInput) -> Vec<&mut Field> {
    match &mut item.data {
        Data::Struct(data) => data.fields.iter_mut().collect(),
        Data::Enum(data) => data.variants.iter_mut().flat_map(|each| &mut each.fields).collect(),
        Data::Union(_) => Vec::new(),
    }
}

/// For each of [`fields_mut`], the names in saves of all the fields of its struct or variant.
///
/// A name is empty if the field has none, or if `cfg` or serde may change it.
pub(super) fn sibling_names(item: &DeriveInput) -> Vec<Vec<String>> {
    let siblings = |(outer, fields): (&[Attribute], &Fields)| {
        let name = |field: &Field| {
            let attrs = [&item.attrs, outer, &field.attrs].concat();
            let is_certain = called(&field.attrs, "cfg").is_empty()
                && conditional::settings(&attrs, "serde").is_empty();
            let ident = field.ident.as_ref().filter(|_| is_certain);
            ident.map(|ident| ident.unraw().to_string()).unwrap_or_default()
        };
        vec![fields.iter().map(name).collect(); fields.len()]
    };
    field_lists(item).into_iter().flat_map(siblings).collect()
}

/// The fields of a struct, or those of each variant of an enum with that variant's attributes.
pub(super) fn field_lists(item: &DeriveInput) -> Vec<(&[Attribute], &Fields)> {
    match &item.data {
        Data::Struct(data) => vec![(&[], &data.fields)],
        Data::Enum(data) => data.variants.iter().map(|it| (&it.attrs[..], &it.fields)).collect(),
        Data::Union(_) => Vec::new(),
    }
}

/// The attributes called `name`, such as `cfg` or `doc`.
pub(super) fn called(attrs: &[Attribute], name: &str) -> Vec<Attribute> {
    attrs.iter().filter(|attr| attr.path().is_ident(name)).cloned().collect()
}

/// Removes the attributes called `name`, and returns their arguments as one list.
pub(super) fn take_arguments(
    attrs: &mut Vec<Attribute>,
    name: &str,
    report: &mut Report,
) -> TokenStream {
    let mut arguments = TokenStream::new();
    for attr in attrs.extract_if(.., |attr| attr.path().is_ident(name)) {
        let syn::Meta::List(list) = attr.meta else {
            report.error(&attr, format!("`{name}` needs arguments; write `#[{name}(…)]`"));
            continue;
        };
        let last = list.tokens.clone().into_iter().last();
        arguments.extend(list.tokens);
        if last.is_some_and(|last| last.to_string() != ",") {
            arguments.extend(quote_spanned!(list.delimiter.span().close()=> ,));
        }
    }
    arguments
}

/// Whether the last name in `ty` is one of `names`.
pub(super) fn is_spelt(ty: &Type, names: &[&str]) -> bool {
    match ty {
        Type::Group(group) => is_spelt(&group.elem, names),
        Type::Path(ty) => {
            ty.path.segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
        }
        _ => false,
    }
}

/// Whether a field can stand for a magnitude.
pub(super) fn is_number(field: &Field) -> bool {
    is_spelt(&field.ty, &["f32", "i32", "u32"])
}

/// Whether `ty` is spelt with nothing but primitives, handles, `Option` and the names in `also`.
pub(super) fn is_plain(ty: &Type, also: &[&str]) -> bool {
    const PLAIN: &[&str] = &[
        "bool",
        "f32",
        "f64",
        "i8",
        "i16",
        "i32",
        "i64",
        "u8",
        "u16",
        "u32",
        "u64",
        "usize",
        "Option",
        "Tag",
        "Attribute",
        "ActorId",
    ];
    fn all_known(tokens: TokenStream, also: &[&str]) -> bool {
        tokens.into_iter().all(|token| match token {
            TokenTree::Group(group) => all_known(group.stream(), also),
            TokenTree::Ident(ident) => PLAIN.iter().chain(also).any(|name| ident == name),
            TokenTree::Punct(punct) => "<>,;".contains(punct.as_char()),
            TokenTree::Literal(_) => true,
        })
    }
    all_known(quote!(#ty), also)
}

/// Implements `Names<reference>`. A struct with named fields also gets a constant of its own
/// name, so that it can be named without them.
pub(super) fn names(item: &DeriveInput, rt: &Path, reference: TokenStream) -> TokenStream {
    let DeriveInput { ident, vis, data, .. } = item;
    let braced = matches!(data, Data::Struct(data) if matches!(data.fields, Fields::Named(_)));
    let bare_name = braced.then(|| {
        let mut name = ident.clone();
        name.set_span(ident.span().resolved_at(Span::call_site()));
        quote! {
            #[doc(hidden)]
            #[allow(non_upper_case_globals)]
            #vis const #name: #rt::__private::Named<#ident> =
                #rt::__private::Named(::core::marker::PhantomData);
        }
    });
    quote! {
        #bare_name
        #[automatically_derived]
        impl #rt::Names<#rt::#reference> for #ident {
            const REF: #rt::#reference = #rt::#reference::__declared::<Self>();
        }
    }
}
