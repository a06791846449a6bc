//! Gathers each definition's keys: its own, those that later packs change, and those that it
//! inherits.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Place;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use prowess_files::limits::{ITEMS, NAME_BYTES};
use prowess_files::pack::{Entry, Key, Node, Quoted, Span, Value};

use super::form::Form;
use super::formula::{is_word, words};
use super::reader::Reader;
use super::{ability, effect};
use crate::effect::EffectDef;
use crate::id::DeclarationKind::{self, *};
use crate::id::declaration::Declaration;
use crate::id::registry;

pub(super) const SECTIONS: [(&str, DeclarationKind); 6] = [
    ("attributes", Attributes),
    ("effect", Effect),
    ("ability", Ability),
    ("set", AbilitySet),
    ("pawn", PawnData),
    ("game_feature", GameFeature),
];

/// The keys that any definition may have.
pub(super) const COMMON: [&str; 4] = ["extends", "changes", "replaces", "renamed_from"];

/// Giving one of a pair takes away the other where that is inherited.
const OPPOSITES: [[&str; 2]; 3] =
    [["duration", "infinite"], ["only_strongest", "only_strongest_of"], ["default", "derive"]];

/// The most that all definitions may weigh, with what they inherit. A typical one weighs 400.
const MAX_WEIGHT: usize = 256 << 20;

pub(super) type Table = Vec<(Key, Node)>;

/// A definition with all its keys, none of which has been read yet.
pub(super) struct Draft {
    pub(super) kind: DeclarationKind,
    pub(super) name: Key,
    pub(super) renamed_from: Vec<Key>,
    /// Every key but the [common](COMMON) ones.
    pub(super) keys: Table,
    /// The Rust declaration that it extends, directly or through others.
    pub(super) base: Option<&'static Declaration>,
    /// Whether a mistake has been reported that would only lead to more.
    pub(super) is_broken: bool,
    pack: usize,
    extends: Option<Node>,
}

impl Draft {
    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        get(&self.keys, key)
    }

    pub(super) fn fields(&self) -> &[(Key, Node)] {
        self.get("fields").and_then(Node::entries).unwrap_or_default()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Key> {
        [&self.name].into_iter().chain(&self.renamed_from)
    }

    pub(super) fn weight(&self) -> usize {
        self.name.text.len() + weigh(&self.keys)
    }

    /// Lays `later` over its keys.
    fn merge(&mut self, mut later: Table) {
        if self.kind == Attributes {
            let tables = later.iter_mut().filter_map(|(_, node)| match &mut node.value {
                Value::Table(keys) => Some(keys),
                _ => None,
            });
            tables.for_each(add_opposites);
            merge(&mut self.keys, later, |_| true);
        } else {
            add_opposites(&mut later);
            merge(&mut self.keys, later, |key| key == "fields" || key == "stacking");
        }
    }
}

pub(super) fn get<'a>(table: &'a [(Key, Node)], key: &str) -> Option<&'a Node> {
    table.iter().find(|(known, _)| *known.text == *key).map(|(_, node)| node)
}

fn take(table: &mut Table, key: &str) -> Option<Node> {
    table.extract_if(.., |(known, _)| *known.text == *key).next().map(|(_, node)| node)
}

/// A measure of the memory and the work that some keys cause.
fn weigh(table: &[(Key, Node)]) -> usize {
    fn node(it: &Node) -> usize {
        16 + match &it.value {
            Value::List(items) => items.iter().map(node).sum(),
            Value::Table(table) => weigh(table),
            _ => it.text().map_or(0, str::len),
        }
    }
    table.iter().map(|(key, value)| key.text.len() + node(value)).sum()
}

fn add_opposites(keys: &mut Table) {
    for [a, b] in OPPOSITES.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
        let given = get(keys, a).filter(|it| !matches!(it.value, Value::Bool(false)));
        if let (Some(&Node { span, .. }), None) = (given, get(keys, b)) {
            keys.push((Key { text: b.into(), span }, Node { value: Value::Bool(false), span }));
        }
    }
}

/// A later key replaces an earlier one, unless both are tables and the key `is_merged`.
fn merge(earlier: &mut Table, later: Table, is_merged: fn(&str) -> bool) {
    for (key, node) in later {
        match (earlier.iter_mut().find(|it| it.0.text == key.text), node) {
            (
                Some((_, Node { value: Value::Table(old), .. })),
                Node { value: Value::Table(new), .. },
            ) if is_merged(&key.text) => {
                merge(old, new, |_| false);
            }
            (Some(known), node) => *known = (key, node),
            (None, node) => earlier.push((key, node)),
        }
    }
}

