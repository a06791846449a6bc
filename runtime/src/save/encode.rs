//! Writes any value as CBOR.

use std::convert::Infallible;

use minicbor::{Decoder, Encoder};
use serde::Serialize;

use super::SaveError;
use super::tree::{MAX_DEPTH, SOME};
use crate::store::walk::{Leaf, Sink, Step};

type Written<'a> = Result<&'a mut Encoder<Vec<u8>>, minicbor::encode::Error<Infallible>>;

struct Writer {
    out: Encoder<Vec<u8>>,
    /// For each open list or map, where its latest key was written.
    open: Vec<Option<usize>>,
    /// How many `Some`s are around the value that comes next.
    somes: usize,
    /// Whether that value is a key of a map.
    is_key: bool,
    failure: Option<SaveError>,
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, SaveError> {
    append(Vec::new(), value)
}

pub(super) fn append(bytes: Vec<u8>, value: &impl Serialize) -> Result<Vec<u8>, SaveError> {
    let (out, open) = (Encoder::new(bytes), Vec::new());
    let mut writer = Writer { out, open, somes: 0, is_key: false, failure: None };
    writer.walk(value);
    writer.failure.map_or(Ok(writer.out.into_writer()), Err)
}

impl Writer {
    /// How many keys name the place of a failure.
    const MAX_KEYS_SHOWN: usize = 16;

    fn fail(&mut self, problem: String) {
        let key = |&at: &usize| Decoder::new(&self.out.writer()[at..]).str().unwrap_or("*");
        let keys: Vec<_> = self.open.iter().flatten().take(Self::MAX_KEYS_SHOWN).map(key).collect();
        self.failure = Some(SaveError::Unsaveable { actor: None, place: keys.join("."), problem });
    }

    fn check_depth(&mut self, depth: usize) {
        if depth > MAX_DEPTH {
            self.fail(format!("it is nested over {MAX_DEPTH} deep"));
        }
    }

    fn open(&mut self) -> &mut Encoder<Vec<u8>> {
        self.open.push(None);
        self.check_depth(self.open.len());
        &mut self.out
    }

    fn note_key(&mut self) {
        if let Some(key) = self.open.last_mut() {
            *key = Some(self.out.writer().len());
        }
    }

    fn leaf(&mut self, leaf: Leaf<'_>, somes: usize) -> Written<'_> {
        match leaf {
            // A plain null would read back as the outermost `None`.
            Leaf::Null => {
                self.check_depth(self.open.len() + somes);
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

    /// The marks are fields and variants, so only those that would be misread are escaped.
    fn name(&mut self, name: &str) -> Written<'_> {
        self.note_key();
        if name == SOME || name.starts_with("$$") { self.key(name) } else { self.out.str(name) }
    }

    fn write(&mut self, step: Step<'_>) -> Written<'_> {
        let somes = std::mem::take(&mut self.somes);
        let is_key = std::mem::take(&mut self.is_key);
        match step {
            Step::Leaf(Leaf::Text(text)) | Step::Variant(text) if is_key => return self.key(text),
            Step::Leaf(Leaf::Shown(text)) if is_key => return self.key(&text.to_string()),
            Step::Leaf(leaf) => return self.leaf(leaf, somes),
            Step::Variant(name) => return self.out.str(name),
            Step::Field(name) => return self.name(name),
            Step::BeginVariant(name) => {
                self.open().begin_map()?;
                return self.name(name);
            }
            Step::BeginList => return self.open().begin_array(),
            Step::BeginStruct | Step::BeginMap => return self.open().begin_map(),
            Step::End | Step::EndMap => {
                self.open.pop();
                return self.out.end();
            }
            Step::Type(_) => (self.somes, self.is_key) = (somes, is_key),
            Step::Some => {
                (self.somes, self.is_key) = (somes + 1, is_key);
                self.check_depth(self.somes);
            }
            Step::Key => {
                self.note_key();
                self.is_key = true;
            }
            Step::Failed(why) => self.fail(why.into()),
            Step::Item | Step::Value | Step::EndEntry => {}
        }
        Ok(&mut self.out)
    }
}

impl Sink for Writer {
    // Serde reads what is in a tagged, untagged or flattened value in this form, whatever the format.
    const IS_HUMAN_READABLE: bool = true;

    fn take(&mut self, step: Step<'_>) {
        if !self.is_done() {
            self.write(step).expect("a vector takes any bytes");
        }
    }

    fn is_done(&self) -> bool {
        self.failure.is_some()
    }
}
