//! `tag!(tags, "A.B")`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{LitStr, Path, Token};

use super::naming::old_name_marker;

pub(crate) fn by_name(input: TokenStream) -> TokenStream {
    let parser = |input: ParseStream<'_>| {
        let table: Path = input.parse()?;
        input.parse::<Token![,]>()?;
        let name: LitStr = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        Ok((table, name))
    };
    let (table, name) = match parser.parse2(input) {
        Ok(parsed) => parsed,
        Err(error) => {
            let message = "expected a table and a name, as in `tag!(tags, \"Status.Stunned\")`";
            return syn::Error::new(error.span(), message).into_compile_error();
        }
    };
    let marker = old_name_marker(&name.value(), name.span());
    let fallback = old_name_marker(&name.value(), proc_macro2::Span::call_site());
    let look_up = quote_spanned!(name.span()=> __table::TABLE.__expect(#name));
    // An item, unlike an inline constant, is evaluated by `cargo check`. The table's deprecated
    // marker shadows the harmless one only if the name is an old one.
    quote! {{
        use #table as __table;
        #[allow(dead_code)]
        const #fallback: () = ();
        const TAG: __table::__renamed::Tag = {
            use __table::__renamed::*;
            let () = #marker;
            #look_up
        };
        TAG
    }}
}
