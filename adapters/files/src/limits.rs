//! The sizes past which input is refused, with [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge).

/// Bytes in all the files of one read.
pub const BYTES: usize = 64 << 20;
/// Files in one read.
pub const FILES: usize = 10_000;
/// Levels of folders below one that is named.
pub const FOLDER_DEPTH: usize = 32;
/// Tags (parents included), redirects or tuning rows in one read.
pub const ROWS: usize = 1_000_000;
/// Columns of a table: as many as a spreadsheet has.
pub const COLUMNS: usize = 16_384;
/// Members and elements in one JSON file.
pub const JSON_VALUES: usize = 8_000_000;
/// Bytes in the name of a tag or a row.
pub const NAME_BYTES: usize = 1024;
/// Segments in a tag's name.
pub const TAG_DEPTH: usize = 64;
/// Warnings in one read. Past this, one more says that the rest are left out.
pub const WARNINGS: usize = 1000;
/// Redirects that lead one to the next. A longer chain is skipped, with a warning.
pub const REDIRECT_HOPS: usize = 64;
/// Definitions in all the packs of one load.
pub const DEFINITIONS: usize = 500_000;
/// Items of one list, or keys of one table, within a definition.
pub const ITEMS: usize = 1024;
/// Mistakes that one load of packs reports. It stops looking past this.
pub const MISTAKES: usize = 1000;
