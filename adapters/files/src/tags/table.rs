//! Tag tables, as Unreal exports them to CSV and JSON.

use jsonc_parser::ast::Value;

use super::TagRow;
use super::fields::Fields;
use crate::json::{Json, scalar};
use crate::limits;
use crate::report::{ErrorKind, FileError, Quoted};
use crate::sheet::{Record, SEPARATORS, Sheet};
use crate::text::{Text, is_one_of};

const TAG: &[&str] = &["tag", "tagname", "gameplaytag"];
const COMMENT: &[&str] = &["devcomment", "comment", "description"];

struct Header {
    /// How many records it ends after.
    end: usize,
    width: usize,
    tag: usize,
    comment: Option<usize>,
}

fn find_header(text: &Text, top: &[Record]) -> Result<Header, FileError> {
    let columns = |record: &Record, words| -> Vec<usize> {
        let named = record.filled().filter(|(_, cell)| is_one_of(cell, words));
        named.map(|(column, _)| column).collect()
    };
    // A heading with another separator in it means that the row was split wrongly.
    let is_header = |record: &&Record| {
        columns(record, TAG).first().is_some_and(|&tag| !record.cell(tag).contains(SEPARATORS))
    };
    // A lone `Gameplay Tag` may be a title above the real header.
    let mut headers = top.iter().zip(1..).filter(|(record, _)| is_header(record));
    let wide = headers.clone().find(|(record, _)| record.filled().count() > 1);
    let is_unsplit = |below: &Record| below.cell(0).contains(SEPARATORS);
    let lone = headers.next().filter(|&(_, end)| !top.get(end).is_some_and(is_unsplit));
    let (record, end) = wide.or(lone).ok_or_else(|| {
        let place = top.first().map_or(&text.file, |record| &record.place);
        place.malformed("no header has a `Tag` column; start the table with `Tag,DevComment`")
    })?;
    let [tag] = columns(record, TAG)[..] else {
        return Err(record.place.error(ErrorKind::Ambiguous, "two columns are headed `Tag`"));
    };
    let comment = COMMENT.chunks(1).find_map(|word| columns(record, word).first().copied());
    Ok(Header { end, width: record.width(), tag, comment })
}

pub(super) fn read_sheet(text: &Text, tags: &mut Vec<TagRow>) -> Result<(), FileError> {
    let (sheet, header) = Sheet::open(text, |top| find_header(text, top))?;
    let heading = sheet.records().nth(header.end - 1).expect("the header was found there")?;
    let headings: Vec<_> = heading.filled().collect();
    let before = tags.len();
    for record in sheet.records().skip(header.end) {
        let record = record?;
        let repeats_header = header.width > 1 && record.filled().eq(headings.iter().copied());
        if record.is_comment() || repeats_header {
            continue;
        }
        let mut comment = header.comment.map_or("", |column| record.cell(column)).to_owned();
        for (_, cell) in record.filled().filter(|&(column, _)| column >= header.width) {
            // Nothing has shifted if the unquoted separator is in a comment that comes last.
            if header.comment != Some(header.width - 1) {
                return Err(record.place.malformed(format!(
                    "{} is past the last column; quote a cell that holds a separator",
                    Quoted(cell)
                )));
            }
            comment.extend([sheet.separator, ' ']);
            comment += cell;
        }
        let (name, place) = (record.cell(header.tag), &record.place);
        place.within(tags.len() - before + 1, limits::ROWS, "rows")?;
        tags.push(if name.starts_with("(TagName=") {
            TagRow::new(Fields::parse(name, place)?.require("TagName")?, &comment, place.clone())
        } else {
            TagRow::new(name, &comment, place.clone())
        });
    }
    Ok(())
}

pub(super) fn read_json(text: &Text, tags: &mut Vec<TagRow>) -> Result<(), FileError> {
    let json = Json::parse(text)?;
    let mut rows = &json.root;
    if let Value::Object(object) = rows {
        let list = json.member(object, &["rows", "tags", "gameplaytaglist"])?;
        rows = list.map_or(rows, |list| &list.value);
    }
    let rows: Vec<&Value<'_>> = match rows {
        Value::Array(array) => array.elements.iter().collect(),
        Value::Object(object) if json.member(object, TAG)?.is_some() => vec![rows],
        Value::Object(object)
            if object.properties.iter().all(|p| p.value.as_object().is_some()) =>
        {
            object.properties.iter().map(|row| &row.value).collect()
        }
        _ => return Err(json.place(rows).malformed(r#"expected rows: `[{"Tag": "A.B"}]`"#)),
    };
    for row in rows {
        let missing = || json.place(row).malformed(r#"expected a row such as `{"Tag": "A.B"}`"#);
        let (mut name, mut comment) = (row, "");
        if let Value::Object(object) = row {
            let member = object.properties.iter().find(|p| is_one_of(p.name.as_str(), COMMENT));
            comment = member.and_then(|member| scalar(&member.value)).unwrap_or("");
        }
        // The tag itself may be a struct: `{"Tag": {"TagName": "A.B"}}`.
        while let Value::Object(object) = name {
            name = &json.member(object, TAG)?.ok_or_else(missing)?.value;
        }
        let name = scalar(name).filter(|_| name.as_number_lit().is_none()).ok_or_else(missing)?;
        tags.push(TagRow::new(name, comment, json.place(row)));
    }
    Ok(())
}
