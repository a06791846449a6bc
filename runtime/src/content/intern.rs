//! Keeps each version of a definition once for the whole process.
//!
//! Definitions are leaked, so that references to them are `Copy` and cost what declared ones do. A
//! version is known by its own keys and those of all that it names, so an unchanged definition is
//! used again by every load, and always points to the versions that its load has.

use std::any::Any;
use std::collections::HashMap;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hash, RandomState};
use std::panic::AssertUnwindSafe;
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use prowess_files::pack::{Key, Node, Value};
use smallvec::SmallVec;

use super::draft::Draft;
use super::form::split_cell;
use super::formula::words;
use super::reader::Reader;
use crate::attribute::support::AttributeKey;
use crate::effect::support::FieldDef;
use crate::id::declaration::{Declaration, LateBound};
use crate::id::hash::hash_name;

/// The most that all versions may weigh. A server could otherwise fill a client's memory.
const MAX_WEIGHT: usize = 1 << 29;

/// One version of a definition. Its parts are filled in the order in which others need them.
#[derive(Default)]
pub(super) struct Slot {
    declaration: OnceLock<Declaration>,
    /// An attribute set's.
    pub(super) attributes: OnceLock<Vec<AttributeKey>>,
    /// An effect's.
    pub(super) fields: AssertUnwindSafe<OnceLock<Vec<FieldDef>>>,
    definition: AssertUnwindSafe<OnceLock<Box<dyn Any + Send + Sync>>>,
}

impl Slot {
    fn new(draft: &Draft, shape: u64) -> &'static Self {
        let leak = |name: &Key| &*Box::leak(name.text.clone());
        let former = draft.renamed_from.iter().map(leak).collect::<Vec<_>>().leak();
        let slot = Box::leak(Box::new(Self::default()));
        let declaration = Declaration::loaded(draft.kind, (leak(&draft.name), former), shape, slot);
        slot.declaration.get_or_init(|| declaration);
        slot
    }

    pub(super) fn declaration(&'static self) -> &'static Declaration {
        self.declaration.get().expect("`new` sets it")
    }

    pub(super) fn is_defined(&self) -> bool {
        self.definition.get().is_some()
    }

    pub(super) fn define(&self, definition: impl Any + Send + Sync) {
        self.definition.get_or_init(|| Box::new(definition));
    }
}

impl LateBound for Slot {
    #[inline]
    fn definition(&self) -> &dyn Any {
        &**self.definition.get().expect("a load that fails hands out nothing")
    }
}

impl fmt::Debug for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slot").finish_non_exhaustive()
    }
}

/// Its keys are secret, so no file can be made to pass for another.
type Digest = [u64; 2];

#[derive(Default)]
pub(super) struct Interner {
    slots: HashMap<Digest, &'static Slot>,
    keys: [RandomState; 2],
    weight: usize,
}

impl Interner {
    pub(super) fn lock() -> MutexGuard<'static, Self> {
        static INTERNER: LazyLock<Mutex<Interner>> = LazyLock::new(Mutex::default);
        INTERNER.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn digest(&self, value: impl Hash) -> Digest {
        self.keys.each_ref().map(|key| key.hash_one(&value))
    }
}

/// Writes what a draft says, and notes each text in it that could be a name. Only the readers know
/// which are names, and they run only for a version that is new.
#[derive(Default)]
struct Summary<'a> {
    text: String,
    names: Vec<&'a str>,
}

impl<'a> Summary<'a> {
    fn table(&mut self, table: &'a [(Key, Node)]) -> fmt::Result {
        for (key, node) in table {
            write!(self.text, "{:?}=", key.text)?;
            self.names.push(&key.text);
            self.node(node)?;
        }
        self.text.write_char('}')
    }

    fn node(&mut self, node: &'a Node) -> fmt::Result {
        match &node.value {
            Value::Bool(value) => write!(self.text, "{value},"),
            Value::Integer(value) => write!(self.text, "{value},"),
            Value::Float(value) => write!(self.text, "f{},", value.to_bits()),
            Value::Text(text) | Value::Cell(text) => {
                self.names.extend([&**text].into_iter().chain(words(text)));
                if let Value::Cell(_) = node.value {
                    self.names.extend(split_cell(text).map(|bytes| &text[bytes]));
                }
                write!(
                    self.text,
                    "{}{}:{text}",
                    u8::from(matches!(node.value, Value::Cell(_))),
                    text.len()
                )
            }
            Value::List(items) => {
                self.text.write_char('[')?;
                items.iter().try_for_each(|item| self.node(item))?;
                self.text.write_char(']')
            }
            Value::Table(table) => self.text.write_char('{').and_then(|()| self.table(table)),
        }
    }
}

/// The slot of each draft's version, made if it is new. There are none if the process has too many.
pub(super) fn slots(
    interner: &mut Interner,
    drafts: &[Draft],
    reader: &mut Reader<'_>,
) -> Vec<&'static Slot> {
    let (mut graph, mut named) = (DiGraph::<(), ()>::new(), HashMap::<_, SmallVec<[_; 1]>>::new());
    for draft in drafts {
        let node = graph.add_node(());
        draft.names().for_each(|name| named.entry(&*name.text).or_default().push(node));
    }
    let (mut shapes, mut digests) = (Vec::new(), Vec::new());
    for (draft, node) in drafts.iter().zip(graph.node_indices()) {
        let (mut summary, base) = (Summary::default(), draft.base.map_or("", |base| base.name));
        draft.names().for_each(|name| summary.text.extend([&*name.text, "\n"]));
        write!(summary.text, "{}\n{base}\n", draft.kind)
            .and_then(|()| summary.table(&draft.keys))
            .ok();
        shapes.push(hash_name(&summary.text));
        summary.names.sort_unstable();
        summary.names.dedup();
        let others = summary.names.iter().filter_map(|name| named.get(name)).flatten();
        graph.extend_with_edges(others.map(|&other| (node, other)));
        let tags = summary.names.iter().map(|name| reader.find_tag(name).map(|tag| tag.name()));
        digests.push(interner.digest((&summary.text, draft.is_broken, tags.collect::<Vec<_>>())));
    }
    // Each group comes after all that it names. The members of one name each other.
    for group in kosaraju_scc(&graph) {
        let reached = group.iter().flat_map(|&node| graph.neighbors(node).chain([node]));
        let mut reached: Vec<_> = reached.map(|node: NodeIndex| digests[node.index()]).collect();
        reached.sort_unstable();
        let shared = interner.digest(reached);
        group
            .iter()
            .for_each(|it| digests[it.index()] = interner.digest((shared, digests[it.index()])));
    }

    let new =
        drafts.iter().zip(&digests).filter(|(_, digest)| !interner.slots.contains_key(*digest));
    let weight = interner.weight + new.map(|(draft, _)| 256 + draft.weight()).sum::<usize>();
    if let Some(first) = drafts.first().filter(|_| weight > MAX_WEIGHT) {
        let cause = "this process has loaded too many versions of its packs; start it again";
        reader.refuse(first.name.span, cause);
        return Vec::new();
    }
    interner.weight = weight;
    let slot = |((draft, digest), shape)| {
        *interner.slots.entry(digest).or_insert_with(|| Slot::new(draft, shape))
    };
    drafts.iter().zip(digests).zip(shapes).map(slot).collect()
}
