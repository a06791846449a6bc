//! What a save notes of the declarations that it uses, so that a load can tell what was edited.

mod exact_fingerprint;
mod script;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::script::{Aliases, SavedVersion};
use super::defaults::{self, Defaults};
use crate::ability::AbilityDef;
use crate::ability::grant::Grant;
use crate::actor::Actor;
use crate::actor::validate::Contradiction;
use crate::effect::patch::{Layout, Refit};
use crate::effect::{ActiveEffect, EffectDef};
use crate::id::catalog::Catalog;
use crate::id::{AbilityRef, DeclarationKind, registry};
use crate::script::code::AbilityCode;
use crate::tag::Tag;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) abilities: BTreeMap<String, SavedAbility>,
    pub(super) effects: BTreeMap<String, SavedEffect>,
    #[serde(skip)]
    aliases: OnceCell<Aliases>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedAbility {
    /// A lowered script's exact fingerprint, or the fingerprint of one written by hand.
    script: u64,
    /// What a lowered script is compared by, where the save has it.
    #[serde(default)]
    version: Option<SavedVersion>,
    concurrent: bool,
    charges: u32,
    input: Option<String>,
    grants: Vec<String>,
    /// For a pack's ability, the Rust one that it extends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<String>,
    #[serde(default, skip_serializing_if = "Defaults::is_empty")]
    pub(super) defaults: Defaults,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedEffect {
    layout: Layout,
    grants: Vec<String>,
    abilities: Vec<String>,
    /// For a pack's effect that gives abilities, the hash of its definition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<u64>,
    #[serde(default, skip_serializing_if = "Defaults::is_empty")]
    pub(super) defaults: Defaults,
}

fn names(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// The abilities that an effect gives.
pub(super) fn granted_abilities(def: &EffectDef) -> Vec<AbilityRef> {
    def.abilities.iter().filter_map(|make| make().downcast_ref().map(Grant::ability)).collect()
}

fn giver_version(def: &EffectDef) -> Option<u64> {
    (def.effect.0.is_loaded() && !def.abilities.is_empty()).then_some(def.effect.0.shape)
}

impl SavedAbility {
    fn has_script(&self, code: &AbilityCode, aliases: &Aliases) -> bool {
        match (&self.version, code.version()) {
            (Some(saved), Some(version)) => saved.is(version, aliases),
            (None, Some(version)) => exact_fingerprint::matches(self.script, version, aliases),
            (_, None) => self.script == code.fingerprint(),
        }
    }
}

fn are_same_tags(saved: &[String], declared: &[Tag]) -> bool {
    saved.len() == declared.len() && {
        let mut saved: Vec<_> = saved.iter().filter_map(|name| Tag::find(name).ok()).collect();
        let mut declared = declared.to_vec();
        saved.sort_unstable();
        declared.sort_unstable();
        saved == declared
    }
}

impl Manifest {
    fn aliases(&self) -> &Aliases {
        self.aliases.get_or_init(Aliases::of_this_build)
    }

    pub(super) fn note(&mut self, record: &Actor, catalog: &Catalog) {
        // A script's state is saved under the name of its base.
        let defs =
            record.abilities.grants.iter().flat_map(|it| [it.def, it.def.base.0.definition()]);
        for def in defs {
            if !self.abilities.contains_key(def.ability.name()) {
                let (code, aliases) = (AbilityCode::find(def), self.aliases());
                let version = code.version();
                let saved = SavedAbility {
                    script: version.map_or_else(|| code.fingerprint(), exact_fingerprint::of),
                    version: version.map(|version| SavedVersion::of(version, aliases)),
                    concurrent: def.concurrent,
                    charges: def.charges,
                    input: def.input.map(|tag| tag.name().into()),
                    grants: names(def.grants),
                    base: def.prototype.map(|_| def.base.name().into()),
                    defaults: defaults::of_ability(def),
                };
                self.abilities.insert(def.ability.name().into(), saved);
            }
        }
        let active = record.body.effects.iter().map(|effect| effect.spec.def());
        for def in active.chain(defaults::named_effects(record, catalog)) {
            if !self.effects.contains_key(def.effect.name()) {
                let (grants, abilities) = (names(def.grants), names(granted_abilities(def)));
                let saved = SavedEffect {
                    layout: Layout::of(def),
                    grants,
                    abilities,
                    version: giver_version(def),
                    defaults: defaults::of_effect(def),
                };
                self.effects.insert(def.effect.name().into(), saved);
            }
        }
    }

    pub(super) fn compare(&self) -> Edits {
        let abilities =
            compare(DeclarationKind::Ability, &self.abilities, |saved, def: &AbilityDef| {
                let input = saved.input.as_deref().map(|name| Tag::find(name).ok());
                let base = saved.base.as_deref().map(AbilityRef::find);
                let has_new_base = base.is_some_and(|old| old != Ok(def.base));
                AbilityEdit {
                    script: !saved.has_script(AbilityCode::find(def), self.aliases()),
                    concurrency: saved.concurrent != def.concurrent || has_new_base,
                    grants: !are_same_tags(&saved.grants, def.grants),
                    fewer_charges: def.charges < saved.charges,
                    old_input: Some(input.flatten()).filter(|&old| old != def.input),
                }
            });
        let effects = compare(DeclarationKind::Effect, &self.effects, |saved, def: &EffectDef| {
            let abilities = granted_abilities(def).into_iter().map(Some);
            let saved_abilities = saved.abilities.iter().map(|name| AbilityRef::find(name).ok());
            EffectEdit {
                refit: saved.layout.refit(def),
                grants: !are_same_tags(&saved.grants, def.grants),
                abilities: !abilities.eq(saved_abilities) || saved.version != giver_version(def),
            }
        });
        Edits { abilities, effects }
    }
}

/// Compares each declaration with what was saved under any of its names, and files the result under
/// all of them. Only names that are declared cause work, whatever the save lists.
fn compare<S, D: 'static, E>(
    kind: DeclarationKind,
    saved: &BTreeMap<String, S>,
    edit: impl Fn(&S, &D) -> E,
) -> BTreeMap<&'static str, E> {
    let mut edits = BTreeMap::new();
    let catalog = Catalog::scoped();
    let loaded = saved.keys().filter_map(|name| catalog.find(kind, name));
    for declaration in registry::all(kind).into_iter().chain(loaded) {
        if let Some(saved) = declaration.names().find_map(|name| saved.get(name)) {
            let def = declaration.definition();
            edits.extend(declaration.names().map(|name| (name, edit(saved, def))));
        }
    }
    edits
}

/// What has changed in each declaration that a save uses.
pub(super) struct Edits {
    pub(super) abilities: BTreeMap<&'static str, AbilityEdit>,
    effects: BTreeMap<&'static str, EffectEdit>,
}

pub(super) struct AbilityEdit {
    pub(super) script: bool,
    /// Whether its runs can no longer have their fields where they had them.
    pub(super) concurrency: bool,
    pub(super) grants: bool,
    pub(super) fewer_charges: bool,
    /// The input that it declared, if that has changed.
    pub(super) old_input: Option<Option<Tag>>,
}

pub(super) struct EffectEdit {
    pub(super) refit: Refit,
    pub(super) grants: bool,
    pub(super) abilities: bool,
}

const UNLISTED: Contradiction = Contradiction("a declaration is used but not listed");

impl Edits {
    pub(super) fn of_ability(&self, ability: AbilityRef) -> Result<&AbilityEdit, Contradiction> {
        self.abilities.get(ability.name()).ok_or(UNLISTED)
    }

    pub(super) fn of_effect(&self, effect: &ActiveEffect) -> Result<&EffectEdit, Contradiction> {
        self.effects.get(effect.spec.effect().name()).ok_or(UNLISTED)
    }
}
