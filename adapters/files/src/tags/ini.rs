//! Unreal's `.ini` files. A general `.ini` parser will not do: keys repeat, and their prefixes
//! edit a list.

use std::collections::HashMap;

use super::fields::{Fields, is_comment, split_value};
use super::{Entries, Redirect, TagRow};
use crate::report::{FileError, Place, Quoted, Warnings};
use crate::text::{Text, is_one_of, trim};

const OFF: &[&str] = &["false", "no", "off", "0"];

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Tags,
    RestrictedTags,
    Redirects,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Tags,
    /// Where older projects keep their redirects.
    Engine,
    Other,
}

/// The lines of one key. `-` and `!` act on the lines above them, in their own file.
struct List<T> {
    items: Vec<Option<T>>,
    /// By lower-cased name, then by the rest of the value.
    positions: HashMap<String, HashMap<String, Vec<usize>>>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: HashMap::new() }
    }
}

impl<T> List<T> {
    fn add(&mut self, name: &str, detail: &str, item: T) {
        let details = self.positions.entry(trim(name).to_ascii_lowercase()).or_default();
        details.entry(detail.to_ascii_lowercase()).or_default().push(self.items.len());
        self.items.push(Some(item));
    }

    /// Removes the lines of `name` with this `detail`, or all of them if it is empty.
    /// Says whether some are left.
    fn remove(&mut self, name: &str, detail: &str) -> bool {
        let Some(details) = self.positions.get_mut(&trim(name).to_ascii_lowercase()) else {
            return false;
        };
        let removed = match detail {
            "" => std::mem::take(details).into_values().flatten().collect(),
            _ => details.remove(&detail.to_ascii_lowercase()).unwrap_or_default(),
        };
        for position in removed {
            self.items[position] = None;
        }
        !details.is_empty()
    }
}

#[derive(Default)]
struct Lists {
    tags: List<TagRow>,
    restricted: List<TagRow>,
    redirects: List<Redirect>,
}

pub(super) fn read(
    text: &Text,
    entries: &mut Entries,
    warnings: &mut Warnings,
) -> Result<(), FileError> {
    let mut lists = Lists::default();
    // Lines pasted without their heading still count.
    let mut section = Section::Tags;
    let mut headed = false;
    for (line, number) in joined_lines(&text.body) {
        let (line, place) = (&*line, text.file.at(number));
        if let Some(name) = heading(line) {
            (section, headed) = (section_named(name), true);
            continue;
        }
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let known = key_named(key);
        let counts = section == Section::Tags
            || (section == Section::Engine && known == Some(Key::Redirects));
        match known {
            Some(known) if counts => lists.edit(known, key, trim(value), place, warnings)?,
            Some(_) => warnings.push(place.warning(
                "skipped, as Unreal does: it is not under a `[/Script/GameplayTags.…]` heading",
            )),
            None if counts && is_one_of(key, &["importtagsfromconfig"]) => {
                let is_off = is_one_of(value.split([';', '#', '/']).next().unwrap_or(value), OFF);
                entries.ini_switched_off = is_off.then_some(place);
            }
            None if counts => check_other_line(line, headed, &place, warnings)?,
            None => {}
        }
    }

    let mut tags: Vec<_> = lists.tags.items.into_iter().flatten().collect();
    tags.extend(lists.restricted.items.into_iter().flatten());
    tags.sort_by_key(|tag| tag.place.line());
    entries.tags.append(&mut tags);
    entries.redirects.extend(lists.redirects.items.into_iter().flatten());
    Ok(())
}

/// The lines that say something, with their numbers. One that ends in `\` goes on in the next.
fn joined_lines(body: &str) -> impl Iterator<Item = (String, usize)> {
    // A path may end in `\` too, and must not swallow a heading or a tag.
    let stands_alone = |line: &str| {
        let key = line.split_once('=').and_then(|(key, _)| key_named(key));
        key.is_some() || (heading(line).is_some() && !line.contains('"'))
    };
    let mut lines = body.lines().map(trim).zip(1..).peekable();
    std::iter::from_fn(move || {
        let (mut part, number) = lines.find(|(line, _)| !line.is_empty() && !is_comment(line))?;
        let mut line = String::new();
        while part.ends_with('\\') {
            line += part.trim_end_matches('\\');
            part = lines.next_if(|(next, _)| !stands_alone(next)).map_or("", |(next, _)| next);
        }
        Some((line + part, number))
    })
}

