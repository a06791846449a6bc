//! Writes a table's modules and constants. A parent is both a `const` and a `mod`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{AttrStyle, Attribute, Ident, ItemMod, Path, Token};

use super::naming::old_name_marker;
use super::tree::{Meaning, Node, Table};
use crate::report::Report;

pub(super) fn module(rt: &Path, module: &ItemMod, table: &Table, report: Report) -> TokenStream {
    let ItemMod { attrs, vis, mod_token, ident, .. } = module;
    let (outer, inner): (Vec<_>, Vec<_>) =
        attrs.iter().partition(|attr| matches!(attr.style, AttrStyle::Outer));
    let first = rt.segments.first().map(|segment| &segment.ident);
    let rt = match first {
        Some(first) if first == "super" => quote!(super::#rt),
        Some(first) if first == "self" => {
            let rest = rt.segments.iter().skip(1);
            quote!(super #(::#rest)*)
        }
        _ => rt.to_token_stream(),
    };

    let mut writer = Writer { root: &table.root, way: Vec::new(), rows: Vec::new() };
    let constants = writer.contents(&table.root);
    // A broken table is left out, so that `tag!` adds no errors about what it lacks.
    let listing = report.is_clean().then(|| listing(writer.rows, table));
    let markers = table.redirects.values().map(|(old, new)| {
        let marker = old_name_marker(old, Span::call_site());
        let note = renamed(old, new);
        quote!(#[deprecated = #note] pub const #marker: () = ();)
    });
    let warnings = table.warnings.iter().map(|(span, message)| warning(*span, message));
    let sources = &table.sources;
    // Inside the module, an error also keeps rustc from reporting each name that is missing there.
    let contents = report.beside(quote! {
        use #rt as __rt;
        #constants
        #listing
        #[doc(hidden)]
        pub mod __renamed { pub type Tag = super::__rt::tag::Tag; #(#markers)* }
        #(#warnings)*
        #(const _: &[::core::primitive::u8] = ::core::include_bytes!(#sources);)*
    });
    quote! {
        #(#outer)*
        #[allow(non_upper_case_globals, non_snake_case, dead_code, unreachable_pub)]
        #[allow(clippy::module_inception, rustdoc::bare_urls)]
        #vis #mod_token #ident { #(#inner)* #contents }
    }
}

/// A tag's line in `TABLE`.
struct Row<'a> {
    node: &'a Node,
    cfgs: TokenStream,
    path: TokenStream,
}

fn listing(mut rows: Vec<Row<'_>>, table: &Table) -> TokenStream {
    // The order that `TagTable::get` bisects.
    rows.sort_by_cached_key(|row| row.node.name.to_ascii_lowercase());
    let tags = rows.iter().map(|Row { cfgs, path, .. }| quote!(#cfgs #path));
    let commented = rows.iter().rposition(|row| !row.node.comment.is_empty()).map_or(0, |n| n + 1);
    let comments = rows[..commented].iter().map(|Row { node, cfgs, .. }| {
        let comment = &node.comment;
        quote!(#cfgs #comment)
    });
    let redirects = table.redirects.values().map(|(old, new)| quote!((#old, #new)));
    let deprecates = rows.iter().any(|row| attributes(row.node, "deprecated").next().is_some());
    let allow = deprecates.then(|| quote!(#[allow(deprecated)]));
    quote! {
        /// Every tag of this module.
        #allow
        pub const TABLE: __rt::tag::TagTable = __rt::tag::TagTable::__new(
            ::core::module_path!(), &[#(#tags),*], &[#(#comments),*], &[#(#redirects),*],
        );
        __rt::__private::inventory::submit! { __rt::__private::TagRegistration(self::TABLE) }
    }
}

struct Writer<'a> {
    root: &'a Node,
    /// From the root's child down to the node being written.
    way: Vec<&'a Node>,
    rows: Vec<Row<'a>>,
}

impl<'a> Writer<'a> {
    fn contents(&mut self, parent: &'a Node) -> TokenStream {
        let mut items: TokenStream = parent.strays.iter().map(ToTokens::to_token_stream).collect();
        for (ident, names) in &parent.ambiguous {
            let note = format!("this could be `{}`; use `tag!`", names.join("` or `"));
            items.extend(quote! {
                #[doc(hidden)]
                #[deprecated = #note]
                pub const #ident: __rt::__private::AmbiguousTag = __rt::__private::AmbiguousTag;
            });
        }
        for node in parent.children.values() {
            self.way.push(node);
            items.extend(self.constant(node, parent));
            if !node.children.is_empty() || !node.strays.is_empty() {
                let (ident, cfgs) = (ident(node), attributes(node, "cfg"));
                let doc = format!("The tags under {}.", inert(&node.name));
                let contents = self.contents(node);
                items.extend(quote! {
                    #(#cfgs)* #[doc = #doc] pub mod #ident { use super::__rt; #contents }
                });
            }
            self.way.pop();
        }
        items
    }

    fn constant(&mut self, node: &'a Node, parent: &Node) -> TokenStream {
        let Node { name, attrs, .. } = node;
        let value = match &node.meaning {
            Meaning::Nothing => return TokenStream::new(),
            Meaning::Renamed(new) => return self.alias(node, new),
            Meaning::Tag => match &parent.ident {
                Some(parent) => quote!(__rt::__private::TagNode::child(#name, super::#parent)),
                None => quote!(__rt::__private::TagNode::new(#name, ::core::option::Option::None)),
            },
        };
        self.rows.push(Row { node, cfgs: cfgs(&self.way), path: path(&self.way) });
        let doc = attributes(node, "doc").next().is_none().then(|| {
            let doc = inert(if node.comment.is_empty() { name } else { &node.comment });
            quote!(#[doc = #doc])
        });
        let allow = attributes(parent, "deprecated").next().map(|_| quote!(#[allow(deprecated)]));
        let ident = ident(node);
        // The item starts and ends at the user's token, so that errors and editors point there.
        let (start, end) = (quote_spanned!(ident.span()=> pub const), Token![;](ident.span()));
        let tag = Ident::new("Tag", ident.span());
        quote!(#doc #(#attrs)* #allow #start #ident: __rt::tag::#tag = #value.tag() #end)
    }

    fn alias(&self, node: &Node, new: &str) -> TokenStream {
        let target = self.root.way_to_tag(new).expect("only redirects to a tag are linked");
        let (ident, cfgs, path) = (ident(node), cfgs(&target), path(&target));
        let up = self.way[1..].iter().map(|_| quote!(super::));
        let doc = format!("An old name of {}.", inert(new));
        let note = renamed(&node.name, new);
        quote! {
            #cfgs #[doc = #doc] #[deprecated = #note]
            pub const #ident: __rt::tag::Tag = #(#up)* #path;
        }
    }
}

fn ident(node: &Node) -> &Ident {
    node.ident.as_ref().expect("naming has run")
}

fn attributes<'a>(node: &'a Node, name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    node.attrs.iter().filter(move |attr| attr.path().is_ident(name))
}

fn cfgs(way: &[&Node]) -> TokenStream {
    way.iter().flat_map(|node| attributes(node, "cfg")).map(ToTokens::to_token_stream).collect()
}

fn path(way: &[&Node]) -> TokenStream {
    let idents = way.iter().map(|node| ident(node));
    quote!(#(#idents)::*)
}

/// A deprecation note. Rustdoc reads these as Markdown, so the names go in code spans.
fn renamed(old: &str, new: &str) -> String {
    let code = |name: &str| match name.split(|c| c != '`').map(str::len).max() {
        Some(longest @ 1..) => format!("{0} {name} {0}", "`".repeat(longest + 1)),
        _ => format!("`{name}`"),
    };
    format!("{} is now {}", code(old), code(new))
}

/// Stable Rust gives a macro no way to warn but through a deprecated item.
fn warning(span: Span, message: &str) -> TokenStream {
    let trip = Ident::new("tag_file_warning", span);
    let used = quote_spanned!(span=> #trip);
    quote! {
        const _: () = { #[deprecated = #message] const tag_file_warning: () = (); #used };
    }
}

/// Markdown that shows `text` as it is: no link, markup, HTML or doctest.
fn inert(text: &str) -> String {
    let mut markdown = String::new();
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        if !markdown.is_empty() {
            markdown.push_str("\n\n");
        }
        for c in line.chars() {
            let steers_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_ascii_punctuation() {
                markdown.push('\\');
            }
            markdown.push(if c.is_control() || steers_text { ' ' } else { c });
        }
    }
    markdown
}
