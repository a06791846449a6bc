//! Writes any value as CBOR.

use std::convert::Infallible;

use minicbor::Encoder;
use serde::Serialize;

use super::SaveError;
use super::tree::{MAX_DEPTH, SOME};
use crate::store::walk::{Leaf, Sink, Step};

type Written<'a> = Result<&'a mut Encoder<Vec<u8>>, minicbor::encode::Error<Infallible>>;

struct Writer {
    out: Encoder<Vec<u8>>,
    depth: usize,
    /// How many `Some`s are around the value that comes next.
    somes: usize,
    /// Whether that value is a key of a map.
    is_key: bool,
    failure: Option<String>,
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, SaveError> {
    let mut writer =
        Writer { out: Encoder::new(Vec::new()), depth: 0, somes: 0, is_key: false, failure: None };
    writer.walk(value);
    writer
        .failure
        .map_or(Ok(writer.out.into_writer()), |problem| Err(SaveError::Unsaveable { problem }))
}

impl Writer {
    fn check_depth(&mut self, depth: usize) {
        if depth > MAX_DEPTH {
            self.failure.get_or_insert_with(|| format!("a value is nested over {MAX_DEPTH} deep"));
        }
    }

    fn open(&mut self) -> &mut Encoder<Vec<u8>> {
        self.depth += 1;
        self.check_depth(self.depth);
        &mut self.out
    }

    fn leaf(&mut self, leaf: Leaf<'_>, somes: usize) -> Written<'_> {
        match leaf {
            // A plain null would read back as the outermost `None`.
            Leaf::Null => {
                self.check_depth(self.depth + somes);
                for _ in 0..somes {
                    self.out.map(1)?.str(SOME)?;
                }
                self.out.null()
            }
            Leaf::Bool(value) => self.out.bool(value),
            Leaf::Unsigned(value) if value <= u64::MAX.into() => self.out.u64(value as u64),
            Leaf::Signed(value) if i64::try_from(value).is_ok() => self.out.i64(value as i64),
            Leaf::F32(value) => self.out.f32(value),
            Leaf::F64(value) => self.out.f64(value),
            Leaf::Text(text) => self.out.str(text),
            Leaf::Bytes(bytes) => self.out.bytes(bytes),
            Leaf::Unsigned(_) | Leaf::Signed(_) | Leaf::Shown(_) => self.out.str(&leaf.to_string()),
        }
    }

    /// A map's key may be a player's text, which must not pass for one of the format's marks.
    fn key(&mut self, text: &str) -> Written<'_> {
        if text.starts_with('$') { self.out.str(&format!("${text}")) } else { self.out.str(text) }
    }

    fn write(&mut self, step: Step<'_>) -> Written<'_> {
        let somes = std::mem::take(&mut self.somes);
        let is_key = std::mem::take(&mut self.is_key);
        match step {
            Step::Leaf(Leaf::Text(text)) if is_key => return self.key(text),
            Step::Leaf(Leaf::Shown(text)) if is_key => return self.key(&text.to_string()),
            Step::Leaf(leaf) => return self.leaf(leaf, somes),
            Step::Variant(name) | Step::Field(name) => return self.out.str(name),
            Step::BeginVariant(name) => return self.open().begin_map()?.str(name),
            Step::BeginList => return self.open().begin_array(),
            Step::BeginMap => return self.open().begin_map(),
            Step::End => {
                self.depth -= 1;
                return self.out.end();
            }
            Step::Some => (self.somes, self.is_key) = (somes + 1, is_key),
            Step::Key => self.is_key = true,
            Step::Failed(why) => drop(self.failure.get_or_insert_with(|| why.into())),
            Step::Item | Step::Value => {}
        }
        Ok(&mut self.out)
    }
}

impl Sink for Writer {
    fn take(&mut self, step: Step<'_>) {
        self.write(step).expect("a vector takes any bytes");
    }
}
