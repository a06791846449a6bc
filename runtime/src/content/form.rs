//! How each type is written in a pack. A type's reader and its schema stand together.

use std::ops::Range;

use prowess_files::pack::{Key, Node, Value};
use serde_json::{Value as Json, json};

use super::reader::Reader;
use crate::attribute::{Attribute, Replication};
use crate::id::{AbilityRef, DeclarationKind, EffectRef, FeatureRef};
use crate::tag::{Tag, TagQuery};

pub(super) trait Form: Sized {
    /// `None` if it has a mistake, which has been reported, or needs a definition that has one.
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self>;

    fn schema() -> Json;

    /// Whether a macro must have had the argument, to give this value.
    fn is_given(&self) -> bool {
        false
    }
}

/// Points to one of the schema's `definitions`.
pub(super) fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

pub(super) fn object(properties: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    let properties: Json = properties.into_iter().collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// Declares a struct that is written as a table. Any of its keys may be absent.
macro_rules! table {
    ($(#[$doc:meta])* $visibility:vis $name:ident { $($key:ident: $kind:ty),* $(,)? }) => {
        $(#[$doc])*
        $visibility struct $name {
            $($key: Option<$kind>,)*
        }

        impl $crate::content::form::Form for $name {
            fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
                let mut is_sound = reader.has_only(node, &[$(stringify!($key)),*])?;
                $(let $key = node.get(stringify!($key)).and_then(|node| {
                    let value = <$kind>::read(reader, node);
                    is_sound &= value.is_some();
                    value
                });)*
                is_sound.then_some(Self { $($key),* })
            }

            fn schema() -> Json {
                $crate::content::form::object([$((stringify!($key), <$kind>::schema())),*])
            }
        }
    };
}

/// The value of the one key that a table has of several, each with what is made of it.
macro_rules! one_of {
    ($reader:ident, $node:ident, $table:ident { $($key:ident => $make:expr),* $(,)? }) => {
        $reader.one_of($node, [$((stringify!($key), $table.$key.map($make))),*])
    };
}

/// Has an enum be written as the names of its variants, in snake case.
macro_rules! choices {
    ($($kind:ty { $($word:literal => $variant:ident),* $(,)? })*) => {$(
        impl Form for $kind {
            fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
                reader.choice(node, &[$($word),*]).map(|at| [$(Self::$variant),*][at])
            }

            fn schema() -> Json {
                serde_json::json!({ "enum": [$($word),*] })
            }
        }
    )*};
}

impl Reader<'_> {
    /// Whether a table has no keys but `known`.
    pub(super) fn has_only(&mut self, node: &Node, known: &[&str]) -> Option<bool> {
        let example = format!("a table such as `{{ {} = … }}`", known[0]);
        let mark = self.mark();
        for (key, _) in
            self.entries(node, &example)?.iter().filter(|it| !known.contains(&&*it.0.text))
        {
            self.unknown_key(key, known.to_vec());
        }
        Some(self.is_clean_since(mark))
    }

    pub(super) fn one_of<T, const N: usize>(
        &mut self,
        node: &Node,
        keys: [(&str, Option<T>); N],
    ) -> Option<T> {
        let names = keys.each_ref().map(|it| it.0).join("`, `");
        let mut given = keys.into_iter().filter_map(|it| it.1);
        match (given.next(), given.next()) {
            (Some(only), None) => Some(only),
            _ => self.fail(node.span, format!("give this exactly one of `{names}`")),
        }
    }

    pub(super) fn required<T>(&mut self, node: &Node, key: &str, value: Option<T>) -> Option<T> {
        value.or_else(|| self.fail(node.span, format!("this needs `{key} = …`")))
    }

    /// The place of a text among `words`. Rust's spelling of a variant will also do.
    pub(super) fn choice(&mut self, node: &Node, words: &[&str]) -> Option<usize> {
        let text = self.text(node, &format!("one of `{}`", words.join("`, `")))?;
        let letters = |it: &str| it.to_lowercase().replace(['_', ' '], "");
        let found = words.iter().position(|word| letters(word) == letters(text));
        if found.is_none() {
            self.unknown_word("choice", text, node.span, words);
        }
        found
    }
}

/// The bytes of each name in a cell that lists several.
pub(super) fn split_cell(cell: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let items = cell.split([',', ';', '|', '\n']).map(move |item| {
        let first = start + item.len() - item.trim_start().len();
        start += item.len() + 1;
        first..first + item.trim().len()
    });
    items.filter(|bytes| !bytes.is_empty())
}

