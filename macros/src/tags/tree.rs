//! A table as a tree of segments, whether they come from code or from files.

use std::collections::BTreeMap;

use proc_macro2::Span;
use syn::{Attribute, Ident, Item};

const MAX_HOPS: usize = 10;

#[derive(Default)]
pub(super) struct Table {
    pub(super) root: Node,
    /// (old, new), by the old name in lower case.
    pub(super) redirects: BTreeMap<String, (String, String)>,
    /// The files whose change must rebuild the crate.
    pub(super) sources: Vec<String>,
    pub(super) warnings: Vec<(Span, String)>,
}

#[derive(Default, PartialEq)]
pub(super) enum Meaning {
    /// Only the way to an old name.
    #[default]
    Nothing,
    Tag,
    /// An old name of the tag with this name.
    Renamed(String),
}

#[derive(Default)]
pub(super) struct Node {
    /// The whole dotted name; empty for the root.
    pub(super) name: String,
    pub(super) meaning: Meaning,
    /// As written in code. Naming fills in the others.
    pub(super) ident: Option<Ident>,
    pub(super) attrs: Vec<Attribute>,
    pub(super) comment: String,
    /// By segment, in lower case.
    pub(super) children: BTreeMap<String, Node>,
    /// Identifiers that several children would share, each with those children's names.
    pub(super) ambiguous: Vec<(Ident, Vec<String>)>,
    /// Items that were reported as out of place, kept so that their uses still resolve.
    pub(super) strays: Vec<Item>,
}

impl Node {
    pub(super) fn segment(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub(super) fn child_name(&self, segment: &str) -> String {
        if self.name.is_empty() { segment.to_owned() } else { format!("{}.{segment}", self.name) }
    }

    /// The descendant of this name, made if need be. Existing segments keep their spelling.
    pub(super) fn reach(&mut self, name: &str) -> &mut Node {
        name.split('.').fold(self, |node, segment| {
            let name = node.child_name(segment);
            let child = node.children.entry(segment.to_ascii_lowercase());
            child.or_insert_with(|| Node { name, ..Node::default() })
        })
    }

    /// The nodes on the way to `name`, which is the last, or nothing if it is not a tag.
    pub(super) fn way_to_tag(&self, name: &str) -> Option<Vec<&Node>> {
        let mut way = Vec::new();
        let mut node = self;
        for segment in name.split('.') {
            node = node.children.get(&segment.to_ascii_lowercase())?;
            way.push(node);
        }
        (node.meaning == Meaning::Tag).then_some(way)
    }
}

impl Table {
    /// Collapses chains, and gives each old name whose tag is in this table a node. Other targets
    /// may be in another table, and are left to look-ups.
    pub(super) fn link_redirects(&mut self) {
        self.redirects.retain(|old, _| self.root.way_to_tag(old).is_none());
        let linked: Vec<_> = (self.redirects.values())
            .filter_map(|(old, new)| Some((old.clone(), self.follow(new)?)))
            .collect();
        for (old, new) in linked {
            self.root.reach(&old).meaning = Meaning::Renamed(new.clone());
            self.redirects.insert(old.to_ascii_lowercase(), (old, new));
        }
    }

    fn follow<'a>(&'a self, mut name: &'a str) -> Option<String> {
        for _ in 0..MAX_HOPS {
            if let Some(way) = self.root.way_to_tag(name) {
                return way.last().map(|node| node.name.clone());
            }
            name = &self.redirects.get(&name.to_ascii_lowercase())?.1;
        }
        None
    }
}
