//! Gives imported segments their identifiers.
//!
//! An identifier depends only on its own segment, and one that two siblings could claim goes to
//! neither. So a new tag in a file can break a build, but never changes what a name means.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

use super::tree::Node;

/// What the generated modules use for themselves.
pub(super) const RESERVED: [&str; 3] = ["TABLE", "__renamed", "__rt"];

pub(super) fn name_children(parent: &mut Node) {
    // Code keeps the identifiers that it wrote. `TABLE` is only in the root.
    let written = parent.children.values().filter_map(|child| child.ident.as_ref());
    let reserved = RESERVED.into_iter().skip(usize::from(!parent.name.is_empty()));
    let mut taken: BTreeSet<String> = written.map(key).chain(reserved.map(str::to_owned)).collect();

    for attempt in 0.. {
        let mut claims: BTreeMap<String, Vec<&mut Node>> = BTreeMap::new();
        for child in parent.children.values_mut().filter(|child| child.ident.is_none()) {
            claims.entry(candidate(child.segment(), attempt)).or_default().push(child);
        }
        if claims.is_empty() {
            break;
        }
        for (text, mut claimants) in claims {
            let ident = Ident::new_raw(&text, Span::call_site());
            match &mut claimants[..] {
                _ if !taken.insert(text) => {}
                [only] => only.ident = Some(ident),
                rivals => {
                    parent.ambiguous.push((ident, rivals.iter().map(|r| r.name.clone()).collect()));
                }
            }
        }
    }
    parent.children.values_mut().for_each(name_children);
}

/// The text by which the compiler tells identifiers apart.
fn key(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// The plain identifier at first, and after a collision the same with a hash of the segment.
fn candidate(segment: &str, attempt: usize) -> String {
    let keep = |c| if unicode_ident::is_xid_continue(c) { c } else { '_' };
    let mut text: String = segment.chars().map(keep).collect();
    if !text.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) {
        text.insert(0, '_');
    }
    // These cannot be raw identifiers.
    if matches!(&*text, "_" | "self" | "Self" | "super" | "crate") {
        text.push('_');
    }
    if attempt > 0 {
        text = format!("{text}_{:06x}", digest(&segment.repeat(attempt)) >> 40);
    }
    // The compiler normalises what is not ASCII, which may make two texts one.
    if text.is_ascii() { text } else { key(&Ident::new(&text, Span::call_site())) }
}

/// The constant whose deprecation `tag!` trips when it is given an old name.
pub(super) fn old_name_marker(name: &str, span: Span) -> Ident {
    Ident::new(&format!("OLD_NAME_{:016X}", digest(name)), span)
}

/// Ignores ASCII case, as tags do. Users' code holds the results, so this never changes.
fn digest(text: &str) -> u64 {
    text.bytes().fold(0, |hash: u64, byte| {
        (hash.rotate_left(23) ^ u64::from(byte.to_ascii_lowercase()))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
