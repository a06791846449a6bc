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
    shape: u64,
}

impl Naming {
    /// Takes `name` and `renamed_from` out of `args`. Without a `name`, it is the type's.
    pub(crate) fn take(args: &mut Args, ident: &Ident, report: &mut Report) -> Self {
        let given = args.string("name", report);
        if let Some(name) = given.as_ref().filter(|name| name.value().is_empty()) {
            report.error(name, "a name cannot be empty; remove `name` to use the type's");
        }
        let ident = ident.unraw().to_string();
        Self {
            name: given.map_or_else(|| ident.clone(), |name| name.value()),
            ident,
            renamed_from: args.strings("renamed_from", report),
            shape: 0,
        }
    }

    /// Sets the hash of what the declaration says, which the network handshake compares.
    pub(crate) fn with_shape(self, shape: u64) -> Self {
        Self { shape, ..self }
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
        let Self { name, ident: type_name, renamed_from, shape } = self;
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
                    .with_shape(#shape);
            }
            #rt::__private::inventory::submit! {
                #rt::__private::Registration(<#ident as #rt::Declared>::DECLARATION)
            }
        }
    }
}
