//! The order of a load.

use prowess_files::pack::{Document, Quoted};

use super::draft::{self, Draft};
use super::intern::{self, Interner, Slot};
use super::reader::Reader;
use super::{Content, Mistakes, Pack, ability, attributes, effect, kit};
use crate::files::Loaded;
use crate::id::DeclarationKind::{self, *};
use crate::id::catalog::{About, Catalog};
use crate::id::hash::hash_name;

pub(super) fn load(packs: Vec<Pack>) -> Result<Loaded<Content>, Mistakes> {
    if packs.is_empty() {
        return Ok(Loaded { value: Content::default(), warnings: Vec::new() });
    }
    let document = Document::parse(&packs)?;
    // Loads take turns, since each stages tags and fills slots that another could see.
    let mut interner = Interner::lock();
    let mut reader = Reader::new(&document);
    let (drafts, removed) = draft::collect(&mut reader);
    let slots = intern::slots(&mut interner, &drafts, &mut reader);
    reader.introduce(&drafts, &slots);
    define(&mut reader, &drafts, &slots);

    let (tags, tag_names, problems) = reader.finish();
    if let Some(mistakes) = document.mistakes(problems) {
        return Err(mistakes);
    }
    tags.keep();
    let declarations: Vec<_> = slots.iter().map(|slot| slot.declaration()).collect();
    let hashes = declarations.iter().map(|it| it.shape);
    let hash = hashes.chain(tag_names.iter().map(|tag| hash_name(tag.name())));
    let about = About {
        hash: hash.fold(0, u64::wrapping_add),
        packs: packs.iter().map(|pack| pack.name().into()).collect(),
        removed,
        tags: tag_names.iter().map(|tag| tag.name()).collect(),
        sources: Box::new(packs),
    };
    let value = Content(Catalog::new(declarations, about));
    Ok(Loaded { value, warnings: document.warnings().to_vec() })
}

/// Makes each definition that no earlier load has. Each kind needs only those before it.
fn define(reader: &mut Reader<'_>, drafts: &[Draft], slots: &[&'static Slot]) {
    let each = |kind: DeclarationKind| {
        let all = drafts.iter().zip(slots.iter().copied());
        all.filter(move |(draft, slot)| {
            draft.kind == kind && !draft.is_broken && !slot.is_defined()
        })
    };
    let mut stage =
        |kind, make: &mut dyn FnMut(&mut Reader<'_>, &Draft, &'static Slot) -> Option<()>| {
            for (draft, slot) in each(kind) {
                // A definition fails in silence only if one that it needs has been reported.
                if !reader.is_full() && make(reader, draft, slot).is_none() && reader.is_clean() {
                    reader.refuse(
                        draft.name.span,
                        format!("{} cannot be made", Quoted(&draft.name.text)),
                    );
                }
            }
        };
    stage(Attributes, &mut attributes::define);
    stage(Effect, &mut effect::define_fields);
    stage(Effect, &mut effect::define);
    // An ability's fields can name any ability, but only those effects and attributes that are sound.
    let named = slots.iter().filter(|it| it.is_defined() || it.declaration().kind == Ability);
    let (packs, removed, tags) = Default::default();
    let about = About { hash: 0, packs, removed, tags, sources: Box::new(()) };
    Catalog::new(named.map(|slot| slot.declaration()).collect(), about)
        .scope(|| stage(Ability, &mut ability::define));
    stage(AbilitySet, &mut kit::define_set);
    stage(PawnData, &mut kit::define_pawn);
    stage(GameFeature, &mut kit::define_feature);
    attributes::refuse_cycles(reader, drafts, slots);
}