#[derive(Default)]
struct Drafts {
    all: Vec<Draft>,
    /// By each name, former ones included.
    places: HashMap<(DeclarationKind, Box<str>), usize>,
    /// The present name for each former one, by which an older mod may still know a definition.
    renamed: HashMap<(DeclarationKind, Box<str>), Box<str>>,
}

/// Stages the tags, and gives every definition and the names that are said to be removed.
pub(super) fn collect(reader: &mut Reader<'_>) -> (Vec<Draft>, Vec<String>) {
    let (mut drafts, mut removed) = (Drafts::default(), Vec::new());
    for entry @ Entry { section, node, .. } in reader.document.entries() {
        match SECTIONS.iter().find(|(name, _)| **name == *section.text) {
            Some(&(name, kind)) => {
                let example = format!("definitions, each under a heading such as `[{name}.Name]`");
                for (name, node) in reader.entries(node, &example).unwrap_or_default() {
                    drafts.add(reader, entry, kind, (name, node));
                }
            }
            None if *section.text == *"tags" => add_tags(reader, "", node),
            None if *section.text == *"removed" => {
                let names = Vec::<Key>::read(reader, node).into_iter().flatten();
                removed.extend(names.map(|name| name.text.into()));
            }
            None => {
                let known = SECTIONS.map(|(name, _)| name).into_iter().chain(["tags", "removed"]);
                reader.unknown_key(section, known.collect());
            }
        }
    }
    drafts.add_former_names(reader);
    drafts.inherit(reader);
    (drafts.all, removed)
}

/// Without quotes, TOML reads `Status.Burning = ""` as a table within a table.
fn add_tags(reader: &mut Reader<'_>, parent: &str, node: &Node) {
    let example = "tags with their comments, such as `\"Status.Burning\" = \"\"`";
    for (key, node) in reader.entries(node, example).unwrap_or_default() {
        let name = [parent, &key.text].concat();
        if node.entries().is_some() && name.len() <= NAME_BYTES {
            reader.add_tag(&name, "", key.span);
            add_tags(reader, &(name + "."), node);
        } else {
            let comment = reader.text(node, "the tag's comment, which may be `\"\"`");
            reader.add_tag(&name, comment.unwrap_or_default(), key.span);
        }
    }
}

fn name_flaw(kind: DeclarationKind, name: &str) -> Option<&'static str> {
    Some(if kind == Attributes && !is_word(name) {
        "formulas must be able to name an attribute set; use only letters, digits and `_`"
    } else if name.is_empty() || name.trim() != name || name.contains(char::is_control) {
        "a name cannot be empty, hold a control character, or begin or end with a space"
    } else if name.len() > NAME_BYTES {
        "this name is too long"
    } else {
        return None;
    })
}

