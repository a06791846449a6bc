//! Looks into macro calls, whose input is only tokens.

use proc_macro2::{Group, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Block, Expr, Ident, Lit, LitStr, Macro, Pat, Token, parse_quote};

use super::syntax::{as_name, block_of};
use crate::tokens::{edit_tokens, is_punct};

/// Shows `visit` each argument of the call, if they are all expressions, and says whether they are.
pub(super) fn visit_arguments(call: &mut Macro, mut visit: impl FnMut(&mut Expr)) -> bool {
    if call.path.segments.last().is_some_and(|last| last.ident == "matches") {
        return visit_matches(call, visit);
    }
    let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
    else {
        return false;
    };
    let mut after_format = false;
    for argument in &mut arguments {
        match argument {
            Expr::Lit(literal) => after_format |= matches!(literal.lit, Lit::Str(_)),
            Expr::Assign(named) if after_format && as_name(&named.left).is_some() => {
                visit(&mut named.right);
            }
            _ => visit(argument),
        }
    }
    call.tokens = arguments.into_token_stream();
    true
}

/// Shows `matches!` as the `match` that it is, so that its pattern's names are not taken for uses.
fn visit_matches(call: &mut Macro, mut visit: impl FnMut(&mut Expr)) -> bool {
    let parser = |input: ParseStream<'_>| -> syn::Result<Expr> {
        let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let keyword: Option<Token![if]> = input.parse()?;
        let guard: Option<Expr> = keyword.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        let mut test: syn::ExprMatch = parse_quote!(match () { #pattern #keyword #guard => () });
        *test.expr = value;
        Ok(Expr::Match(test))
    };
    let Ok(mut test) = call.parse_body_with(parser) else { return false };
    visit(&mut test);
    if let Expr::Match(syn::ExprMatch { expr, arms, .. }) = test {
        let pattern = &arms[0].pat;
        call.tokens = quote!(#expr, #pattern);
    }
    true
}

/// Shows `visit` the input as a block, if it is a list of statements, and says whether it is.
pub(super) fn visit_statements(call: &mut Macro, visit: impl FnOnce(&mut Block)) -> bool {
    let Ok(mut block) = call.parse_body_with(Block::parse_within).map(block_of) else {
        return false;
    };
    visit(&mut block);
    call.tokens = block.stmts.iter().map(ToTokens::to_token_stream).collect();
    true
}

/// Shows `visit` what each rule of a `macro_rules!` expands to, with a plain word for each `$name`.
pub(super) fn visit_rules(definition: &mut Macro, mut visit: impl FnMut(&mut Macro)) {
    let mut tokens: Vec<_> = definition.tokens.clone().into_iter().collect();
    for place in 1..tokens.len() {
        let follows_arrow = is_punct(tokens.get(place - 1), '>');
        if let (TokenTree::Group(body), true) = (&mut tokens[place], follows_arrow) {
            let mut rule = Macro { tokens: mask(body.stream()), ..definition.clone() };
            let before = rule.tokens.to_string();
            visit(&mut rule);
            if rule.tokens.to_string() != before {
                *body = with_stream(body, unmask(rule.tokens));
            }
        }
    }
    definition.tokens = tokens.into_iter().collect();
}

const DOLLAR: &str = "__dollar_";

fn mask(tokens: TokenStream) -> TokenStream {
    let mut masked: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let token = match token {
            TokenTree::Group(group) => with_stream(&group, mask(group.stream())).into(),
            TokenTree::Ident(name) if is_punct(masked.last(), '$') => {
                masked.pop();
                format_ident!("{DOLLAR}{}", name, span = name.span()).into()
            }
            other => other,
        };
        masked.push(token);
    }
    masked.into_iter().collect()
}

fn unmask(tokens: TokenStream) -> TokenStream {
    let unmask_one = |token: TokenTree| match (&token, token.span()) {
        (TokenTree::Group(group), _) => {
            with_stream(group, unmask(group.stream())).to_token_stream()
        }
        (TokenTree::Ident(word), span) if word.to_string().starts_with(DOLLAR) => {
            let name = Ident::new(&word.to_string()[DOLLAR.len()..], span);
            let dollar = Punct::new('$', Spacing::Alone);
            quote!(#dollar #name)
        }
        _ => token.into(),
    };
    tokens.into_iter().map(unmask_one).collect()
}

fn with_stream(group: &Group, stream: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), stream);
    new.set_span(group.span());
    new
}

/// Every word among `tokens`, and every name that their strings may capture.
pub(super) fn words(tokens: TokenStream) -> Vec<Ident> {
    let mut found = captures(tokens.clone());
    edit_tokens(tokens, &mut |tokens| {
        found.extend(tokens.iter().filter_map(|token| match token {
            TokenTree::Ident(word) => Some(word.clone()),
            _ => None,
        }));
    });
    found
}

/// Shows `visit` each word that could be a variable: not a field, a label or part of a path.
pub(super) fn visit_words(call: &mut Macro, mut visit: impl FnMut(&mut Ident)) {
    call.tokens = edit_tokens(call.tokens.clone(), &mut |tokens| {
        for place in 0..tokens.len() {
            let before =
                |back, symbol| is_punct(place.checked_sub(back).map(|at| &tokens[at]), symbol);
            let after = |ahead, symbol| is_punct(tokens.get(place + ahead), symbol);
            let is_other = before(1, '.') && !before(2, '.')
                || before(1, '\'')
                || before(1, ':') && before(2, ':')
                || after(1, ':') && after(2, ':')
                || after(1, '!') && !after(2, '=');
            if let (TokenTree::Ident(word), false) = (&mut tokens[place], is_other) {
                visit(word);
            }
        }
    });
}

pub(super) fn as_string(token: &TokenTree) -> Option<LitStr> {
    let TokenTree::Literal(literal) = token else { return None };
    let Lit::Str(text) = Lit::new(literal.clone()) else { return None };
    Some(text)
}

/// The variables that the strings among `tokens` capture, if they are format strings.
pub(super) fn captures(tokens: TokenStream) -> Vec<Ident> {
    let mut found = Vec::new();
    edit_tokens(tokens, &mut |tokens| {
        let is_given = |name: &Ident| {
            tokens.windows(4).any(|run| {
                matches!(&run[1], TokenTree::Ident(given) if given == name)
                    && is_punct(run.first(), ',')
                    && is_punct(run.get(2), '=')
                    && !is_punct(run.get(3), '=')
            })
        };
        for text in tokens.iter().filter_map(as_string) {
            let format = text.value().replace("{{", "");
            let names = placeholders(&format).filter_map(|name| syn::parse_str::<Ident>(name).ok());
            found.extend(names.filter(|name| !is_given(name)).map(|mut name| {
                name.set_span(text.span());
                name
            }));
        }
    });
    found
}

/// The names in `{name}` and in `{:width$.precision$}`.
fn placeholders(format: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let insides = format.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    insides
        .flat_map(move |inside| {
            let (name, style) = inside.split_once(':').unwrap_or((inside, ""));
            let counts = style.rsplit('$').skip(1);
            let counts = counts.filter_map(move |count| count.rsplit(|c| !is_name(c)).next());
            counts.map(|count| count.trim_start_matches('0')).chain([name.trim()])
        })
        .filter(move |name| !name.is_empty() && name.chars().all(is_name))
}
