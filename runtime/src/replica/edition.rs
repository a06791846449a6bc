//! The versions of content that a connection goes through, and the form in which packs travel.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::codec::Codec;
use crate::attribute::support::AttributeSetDef;
use crate::effect::EffectDef;
use crate::id::DeclarationKind::{self, Ability, Attributes, Effect};
use crate::id::catalog::Catalog;

/// Some content, with a codec that numbers its names after the build's.
pub(crate) struct Edition {
    pub(crate) catalog: Catalog,
    pub(crate) codec: Codec,
}

impl Edition {
    pub(crate) fn new(catalog: Catalog, build: &Codec) -> Self {
        let of_kind = |kind: DeclarationKind| {
            catalog.declarations().iter().filter(move |declared| declared.kind == kind)
        };
        let names = |kind| of_kind(kind).map(|declared| declared.name.to_owned());
        let tags = || catalog.about().into_iter().flat_map(|it| &it.tags).map(ToString::to_string);
        let attributes =
            of_kind(Attributes).flat_map(|set| set.definition::<AttributeSetDef>().attributes);
        let fields = of_kind(Effect).flat_map(|effect| effect.definition::<EffectDef>().fields);
        let all = (attributes.map(|def| def.attribute.to_string()))
            .chain([Effect, Ability, Attributes].into_iter().flat_map(names))
            .chain(tags())
            .chain(fields.map(|field| field.name.to_owned()));
        let kinds = [names(Effect).collect(), names(Ability).collect(), tags().collect()];
        Self { codec: build.extended(all.collect(), kinds), catalog }
    }

    /// `None` unless the bytes are one whole value.
    pub(crate) fn decode<T: serde::de::DeserializeOwned>(&self, bytes: &[u8]) -> Option<T> {
        self.catalog.scope(|| self.codec.decode(bytes))
    }
}

/// Packs, for a client that has the files of some other content.
#[derive(Serialize, Deserialize)]
pub(crate) struct SentPacks {
    /// Each pack's name, and the name and bytes of each of its files.
    packs: Vec<(String, Vec<(String, SentFile)>)>,
    /// What they came to on the server.
    hash: Option<u64>,
}

#[derive(Serialize, Deserialize)]
enum SentFile {
    /// Its place among the files that the client has.
    Known(u32),
    New(Vec<u8>),
}

type Files<'a> = Vec<(String, &'a [u8])>;

/// The packs that made a catalog, with the names and bytes of their files.
#[cfg(feature = "content")]
fn packs(catalog: &Catalog) -> Vec<(String, Files<'_>)> {
    let packs = crate::content::packs_of(catalog).iter().map(|pack| {
        let files = pack.files().iter().map(|it| (it.name().to_string_lossy().into(), it.bytes()));
        (pack.name().into(), files.collect())
    });
    packs.collect()
}

#[cfg(not(feature = "content"))]
fn packs(_: &Catalog) -> Vec<(String, Files<'_>)> {
    Vec::new()
}

#[cfg(feature = "content")]
fn parse(packs: Vec<(String, Files<'_>)>) -> Result<Catalog, String> {
    use crate::content::{Content, Pack};
    use crate::files::Source;

    // A few bytes can name a large file any number of times.
    let sizes = packs.iter().flat_map(|(_, files)| files).map(|(_, bytes)| bytes.len());
    if sizes.fold(0, usize::saturating_add) > prowess_files::limits::BYTES {
        return Err("they are too large".into());
    }
    let packs = packs.into_iter().map(|(name, files)| {
        Pack::new(name, files.into_iter().map(|(name, bytes)| Source::new(name, bytes)))
    });
    Content::parse(packs).map(|loaded| loaded.value.0).map_err(|mistakes| mistakes.to_string())
}

#[cfg(not(feature = "content"))]
fn parse(packs: Vec<(String, Files<'_>)>) -> Result<Catalog, String> {
    let cure = "it was built without the feature `content`";
    packs.is_empty().then(Catalog::default).ok_or(cure.into())
}

fn files(catalog: &Catalog) -> Vec<&[u8]> {
    packs(catalog).into_iter().flat_map(|(_, files)| files).map(|(_, bytes)| bytes).collect()
}

/// Two catalogs with the same hash came from the same bytes. `None` if there are no files.
pub(crate) fn hash_files(catalog: &Catalog) -> Option<u64> {
    let (files, mut hasher) = (files(catalog), DefaultHasher::new());
    for bytes in &files {
        // A slice would hash its length as a `usize`, which differs between platforms.
        (bytes.len() as u64).hash(&mut hasher);
        hasher.write(bytes);
    }
    (!files.is_empty()).then(|| hasher.finish())
}

impl SentPacks {
    pub(crate) fn new(catalog: &Catalog, known: &Catalog) -> Self {
        let known: HashMap<&[u8], u32> = files(known).into_iter().zip(0..).collect();
        let send = |(name, bytes): (String, &[u8])| {
            let place = known.get(bytes).copied();
            (name, place.map_or_else(|| SentFile::New(bytes.into()), SentFile::Known))
        };
        let packs = packs(catalog).into_iter();
        let packs = packs.map(|(name, files)| (name, files.into_iter().map(send).collect()));
        Self { packs: packs.collect(), hash: catalog.hash() }
    }

    /// The error says why this machine cannot load them.
    pub(crate) fn load(&self, known: &Catalog) -> Result<Catalog, String> {
        let known = files(known);
        let mut packs = Vec::new();
        for (pack, sent) in &self.packs {
            let files = sent.iter().map(|(name, file)| match file {
                SentFile::Known(place) => Some((name.clone(), *known.get(*place as usize)?)),
                SentFile::New(bytes) => Some((name.clone(), &bytes[..])),
            });
            packs.push((pack.clone(), files.collect::<Option<_>>().ok_or("a file is missing")?));
        }
        let catalog = parse(packs)?;
        (catalog.hash() == self.hash)
            .then_some(catalog)
            .ok_or("they mean something else here".into())
    }
}
