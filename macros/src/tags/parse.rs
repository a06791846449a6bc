//! Reads the tags that a module declares in code, and checks them.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{AttrStyle, Attribute, Expr, Fields, Ident, Item, Lit, LitStr, Meta};

use super::naming::RESERVED;
use super::tree::{Meaning, Node, Table};
use crate::args::{Args, refuse_empty, ungroup};
use crate::report::Report;

pub(super) const TAG_KEYS: &[&str] = &["name", "renamed_from"];
const MAX_NAME_BYTES: usize = 1024;
const MAX_DEPTH: usize = 64;

pub(super) fn table(items: Vec<Item>, report: &mut Report) -> Table {
    let mut table = Table::default();
    let mut parser = Parser { report, old_names: Vec::new() };
    parser.items(&mut table.root, items);
    for (old, new) in parser.old_names {
        let name = old.value();
        if let Some(cause) = invalid(&name) {
            report.error(old, format!("{name:?} cannot name a tag: {cause}"));
        } else if table.root.way_to_tag(&name).is_some() {
            report.error(old, format!("`{name}` is still a tag; remove it, or this old name"));
        } else if let Some((_, first)) =
            table.redirects.insert(name.to_ascii_lowercase(), (name.clone(), new))
        {
            report.error(old, format!("`{name}` is already an old name of `{first}`; keep one"));
        }
    }
    table
}

/// The rules of `Tag::create`, worded as cures.
fn invalid(name: &str) -> Option<&'static str> {
    if name.len() > MAX_NAME_BYTES || name.split('.').count() > MAX_DEPTH {
        Some("keep it within 1,024 bytes and 64 segments")
    } else if name.chars().any(|c| c.is_control() || "\"',".contains(c)) {
        Some("leave out quotes, commas and control characters")
    } else if name.split('.').any(|segment| segment.is_empty() || segment.trim() != segment) {
        Some("start and end each segment with something other than a space")
    } else {
        None
    }
}

/// The strings of `key = "a"` or `key = ["a", "b"]`.
pub(super) fn strings(value: Expr, key: &Ident, report: &mut Report) -> Vec<LitStr> {
    match ungroup(value) {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => vec![text],
        Expr::Array(list) => {
            refuse_empty(&list, key, report);
            list.elems.into_iter().flat_map(|e| strings(e, key, report)).collect()
        }
        other => {
            report.error(other, format!("`{key}` takes a string or a list of them; add quotes"));
            Vec::new()
        }
    }
}

/// Takes out every `#[tag…]`, and returns the first.
pub(super) fn take_tag_attribute(
    attrs: &mut Vec<Attribute>,
    report: &mut Report,
) -> Option<Attribute> {
    let mut found = attrs.extract_if(.., |attr| attr.path().is_ident("tag"));
    let first = found.next();
    found.for_each(|again| report.error(again, "`#[tag]` is given twice; keep one"));
    first
}

fn comment(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match ungroup(doc.value.clone()) {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    });
    lines.map(|line| line.trim().to_owned()).collect::<Vec<_>>().join("\n").trim().to_owned()
}

struct Parser<'a> {
    report: &'a mut Report,
    /// Each `renamed_from` with its tag's name.
    old_names: Vec<(LitStr, String)>,
}

impl Parser<'_> {
    fn items(&mut self, parent: &mut Node, items: Vec<Item>) {
        for item in items {
            match item {
                Item::Mod(module) => {
                    if module.content.is_none() {
                        let cure = format!("write `mod {} {{}}`", module.ident);
                        self.report.error(&module, format!("a tag needs its braces; {cure}"));
                    }
                    let node = self.declare(parent, module.ident, module.attrs);
                    self.items(node, module.content.map(|(_, items)| items).unwrap_or_default());
                }
                Item::Enum(leaves) => {
                    self.refuse_data(&leaves.generics);
                    let node = self.declare(parent, leaves.ident, leaves.attrs);
                    for leaf in leaves.variants {
                        self.refuse_data(&leaf.fields);
                        self.refuse_data(leaf.discriminant.map(|(_, value)| value));
                        self.declare(node, leaf.ident, leaf.attrs);
                    }
                }
                Item::Struct(leaf) if matches!(leaf.fields, Fields::Unit) => {
                    self.refuse_data(&leaf.generics);
                    self.declare(parent, leaf.ident, leaf.attrs);
                }
                other => {
                    let cure = "write `mod Name {}` or `enum Name { … }`, or move this out";
                    self.report.error(&other, format!("a tag table holds only tags; {cure}"));
                    parent.strays.push(other);
                }
            }
        }
    }

    fn refuse_data(&mut self, data: impl ToTokens) {
        if !data.to_token_stream().is_empty() {
            self.report.error(data, "a tag is only a name; remove this");
        }
    }

    /// The segment that `#[tag(name = "…")]` gives, and the old names.
    fn options(&mut self, attrs: &mut Vec<Attribute>) -> (Option<LitStr>, Vec<LitStr>) {
        let attr = take_tag_attribute(attrs, self.report);
        let list = attr.as_ref().and_then(|attr| self.report.check(attr.meta.require_list()));
        let tokens = list.map(|list| list.tokens.clone()).unwrap_or_default();
        let mut args = Args::parse(tokens, TAG_KEYS, self.report);
        args.refuse_runtime(self.report);
        let old = args.entry("renamed_from", self.report);
        let old = old.map(|(key, old)| strings(old, &key, self.report)).unwrap_or_default();
        (args.string("name", self.report), old)
    }

    fn declare<'n>(
        &mut self,
        parent: &'n mut Node,
        mut ident: Ident,
        mut attrs: Vec<Attribute>,
    ) -> &'n mut Node {
        let (given, old_names) = self.options(&mut attrs);
        let segment = given.as_ref().map_or_else(|| ident.unraw().to_string(), LitStr::value);
        let name = parent.child_name(&segment);
        let culprit = given.map_or_else(|| ident.to_token_stream(), ToTokens::into_token_stream);
        let dotted = segment.contains('.').then_some("nest a module for each segment");
        // A child of a bad name is not a second mistake.
        let fault =
            invalid(&name).filter(|_| parent.name.is_empty() || invalid(&parent.name).is_none());
        if let Some(cure) = dotted.or(fault) {
            self.report.error(&culprit, format!("{name:?} cannot name a tag: {cure}"));
        }
        if parent.name.is_empty() && RESERVED.iter().any(|reserved| ident.unraw() == reserved) {
            let cure = format!("pick another identifier, with `#[tag(name = \"{segment}\")]`");
            self.report.error(&ident, format!("the table itself uses `{ident}`; {cure}"));
            ident = quote::format_ident!("{ident}_");
        }
        self.old_names.extend(old_names.into_iter().map(|old| (old, name.clone())));

        let mut key = segment.to_ascii_lowercase();
        if let Some(first) = parent.children.get(&key) {
            let message = if first.name == name {
                format!("the tag `{name}` is declared twice; keep one")
            } else {
                format!("`{name}` and `{}` differ only in case; keep one", first.name)
            };
            self.report.error(culprit, message);
            // Both identifiers stay, so that their uses add no errors.
            if first.ident.as_ref() != Some(&ident) {
                key = format!("{key}.{ident}");
            }
        }
        attrs.iter_mut().for_each(|attr| attr.style = AttrStyle::Outer);
        parent.children.entry(key).or_insert_with(|| Node {
            name,
            meaning: Meaning::Tag,
            ident: Some(ident),
            comment: comment(&attrs),
            attrs,
            ..Node::default()
        })
    }
}
