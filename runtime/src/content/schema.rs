//! A JSON Schema for a pack's TOML files.

use std::collections::HashSet;

use prowess_files::pack::Key;
use serde_json::{Value as Json, json};

use super::draft::SECTIONS;
use super::form::{Form, QueryKeys, object, reference};
use super::{Content, ability, amount, attributes, effect, kit};
use crate::attribute::support::AttributeSetDef;
use crate::id::DeclarationKind::{self, *};
use crate::id::declaration::Declaration;
use crate::id::registry;
use crate::tag;

/// Offers `names`, and takes any other text too, since the file in hand may define more.
fn names(names: impl Iterator<Item = String>) -> Json {
    let names: Vec<_> = names.collect();
    let offered = (!names.is_empty()).then(|| json!({ "enum": names }));
    json!({ "anyOf": offered.into_iter().chain([Key::schema()]).collect::<Vec<_>>() })
}

fn definition(section: &'static str, kind: DeclarationKind) -> Json {
    let mut schema = match kind {
        Effect => object(effect::properties()),
        Ability => object(ability::properties()),
        AbilitySet => kit::SetKeys::schema(),
        PawnData => kit::PawnKeys::schema(),
        GameFeature => kit::FeatureKeys::schema(),
        _ => json!({ "type": "object", "additionalProperties": attributes::schema() }),
    };
    let properties = &mut schema["properties"];
    properties["changes"] = bool::schema();
    properties["replaces"] = bool::schema();
    properties["renamed_from"] = Vec::<Key>::schema();
    if kind != Attributes {
        properties["extends"] = reference(section);
    }
    schema
}

pub(super) fn of(content: &Content) -> Json {
    let declared = |kind| -> Vec<&'static Declaration> {
        let loaded = content.0.declarations().iter().copied().filter(|it| it.kind == kind);
        registry::all(kind).into_iter().chain(loaded).collect()
    };
    let named = |kind| names(declared(kind).into_iter().map(|it| it.name.into()));
    let sets = declared(Attributes)
        .into_iter()
        .flat_map(|it| it.definition::<AttributeSetDef>().attributes);
    // The process also knows the tags of other loads, which these packs may not use.
    let own: HashSet<_> = content.0.about().into_iter().flat_map(|about| &about.tags).collect();
    let tags = tag::all().into_iter().filter(|it| !it.is_loaded || own.contains(&it.tag.name()));
    let definitions = SECTIONS.map(|(section, kind)| (section, named(kind))).into_iter().chain([
        ("init_feature", named(Feature)),
        ("attribute", names(sets.map(|def| def.attribute.to_string()))),
        ("tag", names(tags.map(|known| known.tag.name().into()))),
        ("magnitude", amount::magnitude_schema()),
        ("query", QueryKeys::schema()),
    ]);
    let sections = SECTIONS.map(|(section, kind)| {
        (section, json!({ "type": "object", "additionalProperties": definition(section, kind) }))
    });
    let others = [("tags", json!({ "type": "object" })), ("removed", Vec::<Key>::schema())];
    let mut schema = object(sections.into_iter().chain(others));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "A file of a Prowess pack".into();
    schema["definitions"] = definitions.collect();
    schema
}
