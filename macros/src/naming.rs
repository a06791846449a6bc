//! A declaration's stable name, and the code that registers it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Ident, LitStr, Path};

use crate::args::Args;
use crate::report::Report;

/// The names of a declaration.
pub(crate) struct Naming {
    name: String,
    ident: String,
    renamed_from: Vec<LitStr>,
    /// Calls of `Declaration`'s methods, which add what the network handshake compares.
    likeness: TokenStream,
}

impl Naming {
    /// Takes `name` and `renamed_from` out of `args`. Without a `name`, it is the type's.
    pub(crate) fn take(args: &mut Args, ident: &Ident, report: &mut Report) -> Self {
        let given = args.string("name", report);
        if let Some(name) = given.as_ref().filter(|name| name.value().is_empty()) {
            report.error(name, "a name cannot be empty; remove `name` to use the type's");
        }
        let ident = ident.unraw().to_string();
        let name = given.map_or_else(|| ident.clone(), |name| name.value());
        let renamed_from = former_names(args, std::slice::from_ref(&name), report);
        Self { name, ident, renamed_from, likeness: TokenStream::new() }
    }

    /// Sets the hashes of what the declaration says.
    pub(crate) fn with_shape(mut self, shape: &TokenStream) -> Self {
        self.likeness.extend(quote!(.with_shape(&#shape)));
        self
    }

    /// Lets the handshake compare what the type's `Deserialize` expects.
    pub(crate) fn with_layout(mut self) -> Self {
        self.likeness.extend(quote!(.with_layout::<Self>()));
        self
    }

    /// Implements `Declared` for `ident` and registers it. `definition` is an expression for a
    /// `&'static` definition; it is evaluated lazily, so declarations may name each other.
    pub(crate) fn declare(
        &self,
        rt: &Path,
        ident: &Ident,
        kind: TokenStream,
        definition: TokenStream,
    ) -> TokenStream {
        let Self { name, ident: type_name, renamed_from, likeness } = self;
        quote! {
            #[automatically_derived]
            impl #rt::Declared for #ident {
                const DECLARATION: &'static #rt::__private::Declaration =
                    &#rt::__private::Declaration::new(
                        #rt::DeclarationKind::#kind,
                        #name,
                        ::core::concat!(
                            ::core::module_path!(), "::", #type_name, " (line ", ::core::line!(), ")"
                        ),
                        &[#(#renamed_from),*],
                        || #definition,
                    )
                    #likeness;
            }
            #rt::__private::inventory::submit! {
                #rt::__private::Registration(<#ident as #rt::Declared>::DECLARATION)
            }
        }
    }
}

/// Takes `renamed_from` out of `args`. It may list none of the `current` names, which come first.
pub(crate) fn former_names(
    args: &mut Args,
    current: &[String],
    report: &mut Report,
) -> Vec<LitStr> {
    let mut former = args.strings("renamed_from", report);
    for old in former.extract_if(.., |old| current.contains(&old.value())) {
        let name = old.value();
        report.error(old, format!("`{name}` is still in use, so it is no former name; remove it"));
    }
    former
}
