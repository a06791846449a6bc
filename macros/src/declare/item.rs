//! The type that a macro is put on.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Field, Fields, Ident, Path, Token, Type, parse_quote};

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

/// Where the user derives the trait called `name`, if they do.
pub(super) fn derived(item: &DeriveInput, name: &str) -> Option<Path> {
    let list = Punctuated::<Path, Token![,]>::parse_terminated;
    let derives = item.attrs.iter().filter(|attr| attr.path().is_ident("derive"));
    derives
        .filter_map(|attr| attr.parse_args_with(list).ok())
        .flatten()
        .find(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

/// Derives each of `traits`, given as `(module of core, name)`, that the user does not.
pub(super) fn derive_missing(item: &mut DeriveInput, traits: &[(&str, &str)]) {
    let missing = traits.iter().filter(|(_, name)| derived(item, name).is_none());
    let paths = missing.map(|(module, name)| {
        let (module, name) = (format_ident!("{module}"), format_ident!("{name}"));
        quote!(::core::#module::#name)
    });
    let derive = parse_quote!(#[derive(#(#paths),*)]);
    item.attrs.push(derive);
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
            arguments.extend(quote!(,));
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

/// A name for a generated item. An editor finds it at `origin`, but lints know it is not the user's.
pub(super) fn generated(name: &str, origin: &Ident) -> Ident {
    Ident::new(name, Span::call_site().located_at(origin.span()))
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

/// A field that generated code reaches by its position.
pub(super) struct Slot {
    pub(super) member: syn::Member,
    /// Its name in saves and messages.
    pub(super) name: String,
    pub(super) cfgs: Vec<Attribute>,
    /// An expression for its position among the fields that `cfg` keeps.
    pub(super) index: TokenStream,
}

impl Slot {
    /// The slots of a struct's fields, and an expression for their number. `#[name]` takes no
    /// tuple struct.
    pub(super) fn all(
        item: &DeriveInput,
        name: &str,
        report: &mut Report,
    ) -> (Vec<Self>, TokenStream) {
        let Data::Struct(data) = &item.data else { return (Vec::new(), quote!(0)) };
        if let Fields::Unnamed(fields) = &data.fields {
            report.error(fields, format!("`#[{name}]` saves fields by name; give each one a name"));
        }
        let (mut slots, mut certain, mut conditional) = (Vec::new(), 0_usize, TokenStream::new());
        for (field, member) in data.fields.iter().zip(data.fields.members()) {
            let index = quote!(#certain #conditional);
            let cfgs = called(&field.attrs, "cfg");
            if cfgs.is_empty() {
                certain += 1;
            } else {
                let lists = cfgs.iter().filter_map(|cfg| cfg.meta.require_list().ok());
                let conditions = lists.map(|list| &list.tokens);
                conditional.extend(quote! {
                    + ::core::cfg!(all(#(#conditions),*)) as ::core::primitive::usize
                });
            }
            let name = field.ident.as_ref().map(|ident| ident.unraw().to_string());
            slots.push(Self { member, name: name.unwrap_or_default(), cfgs, index });
        }
        (slots, quote!(#certain #conditional))
    }

    /// The name of the field's constant, such as `MAX_HEALTH`.
    pub(super) fn constant_name(&self) -> Option<Ident> {
        let syn::Member::Named(ident) = &self.member else { return None };
        Some(generated(&self.name.to_uppercase(), ident))
    }

    /// The field's constant, with the field's docs and visibility.
    pub(super) fn constant(
        &self,
        field: &Field,
        ty: TokenStream,
        value: TokenStream,
    ) -> Option<TokenStream> {
        let (name, cfgs, vis) = (self.constant_name()?, &self.cfgs, &field.vis);
        let mut docs = called(&field.attrs, "doc");
        if docs.is_empty() {
            let text = format!("Stands for the field `{}`.", self.name);
            docs.push(parse_quote!(#[doc = #text]));
        }
        Some(quote!(#(#cfgs)* #(#docs)* #vis const #name: #ty = #value;))
    }
}