fn heading(line: &str) -> Option<&str> {
    Some(line.strip_prefix('[')?.split_once(']')?.0)
}

fn section_named(name: &str) -> Section {
    let name = trim(name).to_ascii_lowercase();
    if name.contains("gameplaytags") || name == "usertags" {
        Section::Tags
    } else if name == "/script/engine.engine" {
        Section::Engine
    } else {
        Section::Other
    }
}

fn key_named(key: &str) -> Option<Key> {
    [
        (Key::Tags, &["gameplaytaglist", "gameplaytags"][..]),
        (Key::RestrictedTags, &["restrictedgameplaytaglist"]),
        (Key::Redirects, &["gameplaytagredirects"]),
    ]
    .into_iter()
    .find_map(|(known, words)| is_one_of(key, words).then_some(known))
}

/// Settings are passed over, but nothing that may have been meant as a tag.
fn check_other_line(
    line: &str,
    headed: bool,
    place: &Place,
    warnings: &mut Warnings,
) -> Result<(), FileError> {
    let lower = line.to_ascii_lowercase().replace(' ', "");
    if ["(tag=", ",tag=", "oldtagname="].iter().any(|field| lower.contains(field)) {
        return Err(place.malformed(format!(
            "expected `GameplayTagList=(…)` or `GameplayTagRedirects=(…)` at {}",
            Quoted(line)
        )));
    }
    match line.split_once('=') {
        Some((key, table)) if is_one_of(key, &["gameplaytagtablelist"]) => {
            if !key.starts_with(['-', '!']) {
                warnings.push(place.warning(format!(
                    "the table {} is an asset; to have its tags, export it as CSV or JSON and \
                     read that too",
                    Quoted(trim(table))
                )));
            }
        }
        Some(_) => {}
        None if line.starts_with('!') => {}
        None if !headed => warnings.push(place.warning(format!("skipped {}", Quoted(line)))),
        None => return Err(place.malformed(format!("expected `Key=Value` at {}", Quoted(line)))),
    }
    Ok(())
}

impl Lists {
    fn edit(
        &mut self,
        known: Key,
        key: &str,
        value: &str,
        place: Place,
        warnings: &mut Warnings,
    ) -> Result<(), FileError> {
        if key.starts_with('!') {
            match known {
                Key::Tags => self.tags = List::default(),
                Key::RestrictedTags => self.restricted = List::default(),
                Key::Redirects => self.redirects = List::default(),
            }
            return Ok(());
        }
        let removes = key.starts_with(['-', '−', '–']);
        let kept = if known == Key::Redirects {
            let fields = Fields::parse(value, &place)?;
            let (old, new) = (fields.require("OldTagName")?, fields.get(&["newtagname"])?);
            let new = new.unwrap_or("");
            if !removes {
                let (resolved, place) = (false, place.clone());
                let redirect = Redirect { old: old.into(), new: new.into(), resolved, place };
                self.redirects.add(old, new, redirect);
            }
            removes && self.redirects.remove(old, new)
        } else {
            let tag = read_tag(known, key, value, &place)?;
            let list = if tag.restricted { &mut self.restricted } else { &mut self.tags };
            if !removes {
                list.add(&tag.name, &tag.comment, tag.clone());
            }
            removes && list.remove(&tag.name, &tag.comment)
        };
        if kept {
            warnings.push(place.warning("a line above differs from this removal, so it stays"));
        }
        Ok(())
    }
}

fn read_tag(known: Key, key: &str, value: &str, place: &Place) -> Result<TagRow, FileError> {
    // Unreal's oldest files list bare names.
    if is_one_of(key, &["gameplaytags"]) && !value.starts_with('(') {
        let (name, rest) = split_value(value.split(';').next().unwrap_or(value), place)?;
        if !trim(rest).is_empty() {
            return Err(place.malformed(format!("expected one tag at {}", Quoted(value))));
        }
        return Ok(TagRow::new(&name, "", place.clone()));
    }
    let fields = Fields::parse(value, place)?;
    let comment = fields.get(&["devcomment", "comment"])?.unwrap_or("");
    let allows = fields.get(&["ballownonrestrictedchildren"])?.unwrap_or("");
    let restricted = known == Key::RestrictedTags;
    Ok(TagRow {
        restricted,
        allows_unrestricted_children: restricted && is_one_of(allows, &["true", "1", "yes"]),
        ..TagRow::new(fields.require("Tag")?, comment, place.clone())
    })
}
