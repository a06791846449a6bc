//! Unreal's text form of a struct: `(Tag="A.B",DevComment="…")`.

use crate::report::{FileError, Place, Quoted};
use crate::text::{is_one_of, trim};

/// Unreal writes the first pair; word processors make the others of it.
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

pub(super) struct Fields<'a> {
    pairs: Vec<(&'a str, String)>,
    place: &'a Place,
}

impl<'a> Fields<'a> {
    /// Reads a struct, which only a comment may follow.
    pub(super) fn parse(text: &'a str, place: &'a Place) -> Result<Self, FileError> {
        let expected = |what: &str, found: &str| match found {
            "" => place.malformed(format!("expected {what}, but the line ends")),
            _ => place.malformed(format!("expected {what} at {}", Quoted(found))),
        };
        let mut pairs = Vec::new();
        let mut rest = trim(text.strip_prefix('(').ok_or_else(|| expected("`(`", text))?);
        while !rest.starts_with(')') {
            let (key, after) = rest
                .split_once('=')
                .filter(|(key, _)| trim(key).chars().all(|c| c.is_alphanumeric() || c == '_'))
                .ok_or_else(|| expected("`Key=Value` or `)`", rest))?;
            let (value, after) = split_value(trim(after), place)?;
            pairs.push((trim(key), value));
            rest = trim(after);
            if !rest.starts_with(')') {
                rest = trim(rest.strip_prefix(',').ok_or_else(|| expected("`,` or `)`", rest))?);
            }
        }
        let after = trim(rest[1..].trim_start_matches(','));
        if after.is_empty() || is_comment(after) {
            Ok(Self { pairs, place })
        } else {
            Err(expected("the end of the line", after))
        }
    }

    /// The value of the field whose key is one of `words`.
    pub(super) fn get(&self, words: &[&str]) -> Result<Option<&str>, FileError> {
        let mut found = self.pairs.iter().filter(|(key, _)| is_one_of(key, words));
        match (found.next(), found.next()) {
            (_, Some((key, _))) => {
                Err(self.place.malformed(format!("{} is given twice", Quoted(key))))
            }
            (first, None) => Ok(first.map(|(_, value)| &**value)),
        }
    }

    pub(super) fn require(&self, key: &str) -> Result<&str, FileError> {
        self.get(&[&key.to_ascii_lowercase()])?
            .ok_or_else(|| self.place.malformed(format!("`{key}=\"…\"` is missing")))
    }
}

pub(super) fn is_comment(text: &str) -> bool {
    text.starts_with([';', '#']) || text.starts_with("//")
}

/// Takes a quoted or bare value off the front of `text`.
pub(super) fn split_value<'a>(
    text: &'a str,
    place: &Place,
) -> Result<(String, &'a str), FileError> {
    let Some(&(open, close)) = QUOTES.iter().find(|(open, _)| text.starts_with(*open)) else {
        let (value, rest) = text.split_at(text.find([',', ')']).unwrap_or(text.len()));
        return Ok((trim(value).into(), rest));
    };
    let mut value = String::new();
    let mut characters = text[open.len_utf8()..].chars();
    while let Some(character) = characters.next() {
        if character == close {
            return Ok((value, characters.as_str()));
        }
        match unescape(characters.as_str()).filter(|_| character == '\\') {
            Some((meant, rest)) => {
                value.push(meant);
                characters = rest.chars();
            }
            // The backslash of an unknown escape stays, as in a typed `C:\Game`.
            None => value.push(character),
        }
    }
    Err(place.malformed("a quote is opened and never closed"))
}

/// Reads what follows a backslash.
fn unescape(text: &str) -> Option<(char, &str)> {
    let (letter, rest) = text.split_at_checked(1)?;
    let meant = match letter {
        "n" => '\n',
        "r" => '\r',
        "t" => '\t',
        "\\" | "\"" | "'" => letter.chars().next()?,
        "u" => {
            let (digits, rest) = rest.split_at_checked(4)?;
            return Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest));
        }
        _ => return None,
    };
    Some((meant, rest))
}
