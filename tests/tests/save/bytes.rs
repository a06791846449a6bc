//! Takes saves apart and puts them together, by the documented format alone.

use std::ops::Range;

use minicbor::Decoder;
use minicbor::data::Type;

pub const HEADER: usize = 24;

pub fn seal(contents: &[u8]) -> Vec<u8> {
    let (length, crc) = (contents.len() as u64, crc32fast::hash(contents));
    let header = [&b"PROWESS\0\x01\0\0\0"[..], &length.to_le_bytes(), &crc.to_le_bytes()];
    [&header.concat(), contents].concat()
}

/// One value in a save's contents.
pub struct Spot {
    /// The keys that lead to it, joined by dots.
    pub path: String,
    pub bytes: Range<usize>,
    pub is_number: bool,
}

/// Every value but the keys, each after its own parts.
pub fn spots(save: &[u8]) -> Vec<Spot> {
    fn visit(input: &mut Decoder<'_>, path: &str, found: &mut Vec<Spot>) {
        let (start, kind) = (input.position(), input.datatype().unwrap());
        if matches!(kind, Type::ArrayIndef | Type::MapIndef) {
            input.set_position(start + 1);
            while input.datatype().unwrap() != Type::Break {
                match kind {
                    Type::MapIndef => {
                        let path = format!("{path}.{}", input.str().unwrap());
                        visit(input, &path, found);
                    }
                    _ => visit(input, path, found),
                }
            }
            input.set_position(input.position() + 1);
        } else {
            input.skip().unwrap();
        }
        let is_number = matches!(kind, Type::U8 | Type::U16 | Type::U32 | Type::U64 | Type::F32);
        found.push(Spot { path: path.into(), bytes: start..input.position(), is_number });
    }
    let (mut input, mut found) = (Decoder::new(save), Vec::new());
    input.set_position(HEADER);
    visit(&mut input, "", &mut found);
    found
}

/// The save with other bytes in one range, and a header that fits.
pub fn spliced(save: &[u8], range: Range<usize>, new: &[u8]) -> Vec<u8> {
    seal(&[&save[HEADER..range.start], new, &save[range.end..]].concat())
}

/// The save with another value at the first path that ends in `path`.
pub fn edited(save: &[u8], path: &str, value: impl minicbor::Encode<()>) -> Vec<u8> {
    let spot = spots(save).into_iter().find(|spot| spot.path.ends_with(path)).expect(path);
    spliced(save, spot.bytes, &minicbor::to_vec(value).unwrap())
}
