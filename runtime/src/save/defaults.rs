//! Has saved fields follow the values that their pack gives them.
//!
//! A field that still has the value which the pack gave it takes the one that the pack gives now. One
//! that the game or a script has changed stays. This comes before the save is given types, since the
//! old value may name something that is gone.

use std::collections::{BTreeMap, BTreeSet};

use super::encode::encode;
use super::manifest::Manifest;
use super::parse::parse;
use super::tree::{EFFECT, Node, Value};
use crate::ability::AbilityDef;
use crate::actor::Actor;
use crate::effect::{self, EffectDef};
use crate::id::DeclarationKind;
use crate::id::catalog::Catalog;
use crate::id::hash::{hash_name, mix};
use crate::store::walk::{Leaf, Sink, Step};

/// A digest of the value of each field, by its name.
pub(super) type Defaults = BTreeMap<String, u64>;

/// The fields that took another value, each as the name of its definition and its own.
pub(super) type Changed = BTreeSet<(&'static str, String)>;

fn digest(node: &Node<'_>) -> u64 {
    match &node.value {
        Value::Null => 0,
        Value::Bool(value) => mix(1, (*value).into()),
        Value::Unsigned(value) => mix(2, value.get()),
        Value::Negative(value) => mix(3, value.cast_unsigned()),
        Value::Float(value) => mix(4, value.to_bits()),
        Value::Text(text) | Value::Escaped(text) => mix(5, hash_name(text)),
        Value::Bytes(bytes) => bytes.iter().fold(6, |hash, &byte| mix(hash, byte.into())),
        Value::List(items) => items.iter().map(digest).fold(7, mix),
        Value::Map(_) => {
            let entries = node.entries().iter().map(|[key, value]| mix(digest(key), digest(value)));
            entries.fold(8, u64::wrapping_add)
        }
    }
}

fn digest_of(value: effect::Value) -> Option<u64> {
    Some(digest(&parse(&encode(&value).ok()?).ok()?))
}

pub(super) fn of_effect(def: &EffectDef) -> Defaults {
    let fields = def.fields.iter().filter(|_| def.effect.0.is_loaded());
    fields.filter_map(|field| Some((field.name.into(), digest_of(field.default?())?))).collect()
}

/// The packs' effects that a record names. A spec may wait in a script or in the game's own state.
pub(super) fn named_effects(record: &Actor, catalog: &Catalog) -> Vec<&'static EffectDef> {
    struct Gather<'a>(&'a Catalog, Vec<&'static EffectDef>);

    impl Sink for Gather<'_> {
        const IS_HUMAN_READABLE: bool = true;

        fn take(&mut self, step: Step<'_>) {
            if let Step::Leaf(Leaf::Text(name)) = step {
                let found = self.0.find(DeclarationKind::Effect, name);
                self.1.extend(found.map(|it| it.definition::<EffectDef>()));
            }
        }

        fn is_done(&self) -> bool {
            self.0.declarations().is_empty()
        }
    }

    let mut gather = Gather(catalog, Vec::new());
    gather.walk(record);
    gather.1
}

/// `{ base: { fields, script } }`, as a new grant would be saved.
fn prototype(def: &AbilityDef) -> Option<Node<'static>> {
    parse(&def.prototype?.saved).ok()
}

fn fields_of<'n, 'a>(instance: &'n mut Node<'a>) -> Option<&'n mut [[Node<'a>; 2]]> {
    let [[_, typed]] = instance.entries_mut() else { return None };
    Some(typed.entry_mut("fields")?.entries_mut())
}

pub(super) fn of_ability(def: &AbilityDef) -> Defaults {
    let mut instance = prototype(def);
    let fields = instance.as_mut().and_then(fields_of).into_iter().flatten();
    fields.filter_map(|[name, value]| Some((name.text()?.into(), digest(value)))).collect()
}

/// Edits one actor's entry for the scoped catalog.
pub(super) fn follow(entry: &mut Node<'_>, manifest: &Manifest) -> Changed {
    let catalog = Catalog::scoped();
    let mut follower = Follower { manifest, catalog: &catalog, changed: Changed::new() };
    if catalog.about().is_some() {
        follower.visit(entry);
    }
    follower.changed
}

