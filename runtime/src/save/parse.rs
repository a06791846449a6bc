//! Reads CBOR into trees. A tree is many times the size of its bytes, so none is made of a whole
//! save: one pass finds its actors, and each of those is then read by itself.

use minicbor::Decoder;
use minicbor::data::Type;
use minicbor::decode::Error;

use super::LoadError;
use super::tree::{MAX_DEPTH, Node, Value};

/// The byte that ends a list or a map which has no count.
const BREAK: u8 = 0xff;

/// All of one value.
pub(super) fn parse(bytes: &[u8]) -> Result<Node<'_>, LoadError> {
    Parser::new(bytes, &mut |_, _| {}).read_to_end(Part::Whole)
}

/// A save's contents, with no items in its `actors`. Each of those is shown to `on_entry` with its
/// position, and with nothing in its record.
pub(super) fn parse_contents<'a>(
    bytes: &'a [u8],
    on_entry: &mut OnEntry<'_>,
) -> Result<Node<'a>, LoadError> {
    Parser::new(bytes, on_entry).read_to_end(Part::Contents)
}

/// All of the entry that [`parse_contents`] found at `position`.
pub(super) fn parse_entry(bytes: &[u8], position: usize) -> Result<Node<'_>, LoadError> {
    let on_entry = &mut |_, _: &Node<'_>| {};
    let mut parser = Parser::new(bytes, on_entry);
    parser.input.set_position(position);
    // It is within the contents and their `actors`.
    parser.read(Part::Whole, 2).map_err(|error| parser.malformed(error))
}

type OnEntry<'f> = dyn FnMut(usize, &Node<'_>) + 'f;

/// What a value is to a save, which says how much of it is kept.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Whole,
    Contents,
    Actors,
    Entry,
}

/// What follows the value that `bytes` begin with, or `None` if it has no end. `Decoder::skip` checks
/// each text, which is slow, and a record is checked when it is read.
fn skip(bytes: &[u8], depth: usize) -> Option<&[u8]> {
    let (&head, mut rest) = bytes.split_first()?;
    let argument = match head & 0x1f {
        small @ 0..24 => Some(u64::from(small)),
        width @ 24..28 => {
            let digits = rest.split_off(..1 << (width - 24))?;
            Some(digits.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        }
        31 => None,
        _ => return None,
    };
    match head >> 5 {
        // Numbers and simple values.
        0 | 1 | 7 => argument.and(Some(rest)),
        // Bytes and texts.
        2 | 3 => rest.get(usize::try_from(argument?).ok()?..),
        // Lists and maps.
        kind @ (4 | 5) if depth < MAX_DEPTH => {
            for _ in 0..argument.unwrap_or(u64::MAX) {
                if let (None, [BREAK, after @ ..]) = (argument, rest) {
                    return Some(after);
                }
                rest = skip(rest, depth + 1)?;
                if kind == 5 {
                    rest = skip(rest, depth + 1)?;
                }
            }
            Some(rest)
        }
        _ => None,
    }
}

struct Parser<'a, 'f> {
    input: Decoder<'a>,
    /// The parts so far of every open list and map, so that each is allocated once, at its size.
    open: Vec<Node<'a>>,
    on_entry: &'f mut OnEntry<'f>,
}

impl<'a, 'f> Parser<'a, 'f> {
    fn new(bytes: &'a [u8], on_entry: &'f mut OnEntry<'f>) -> Self {
        Self { input: Decoder::new(bytes), open: Vec::new(), on_entry }
    }

    fn malformed(&self, problem: impl ToString) -> LoadError {
        let place = format!("byte {}", self.input.position());
        LoadError::Malformed { place, problem: problem.to_string() }
    }

    fn read_to_end(mut self, part: Part) -> Result<Node<'a>, LoadError> {
        match self.read(part, 0) {
            Ok(node) if self.input.position() == self.input.input().len() => Ok(node),
            Ok(_) => Err(self.malformed("more follows the contents")),
            Err(error) => Err(self.malformed(error)),
        }
    }

    // Its result is large, and inlining saves moving that for each value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&mut self, part: Part, depth: usize) -> Result<Node<'a>, Error> {
        let input = &mut self.input;
        Ok(Node::new(match input.datatype()? {
            Type::Null => input.null().map(|()| Value::Null)?,
            Type::Bool => Value::Bool(input.bool()?),
            Type::U8 | Type::U16 | Type::U32 | Type::U64 => Value::Unsigned(input.u64()?.into()),
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => Value::Negative(input.i64()?),
            Type::F32 | Type::F64 => Value::Float(input.f64()?),
            Type::String => Value::Text(input.str()?),
            Type::Bytes => Value::Bytes(input.bytes()?),
            Type::Array | Type::ArrayIndef => {
                let count = input.array()?;
                Value::List(self.read_parts(part, count, false, depth + 1)?)
            }
            Type::Map | Type::MapIndef => {
                let count = input.map()?;
                Value::Map(self.read_parts(part, count, true, depth + 1)?)
            }
            other => return Err(Error::type_mismatch(other)),
        }))
    }

    /// Reserves nothing for `count`, which may lie.
    fn read_parts(
        &mut self,
        whole: Part,
        count: Option<u64>,
        is_map: bool,
        depth: usize,
    ) -> Result<Box<[Node<'a>]>, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::message("values are nested too deeply"));
        }
        let first = self.open.len();
        for _ in 0..count.unwrap_or(u64::MAX) {
            let position = self.input.position();
            if count.is_none() && self.input.input().get(position) == Some(&BREAK) {
                self.input.set_position(position + 1);
                break;
            }
            if is_map {
                let mut key = self.read(Part::Whole, depth)?;
                if let Some(text) = key.text().filter(|text| text.starts_with("$$")) {
                    key.value = Value::Escaped(&text[1..]);
                }
                let value = match (whole, key.text()) {
                    (Part::Entry, Some("record")) => self.skip_record(depth)?,
                    (Part::Contents, Some("actors")) => self.read(Part::Actors, depth)?,
                    _ => self.read(Part::Whole, depth)?,
                };
                self.open.push(key);
                self.open.push(value);
            } else if whole == Part::Actors {
                let entry = self.read(Part::Entry, depth)?;
                (self.on_entry)(position, &entry);
            } else {
                let item = self.read(Part::Whole, depth)?;
                self.open.push(item);
            }
        }
        Ok(self.open.split_off(first).into())
    }

    /// An empty map in place of a record. Anything else is read, which finds what is wrong with it.
    fn skip_record(&mut self, depth: usize) -> Result<Node<'a>, Error> {
        let bytes = self.input.input();
        let is_map = matches!(self.input.datatype()?, Type::Map | Type::MapIndef);
        match skip(&bytes[self.input.position()..], depth).filter(|_| is_map) {
            Some(rest) => {
                self.input.set_position(bytes.len() - rest.len());
                Ok(Node::new(Value::Map(Box::default())))
            }
            None => self.read(Part::Whole, depth),
        }
    }
}
