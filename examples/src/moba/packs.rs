//! The packs in `examples/packs`, and what the game looks for in them.

use std::path::Path;

use prowess::DeclarationKind;
use prowess::content::{Content, Mistakes};

/// The items and the talents.
pub const BASE: &[&str] = &["moba"];
/// With a mod, which adds a champion.
pub const MODDED: &[&str] = &["moba", "thistle"];
/// With a balance patch to both.
pub const PATCHED: &[&str] = &["moba", "thistle", "patch"];

/// How the name of a set begins, if a champion can learn it.
pub(super) const TALENT: &str = "Talent/";
/// How the name of a set begins, if a champion can buy it.
pub(super) const ITEM: &str = "Item/";

/// Reads the packs of these names, in order.
///
/// # Errors
/// With each mistake in their files.
pub fn load(names: &[&str]) -> Result<Content, Mistakes> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("packs");
    Ok(Content::load(names.iter().map(|name| folder.join(name)))?.value)
}

/// The names of the talents or of the items, without their prefix.
pub(super) fn wares(content: &Content, prefix: &str) -> Vec<&'static str> {
    content.names(DeclarationKind::AbilitySet).filter_map(|it| it.strip_prefix(prefix)).collect()
}

/// The names of the champions that mods add.
pub(super) fn guests(content: &Content) -> Vec<&'static str> {
    content.names(DeclarationKind::PawnData).collect()
}
