//! Repeats a macro's arguments as plain code, so that an editor can complete them.
//!
//! rust-analyzer expands a macro twice, as it is typed and with a marker at the cursor, and needs
//! both expansions to be alike up to the marker. So the repetition comes first in the output, and
//! is made from raw tokens, whether or not they parse. rustc never compiles it.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::tokens::{is_punct, is_word, resolve_self};

/// What may be written in one list of arguments.
#[derive(Default)]
pub(crate) struct Vocabulary {
    pub(crate) leading: Leading,
    pub(crate) keys: Vec<&'static str>,
    /// A builder in `__private`, and the keys whose values its methods take as they are.
    pub(crate) builder: Option<(&'static str, Vec<&'static str>)>,
}

/// The arguments that come without a key.
#[derive(Clone, Copy, Default)]
pub(crate) enum Leading {
    #[default]
    None,
    Type,
    Types,
    Values,
}

impl Vocabulary {
    pub(crate) fn of(keys: &[&'static str]) -> Self {
        Self { keys: keys.to_vec(), ..Self::default() }
    }

    pub(crate) fn after(self, leading: Leading) -> Self {
        Self { leading, ..self }
    }

    fn repeat(&self, tokens: TokenStream, rt: &TokenStream) -> TokenStream {
        let arguments = split(tokens).into_iter().enumerate().map(|(index, argument)| {
            match (&argument[..], self.leading, index) {
                ([TokenTree::Ident(key), equals, value @ ..], ..)
                    if is_punct(Some(equals), '=') =>
                {
                    // `crate` is a keyword, which no constant can be named.
                    let name = (key != "crate").then(|| quote!({ use __keys::{#key}; }));
                    let value = (key != "crate").then(|| self.value(&key.to_string(), value, rt));
                    quote!(#name #value)
                }
                (_, Leading::Type, 0) | (_, Leading::Types, _) => quote!(let _: (#(#argument)*);),
                (_, Leading::Values, _) => quote!(let _ = (#(#argument)*);),
                _ => quote!({ use __keys::{#(#argument)*}; }),
            }
        });
        let keys = self.keys.iter().map(|key| Ident::new(key, Span::call_site()));
        quote!({
            #(#arguments)*
            #[allow(non_upper_case_globals)]
            mod __keys { #(pub const #keys: () = ();)* }
        })
    }

    /// A statement that gives `value` its type, which a closure's parameters need.
    fn value(&self, key: &str, value: &[TokenTree], rt: &TokenStream) -> TokenStream {
        match (value, &self.builder) {
            // A tuple, since the elements may differ in type.
            ([TokenTree::Group(list)], _) if list.delimiter() == Delimiter::Bracket => {
                let elements = list.stream();
                quote!(let _ = (#elements);)
            }
            ([bar, rest @ ..], _) if key == "derive" && is_punct(Some(bar), '|') => {
                let parameters = rest.split(|token| is_punct(Some(token), '|')).next();
                let floats = parameters.unwrap_or_default().split(|it| is_punct(Some(it), ','));
                let floats = floats.filter(|name| !name.is_empty()).map(|_| quote!(f32));
                quote!(let _: fn(#(#floats),*) -> f32 = (#(#value)*);)
            }
            (_, Some((builder, methods))) if methods.contains(&key) => {
                let [builder, method] = [builder, key].map(|it| Ident::new(it, Span::call_site()));
                quote!(let _ = |__built: #rt::__private::#builder| __built.#method(#(#value)*);)
            }
            _ => quote!(let _ = (#(#value)*);),
        }
    }
}

/// An item that repeats `args`, and the arguments of each attribute within `item` that is named
/// as `helper` says.
pub(crate) fn hints(
    args: &TokenStream,
    own: &Vocabulary,
    item: &TokenStream,
    helper: Option<(&str, Vocabulary)>,
) -> TokenStream {
    let renamed = split(args.clone()).into_iter().find(|it| is_word(it.first(), "crate"));
    let rt = renamed.map_or(quote!(::prowess), |path| path.into_iter().skip(2).collect());
    let mut words = item.clone().into_iter();
    words.find(|word| ["struct", "enum"].iter().any(|kind| is_word(Some(word), kind)));
    let owner = words.next();
    let resolve = |args| match &owner {
        Some(TokenTree::Ident(owner)) => resolve_self(args, owner),
        _ => args,
    };
    let mut code = own.repeat(resolve(args.clone()), &rt);
    if let Some((name, vocabulary)) = helper {
        find_helpers(item.clone(), name, &mut |cfgs, args| {
            let repeated = vocabulary.repeat(resolve(args), &rt);
            code.extend(quote!(#(# #cfgs)* #repeated));
        });
    }
    // Code that `cfg` removes must still parse, unless it is a macro's input.
    quote! {
        #[allow(unexpected_cfgs)]
        const _: () = {
            #[cfg(rust_analyzer)]
            fn __hints() {
                macro_rules! __code { ($($token:tt)*) => { $($token)* } }
                __code! { #code }
            }
        };
    }
}

/// Calls `found` with the arguments of each attribute called `name`, and the `cfg`s beside it.
fn find_helpers(tokens: TokenStream, name: &str, found: &mut impl FnMut(&[&Group], TokenStream)) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        let mut attributes = Vec::new();
        while let [hash, TokenTree::Group(attribute), after @ ..] = rest
            && is_punct(Some(hash), '#')
        {
            attributes.push(attribute);
            rest = after;
        }
        let called = |name: &'_ str| -> Vec<&Group> {
            let is_called = |it: &&Group| is_word(it.stream().into_iter().next().as_ref(), name);
            attributes.iter().copied().filter(is_called).collect()
        };
        for attribute in called(name) {
            if let Some(TokenTree::Group(args)) = attribute.stream().into_iter().nth(1) {
                found(&called("cfg"), args.stream());
            }
        }
        if let Some(TokenTree::Group(group)) = rest.split_off_first() {
            find_helpers(group.stream(), name, found);
        }
    }
}

/// Splits at each comma, except in a closure's parameters or a turbofish. The last part may be empty.
fn split(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut parts, mut part) = (Vec::new(), Vec::<TokenTree>::new());
    let (mut in_parameters, mut angles) = (false, 0_usize);
    for token in tokens {
        let is = |symbol| is_punct(Some(&token), symbol);
        if is(',') && !in_parameters && angles == 0 {
            parts.push(std::mem::take(&mut part));
            continue;
        }
        if is('|') {
            in_parameters = !in_parameters && is_punct(part.last(), '=');
        } else if is('<') && (angles > 0 || is_punct(part.last(), ':')) {
            angles += 1;
        } else if is('>') {
            angles = angles.saturating_sub(1);
        }
        part.push(token);
    }
    parts.push(part);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{declare, init, tags};

    type Hints = fn(&TokenStream, &TokenStream) -> TokenStream;

    /// The code just before the cursor, `@`, which must be the same with a marker there as without.
    #[track_caller]
    fn before_cursor(hints: Hints, args: &str, item: &str) -> (String, String) {
        let [typed, marked] = ["", "MARK"].map(|marker| {
            let [args, item] = [args, item].map(|text| text.replace('@', marker).parse().unwrap());
            hints(&args, &item).to_string().replace(' ', "")
        });
        let (before, _) = marked.split_once("MARK").expect("the marker is repeated");
        assert!(typed.starts_with(before), "{typed}\n{before}");
        (before.to_owned(), typed)
    }

    #[test]
    fn a_half_typed_value_is_repeated_in_place() {
        let cases: &[(Hints, &str, &str, &str)] = &[
            (declare::ability_hints, "input = t::Input::@, x", "struct S;", ".input(t::Input::"),
            (declare::ability_hints, "input = t::Da@", "struct S;", ".input(t::Da"),
            (declare::ability_hints, "tags = [A, t::@]", "struct S;", "=(A,t::"),
            (declare::effect_hints, "modifiers = [add(V::@, 1.0)]", "struct S;", "(add(V::"),
            (declare::effect_hints, "duration = Self::@", "struct S;", "=(S::"),
            (declare::effect_hints, "chance = f::<A, B>(x.@)", "struct S;", "=(f::<A,B>(x."),
            (declare::data_hints, "", "enum S { A { #[field(default = M::@)] m: M } }", "=(M::"),
            (
                declare::attributes_hints,
                "",
                "struct S { #[attribute(derive = |a, b| b.@)] c: f32 }",
                "fn(f32,f32)->f32=(|a,b|b.",
            ),
            (init::feature_hints, "In@", "struct S;", "_:(In"),
            (init::feature_hints, "Init, waits = [Init::A.@]", "struct S;", "=(Init::A."),
            (init::group_hints, "A, m::@", "struct S;", "_:(m::"),
            (tags::tagged_hints, "t::@", "enum S {}", "=(t::"),
            (tags::tagged_hints, "", "enum S { #[tag(t::@)] A }", "=(t::"),
        ];
        for &(hints, args, item, end) in cases {
            let (before, _) = before_cursor(hints, args, item);
            assert!(before.ends_with(end), "{before}");
        }
    }

    #[test]
    fn a_half_typed_key_is_looked_up_among_the_keys() {
        let cases: &[(Hints, &str, &str, &str)] = &[
            (declare::ability_hints, "range = 1.0, @", "struct S;", "cooldown"),
            (declare::ability_hints, "", "struct S { #[field(@)] a: u8 }", "default"),
            (declare::effect_hints, "@, infinite", "struct S;", "period"),
            (declare::attributes_hints, "", "struct S { #[attribute(@)] a: f32 }", "min"),
            (declare::data_hints, "@", "struct S;", "renamed_from"),
            (init::states_hints, "@", "enum S {}", "name"),
            (init::feature_hints, "Init, @", "struct S;", "waits"),
            (tags::table_hints, "@", "mod t {}", "file"),
            (tags::table_hints, "", "mod t { enum A { #[tag(@)] B } }", "renamed_from"),
        ];
        for &(hints, args, item, key) in cases {
            let (before, all) = before_cursor(hints, args, item);
            assert!(before.ends_with("use__keys::{"), "{before}");
            assert!(all.contains(&format!("const{key}:")), "{all}");
        }
    }
}
