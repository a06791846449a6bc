//! Finds tags by name. Tag constants do not need the registry.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use once_cell::sync::Lazy;
use smallvec::SmallVec;

use super::error::{MAX_NAME_BYTES, check_name, excerpt};
use super::node::TagNode;
use super::table::TagRegistration;
use super::{Tag, TagClash, TagError, TagTable};
use crate::id::registry::nearest;

const MAX_HOPS: usize = 10;
const RUN_TIME: &str = "the tags made at run time";

/// A registered tag.
#[derive(Clone, Copy)]
pub(crate) struct KnownTag {
    pub(crate) tag: Tag,
    pub(crate) comment: &'static str,
    /// The table that declares it, or `None` if it was made at run time.
    pub(crate) origin: Option<&'static str>,
    /// Whether only packs have asked for it. Another load cannot rely on it.
    pub(crate) is_loaded: bool,
}

impl KnownTag {
    fn clash_with(&self, other: &Self) -> TagClash {
        TagClash {
            first: self.tag,
            first_origin: self.origin.unwrap_or(RUN_TIME),
            second: other.tag,
            second_origin: other.origin.unwrap_or(RUN_TIME),
        }
    }
}

struct Redirect {
    old: String,
    new: String,
    /// Another linked table's different target.
    rival: Option<String>,
}

/// A name in lower case. Most fit inline, so a look-up allocates nothing.
type Folded = SmallVec<[u8; 128]>;

fn fold(name: &str) -> Folded {
    name.bytes().map(|byte| byte.to_ascii_lowercase()).collect()
}

#[derive(Default)]
struct Registry {
    /// More than one spelling is a clash.
    spellings: BTreeMap<Box<[u8]>, SmallVec<[KnownTag; 1]>>,
    redirects: BTreeMap<Box<[u8]>, Redirect>,
}

static REGISTRY: Lazy<RwLock<Registry>> = Lazy::new(|| {
    let mut tables: Vec<_> = inventory::iter::<TagRegistration>().map(|entry| &entry.0).collect();
    // Sorted, so that results do not depend on link order.
    tables.sort_by_key(|table| table.origin);
    let mut registry = Registry::default();
    for table in tables {
        registry.insert_table(table);
    }
    RwLock::new(registry)
});

fn read() -> RwLockReadGuard<'static, Registry> {
    REGISTRY.read().unwrap_or_else(PoisonError::into_inner)
}

