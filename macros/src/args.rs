//! The argument list that every attribute macro takes: `Value, flag, key = expression`.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, ExprArray, Ident, Lit, LitStr, Path, Token, parse_quote};

use crate::report::{Report, nearest};
use crate::unreal;

/// A macro's arguments. Each accessor takes its argument out and checks its form.
#[derive(Default)]
pub(crate) struct Args {
    /// The arguments that are neither a flag nor `key = value`.
    pub(crate) positional: Vec<Expr>,
    /// Each has its key as text too, since a token is slow to compare.
    named: Vec<(String, Ident, Option<Expr>)>,
    /// Whether an argument did not parse, so that it and those after it seem absent.
    pub(crate) is_cut_short: bool,
}

impl Args {
    /// Parses a list that holds only `known` keys and flags, and `crate = path`.
    pub(crate) fn parse(tokens: TokenStream, known: &[&str], report: &mut Report) -> Self {
        Self::parse_with_positional(tokens, 0, known, report)
    }

    /// As [`Self::parse`], but up to `most` values may come before the first key or flag.
    pub(crate) fn parse_with_positional(
        tokens: TokenStream,
        most: usize,
        known: &[&str],
        report: &mut Report,
    ) -> Self {
        let mut args = Self::default();
        let parser = |input: ParseStream<'_>| {
            while !input.is_empty() {
                let keyed = input.peek(Ident::peek_any) && input.peek2(Token![=]);
                if !keyed && args.named.is_empty() && args.positional.len() < most {
                    args.positional.push(input.parse()?);
                } else {
                    let key = input.call(Ident::parse_any)?;
                    let equals: Option<Token![=]> = input.parse()?;
                    let value = equals.map(|_| input.parse()).transpose()?;
                    args.add(key, value, known, report);
                }
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        let parsed = parser.parse2(tokens);
        args.is_cut_short = report.check(parsed).is_none();
        args
    }

    fn add(&mut self, key: Ident, value: Option<Expr>, known: &[&str], report: &mut Report) {
        let name = key.to_string();
        if name != "crate" && !known.contains(&name.as_str()) {
            report.error(key, format!("unknown argument `{name}`; {}", cure(&name, known)));
        } else if self.key(&name).is_some() {
            report.error(key, format!("`{name}` is given twice; keep one"));
        } else {
            self.named.push((name, key, value));
        }
    }

    /// The key's token, if the argument is there and not yet taken.
    pub(crate) fn key(&self, name: &str) -> Option<&Ident> {
        self.named.iter().find(|(text, ..)| text == name).map(|(_, key, _)| key)
    }

    fn take(&mut self, name: &str) -> Option<(Ident, Option<Expr>)> {
        let position = self.named.iter().position(|(text, ..)| text == name)?;
        let (_, key, value) = self.named.remove(position);
        Some((key, value))
    }

    pub(crate) fn flag(&mut self, name: &str, report: &mut Report) -> Option<Ident> {
        let (key, value) = self.take(name)?;
        if let Some(value) = value {
            report.error(value, format!("`{name}` takes no value; write `{name}` alone"));
        }
        Some(key)
    }

    pub(crate) fn value(&mut self, name: &str, report: &mut Report) -> Option<Expr> {
        self.entry(name, report).map(|(_, value)| value)
    }

    /// As [`Self::value`], with the key's token.
    pub(crate) fn entry(&mut self, name: &str, report: &mut Report) -> Option<(Ident, Expr)> {
        let (key, value) = self.take(name)?;
        if value.is_none() {
            report.error(&key, format!("`{name}` needs a value; write `{name} = …`"));
        }
        Some((key, value?))
    }

    /// The elements of `name = [a, b]`.
    pub(crate) fn list(&mut self, name: &str, report: &mut Report) -> Vec<Expr> {
        let Some((key, value)) = self.entry(name, report) else { return Vec::new() };
        match ungroup(value) {
            Expr::Array(array) => {
                refuse_empty(&array, &key, report);
                array.elems.into_iter().collect()
            }
            other => {
                report.error(other, format!("`{name}` is a list; write `{name} = […]`"));
                Vec::new()
            }
        }
    }

    pub(crate) fn string(&mut self, name: &str, report: &mut Report) -> Option<LitStr> {
        let value = self.value(name, report)?;
        string_literal(value, name, report)
    }

    /// The elements of `name = ["a", "b"]`.
    pub(crate) fn strings(&mut self, name: &str, report: &mut Report) -> Vec<LitStr> {
        let values = self.list(name, report).into_iter();
        values.filter_map(|value| string_literal(value, name, report)).collect()
    }

    /// Refuses `crate = path` in the attribute of a field or a tag.
    pub(crate) fn refuse_runtime(&self, report: &mut Report) {
        if let Some(key) = self.key("crate") {
            report.error(key, "`crate` is for the whole item; move it to the item's own macro");
        }
    }

    /// The path of the runtime crate: `::prowess`, unless `crate = path` renames it.
    pub(crate) fn runtime(&mut self, report: &mut Report) -> Path {
        match self.value("crate", report).map(ungroup) {
            Some(Expr::Path(path)) => return path.path,
            Some(other) => report.error(other, "expected a path, as in `crate = ::prowess`"),
            None => {}
        }
        parse_quote!(::prowess)
    }
}

pub(crate) fn refuse_empty(list: &ExprArray, key: &Ident, report: &mut Report) {
    if is_written_empty(list, key) {
        report.error(list, format!("`{key}` lists nothing; remove it"));
    }
}

/// Whether the source says `key = []` or `key(&[])`. Where `macro_rules!` came to that, by a
/// repetition or by joining a key and a list from two places, there is nothing to remove.
pub(crate) fn is_written_empty(list: &ExprArray, key: &Ident) -> bool {
    let brackets = list.bracket_token.span.join();
    let is_written = |text: String| text.starts_with('[') && !text.contains('$');
    list.elems.is_empty() && brackets.source_text().is_some_and(is_written) && {
        let (key, list) = (key.span().unwrap().end(), brackets.unwrap());
        let gap = list.column().checked_sub(key.column());
        (key.file(), key.line()) == (list.file(), list.line())
            && gap.is_some_and(|gap| gap <= " = ".len())
    }
}

/// What to do about the unknown argument `name`.
fn cure(name: &str, known: &[&str]) -> String {
    if let Some(ours) = unreal::counterpart(name, known) {
        return format!("that is Unreal's name, so write `{ours}`");
    }
    match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "remove it".to_owned(),
        None => format!("expected one of `{}`", known.join("`, `")),
    }
}

