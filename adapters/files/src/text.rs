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
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&source.bytes, true);
        // `decode` lets a byte-order mark overrule the guess.
        let (body, encoding, damaged) =
            detector.guess(None, Utf8Detection::Allow).decode(&source.bytes);
        let body = body.replace("\r\n", "\n").replace('\r', "\n");

        let line_of = |character| Some(file.at(1 + count_lines(&body[..body.find(character)?])));
        if let Some(place) = line_of('\0') {
            return Err(place.malformed(
                "the line holds a NUL character; delete it, or if the file is a workbook or is \
                 full of them, save it again as CSV or plain text",
            ));
        }
        if damaged && let Some(place) = line_of(char::REPLACEMENT_CHARACTER) {
            let cause = format!("this is not {} text; save the file as UTF-8", encoding.name());
            return Err(place.malformed(cause));
        }
        if encoding != UTF_8 && Encoding::for_bom(&source.bytes).is_none() {
            warnings.push(file.warning(format!(
                "read as {}; if letters look wrong, save the file as UTF-8",
                encoding.name()
            )));
        }
        let format = Format::of(&source.path).unwrap_or_else(|| Format::of_text(&body));
        Ok(Self { file, body, format })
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