fn write() -> RwLockWriteGuard<'static, Registry> {
    REGISTRY.write().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    fn insert_table(&mut self, table: &TagTable) {
        for (tag, comment) in table.comments() {
            self.insert(KnownTag { tag, comment, origin: Some(table.origin), is_loaded: false });
        }
        for (old, new) in table.redirects() {
            self.insert_redirect(old, new);
        }
    }

    fn insert(&mut self, new: KnownTag) {
        let spellings = self.spellings.entry(fold(new.tag.name())[..].into()).or_default();
        let Some(known) = spellings.iter_mut().find(|known| known.tag.is(new.tag)) else {
            return spellings.push(new);
        };
        known.origin = known.origin.or(new.origin);
        known.is_loaded &= new.is_loaded;
        if known.comment.is_empty() {
            known.comment = new.comment;
        }
    }

    fn insert_redirect(&mut self, old: &str, new: &str) {
        let fresh = || Redirect { old: old.to_owned(), new: new.to_owned(), rival: None };
        let redirect = self.redirects.entry(fold(old)[..].into()).or_insert_with(fresh);
        if !redirect.new.eq_ignore_ascii_case(new) {
            redirect.rival = Some(new.to_owned());
        }
    }

    fn check_redirect(&self, old: &str, new: &str) -> Result<(), TagError> {
        match self.redirects.get(&fold(old)[..]) {
            Some(known) if !known.new.eq_ignore_ascii_case(new) => Err(TagError::RedirectedTwice {
                name: old.to_owned(),
                first: known.new.clone(),
                second: new.to_owned(),
            }),
            _ => Ok(()),
        }
    }

    fn known(&self) -> impl Iterator<Item = &KnownTag> {
        self.spellings.values().flatten()
    }

    fn get(&self, name: &str) -> Result<Option<&KnownTag>, TagClash> {
        match self.spellings.get(&fold(name)[..]).map_or(&[][..], |spellings| spellings) {
            [first, second, ..] => Err(first.clash_with(second)),
            spellings => Ok(spellings.first()),
        }
    }

    /// A registered tag wins over a redirect, so that a saved tag loads as itself.
    fn resolve(&self, name: &str) -> Result<Option<Tag>, TagError> {
        if name.len() > MAX_NAME_BYTES {
            return Ok(None);
        }
        let mut target = name;
        for hops in 0..=MAX_HOPS {
            if let Some(known) = self.get(target)? {
                return Ok(Some(known.tag));
            }
            match self.redirects.get(&fold(target)[..]) {
                Some(Redirect { rival: Some(rival), .. }) => self.check_redirect(target, rival)?,
                Some(redirect) => target = &redirect.new,
                None if hops == 0 => return Ok(None),
                None => break,
            }
        }
        Err(TagError::BrokenRedirect { name: name.to_owned(), target: target.to_owned() })
    }

    fn miss(&self, name: &str) -> TagError {
        check_name(name).err().unwrap_or_else(|| {
            let near = nearest(name, self.known().map(|known| known.tag.name()));
            let nearest = near.and_then(|near| Some(self.get(near).ok()??.tag));
            TagError::Unknown { name: excerpt(name), nearest }
        })
    }

    fn check_new(&self, name: &str) -> Result<(), TagError> {
        check_name(name)?;
        prefixes(name).try_for_each(|prefix| self.get(prefix).map(drop))?;
        Ok(())
    }

    /// Makes a checked name and its ancestors, keeping the spelling of those that exist.
    fn create(&mut self, name: &str, comment: &str, is_loaded: bool) -> Tag {
        let mut parent: Option<Tag> = None;
        for prefix in prefixes(name) {
            let existing = self.get(prefix).ok().flatten().map(|known| known.tag);
            let tag = existing.unwrap_or_else(|| {
                let stem = parent.map_or("", Tag::name);
                let name = [stem, &prefix[stem.len()..]].concat().leak();
                Box::leak(Box::new(TagNode::new(name, parent))).tag()
            });
            self.insert(KnownTag { tag, comment: "", origin: None, is_loaded });
            parent = Some(tag);
        }
        let tag = parent.expect("a name has at least one segment");
        if !comment.is_empty() && self.comment(tag).is_empty() {
            let comment = comment.to_owned().leak();
            self.insert(KnownTag { tag, comment, origin: None, is_loaded });
        }
        tag
    }

    fn comment(&self, tag: Tag) -> &'static str {
        self.get(tag.name()).ok().flatten().map_or("", |known| known.comment)
    }
}

/// `A`, `A.B` and `A.B.C` for `A.B.C`.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(end, _)| &name[..end]).chain([name])
}

impl Tag {
    /// The registered tag of this name, in any ASCII case, or the one that the name redirects to.
    ///
    /// # Errors
    /// If the name leads to no tag, or tables disagree about it.
    pub fn find(name: &str) -> Result<Tag, TagError> {
        let registry = read();
        registry.resolve(name)?.ok_or_else(|| registry.miss(name))
    }

    /// As [`Self::find`], or else the shortest tag whose name holds `text`: for consoles and cheats.
    ///
    /// # Errors
    /// If `text` is empty, or no name holds it.
    pub fn find_partial(text: &str) -> Result<Tag, TagError> {
        let registry = read();
        if let Some(tag) = registry.resolve(text)? {
            return Ok(tag);
        }
        let part = fold(text);
        let holds = |name: &[u8]| !part.is_empty() && name.windows(part.len()).any(|w| *w == *part);
        let holders = registry.spellings.iter().filter(|(name, _)| holds(name));
        let shortest = holders.min_by_key(|(name, _)| name.len());
        shortest.map(|(_, spellings)| spellings[0].tag).ok_or_else(|| registry.miss(text))
    }

    /// The tag that [`Self::find`] gives, or else a new one, with its ancestors: for mods and data.
    ///
    /// A new tag lives as long as the process, so never make one from a peer's input.
    ///
    /// # Errors
    /// If the name is invalid, or tables disagree about it. Nothing is made.
    pub fn create(name: &str) -> Result<Tag, TagError> {
        let mut registry = write();
        registry.check_new(name)?;
        Ok(registry.resolve(name)?.unwrap_or_else(|| registry.create(name, "", false)))
    }

    /// Makes look-ups of the whole name `old` give `new`, so that old saves load.
    ///
    /// Children do not follow, and a name that is still a tag keeps meaning that tag.
    ///
    /// # Errors
    /// If a name is invalid, or `old` already leads elsewhere.
    pub fn redirect(old: &str, new: &str) -> Result<(), TagError> {
        add_all(&[], &[(old, new)]).map(drop)
    }

