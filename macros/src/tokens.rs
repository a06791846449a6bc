//! Tests, edits and hashes raw tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

/// The user's place, but marked as generated, so that lints leave the code alone.
pub(crate) fn generated_at(place: Span) -> Span {
    Span::call_site().located_at(place)
}

/// Lets `edit` change the tokens, and those of each group within them.
pub(crate) fn edit_tokens(
    tokens: TokenStream,
    edit: &mut impl FnMut(&mut [TokenTree]),
) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    edit(&mut tokens);
    for token in &mut tokens {
        if let TokenTree::Group(group) = token {
            let span = group.span();
            *group = Group::new(group.delimiter(), edit_tokens(group.stream(), edit));
            group.set_span(span);
        }
    }
    tokens.into_iter().collect()
}

/// Spells `Self` as `owner`, since a definition is a static, outside any `impl`.
pub(crate) fn resolve_self(tokens: TokenStream, owner: &Ident) -> TokenStream {
    // The compiler prints tokens far faster than a macro, which is not optimised, can copy them.
    if tokens.to_string().contains("Self") { replace_self(tokens, owner) } else { tokens }
}

fn replace_self(tokens: TokenStream, owner: &Ident) -> TokenStream {
    let mut in_impl_header = false;
    let resolve = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            let mut owner = owner.clone();
            owner.set_span(ident.span());
            owner.into()
        }
        TokenTree::Ident(ident) => {
            in_impl_header |= ident == "impl";
            ident.into()
        }
        // An `impl` inside a closure has a `Self` of its own.
        TokenTree::Group(body) if in_impl_header => {
            in_impl_header = body.delimiter() != Delimiter::Brace;
            body.into()
        }
        TokenTree::Group(group) => {
            let mut resolved = Group::new(group.delimiter(), replace_self(group.stream(), owner));
            resolved.set_span(group.span());
            resolved.into()
        }
        other => other,
    };
    tokens.into_iter().map(resolve).collect()
}

pub(crate) fn is_punct(token: Option<&TokenTree>, symbol: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}

pub(crate) fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

/// FNV-1a of the tokens, without what formatting changes: spacing, comments and trailing commas.
///
/// Saves hold these hashes, so the result for given tokens must never change.
pub(crate) fn hash_tokens(tokens: TokenStream) -> u64 {
    let mut text = String::new();
    spell(tokens, &mut text);
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

fn spell(tokens: TokenStream, text: &mut String) {
    let mut tokens = tokens.into_iter().peekable();
    let is_doc = |token: &TokenTree| {
        matches!(token, TokenTree::Group(group)
            if is_word(group.stream().into_iter().next().as_ref(), "doc"))
    };
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                spell(group.stream(), text);
                text.push_str(close);
            }
            _ if is_punct(Some(&token), '#') && tokens.next_if(is_doc).is_some() => {}
            _ if is_punct(Some(&token), ',') && tokens.peek().is_none() => {}
            _ => text.extend([&token.to_string(), " "]),
        }
    }
}

#[cfg(test)]
mod tests {
    use quote::{format_ident, quote};

    use super::*;

    fn hash(code: &str) -> u64 {
        hash_tokens(code.parse().unwrap())
    }

    #[test]
    fn the_hash_that_saves_hold_never_changes() {
        // FNV-1a of `f (a , [1 ]){; }`.
        assert_eq!(hash("f(a, [1]) { ; }"), 0x9612_afe2_112c_daeb);
    }

    #[test]
    fn the_hash_ignores_spacing_comments_and_trailing_commas_and_nothing_else() {
        assert_eq!(hash("f(a, b)"), hash("/** Docs. */ f ( a, // Why.\n b, )"));
        for other in ["f(b, a)", "f(a b)", "f[a, b]", "f(a), b", "#[inline] f(a, b)"] {
            assert_ne!(hash("f(a, b)"), hash(other), "{other}");
        }
        assert_ne!(hash("a b"), hash("ab"));
    }

    #[test]
    fn self_means_the_owner_except_in_an_inner_impl() {
        let code = quote!(f(Self::A, || {
            impl T for U {
                fn g() -> Self {}
            }
            Self::B
        }));
        let meant = quote!(f(Zap::A, || {
            impl T for U {
                fn g() -> Self {}
            }
            Zap::B
        }));
        assert_eq!(resolve_self(code, &format_ident!("Zap")).to_string(), meant.to_string());
    }
}
