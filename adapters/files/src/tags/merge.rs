//! Makes one tree of the listed tags.

use std::collections::HashMap;

use super::{TagRow, name};
use crate::limits;
use crate::report::{FileError, Quoted, Warnings};

#[derive(Default)]
pub(super) struct Tree {
    tags: Vec<TagRow>,
    /// A tag's position, by its parent's and its own lower-cased last segment.
    children: HashMap<(Option<usize>, String), usize>,
}

impl Tree {
    pub(super) fn grow(listed: Vec<TagRow>, warnings: &mut Warnings) -> Result<Self, FileError> {
        let mut tree = Self::default();
        for tag in listed {
            match name::tidy(&tag.name, &tag.place)? {
                Some(name) => tree.insert(TagRow { name, ..tag }, warnings)?,
                None => warnings.push(tag.place.warning("a tag with an empty name is skipped")),
            }
        }
        Ok(tree)
    }

    fn insert(&mut self, tag: TagRow, warnings: &mut Warnings) -> Result<(), FileError> {
        let mut position: Option<usize> = None;
        for segment in tag.name.split('.') {
            let entry = self.children.entry((position, segment.to_ascii_lowercase()));
            position = Some(*entry.or_insert_with(|| {
                let name = match position {
                    Some(parent) => format!("{}.{segment}", self.tags[parent].name),
                    None => segment.into(),
                };
                let implied = TagRow::new("", "", tag.place.clone());
                self.tags.push(TagRow { name, listed: false, ..implied });
                self.tags.len() - 1
            }));
        }
        tag.place.within(self.tags.len(), limits::ROWS, "tags")?;

        let known = &mut self.tags[position.expect("a name has a segment")];
        let (new, old) = (Quoted(&tag.name), Quoted(&known.name));
        if known.listed {
            let cause = format!("{new} is merged with {old}, listed at {}", known.place);
            warnings.push(tag.place.warning(cause));
            if known.comment.is_empty() {
                known.comment = tag.comment;
            }
            return Ok(());
        }
        if known.name != tag.name {
            let cause = format!("{new} is read as {old}: the first spelling wins");
            warnings.push(tag.place.warning(cause));
        }
        *known = TagRow { name: std::mem::take(&mut known.name), ..tag };
        Ok(())
    }

    /// The spelling that the tree has for `name`.
    pub(super) fn find(&self, name: &str) -> Option<&str> {
        let position = name.split('.').try_fold(None, |parent, segment| {
            self.children.get(&(parent, segment.to_ascii_lowercase())).map(|&child| Some(child))
        })??;
        Some(&self.tags[position].name)
    }

    pub(super) fn into_sorted(mut self) -> Vec<TagRow> {
        // Letter by letter, so that a parent's key is always a prefix of its child's.
        let lower = |name: &str| name.chars().flat_map(char::to_lowercase).collect::<String>();
        self.tags.sort_by_cached_key(|tag| (lower(&tag.name), tag.name.clone()));
        self.tags
    }
}
