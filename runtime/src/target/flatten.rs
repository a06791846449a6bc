//! Compares values that promise only to be serializable.

use serde::Serialize;

use crate::store::walk::{Leaf, Sink, Step};

/// Bytes that are equal for two values of one type when all that they save is equal.
pub(super) fn flatten(value: &impl Serialize) -> Vec<u8> {
    let mut flat = Flat(Vec::new());
    flat.walk(value);
    flat.0
}

struct Flat(Vec<u8>);

impl Flat {
    /// The kind and the length keep different shapes apart.
    fn put(&mut self, kind: u8, bytes: &[u8]) {
        self.0.push(kind);
        self.0.extend(bytes.len().to_le_bytes());
        self.0.extend(bytes);
    }
}

impl Sink for Flat {
    fn take(&mut self, step: Step<'_>) {
        match step {
            Step::Leaf(Leaf::Null) => self.put(0, &[]),
            Step::Leaf(Leaf::Bool(value)) => self.put(1, &[value.into()]),
            Step::Leaf(Leaf::Unsigned(value)) => self.put(2, &value.to_le_bytes()),
            Step::Leaf(Leaf::Signed(value)) => self.put(3, &value.to_le_bytes()),
            Step::Leaf(Leaf::F32(value)) => self.put(4, &value.to_le_bytes()),
            Step::Leaf(Leaf::F64(value)) => self.put(5, &value.to_le_bytes()),
            Step::Leaf(Leaf::Text(text)) => self.put(6, text.as_bytes()),
            Step::Leaf(Leaf::Shown(value)) => self.put(6, value.to_string().as_bytes()),
            Step::Leaf(Leaf::Bytes(bytes)) => self.put(7, bytes),
            Step::Variant(name) => self.put(8, name.as_bytes()),
            Step::BeginVariant(name) => self.put(9, name.as_bytes()),
            Step::Field(name) => self.put(10, name.as_bytes()),
            Step::Failed(why) => self.put(11, why.as_bytes()),
            Step::Some => self.put(12, &[]),
            Step::BeginList => self.put(13, &[]),
            Step::BeginMap => self.put(14, &[]),
            Step::End => self.put(15, &[]),
            Step::Item | Step::Key | Step::Value => {}
        }
    }
}
