//! Turns a file's bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::report::{FileError, Place, Warnings};
use crate::source::{Format, Source};

/// A decoded file. Every line ends in `\n` alone.
pub(crate) struct Text {
    pub(crate) file: Place,
    pub(crate) body: String,
    pub(crate) format: Format,
}

impl Text {
    pub(crate) fn decode(source: &Source, warnings: &mut Warnings) -> Result<Self, FileError> {
        let file = Place::whole(&source.path);
        if source.bytes.starts_with(b"PK\x03\x04") {
            return Err(file.malformed("this is a workbook or an archive; export the sheet as CSV"));
        }
        let (body, encoding, damaged) = guess_encoding(&source.bytes).decode(&source.bytes);
        let body = body.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(offset) = body.find(|c| c == '\0' || (damaged && c == '\u{fffd}')) {
            let place = file.at(1 + count_lines(&body[..offset]));
            let cause = format!("this is not {} text; save the file as UTF-8", encoding.name());
            return Err(place.malformed(cause));
        }
        if encoding != UTF_8 && Encoding::for_bom(&source.bytes).is_none() {
            warnings.push(file.warning(format!(
                "read as {}; if letters look wrong, save the file as UTF-8",
                encoding.name()
            )));
        }
        let format = Format::of(&source.path).unwrap_or_else(|| guess_format(&body));
        Ok(Self { file, body, format })
    }
}

/// `decode` lets a byte-order mark overrule this.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector would agree, far more slowly.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

fn guess_format(body: &str) -> Format {
    let is_ini = |line: &str| {
        let line = line.trim_start();
        line.starts_with("[/Script/") || line.contains("GameplayTagList=")
    };
    if body.trim_start().starts_with('{') {
        Format::Json
    } else if body.lines().any(is_ini) {
        Format::Ini
    } else if body.trim_start().starts_with('[') && body.trim_end().ends_with(']') {
        Format::Json
    } else {
        Format::Sheet
    }
}

/// The line ends in `text`.
pub(crate) fn count_lines(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// Drops spaces from both ends, and the invisible marks that pasting leaves.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// Whether a heading or a key is one of `words`, whatever its case, spaces and punctuation.
pub(crate) fn is_one_of(heading: &str, words: &[&str]) -> bool {
    let letters = heading.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
    words.iter().any(|word| letters.clone().eq(word.chars()))
}
