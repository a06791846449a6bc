//! What reading a definition needs: the names of one load, and its mistakes so far.

use std::collections::{HashMap, HashSet};

use prowess_files::limits::MISTAKES;
use prowess_files::pack::{Document, Key, Node, Quoted, Span, Value};

use super::draft::Draft;
use super::formula::{Scope, is_word};
use super::intern::Slot;
use crate::attribute::Attribute;
use crate::attribute::support::{AttributeKey, AttributeSetDef};
use crate::id::declaration::Declaration;
use crate::id::{DeclarationKind, registry};
use crate::tag::{self, StagedTags, Tag};

/// How many names one load may compare with those that it does not know.
const MAX_COMPARISONS: usize = 2_000_000;

pub(super) struct Reader<'a> {
    pub(super) document: &'a Document,
    /// What the formulas of the present definition may name.
    pub(super) scope: Scope,
    problems: Vec<(Span, String)>,
    staged: StagedTags,
    /// The packs' tags, with their ancestors.
    tags: HashSet<Tag>,
    slots: HashMap<(DeclarationKind, &'static str), &'static Slot>,
    comparisons: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let (scope, problems, staged, tags, slots) = Default::default();
        Self { document, scope, problems, staged, tags, slots, comparisons: 0 }
    }

    pub(super) fn finish(self) -> (StagedTags, HashSet<Tag>, Vec<(Span, String)>) {
        (self.staged, self.tags, self.problems)
    }

    pub(super) fn refuse(&mut self, span: Span, cause: impl Into<String>) {
        self.problems.push((span, cause.into()));
    }

    /// As [`Self::refuse`], for a caller that gives up.
    pub(super) fn fail<T>(&mut self, span: Span, cause: impl Into<String>) -> Option<T> {
        self.refuse(span, cause);
        None
    }

    pub(super) fn mark(&self) -> usize {
        self.problems.len()
    }

    pub(super) fn is_clean_since(&self, mark: usize) -> bool {
        self.problems.len() == mark
    }

    pub(super) fn is_clean(&self) -> bool {
        self.problems.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.problems.len() > MISTAKES
    }

    /// Refuses a value of the wrong sort.
    pub(super) fn expected<T>(&mut self, node: &Node, what: &str) -> Option<T> {
        let found = match node.value {
            Value::Bool(_) => "`true` or `false`",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::Text(_) | Value::Cell(_) => "text",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        };
        self.fail(node.span, format!("expected {what}, but this is {found}"))
    }

    pub(super) fn text<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n str> {
        node.text().or_else(|| self.expected(node, &format!("{what}, in quotes")))
    }

    pub(super) fn entries<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n [(Key, Node)]> {
        node.entries().or_else(|| self.expected(node, what))
    }

    /// `; did you mean …?`, if one of `known` is spelt nearly like `name`.
    pub(super) fn hint<'k>(
        &mut self,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> String {
        let allowed = known.into_iter().take_while(|_| {
            self.comparisons += 1;
            self.comparisons < MAX_COMPARISONS
        });
        let nearest = registry::nearest(name, allowed.filter(|_| name.len() < 256));
        nearest.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default()
    }

    /// Refuses a word that is none of a few.
    pub(super) fn unknown_word(&mut self, what: &str, word: &str, span: Span, known: &[&str]) {
        let hint = match self.hint(word, known.iter().copied()) {
            hint if !hint.is_empty() || known.is_empty() => hint,
            _ => format!("; write `{}`", known.join("`, `")),
        };
        self.refuse(span, format!("there is no {what} {} here{hint}", Quoted(word)));
    }

    pub(super) fn unknown_key(&mut self, key: &Key, known: Vec<&str>) {
        self.unknown_word("key", &key.text, key.span, &known);
    }

    /// Refuses a name that neither `loaded` nor the game's code has.
    pub(super) fn unknown_name<'k>(
        &mut self,
        kind: DeclarationKind,
        name: &str,
        span: Span,
        loaded: impl Iterator<Item = &'k str>,
    ) {
        let declared = registry::all(kind).into_iter().map(|it| -> &'k str { it.name });
        let hint = self.hint(name, declared.chain(loaded));
        self.refuse(span, format!("no {kind} is named {}{hint}", Quoted(name)));
    }

    pub(super) fn add_tag(&mut self, name: &str, comment: &str, span: Span) {
        match self.staged.add(name, comment) {
            Ok(tag) => self.tags.extend(tag.lineage()),
            Err(error) => self.refuse(span, error.to_string()),
        }
    }

    /// A tag of the game's or of these packs. One that only other packs have does not count, or a
    /// pack could load here and fail in another process.
    pub(super) fn find_tag(&self, name: &str) -> Option<Tag> {
        StagedTags::find(name)
            .filter(|it| !it.is_loaded || self.tags.contains(&it.tag))
            .map(|it| it.tag)
    }

    pub(super) fn tag(&mut self, name: &str, span: Span) -> Option<Tag> {
        if let Some(tag) = self.find_tag(name) {
            return Some(tag);
        }
        let mut known = if self.comparisons < MAX_COMPARISONS { tag::all() } else { Vec::new() };
        known.retain(|it| !it.is_loaded || self.tags.contains(&it.tag));
        let cure = match self.hint(name, known.iter().map(|it| it.tag.name())) {
            hint if hint.is_empty() => "; add it under `[tags]`".into(),
            hint => hint,
        };
        self.fail(span, format!("no tag is named {}{cure}", Quoted(name)))
    }

    /// Makes the definitions known by their names, and the attributes of those that are sets.
    pub(super) fn introduce(&mut self, drafts: &[Draft], slots: &[&'static Slot]) {
        for (draft, &slot) in drafts.iter().zip(slots) {
            let declaration = slot.declaration();
            self.slots.extend(declaration.names().map(|name| ((draft.kind, name), slot)));
            if draft.kind == DeclarationKind::Attributes {
                let key = |(index, (name, _)): (_, &(Key, _))| {
                    AttributeKey::of(declaration, index, Box::leak(name.text.clone()))
                };
                slot.attributes.get_or_init(|| draft.keys.iter().enumerate().map(key).collect());
            }
        }
    }

    /// The slot of a pack's definition.
    pub(super) fn slot(&self, kind: DeclarationKind, name: &str) -> Option<&'static Slot> {
        let slots: &HashMap<(_, &str), _> = &self.slots;
        slots.get(&(kind, name)).copied()
    }

    pub(super) fn declaration(
        &mut self,
        kind: DeclarationKind,
        name: &str,
        span: Span,
    ) -> Option<&'static Declaration> {
        let found =
            self.slot(kind, name).map(Slot::declaration).or_else(|| registry::get(kind, name));
        if found.is_none() {
            let slots = std::mem::take(&mut self.slots);
            self.unknown_name(
                kind,
                name,
                span,
                slots.keys().filter(|it| it.0 == kind).map(|it| it.1),
            );
            self.slots = slots;
        }
        found
    }

    /// The declaration that a text names.
    pub(super) fn named(
        &mut self,
        kind: DeclarationKind,
        node: &Node,
    ) -> Option<&'static Declaration> {
        let name = self.text(node, "a name")?;
        self.declaration(kind, name, node.span)
    }

    /// Whether a declaration's definition can be read. If not, its mistake has been reported.
    pub(super) fn is_defined(&self, declaration: &Declaration) -> bool {
        self.slot(declaration.kind, declaration.name).is_none_or(Slot::is_defined)
    }

    /// The attributes of a set, even before it is defined.
    pub(super) fn members(&self, set: &Declaration) -> Vec<Attribute> {
        match self.slot(set.kind, set.name).and_then(|slot| slot.attributes.get()) {
            Some(keys) => keys.iter().map(AttributeKey::attribute).collect(),
            None => set
                .definition::<AttributeSetDef>()
                .attributes
                .iter()
                .map(|it| it.attribute)
                .collect(),
        }
    }

    /// An attribute by a name such as `Body.health`.
    pub(super) fn attribute(&mut self, name: &str, span: Span) -> Option<Attribute> {
        let Some((set, field)) = name.rsplit_once('.').filter(|(_, field)| is_word(field)) else {
            let cause = format!(
                "{} is no attribute; name one with its set, as in `Body.health`",
                Quoted(name)
            );
            return self.fail(span, cause);
        };
        let set = self.declaration(DeclarationKind::Attributes, set, span)?;
        self.member(set, field, span)
    }

    pub(super) fn member(
        &mut self,
        set: &Declaration,
        field: &str,
        span: Span,
    ) -> Option<Attribute> {
        let members = self.members(set);
        if let Some(&found) = members.iter().find(|it| it.field() == field) {
            return Some(found);
        }
        let hint = self.hint(field, members.iter().map(|it| it.field()));
        self.fail(span, format!("`{}` has no attribute {}{hint}", set.name, Quoted(field)))
    }
}