impl Drafts {
    fn add(
        &mut self,
        reader: &mut Reader<'_>,
        entry: &Entry,
        kind: DeclarationKind,
        (name, node): (&Key, &Node),
    ) {
        let mark = reader.mark();
        let example = format!("the keys of the {kind} {}", Quoted(&name.text));
        let mut keys = reader.entries(node, &example).unwrap_or_default().to_vec();
        let mut flag =
            |key| take(&mut keys, key).and_then(|it| bool::read(reader, &it)) == Some(true);
        let (changes, replaces) = (flag("changes"), flag("replaces"));
        let extends = if kind == Attributes { None } else { take(&mut keys, "extends") };
        let renamed_from = take(&mut keys, "renamed_from").and_then(|it| Form::read(reader, &it));
        if entry.is_row {
            gather_fields(kind, &mut keys, node.span);
        }
        if kind == Attributes {
            // `vigour = 10` is short for `vigour = { default = 10 }`.
            for (_, node) in keys.iter_mut().filter(|(_, node)| node.entries().is_none()) {
                let default = Key { text: "default".into(), span: node.span };
                node.value = Value::Table(vec![(default, node.clone())]);
            }
        }
        let present = (changes || replaces).then(|| self.renamed.get(&(kind, name.text.clone())));
        let name = &Key { text: present.flatten().unwrap_or(&name.text).clone(), span: name.span };
        let mut draft = Draft {
            kind,
            name: name.clone(),
            renamed_from: renamed_from.unwrap_or_default(),
            keys,
            base: None,
            is_broken: false,
            pack: entry.pack,
            extends,
        };
        let former = draft.renamed_from.iter().map(|former| (kind, former.text.clone()));
        self.renamed.extend(former.map(|former| (former, name.text.clone())));
        if let Some(fields) = draft.get("fields") {
            reader.entries(fields, "fields with their values, such as `{ damage = 5 }`");
        }

        let (quoted, place) = (Quoted(&name.text), self.places.entry((kind, name.text.clone())));
        let earlier = if let Place::Occupied(it) = &place { self.all.get(*it.get()) } else { None };
        let problem = match earlier.map(|it| (it.pack, reader.document.place(it.name.span))) {
            _ if changes && replaces => Some("give `changes` or `replaces`, but not both".into()),
            Some((pack, place)) if pack == entry.pack => {
                Some(format!("this pack already has the {kind} {quoted}, at {place}"))
            }
            Some((_, place)) if !changes && !replaces => Some(format!(
                "an earlier pack has the {kind} {quoted}, at {place}; add `changes = true` to \
                 change some of its keys, or `replaces = true`, or choose another name"
            )),
            Some(_) => None,
            None if registry::get(kind, &name.text).is_some() => Some(format!(
                "the game's code has the {kind} {quoted}, which no pack can change; {}, or edit a \
                 tuning row that it reads",
                match kind {
                    Attributes => "choose another name, or give it starting `values` in a set",
                    _ => "choose another name and use `extends` to make a variant of it",
                }
            )),
            None if changes || replaces => {
                let known = self.all.iter().filter(|it| it.kind == kind).map(|it| &*it.name.text);
                let hint = reader.hint(&name.text, known);
                Some(format!("no earlier pack has the {kind} {quoted}{hint}"))
            }
            None => name_flaw(kind, &name.text).map(Into::into),
        };
        problem.into_iter().for_each(|problem| reader.refuse(name.span, problem));
        draft.is_broken = !reader.is_clean_since(mark);

        match place {
            Place::Vacant(place) => {
                place.insert(self.all.len());
                self.all.push(draft);
            }
            Place::Occupied(_) if draft.is_broken => {}
            Place::Occupied(place) if replaces => {
                let earlier = &mut self.all[*place.get()];
                draft.renamed_from.append(&mut earlier.renamed_from);
                *earlier = draft;
            }
            Place::Occupied(place) => {
                let earlier = &mut self.all[*place.get()];
                earlier.merge(draft.keys);
                earlier.renamed_from.extend(draft.renamed_from);
                (earlier.pack, earlier.extends) =
                    (draft.pack, draft.extends.or(earlier.extends.take()));
            }
        }
    }

    fn add_former_names(&mut self, reader: &mut Reader<'_>) {
        for (index, &Draft { kind, ref renamed_from, .. }) in self.all.iter().enumerate() {
            for name in renamed_from {
                let owner = *self.places.entry((kind, name.text.clone())).or_insert(index);
                let is_own = *self.all[index].name.text == *name.text;
                if owner != index || is_own || registry::get(kind, &name.text).is_some() {
                    let name_text = Quoted(&name.text);
                    reader.refuse(
                        name.span,
                        format!("{name_text} is still in use as a name; remove it here"),
                    );
                }
            }
        }
    }

    /// Gives each draft the keys of what it extends.
    fn inherit(&mut self, reader: &mut Reader<'_>) {
        let parents: Vec<_> = (0..self.all.len()).map(|it| self.find_parent(reader, it)).collect();
        let mut graph = DiGraph::<(), ()>::new();
        self.all.iter().for_each(|_| _ = graph.add_node(()));
        for (child, parent) in parents.iter().enumerate() {
            graph.extend_with_edges(parent.map(|it| (NodeIndex::new(child), NodeIndex::new(it))));
        }
        let mut weight = 0;
        // Parents come before their children.
        for group in kosaraju_scc(&graph) {
            let index = group.iter().map(|it| it.index()).min().unwrap_or_default();
            if group.len() > 1 || parents[index] == Some(index) {
                self.refuse_cycle(reader, index, &parents);
                group.iter().for_each(|it| self.all[it.index()].is_broken = true);
                continue;
            }
            let own_fields: Vec<_> =
                self.all[index].fields().iter().map(|it| it.0.clone()).collect();
            let parent = parents[index].map(|it| &self.all[it]);
            let (keys, base, is_broken) = parent.map_or((Vec::new(), None, false), |parent| {
                (
                    if weight > MAX_WEIGHT { Vec::new() } else { parent.keys.clone() },
                    parent.base,
                    parent.is_broken,
                )
            });
            let draft = &mut self.all[index];
            draft.is_broken |= is_broken || weight > MAX_WEIGHT;
            if draft.extends.is_some() {
                let own = std::mem::replace(&mut draft.keys, keys);
                draft.merge(own);
                draft.base = draft.base.or(base);
            }
            weight += draft.weight();
            if !draft.is_broken
                && (weight > MAX_WEIGHT || draft.keys.len().max(draft.fields().len()) > ITEMS)
            {
                draft.is_broken = true;
                reader.refuse(
                    draft.name.span,
                    "with what is inherited, this is past the limit of size",
                );
            }
            let is_extended = graph
                .neighbors_directed(NodeIndex::new(index), petgraph::Incoming)
                .next()
                .is_some();
            if draft.kind == Effect && !draft.is_broken && !is_extended {
                refuse_unread_fields(reader, draft, &own_fields);
            }
        }
    }

