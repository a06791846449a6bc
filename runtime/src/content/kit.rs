//! `[set.Name]`, `[pawn.Name]` and `[game_feature.Name]`.

use prowess_files::pack::{Key, Node, Quoted, Value};
use serde_json::{Value as Json, json};

use super::draft::Draft;
use super::form::{Form, Open, reference};
use super::intern::Slot;
use super::reader::Reader;
use super::{ability, attributes, effect};
use crate::ability::feature::GameFeature;
use crate::ability::pawn::PawnData;
use crate::ability::set::AbilitySet;
use crate::ability::{Relationship, TagRelationships};
use crate::attribute::support::AttributeSetDef;
use crate::id::declaration::Declaration;
use crate::id::{DeclarationKind, FeatureRef};
use crate::init::InitProgress;
use crate::init::support::FeatureDefinition;
use crate::input::InputConfig;
use crate::tag::Tag;

/// Reads a definition's keys as a table. One that is `false` is absent.
fn keys<T: Form>(reader: &mut Reader<'_>, draft: &Draft) -> Option<T> {
    let given = draft.keys.iter().filter(|(_, node)| !matches!(node.value, Value::Bool(false)));
    T::read(reader, &Node { value: Value::Table(given.cloned().collect()), span: draft.name.span })
}

/// The name of an attribute set.
struct Attributes(&'static Declaration);

impl Form for Attributes {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.named(DeclarationKind::Attributes, node).filter(|it| reader.is_defined(it)).map(Self)
    }

    fn schema() -> Json {
        reference("attributes")
    }
}

table!(ValuesKeys { attributes: Attributes, values: Open });

/// An attribute set with its starting values: its name, or a table.
struct Starting(&'static Declaration, Vec<f32>);

impl Form for Starting {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let (Attributes(set), values) = match node.entries() {
            None => (Attributes::read(reader, node)?, Vec::new()),
            Some(_) => {
                let keys = ValuesKeys::read(reader, node)?;
                (
                    reader.required(node, "attributes", keys.attributes)?,
                    keys.values.map(|it| it.0).unwrap_or_default(),
                )
            }
        };
        let (defs, mark) = (set.definition::<AttributeSetDef>().attributes, reader.mark());
        let mut bases = attributes::defaults(set);
        for (Key { text, span }, value) in &values {
            let attribute = reader.member(set, text, *span);
            match (
                defs.iter().position(|def| Some(def.attribute) == attribute),
                f32::read(reader, value),
            ) {
                (Some(at), _) if defs[at].formula.is_some() => {
                    reader.refuse(
                        *span,
                        format!("{} is derived, so it takes no value", Quoted(text)),
                    );
                }
                (Some(at), Some(value)) => bases[at] = value,
                _ => {}
            }
        }
        for def in defs.iter().filter(|def| def.row.is_some() && def.default == 0.0) {
            if super::draft::get(&values, def.attribute.field()).is_none() {
                reader.refuse(
                    node.span,
                    format!(
                        "`{}` has no default; write `{{ attributes = …, values = {{ {} = … }} }}`",
                        def.attribute,
                        def.attribute.field()
                    ),
                );
            }
        }
        reader.is_clean_since(mark).then_some(Self(set, bases))
    }

    fn schema() -> Json {
        json!({ "anyOf": [Attributes::schema(), ValuesKeys::schema()] })
    }
}

table!(pub(super) SetKeys {
    attributes: Vec<Starting>, effects: Vec<effect::Listed>, abilities: Vec<ability::Listed>,
});

pub(super) fn define_set(
    reader: &mut Reader<'_>,
    draft: &Draft,
    slot: &'static Slot,
) -> Option<()> {
    let SetKeys { attributes, effects, abilities } = keys(reader, draft)?;
    let attributes = attributes.into_iter().flatten().map(|Starting(set, bases)| (set, bases));
    let effects = effects.iter().flatten().map(|it| it.is_defined(reader).then(|| it.make()));
    let abilities = abilities.iter().flatten().map(|it| it.is_defined(reader).then(|| it.make()));
    slot.define(AbilitySet {
        name: slot.declaration().name,
        attributes: attributes.collect(),
        effects: effects.collect::<Option<_>>()?,
        abilities: abilities.collect::<Option<_>>()?,
        item: None,
        loaded: Some(slot.declaration()),
    });
    Some(())
}