/// The name of a grant's ability, if the node is a grant.
fn ability_of<'n>(grant: &'n Node<'_>) -> Option<&'n str> {
    grant.entry("activations").and(grant.entry("ability"))?.text()
}

struct Follower<'a> {
    manifest: &'a Manifest,
    catalog: &'a Catalog,
    changed: Changed,
}

impl<'a> Follower<'a> {
    fn visit(&mut self, node: &mut Node<'_>) {
        // A grant's fields are judged before the specs in them change, and replaced after that,
        // since the new values must not be taken for old ones.
        let unchanged = self.unchanged_fields(node).unwrap_or_default();
        if let Value::List(parts) | Value::Map(parts) = &mut node.value {
            parts.iter_mut().for_each(|part| self.visit(part));
        }
        self.follow_spec(node).or_else(|| self.follow_grant(node, &unchanged));
    }

    /// The names and digests of a grant's fields that still have the pack's old values.
    fn unchanged_fields(&self, grant: &Node<'_>) -> Option<Vec<(&'a str, u64)>> {
        let old = &self.manifest.abilities.get(ability_of(grant)?)?.defaults;
        let fields = grant.entry("instance")?.only_entry()?.1.entry("fields")?.entries();
        let unchanged = |[name, value]: &[Node<'_>; 2]| {
            let (name, &old) = old.get_key_value(name.text()?)?;
            (old == digest(value)).then_some((name.as_str(), old))
        };
        Some(fields.iter().filter_map(unchanged).collect())
    }

    /// A field that is taken out gets its default when the spec is read.
    fn follow_spec(&mut self, spec: &mut Node<'_>) -> Option<()> {
        let name = spec.entry(EFFECT)?.text()?;
        let old = &self.manifest.effects.get(name).filter(|it| !it.defaults.is_empty())?.defaults;
        let def: &EffectDef = self.catalog.find(DeclarationKind::Effect, name)?.definition();
        let fields = spec.entry_mut("fields")?;
        let Value::Map(parts) = std::mem::replace(&mut fields.value, Value::Null) else {
            return None;
        };
        let (mut parts, mut kept) = (parts.into_iter(), Vec::new());
        while let Some((key, value)) = parts.next().zip(parts.next()) {
            let name = key.text().unwrap_or_default();
            let unchanged = old.get(name).filter(|&&old| old == digest(&value));
            let default = def.fields.iter().find(|it| it.name == name).and_then(|it| it.default);
            let Some((&old, default)) = unchanged.zip(default) else {
                kept.extend([key, value]);
                continue;
            };
            if digest_of(default()) != Some(old) {
                self.changed.insert((def.effect.name(), name.into()));
            }
        }
        *fields = Node::new(Value::Map(kept.into()));
        Some(())
    }

    fn follow_grant(&mut self, grant: &mut Node<'_>, unchanged: &[(&str, u64)]) -> Option<()> {
        let name = ability_of(grant)?;
        let def: &AbilityDef = self.catalog.find(DeclarationKind::Ability, name)?.definition();
        let (saved, mut new) = (grant.entry_mut("instance")?, prototype(def)?);
        let (base, _) = saved.only_entry()?;
        if def.base.0.names().all(|name| name != base) {
            *saved = new;
            return Some(());
        }
        let saved = saved.entries_mut()[0][1].entry_mut("fields")?;
        let Value::Map(parts) = &mut saved.value else { return None };
        let mut fields = std::mem::take(parts).into_vec();
        for [name, value] in fields_of(&mut new).unwrap_or_default() {
            let take = |node: &mut Node<'static>| std::mem::replace(node, Node::new(Value::Null));
            let known =
                fields.as_chunks_mut().0.iter_mut().find(|[it, _]| it.text() == name.text());
            match (known, unchanged.iter().find(|&&(it, _)| name.text() == Some(it))) {
                (Some(_), None) => {}
                (Some([_, kept]), Some(&(field, old))) => {
                    if digest(value) != old {
                        self.changed.insert((def.ability.name(), field.into()));
                    }
                    *kept = take(value);
                }
                // The Rust type has gained the field since.
                (None, _) => fields.extend([take(name), take(value)]),
            }
        }
        *parts = fields.into();
        Some(())
    }
}
