//! `#[field(…)]`, which keeps a field loading from older saves.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::{Field, LitStr};

use super::item;
use crate::args::Args;
use crate::editor::Vocabulary;
use crate::naming;
use crate::report::Report;

const KEYS: &[&str] = &["default", "renamed_from"];

/// What `#[field(…)]` says of one field.
pub(super) struct FieldOptions {
    /// The value that a save without the field gives it.
    pub(super) default: Option<TokenStream>,
    pub(super) renamed_from: Vec<LitStr>,
}

impl FieldOptions {
    /// The attribute's name, and what an editor offers in it.
    pub(super) fn helper() -> (&'static str, Vocabulary) {
        ("field", Vocabulary::of(KEYS))
    }

    /// Takes the options off `field`, which is one of the fields called `names`.
    pub(super) fn take(field: &mut Field, names: &[String], report: &mut Report) -> Self {
        let tokens = item::take_arguments(&mut field.attrs, "field", report);
        let mut args = Args::parse(tokens, KEYS, report);
        args.refuse_runtime(report);
        if let (None, [_], Some(key)) = (&field.ident, names, args.key("default")) {
            report.error(key, "a save never lacks a tuple's only field; remove `default`");
        }
        if let (None, Some(key)) = (&field.ident, args.key("renamed_from")) {
            report.error(key, "a tuple field has no name to change; remove `renamed_from`");
        }
        let default = args.key("default").cloned().map(|key| {
            // A bare `default` is no mistake here, so the complaint about it is dropped.
            match args.value("default", &mut Report::default()) {
                Some(value) => quote::quote!(#value),
                None => quote_spanned!(key.span()=> ::core::default::Default::default()),
            }
        });
        Self { default, renamed_from: naming::former_names(&mut args, names, report) }
    }
}
