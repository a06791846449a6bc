//! `transition!(Init::Spawned => Init::DataAvailable)`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, Token};

use crate::editor::{self, Leading, Vocabulary};
use crate::tokens::{generated_at, is_punct};

fn parse(input: ParseStream<'_>) -> syn::Result<(Expr, Expr)> {
    let from = input.parse()?;
    input.parse::<Token![=>]>()?;
    let to = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((from, to))
}

pub(crate) fn transition(input: TokenStream) -> TokenStream {
    let states = input.clone().into_iter().filter(|token| !is_punct(Some(token), '>'));
    let states = states.map(|it| if is_punct(Some(&it), '=') { quote!(,) } else { quote!(#it) });
    let vocabulary = Vocabulary::default().after(Leading::Values);
    let hints = editor::hints(&states.collect(), &vocabulary, &TokenStream::new(), None);
    let step = step(input);
    quote!({ #hints #step })
}

fn step(input: TokenStream) -> TokenStream {
    let (from, to) = match parse.parse2(input) {
        Ok(states) => states,
        Err(error) => {
            let cure = "expected two states, as in `transition!(Init::Spawned => Init::Ready)`";
            return syn::Error::new(error.span(), cure).into_compile_error();
        }
    };
    let place = generated_at(to.span());
    let check = quote_spanned!(place=> #from.__check_transition(#to));
    quote! {
        const _: () = #check;
        #from.__transition()
    }
}
