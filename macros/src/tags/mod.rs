//! `#[gameplay_tags]`, `tag!` and `#[tagged]`.

mod by_name;
mod expand;
mod import;
mod naming;
mod parse;
mod tagged;
mod tree;

use proc_macro2::TokenStream;
use syn::Item;

pub(crate) use by_name::by_name;
pub(crate) use tagged::{tagged, tagged_hints};

use crate::args::Args;
use crate::editor::{self, Vocabulary};
use crate::report::Report;

const KEYS: &[&str] = &["file"];

pub(crate) fn table_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(args, &Vocabulary::of(KEYS), item, Some(("tag", Vocabulary::of(parse::TAG_KEYS))))
}

pub(crate) fn table(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let mut args = Args::parse(args, KEYS, &mut report);
    let rt = args.runtime(&mut report);
    let mut module = match syn::parse2(item.clone()) {
        Ok(Item::Mod(module)) if module.content.is_some() => module,
        _ => {
            let message = "`#[gameplay_tags]` goes on an inline module, as in `mod tags { … }`";
            report.push(syn::Error::new(proc_macro2::Span::call_site(), message));
            return report.beside(item);
        }
    };
    let items = module.content.take().map(|(_, items)| items).unwrap_or_default();
    let mut table = parse::table(items, &mut report);
    if let Some((key, files)) = args.entry("file", &mut report) {
        import::files(files, &key, &mut table, &mut report);
    }
    table.link_redirects();
    naming::name_children(&mut table.root);
    expand::module(&rt, &module, &table, report)
}