impl<T: Form> Form for Vec<T> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let items: Vec<_> = match &node.value {
            Value::List(items) => items.iter().map(|item| T::read(reader, item)).collect(),
            Value::Cell(text) if split_cell(text).nth(prowess_files::limits::ITEMS).is_none() => {
                let item = |bytes: Range<usize>| {
                    let value = Value::Cell(text[bytes.clone()].into());
                    T::read(reader, &Node { value, span: reader.document.part(node, bytes) })
                };
                split_cell(text).map(item).collect()
            }
            _ => return reader.expected(node, "a list, in `[` and `]`"),
        };
        items.into_iter().collect()
    }

    fn schema() -> Json {
        json!({ "type": "array", "items": T::schema() })
    }
}

impl<T: Form> Form for &'static [T] {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        Vec::read(reader, node).map(|items| &*Box::leak(items.into_boxed_slice()))
    }

    fn schema() -> Json {
        Vec::<T>::schema()
    }

    fn is_given(&self) -> bool {
        !self.is_empty()
    }
}

/// `false` is none.
impl<T: Form> Form for Option<T> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        if let Value::Bool(false) = node.value {
            Some(None)
        } else {
            T::read(reader, node).map(Some)
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [T::schema(), { "const": false }] })
    }

    fn is_given(&self) -> bool {
        self.is_some()
    }
}

impl Form for bool {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        if let Value::Bool(value) = node.value {
            Some(value)
        } else {
            reader.expected(node, "`true` or `false`")
        }
    }

    fn schema() -> Json {
        json!({ "type": "boolean" })
    }

    fn is_given(&self) -> bool {
        *self
    }
}

impl Form for f32 {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match node.value {
            Value::Integer(value) => Some(value as Self),
            Value::Float(value) if (value as Self).is_finite() => Some(value as Self),
            Value::Float(_) => reader.fail(node.span, "this number is too large"),
            _ => reader.expected(node, "a number"),
        }
    }

    fn schema() -> Json {
        json!({ "type": "number" })
    }
}

/// A spreadsheet may write 3 as `3.00`.
pub(super) fn whole_number(node: &Node) -> Option<i64> {
    match node.value {
        Value::Integer(value) => Some(value),
        Value::Float(value) => Some(value as i64).filter(|&whole| whole as f64 == value),
        _ => None,
    }
}

macro_rules! whole_numbers {
    ($($kind:ty),*) => {$(
        impl Form for $kind {
            fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
                whole_number(node).and_then(|it| it.try_into().ok()).or_else(|| {
                    reader.fail(node.span, format!("expected a whole number from {} to {}", Self::MIN, Self::MAX))
                })
            }

            fn schema() -> Json {
                json!({ "type": "integer", "minimum": Self::MIN })
            }
        }
    )*};
}

whole_numbers!(i32, u32);

/// Any text.
impl Form for Key {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.text(node, "a name").map(|text| Self { text: text.into(), span: node.span })
    }

    fn schema() -> Json {
        json!({ "type": "string" })
    }
}

/// A table whose keys are the game's own, and are read later.
pub(super) struct Open(pub(super) Vec<(Key, Node)>);

impl Form for Open {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.entries(node, "a table, in `{` and `}`").map(|entries| Self(entries.to_vec()))
    }

    fn schema() -> Json {
        json!({ "type": "object" })
    }
}

/// Has types be written as their names.
macro_rules! names {
    ($($kind:ty = $definition:literal, |$reader:ident, $node:ident| $read:expr;)*) => {$(
        impl Form for $kind {
            fn read($reader: &mut Reader<'_>, $node: &Node) -> Option<Self> {
                $read
            }

            fn schema() -> Json {
                reference($definition)
            }
        }
    )*};
}

names! {
    Tag = "tag", |reader, node| reader.text(node, "a tag").and_then(|it| reader.tag(it, node.span));
    Attribute = "attribute", |reader, node| {
        reader.text(node, "an attribute").and_then(|it| reader.attribute(it, node.span))
    };
    EffectRef = "effect", |reader, node| reader.named(DeclarationKind::Effect, node).map(Self);
    AbilityRef = "ability", |reader, node| reader.named(DeclarationKind::Ability, node).map(Self);
    FeatureRef = "init_feature", |reader, node| reader.named(DeclarationKind::Feature, node).map(Self);
}

choices! {
    Replication { "server" => Server, "owner" => Owner, "everyone" => Everyone }
}

table!(pub(super) QueryKeys {
    any: &'static [Tag], all: &'static [Tag], none: &'static [Tag],
    any_exact: &'static [Tag], all_exact: &'static [Tag],
    any_of: &'static [TagQuery], all_of: &'static [TagQuery], none_of: &'static [TagQuery],
});

impl Form for TagQuery {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let keys = QueryKeys::read(reader, node)?;
        one_of!(reader, node, keys {
            any => Self::any, all => Self::all, none => Self::none,
            any_exact => Self::any_exact, all_exact => Self::all_exact,
            any_of => Self::any_of, all_of => Self::all_of, none_of => Self::none_of,
        })
    }

    fn schema() -> Json {
        reference("query")
    }
}
