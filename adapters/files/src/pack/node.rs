//! The values in a pack.

use std::ops::Range;

/// Some bytes of one of a [`Document`](super::Document)'s files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(super) file: u32,
    start: u32,
    end: u32,
}

impl Span {
    /// The limits keep every number within 32 bits.
    pub(super) fn new(file: u32, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub(super) fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A key of a table, or the name of a definition.
#[derive(Clone, Debug)]
pub struct Key {
    /// What it says.
    pub text: Box<str>,
    /// Where it stands.
    pub span: Span,
}

/// A value, and where it stands.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it is.
    pub value: Value,
    /// Where it stands.
    pub span: Span,
}

/// What TOML or a sheet's cell can hold.
#[derive(Clone, Debug)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other finite number.
    Float(f64),
    /// A quoted text.
    Text(Box<str>),
    /// A cell's text. It has no brackets to show whether it is one name or a list of them.
    Cell(Box<str>),
    /// A list.
    List(Vec<Node>),
    /// A table, in the order of its file. No key stands twice.
    Table(Vec<(Key, Node)>),
}

impl Node {
    /// The text, if it is one.
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) | Value::Cell(text) = &self.value { Some(text) } else { None }
    }

    /// The keys and values, if it is a table.
    pub fn entries(&self) -> Option<&[(Key, Self)]> {
        if let Value::Table(entries) = &self.value { Some(entries) } else { None }
    }

    /// The value of a table's key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()?.iter().find(|(known, _)| *known.text == *key).map(|(_, node)| node)
    }
}
