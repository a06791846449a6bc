//! JSON with line numbers, and with the comments and trailing commas that people type.

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use crate::limits;
use crate::report::{ErrorKind, FileError, Place, Quoted};
use crate::text::{Text, is_one_of};

pub(crate) struct Json<'a> {
    pub(crate) root: Value<'a>,
    file: &'a Place,
    line_ends: Vec<usize>,
}

impl<'a> Json<'a> {
    pub(crate) fn parse(text: &'a Text) -> Result<Self, FileError> {
        // Counted first, because the tree is many times the size of the text.
        text.file.within(count_values(&text.body), limits::JSON_VALUES, "values")?;
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let parsed =
            parse_to_ast(&text.body, &CollectOptions::default(), &options).map_err(|error| {
                let cause = format!("invalid JSON: {}", error.kind().to_string().to_lowercase());
                text.file.at(error.line_display()).malformed(cause)
            })?;
        let root = parsed.value.ok_or_else(|| text.file.malformed("the file is empty"))?;
        let line_ends = text.body.match_indices('\n').map(|(offset, _)| offset).collect();
        Ok(Self { root, file: &text.file, line_ends })
    }

    pub(crate) fn place(&self, node: &impl Ranged) -> Place {
        self.file.at(1 + self.line_ends.partition_point(|&end| end < node.start()))
    }

    /// The member of `object` whose key is one of `words`.
    pub(crate) fn member<'o>(
        &self,
        object: &'o Object<'a>,
        words: &[&str],
    ) -> Result<Option<&'o ObjectProp<'a>>, FileError> {
        let mut found = object.properties.iter().filter(|p| is_one_of(p.name.as_str(), words));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => {
                let [a, b] = [first, second].map(|member| Quoted(member.name.as_str()));
                let cause = format!("both {a} and {b} are given; keep one");
                Err(self.place(second).error(ErrorKind::Ambiguous, cause))
            }
            (first, _) => Ok(first),
        }
    }
}

/// The members and elements before the first fault, which the parser reports.
fn count_values(text: &str) -> usize {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut count, mut is_due) = (0, false);
    while let Ok(Some(token)) = scanner.scan() {
        if !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            count +=
                usize::from(is_due && !matches!(token, Token::CloseBrace | Token::CloseBracket));
            is_due = matches!(token, Token::Comma | Token::OpenBrace | Token::OpenBracket);
        }
    }
    count
}

/// The text of a string or a number. `null` is empty.
pub(crate) fn scalar<'v>(value: &'v Value<'_>) -> Option<&'v str> {
    match value {
        Value::StringLit(string) => Some(&string.value),
        Value::NumberLit(number) => Some(number.value),
        Value::NullKeyword(_) => Some(""),
        _ => None,
    }
}
