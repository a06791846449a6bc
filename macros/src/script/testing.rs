//! What the tests of the stages share.

use quote::ToTokens;
use syn::{Block, parse_quote};

use super::cfg::Cfg;
use super::{flatten, jumps};
use crate::report::Report;

pub(super) fn block(code: &str) -> Block {
    syn::parse_str(&format!("{{ {code} }}")).unwrap_or_else(|error| panic!("{code}: {error}"))
}

/// The tokens without spaces.
pub(super) fn text(code: impl ToTokens) -> String {
    code.to_token_stream().to_string().replace(' ', "")
}

/// A body as the stages after `flatten` get it.
pub(super) fn flattened(code: &str) -> Block {
    let (mut body, mut report) = (block(code), Report::default());
    jumps::label_jumps(&mut body, false);
    flatten::flatten(&mut body, &parse_quote!(cx), &Cfg::default(), &mut report);
    assert_eq!(report.messages(), [""; 0], "{code}");
    body
}
