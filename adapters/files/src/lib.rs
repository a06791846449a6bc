//! Reads designers' tag lists and tuning tables into plain rows, and with the feature `packs` their
//! content packs into a plain tree.
//!
//! The tag macro and run-time loading both read through this crate, so they agree on every file.
//! It knows nothing of the runtime.
//!
//! ```
//! use prowess_files::{Source, TagList};
//!
//! let file = Source::new("tags.csv", "Tag,DevComment\nStatus.Stunned,Cannot act\n");
//! let list = TagList::parse(&[file])?;
//! let names: Vec<_> = list.tags().iter().map(|tag| &tag.name).collect();
//! assert_eq!(names, ["Status", "Status.Stunned"]);
//! # Ok::<(), prowess_files::FileError>(())
//! ```

mod json;
pub mod limits;
#[cfg(feature = "packs")]
pub mod pack;
mod report;
mod sheet;
mod source;
mod tags;
mod text;
mod tuning;

pub use report::{ErrorKind, FileError, Place, Warning};
pub use source::Source;
pub use tags::{IniWriter, Redirect, TagList, TagRow};
pub use tuning::{Interpolation, TuningRow, TuningTable};
