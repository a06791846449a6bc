//! `[attributes.Name]`.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use prowess_files::pack::{Key, Node, Quoted};
use serde_json::{Value as Json, json};

use super::arguments::{Argument, Vocabulary};
use super::draft::{Draft, circle};
use super::form::{Form, object};
use super::formula::{self, Scope, is_word};
use super::intern::Slot;
use super::reader::Reader;
use crate::attribute::Attribute;
use crate::attribute::support::{AttributeDef, AttributeSetDef, Bound};
use crate::effect::Origin;
use crate::effect::formula::evaluate;
use crate::id::DeclarationKind;
use crate::id::declaration::Declaration;

const VOCABULARY: Vocabulary<AttributeDef> = Vocabulary {
    grammar: prowess_macros::__grammar!(attribute),
    arguments: &[
        arguments!(AttributeDef: default, min, max, worst_penalty_only, replication, renamed_from),
        &[Argument {
            key: "derive",
            read: derive,
            copy: |def, other| (def.formula, def.inputs) = (other.formula, other.inputs),
            is_given: |def| def.formula.is_some(),
            schema: || json!({ "type": "string", "examples": ["20 * vigour"] }),
        }],
    ],
    others: &[],
    excuse: |key| match key {
        "from" => "is not needed, since `derive` names its inputs; remove it",
        "row" => "is read by Rust code alone; give the attribute a `default`",
        _ => "is Rust code; declare this attribute's set in Rust",
    },
};

/// A former name.
impl Form for &'static str {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        Key::read(reader, node).map(|name| &*Box::leak(name.text))
    }

    fn schema() -> Json {
        Key::schema()
    }
}

impl Form for Bound {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match (node.text(), &reader.scope) {
            (None, _) => f32::read(reader, node).map(Self::Fixed),
            (Some(name), &Scope::Derived { set, .. }) if is_word(name) => {
                reader.member(set, name, node.span).map(Self::Follows)
            }
            (Some(name), _) if name.split('.').all(is_word) => Attribute::read(reader, node).map(Self::Follows),
            _ => reader.fail(node.span, "a bound is a number or one attribute; for a formula, name an attribute that has `derive`"),
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [f32::schema(), Attribute::schema()] })
    }
}

fn derive(def: &mut AttributeDef, reader: &mut Reader<'_>, node: &Node) -> Option<()> {
    let ops = formula::compile(reader, node)?;
    let Scope::Derived { inputs, .. } = &mut reader.scope else { return None };
    let formula = move |inputs: &[f32]| {
        let read = |it: &crate::effect::Magnitude| match it.origin {
            Origin::Field(index) => Ok(inputs[index]),
            _ => Ok(f32::NAN),
        };
        evaluate(&ops, read).unwrap_or(f32::NAN)
    };
    *def = def.from(std::mem::take(inputs).leak()).derive(Box::leak(Box::new(formula)));
    Some(())
}

pub(super) fn define(reader: &mut Reader<'_>, draft: &Draft, slot: &'static Slot) -> Option<()> {
    let set = slot.declaration();
    if draft.keys.is_empty() {
        return reader.fail(draft.name.span, "give the set an attribute, such as `health = 100`");
    }
    let mut defs = Vec::new();
    for ((name, node), attribute) in draft.keys.iter().zip(reader.members(set)) {
        reader.scope = Scope::Derived { set, inputs: Vec::new() };
        let (blank, keys) = (AttributeDef::new(attribute, 0.0), node.entries().unwrap_or_default());
        defs.push(match is_word(&name.text) {
            true => VOCABULARY.read(reader, (name, keys), [&blank; 2], |_| None),
            false => reader.fail(name.span, "an attribute's name has only letters, digits and `_`"),
        });
    }
    let def = AttributeSetDef::new(defs.into_iter().collect::<Option<Vec<_>>>()?.leak());
    let mark = reader.mark();
    for (index, (name, _)) in draft.keys.iter().enumerate() {
        let is_taken = |old: &&str| draft.get(old).is_some();
        let flaw = match def.attributes[index].renamed_from.iter().any(is_taken) {
            true => Some("was renamed from a name that is still in use; remove that one"),
            false => def.range_flaw(index),
        };
        flaw.into_iter()
            .for_each(|flaw| reader.refuse(name.span, format!("{} {flaw}", Quoted(&name.text))));
    }
    reader.is_clean_since(mark).then(|| slot.define(def))
}

/// Names each circle of attributes that read each other, within a set or across several.
pub(super) fn refuse_cycles(reader: &mut Reader<'_>, drafts: &[Draft], slots: &[&'static Slot]) {
    let sets = drafts
        .iter()
        .zip(slots)
        .filter(|it| it.0.kind == DeclarationKind::Attributes && it.1.is_defined());
    let mut graph = DiGraph::<(&AttributeDef, &Key), ()>::new();
    let mut nodes = std::collections::HashMap::new();
    for (draft, slot) in sets {
        let defs = slot.declaration().definition::<AttributeSetDef>().attributes;
        for (def, (name, _)) in defs.iter().zip(&draft.keys) {
            nodes.insert(def.attribute.identity(), graph.add_node((def, name)));
        }
    }
    for node in graph.node_indices() {
        let sources = graph[node].0.sources().filter_map(|source| nodes.get(&source.identity()));
        sources.for_each(|&source| _ = graph.add_edge(node, source, ()));
    }
    for mut group in kosaraju_scc(&graph) {
        group.sort_unstable();
        // Following any one source within the group comes round to a circle.
        let next =
            |&node: &NodeIndex| graph.neighbors(node).find(|it| group.binary_search(it).is_ok());
        let Some(first) = std::iter::successors(Some(group[0]), next).nth(group.len()) else {
            continue;
        };
        let members =
            std::iter::successors(Some(first), |node| next(node).filter(|&it| it != first));
        let circle = circle(members.map(|node| graph[node].0.attribute.to_string()));
        reader.refuse(
            graph[first].1.span,
            format!("attributes read each other in a circle: {circle}"),
        );
    }
}

pub(super) fn defaults(set: &Declaration) -> Vec<f32> {
    set.definition::<AttributeSetDef>().attributes.iter().map(|def| def.default).collect()
}

pub(super) fn schema() -> Json {
    json!({ "anyOf": [f32::schema(), object(VOCABULARY.properties())] })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pack_can_give_the_arguments_that_the_macro_takes() {
        assert_eq!(super::VOCABULARY.lacking(), ["from", "row", "before", "after"]);
    }
}
