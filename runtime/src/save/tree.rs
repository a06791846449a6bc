//! CBOR as a tree, whose nodes can be marked as dropped before it is given types.

use std::cell::Cell;

/// How deep lists and maps may nest. The system's own state takes about 20 levels.
pub(super) const MAX_DEPTH: usize = 128;
/// The key of the map that tells `Some(None)` and `Some(())` from `None`.
pub(super) const SOME: &str = "$some";
/// The key of an effect's name, in the map that has its fields.
pub(super) const EFFECT: &str = "$effect";

pub(super) struct Node<'a> {
    pub(super) value: Value<'a>,
    pub(super) status: Cell<Status>,
}

pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    /// An id or a time is changed in place when an actor moves to another system.
    Unsigned(Cell<u64>),
    Negative(i64),
    Float(f64),
    Text(&'a str),
    /// A key that begins with `$` and is no mark. It was written with a second `$`.
    Escaped(&'a str),
    Bytes(&'a [u8]),
    List(Box<[Node<'a>]>),
    /// Keys and values in turn.
    Map(Box<[Node<'a>]>),
}

/// How a node is to be read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Kept,
    /// A `Salvaged` item from which something was dropped.
    Damaged,
    /// A script's state, which is kept whole or not at all.
    Script,
    /// It reads as `None`.
    Cleared,
    /// Its list or map skips it.
    Removed,
    /// A removed `Salvaged` item, which reads as its stub.
    Stub,
}

impl<'a> Node<'a> {
    pub(super) fn new(value: Value<'a>) -> Self {
        Self { value, status: Cell::new(Status::Kept) }
    }

    pub(super) fn text(&self) -> Option<&'a str> {
        if let Value::Text(text) = self.value { Some(text) } else { None }
    }

    /// Its text, even if that only looks like a mark.
    pub(super) fn unescaped(&self) -> Option<&'a str> {
        if let Value::Text(text) | Value::Escaped(text) = self.value { Some(text) } else { None }
    }

    pub(super) fn number(&self) -> Option<&Cell<u64>> {
        if let Value::Unsigned(number) = &self.value { Some(number) } else { None }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub(super) fn parts(&self) -> &[Self] {
        if let Value::List(parts) | Value::Map(parts) = &self.value { parts } else { &[] }
    }

    pub(super) fn entries(&self) -> &[[Self; 2]] {
        if let Value::Map(parts) = &self.value { parts.as_chunks().0 } else { &[] }
    }

    pub(super) fn entries_mut(&mut self) -> &mut [[Self; 2]] {
        if let Value::Map(parts) = &mut self.value { parts.as_chunks_mut().0 } else { &mut [] }
    }

    pub(super) fn entry_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.entries_mut().iter_mut().find(|[name, _]| name.text() == Some(key)).map(|[_, it]| it)
    }

    /// The value of a map's key.
    pub(super) fn entry(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|[name, _]| name.text() == Some(key)).map(|[_, value]| value)
    }

    /// The key and the value of a map that has just one, with a text for its key.
    pub(super) fn only_entry(&self) -> Option<(&'a str, &Self)> {
        let [[key, value]] = self.entries() else { return None };
        Some((key.text()?, value))
    }

    pub(super) fn is_lost(&self) -> bool {
        matches!(self.status.get(), Status::Cleared | Status::Removed | Status::Stub)
    }
}