impl Form for AbilitySet {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let set = reader.named(DeclarationKind::AbilitySet, node)?;
        reader.is_defined(set).then(|| set.definition::<Self>().clone())
    }

    fn schema() -> Json {
        reference("set")
    }
}

table!(BindingKeys { action: Tag, ability: Tag, native: Tag });
table!(ConfigKeys { name: Tag, priority: i32, bindings: Vec<Binding> });

/// An action, whether it is native, and its input.
struct Binding(Tag, (bool, Tag));

impl Form for Binding {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let keys = BindingKeys::read(reader, node)?;
        let route =
            one_of!(reader, node, keys { ability => |it| (false, it), native => |it| (true, it) })?;
        Some(Self(reader.required(node, "action", keys.action)?, route))
    }

    fn schema() -> Json {
        BindingKeys::schema()
    }
}

impl Form for InputConfig {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let ConfigKeys { name, priority, bindings } = ConfigKeys::read(reader, node)?;
        let config =
            Self::new(reader.required(node, "name", name)?).with_priority(priority.unwrap_or(0));
        Some(bindings.into_iter().flatten().fold(config, |config, Binding(action, route)| {
            match route {
                (true, input) => config.native(action, input),
                (false, input) => config.ability(action, input),
            }
        }))
    }

    fn schema() -> Json {
        ConfigKeys::schema()
    }
}

table!(RelationshipKeys {
    tag: Tag, blocks: Vec<Tag>, cancels: Vec<Tag>, requires: Vec<Tag>, blocked_by: Vec<Tag>,
});

impl Form for Relationship {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let keys = RelationshipKeys::read(reader, node)?;
        Some(
            Self::new(reader.required(node, "tag", keys.tag)?)
                .blocks(keys.blocks.unwrap_or_default())
                .cancels(keys.cancels.unwrap_or_default())
                .requires(keys.requires.unwrap_or_default())
                .blocked_by(keys.blocked_by.unwrap_or_default()),
        )
    }

    fn schema() -> Json {
        RelationshipKeys::schema()
    }
}

table!(pub(super) PawnKeys {
    sets: Vec<AbilitySet>, input_configs: Vec<InputConfig>, tag_relationships: Vec<Relationship>,
    init_features: Vec<FeatureRef>,
});

pub(super) fn define_pawn(
    reader: &mut Reader<'_>,
    draft: &Draft,
    slot: &'static Slot,
) -> Option<()> {
    let PawnKeys { sets, input_configs, tag_relationships, init_features } = keys(reader, draft)?;
    let plans: Vec<_> =
        init_features.into_iter().flatten().map(|it| FeatureDefinition::of(it).plan).collect();
    if let (Err(error), Some(node)) =
        (InitProgress::default().add(&plans), draft.get("init_features"))
    {
        return reader.fail(node.span, error.to_string());
    }
    slot.define(PawnData {
        sets: sets.unwrap_or_default(),
        input_configs: input_configs.unwrap_or_default(),
        tag_relationships: tag_relationships.map(TagRelationships::new),
        init_features: plans,
        loaded: Some(slot.declaration()),
    });
    Some(())
}

table!(FeaturedKeys { tag: Tag, set: AbilitySet });

impl Form for (Tag, AbilitySet) {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let FeaturedKeys { tag, set } = FeaturedKeys::read(reader, node)?;
        Some((reader.required(node, "tag", tag)?, reader.required(node, "set", set)?))
    }

    fn schema() -> Json {
        FeaturedKeys::schema()
    }
}

table!(pub(super) FeatureKeys { sets: Vec<(Tag, AbilitySet)> });

pub(super) fn define_feature(
    reader: &mut Reader<'_>,
    draft: &Draft,
    slot: &'static Slot,
) -> Option<()> {
    let (FeatureKeys { sets }, declaration) = (keys(reader, draft)?, slot.declaration());
    slot.define(GameFeature {
        name: declaration.name,
        sets: sets.unwrap_or_default(),
        loaded: Some(declaration),
    });
    Some(())
}