/// Looks through the invisible group that `macro_rules!` wraps around a fragment.
pub(crate) fn ungroup(expr: Expr) -> Expr {
    match expr {
        Expr::Group(group) => ungroup(*group.expr),
        other => other,
    }
}

pub(crate) fn string_literal(value: Expr, key: &str, report: &mut Report) -> Option<LitStr> {
    match ungroup(value) {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text),
        other => {
            report.error(other, format!("`{key}` takes a string; put it in quotes"));
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::{Delimiter, Group};
    use quote::{ToTokens, quote};

    use super::*;

    const KNOWN: &[&str] = &["cooldown", "grants", "name", "retrigger"];

    fn text(code: impl ToTokens) -> String {
        code.to_token_stream().to_string().replace(' ', "")
    }

    /// The errors of parsing `tokens` and then reading them.
    fn errors(tokens: TokenStream, read: impl FnOnce(&mut Args, &mut Report)) -> Vec<String> {
        let mut report = Report::default();
        read(&mut Args::parse(tokens, KNOWN, &mut report), &mut report);
        report.messages()
    }

    #[test]
    fn arguments_come_in_any_order_and_each_is_taken_once() {
        let tokens = quote!(grants = [A, b::C], retrigger, name = "Zap", cooldown = f(1, 2),);
        let errors = errors(tokens, |args, report| {
            assert_eq!(text(args.value("cooldown", report)), "f(1,2)");
            assert_eq!(args.string("name", report).unwrap().value(), "Zap");
            assert_eq!(
                args.list("grants", report).iter().map(text).collect::<Vec<_>>(),
                ["A", "b::C"]
            );
            assert!(args.flag("retrigger", report).is_some());
            assert!(args.flag("retrigger", report).is_none());
        });
        assert_eq!(errors, [""; 0]);
    }

    #[test]
    fn positional_values_stand_only_before_the_first_key_and_up_to_the_limit() {
        for (tokens, most, positional, refused) in [
            (quote!(a::B, C, name = "D"), 2, "a::BC", 0),
            (quote!(A, B), 1, "A", 1),
            (quote!(name = "D", A), 1, "", 1),
        ] {
            let mut report = Report::default();
            let args = Args::parse_with_positional(tokens, most, KNOWN, &mut report);
            assert_eq!(args.positional.iter().map(text).collect::<String>(), positional);
            assert_eq!(report.messages().len(), refused);
        }
    }

    #[test]
    fn an_unknown_argument_gets_unreals_counterpart_or_the_nearest_or_the_list() {
        let tokens = quote!(activation_owned_tags = [A], colodown = 1, asset_tags = [A]);
        assert_eq!(
            errors(tokens, |_, _| {}),
            [
                "unknown argument `activation_owned_tags`; that is Unreal's name, so write `grants = […]`",
                "unknown argument `colodown`; did you mean `cooldown`?",
                "unknown argument `asset_tags`; expected one of `cooldown`, `grants`, `name`, `retrigger`",
            ]
        );
        assert_eq!(cure("anything", &[]), "remove it");
    }

    #[test]
    fn an_argument_given_twice_is_refused_and_the_first_counts() {
        let errors = errors(quote!(cooldown = 1, cooldown = 2), |args, report| {
            assert_eq!(text(args.value("cooldown", report)), "1");
        });
        assert_eq!(errors, ["`cooldown` is given twice; keep one"]);
    }

    #[test]
    fn each_argument_of_the_wrong_form_gets_one_error_with_the_right_form() {
        let tokens = quote!(retrigger = true, cooldown, grants = A, name = Zap, crate = "gas");
        let errors = errors(tokens, |args, report| {
            assert!(args.flag("retrigger", report).is_some());
            assert!(args.value("cooldown", report).is_none());
            assert!(args.list("grants", report).is_empty());
            assert!(args.string("name", report).is_none());
            assert_eq!(text(args.runtime(report)), "::prowess");
        });
        assert_eq!(
            errors,
            [
                "`retrigger` takes no value; write `retrigger` alone",
                "`cooldown` needs a value; write `cooldown = …`",
                "`grants` is a list; write `grants = […]`",
                "`name` takes a string; put it in quotes",
                "expected a path, as in `crate = ::prowess`",
            ]
        );
    }

    #[test]
    fn a_syntax_error_keeps_the_arguments_before_it() {
        let errors = errors(quote!(retrigger, cooldown = , name = "Zap"), |args, _| {
            assert!(
                args.is_cut_short && args.key("retrigger").is_some() && args.key("name").is_none()
            );
        });
        assert_eq!(errors.len(), 1);
    }

    #[test]
    fn a_fragment_of_macro_rules_reads_as_what_it_holds() {
        let [list, name, path] = [quote!([A]), quote!("Zap"), quote!(game::gas)]
            .map(|fragment| Group::new(Delimiter::None, fragment));
        let errors = errors(quote!(grants = #list, name = #name, crate = #path), |args, report| {
            assert_eq!(args.list("grants", report).len(), 1);
            assert_eq!(args.string("name", report).unwrap().value(), "Zap");
            assert_eq!(text(args.runtime(report)), "game::gas");
        });
        assert_eq!(errors, [""; 0]);
    }
}
