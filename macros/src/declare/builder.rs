//! Turns a macro's arguments into calls of the builder methods of the same names.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{DeriveInput, Expr, Ident, Path};

use super::amount::{self, Owner};
use super::rule::{self, Rule};
use super::{chain, shape};
use crate::args::Args;
use crate::editor::Vocabulary;
use crate::naming::Naming;
use crate::report::Report;
use crate::tokens::{generated_at, resolve_self};

/// How an argument is written.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// `name`
    Flag,
    /// `name`, where the method takes the declared type as its type argument.
    TypeFlag,
    /// `name = value`
    One(Kind),
    /// `name = [a, b]`
    List(Kind),
}

/// What a value becomes on its way to the builder.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Plain,
    /// It has several forms, and this method of `Convert` takes any of them.
    Converted(&'static str),
    /// An effect, made on demand.
    FollowUp,
    /// An ability, made on demand.
    Grant,
    /// A function of the declared type that intercepts.
    Hook,
}

pub(super) const VALUE: Form = Form::One(Kind::Plain);
pub(super) const LIST: Form = Form::List(Kind::Plain);
pub(super) const TIMING: Form = Form::One(Kind::Converted("timing"));
pub(super) const MAGNITUDE: Form = Form::One(Kind::Converted("magnitude"));

/// All that a macro accepts.
pub(super) struct Grammar {
    /// The arguments that are builder methods.
    pub(super) methods: &'static [(&'static str, Form)],
    /// The arguments that the macro handles itself.
    pub(super) others: &'static [&'static str],
    pub(super) rules: &'static [Rule],
}

/// What the arguments of a declared type come to.
pub(super) struct Header {
    pub(super) rt: Path,
    pub(super) naming: Naming,
    pub(super) calls: Vec<Call>,
}

impl Grammar {
    pub(super) fn keys(&self) -> Vec<&'static str> {
        self.others.iter().copied().chain(self.methods.iter().map(|&(name, _)| name)).collect()
    }

    /// What an editor offers. `builder` is the type that has the methods.
    pub(super) fn vocabulary(&self, builder: &'static str) -> Vocabulary {
        let plain = self.methods.iter().filter(|(_, form)| matches!(form, Form::One(Kind::Plain)));
        let builder = Some((builder, plain.map(|&(name, _)| name).collect()));
        Vocabulary { builder, ..Vocabulary::of(&self.keys()) }
    }

    /// Reads all the arguments of a macro that is put on `item`, whose fields `amounts` are
    /// also magnitudes.
    pub(super) fn header(
        &self,
        tokens: TokenStream,
        item: &DeriveInput,
        amounts: &[Ident],
        report: &mut Report,
    ) -> Header {
        let shape = shape::of(&tokens, item);
        let mut args = self.parse(tokens, &item.ident, report);
        let rt = args.runtime(report);
        let naming = Naming::take(&mut args, &item.ident, report).with_shape(&shape);
        let calls = self.calls(&mut args, Owner { name: &item.ident, amounts }, &rt, report);
        Header { rt, naming, calls }
    }

    /// Parses the arguments of the type `owner`, and checks them against each other.
    pub(super) fn parse(&self, tokens: TokenStream, owner: &Ident, report: &mut Report) -> Args {
        let args = Args::parse(resolve_self(tokens, owner), &self.keys(), report);
        // An argument that was misspelt would look absent, and break a rule too.
        if report.is_clean() {
            rule::check(self.rules, &args, report);
        }
        args
    }

    /// The call for each argument that is given.
    pub(super) fn calls(
        &self,
        args: &mut Args,
        owner: Owner<'_>,
        rt: &Path,
        report: &mut Report,
    ) -> Vec<Call> {
        let call = |&(name, form): &(&str, Form)| {
            let key = args.key(name)?.clone();
            let (tokens, end) = match form {
                Form::Flag => args.flag(name, report).map(|_| (quote!(.#key()), key.span()))?,
                Form::TypeFlag => args.flag(name, report).map(|_| {
                    let mut owner = owner.name.clone();
                    owner.set_span(key.span());
                    (quote!(.#key::<#owner>()), key.span())
                })?,
                Form::One(kind) => {
                    let value = args.value(name, report)?;
                    let end = ends(&value).1;
                    let value = kind.convert(value, owner, rt, report)?;
                    (quote!(.#key(#value)), end)
                }
                Form::List(kind) => {
                    let values = args.list(name, report);
                    let end = values.last().map_or(key.span(), |last| ends(last).1);
                    let values = values
                        .into_iter()
                        .filter_map(|value| kind.convert(value, owner, rt, report));
                    (quote!(.#key(&[#(#values),*])), end)
                }
            };
            Some(Call { tokens, key, end })
        };
        self.methods.iter().filter_map(call).collect()
    }
}

/// `.method(value)`, and the extent of the argument that it came from.
pub(super) struct Call {
    pub(super) tokens: TokenStream,
    pub(super) key: Ident,
    pub(super) end: Span,
}

impl ToTokens for Call {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

/// A static called `__DEFINITION`, of the type `builder`, made by `new(arguments)` and `calls`.
///
/// `cargo check` evaluates a static, and reports a failure once. The builder's `check` follows
/// every call, so that the error underlines the argument that made the definition unsound.
pub(super) fn definition(
    builder: TokenStream,
    arguments: TokenStream,
    calls: &[Call],
    report: &Report,
) -> TokenStream {
    let new = quote!(__Builder::new(#arguments));
    let value = if report.is_clean() {
        let checked = calls.iter().fold(new, |built, call| {
            let check = quote_spanned!(call.key.span()=> __Builder::check);
            if call.key == "manual_commit" {
                // The one argument that is checked against the ability's code.
                return quote_spanned!(call.end=> __Builder::committed_by(#built #call, &__CODE));
            }
            quote_spanned!(call.end=> #check(#built #call))
        });
        quote!(#checked.finish())
    } else {
        // With an argument left out, the rest prove nothing.
        quote!(#new #(#calls)*)
    };
    quote! {
        type __Builder = #builder;
        static __DEFINITION: __Builder = #value;
    }
}

impl Kind {
    fn convert(
        self,
        value: Expr,
        owner: Owner<'_>,
        rt: &Path,
        report: &mut Report,
    ) -> Option<TokenStream> {
        let (start, end) = ends(&value);
        // Effects and abilities that are made on demand are the game's own code.
        if matches!(self, Self::Plain | Self::Converted(_) | Self::Hook) {
            chain::check(&value, report);
        }
        Some(match self {
            Self::Plain => value.into_token_stream(),
            Self::Converted(method) => {
                amount::check(&value, method, owner, report)?;
                let method = Ident::new(method, start);
                quote!(#rt::__private::Convert(#value).#method())
            }
            Self::Hook => {
                let owner = owner.name;
                quote_spanned!(generated_at(end)=> #rt::__private::AnyInterceptor::typed::<#owner, _>(&#value).__erase())
            }
            Self::FollowUp => on_demand(quote!(#rt::effect::EffectSpec::new), &value, end),
            Self::Grant => on_demand(quote!(#rt::__private::erase_grant), &value, end),
        })
    }
}

fn on_demand(function: TokenStream, value: &Expr, place: Span) -> TokenStream {
    quote_spanned!(generated_at(place)=> &|| #function(#value))
}

/// The places of the first and the last token.
fn ends(tokens: impl ToTokens) -> (Span, Span) {
    let mut spans = tokens.into_token_stream().into_iter().map(|token| token.span());
    let start = spans.next().unwrap_or_else(Span::call_site);
    (start, spans.last().unwrap_or(start))
}
