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
    named: Vec<(Ident, Option<Expr>)>,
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
            self.named.push((key, value));
        }
    }

    /// The key's token, if the argument is there and not yet taken.
    pub(crate) fn key(&self, name: &str) -> Option<&Ident> {
        self.named.iter().map(|(key, _)| key).find(|key| *key == name)
    }

    fn take(&mut self, name: &str) -> Option<(Ident, Option<Expr>)> {
        let position = self.named.iter().position(|(key, _)| key == name)?;
        Some(self.named.remove(position))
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
