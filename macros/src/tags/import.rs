//! Merges tag files into a table.

use syn::{Expr, Ident};

use super::tree::Table;
use crate::report::Report;

#[cfg(not(feature = "files"))]
pub(super) fn files(value: Expr, _: &Ident, _: &mut Table, report: &mut Report) {
    report
        .error(value, "importing tags needs `features = [\"files\"]` on the `prowess` dependency");
}

#[cfg(feature = "files")]
pub(super) fn files(value: Expr, key: &Ident, table: &mut Table, report: &mut Report) {
    use std::path::{MAIN_SEPARATOR, PathBuf};

    use syn::spanned::Spanned;

    use super::tree::Meaning;

    let crate_root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let prefix = format!("{}{MAIN_SEPARATOR}", crate_root.display());
    // Messages name a file as the user did.
    let relative = |message: &dyn ToString| match message.to_string() {
        message if prefix.len() > 1 => message.replace(&prefix, ""),
        message => message,
    };
    let paths = super::parse::strings(value.clone(), key, report);
    let list = match prowess_files::TagList::read(paths.iter().map(|p| crate_root.join(p.value())))
    {
        Ok(list) => list,
        Err(error) => return report.error(value, relative(&error)),
    };
    table.sources = list.files().iter().map(|file| file.display().to_string()).collect();
    let span = value.span();
    let mut warn = |message: &dyn ToString| table.warnings.push((span, relative(message)));
    // The reader warns of a redirect to a tag that no file lists, but the code may declare it.
    let into_code: Vec<_> = (list.redirects().iter())
        .filter(|redirect| !redirect.resolved && table.root.way_to_tag(&redirect.new).is_some())
        .map(|redirect| &redirect.place)
        .collect();
    for warning in list.warnings().iter().filter(|warning| !into_code.contains(&&warning.place)) {
        warn(warning);
    }

    for row in list.tags() {
        let node = table.root.reach(&row.name);
        node.meaning = Meaning::Tag;
        if row.name.rsplit('.').next() != Some(node.segment()) {
            let (place, name, kept) = (&row.place, &row.name, &node.name);
            warn(&format!("{place}: `{name}` is spelt `{kept}` in code, which wins"));
        }
        if node.comment.is_empty() {
            node.comment.clone_from(&row.comment);
        }
    }
    for prowess_files::Redirect { old, new, .. } in list.redirects() {
        let redirect = table.redirects.entry(old.to_ascii_lowercase());
        let (_, kept) = redirect.or_insert_with(|| (old.clone(), new.clone()));
        if !kept.eq_ignore_ascii_case(new) {
            let message =
                format!("`{old}` is now `{kept}` in code, but `{new}` in a file; keep one");
            report.error(&value, message);
        }
    }
}