    /// Every registered tag, sorted by name.
    pub fn all() -> Vec<Tag> {
        all().into_iter().map(|known| known.tag).collect()
    }

    /// The comment that the tag was registered with, which may be empty.
    pub fn comment(self) -> &'static str {
        read().comment(self)
    }
}

impl TagTable {
    /// Registers a table that the linker may have dropped, so that its tags are found by name.
    ///
    /// Native builds do this by themselves for every crate that the binary names; on wasm, call
    /// it for each table. Registering twice does no harm.
    ///
    /// # Errors
    /// If another table spells one of its tags in another case, or redirects one of its old names
    /// elsewhere. Nothing is registered.
    pub fn register(&self) -> Result<(), TagError> {
        let mut registry = write();
        for &tag in self.tags() {
            if let Some(other) = registry.get(tag.name())?.filter(|known| !known.tag.is(tag)) {
                let new =
                    KnownTag { tag, comment: "", origin: Some(self.origin), is_loaded: false };
                return Err(other.clash_with(&new).into());
            }
        }
        self.redirects().iter().try_for_each(|(old, new)| registry.check_redirect(old, new))?;
        registry.insert_table(self);
        Ok(())
    }
}

/// Makes tags from (name, comment) and redirects from (old, new): all of them, or none.
pub(crate) fn add_all(
    tags: &[(&str, &str)],
    redirects: &[(&str, &str)],
) -> Result<Vec<Tag>, TagError> {
    let mut registry = write();
    tags.iter().try_for_each(|(name, _)| registry.check_new(name))?;
    let mut staged = Registry::default();
    for (old, new) in redirects {
        check_name(old).and(check_name(new))?;
        registry.check_redirect(old, new).and(staged.check_redirect(old, new))?;
        staged.insert_redirect(old, new);
    }
    for (old, new) in redirects {
        registry.insert_redirect(old, new);
    }
    Ok(tags.iter().map(|(name, comment)| registry.create(name, comment, false)).collect())
}

/// The tags of packs that are being loaded. Dropping it takes back those that were new.
#[cfg(feature = "content")]
#[derive(Default)]
pub(crate) struct StagedTags {
    new: Vec<Folded>,
    comments: Vec<(Tag, String)>,
}

#[cfg(feature = "content")]
impl StagedTags {
    pub(crate) fn add(&mut self, name: &str, comment: &str) -> Result<Tag, TagError> {
        let mut registry = write();
        registry.check_new(name)?;
        let is_new = |prefix: &Folded| !registry.spellings.contains_key(&prefix[..]);
        self.new.extend(prefixes(name).map(fold).filter(is_new));
        let tag = registry.create(name, "", true);
        self.comments.extend((!comment.is_empty()).then(|| (tag, comment.into())));
        Ok(tag)
    }

    pub(crate) fn keep(mut self) {
        self.new.clear();
        let mut registry = write();
        self.comments
            .iter()
            .for_each(|(tag, comment)| _ = registry.create(tag.name(), comment, true));
    }

    /// What [`Tag::find`] would find. It suggests nothing, so a miss costs little.
    pub(crate) fn find(name: &str) -> Option<KnownTag> {
        let registry = read();
        registry.get(registry.resolve(name).ok()??.name()).ok()?.copied()
    }
}

#[cfg(feature = "content")]
impl Drop for StagedTags {
    fn drop(&mut self) {
        let mut registry = write();
        for name in &self.new {
            if registry.spellings.get(&name[..]).is_some_and(|it| it.iter().all(|it| it.is_loaded))
            {
                registry.spellings.remove(&name[..]);
            }
        }
    }
}

/// Every registered tag, sorted by name.
pub(crate) fn all() -> Vec<KnownTag> {
    let mut known: Vec<_> = read().known().copied().collect();
    known.sort_by_key(|known| known.tag);
    known
}

/// Every redirect as (old, new), sorted by the old name.
#[cfg_attr(not(feature = "files"), allow(dead_code, reason = "for writing tag files"))]
pub(crate) fn redirects() -> Vec<(String, String)> {
    read().redirects.values().map(|redirect| (redirect.old.clone(), redirect.new.clone())).collect()
}

pub(crate) fn clashes() -> Vec<TagClash> {
    let registry = read();
    let clashing = registry.spellings.values().filter(|spellings| spellings.len() > 1);
    clashing.map(|spellings| spellings[0].clash_with(&spellings[1])).collect()
}