    /// The draft that the `index`th extends. If it extends a Rust declaration, that becomes its base.
    fn find_parent(&mut self, reader: &mut Reader<'_>, index: usize) -> Option<usize> {
        let Draft { kind, extends, .. } = &self.all[index];
        let (kind, node) = (*kind, extends.as_ref()?);
        let name = reader.text(node, "the name of what it extends");
        if let Some(&parent) = name.and_then(|name| self.places.get(&(kind, name.into()))) {
            return Some(parent);
        }
        let base = name.and_then(|name| registry::get(kind, name));
        if let (Some(name), None) = (name, base) {
            let known = self.all.iter().filter(|it| it.kind == kind).map(|it| &*it.name.text);
            reader.unknown_name(kind, name, node.span, known);
        }
        self.all[index].base = base;
        self.all[index].is_broken |= base.is_none();
        None
    }

    fn refuse_cycle(&self, reader: &mut Reader<'_>, first: usize, parents: &[Option<usize>]) {
        let next = |&it: &usize| parents[it].filter(|&parent| parent != first);
        let names =
            std::iter::successors(Some(first), next).map(|it| self.all[it].name.text.to_string());
        let Draft { name, extends, .. } = &self.all[first];
        let span = extends.as_ref().map_or(name.span, |node| node.span);
        reader.refuse(span, format!("`extends` goes round in a circle: {}", circle(names)));
    }
}

/// `A → B → A`, with the middle of a long one left out.
pub(super) fn circle(names: impl Iterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let mut names: Vec<_> = names.take(SHOWN + 1).map(|it| Quoted(&it).to_string()).collect();
    names.iter_mut().skip(SHOWN).for_each(|name| *name = "…".into());
    names.extend(names.first().cloned());
    names.join(" → ")
}

/// Moves the columns of a row that are no arguments among its fields.
fn gather_fields(kind: DeclarationKind, keys: &mut Table, span: Span) {
    let is_argument = match kind {
        Effect => effect::is_argument,
        Ability => ability::is_argument,
        _ => return,
    };
    let fields: Table = keys.extract_if(.., |(key, _)| !is_argument(&key.text)).collect();
    let fields = Node { value: Value::Table(fields), span };
    if fields.entries().is_some_and(|fields| !fields.is_empty()) {
        merge(keys, vec![(Key { text: "fields".into(), span }, fields)], |_| true);
    }
}

/// A field that nothing reads is most likely a misspelt one, or a misspelt heading.
fn refuse_unread_fields(reader: &mut Reader<'_>, draft: &mut Draft, own: &[Key]) {
    fn gather<'a>(node: &'a Node, read: &mut Vec<&'a str>) {
        match &node.value {
            Value::List(items) => items.iter().for_each(|item| gather(item, read)),
            Value::Table(table) => table.iter().for_each(|(_, item)| gather(item, read)),
            _ => read.extend(node.text().into_iter().flat_map(words)),
        }
    }
    if own.is_empty() {
        return;
    }
    let declared = draft.base.map_or(&[][..], |base| base.definition::<EffectDef>().fields);
    let mut read: Vec<&str> = declared.iter().flat_map(|field| field.names()).collect();
    draft.keys.iter().filter(|it| *it.0.text != *"fields").for_each(|it| gather(&it.1, &mut read));
    read.sort_unstable();
    let is_read = |name: &str| read.binary_search(&name).is_ok();
    let mark = reader.mark();
    for field in own.iter().filter(|field| !is_read(&field.text)) {
        let fields = draft.fields().iter().map(|it| &*it.0.text).filter(|name| is_read(name));
        let known = fields.chain(declared.iter().map(|it| it.name)).chain(effect::keys());
        let (name, hint) = (Quoted(&field.text), reader.hint(&field.text, known));
        reader.refuse(field.span, format!("nothing reads the field {name}{hint}"));
    }
    draft.is_broken = !reader.is_clean_since(mark);
}
