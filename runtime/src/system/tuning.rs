//! The system's tuning, and its check against the declarations.

use std::collections::BTreeMap;
use std::fmt;

use super::AbilitySystem;
use crate::ability::AbilityDef;
use crate::attribute::support::AttributeSetDef;
use crate::effect::EffectDef;
use crate::id::catalog::Catalog;
use crate::id::{DeclarationKind, registry};
use crate::tuning::{MissingRow, Row, Tuning};

/// The rows that declarations name and a [`Tuning`] lacks. It prints one a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct MissingRows(Vec<(MissingRow, Vec<&'static str>)>);

impl MissingRows {
    /// Each row, sorted by name, with the names of the declarations that need it.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&MissingRow, &[&'static str])> {
        self.0.iter().map(|(row, users)| (row, &**users))
    }
}

impl fmt::Display for MissingRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.iter().map(|(row, users)| format!("{}: {row}", users.join(", ")));
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

/// Every row that a registered or loaded declaration names, with the declaration's name.
fn declared_rows(catalog: &Catalog) -> Vec<(Row, &'static str)> {
    use DeclarationKind::{Ability, Attributes, Effect};
    let registered = [Ability, Effect, Attributes].into_iter().flat_map(registry::all);
    let mut rows = Vec::new();
    for declared in registered.chain(catalog.declarations().iter().copied()) {
        let add = |row| rows.push((row, declared.name));
        match declared.kind {
            Ability => declared.definition::<AbilityDef>().rows().for_each(add),
            Effect => declared.definition::<EffectDef>().rows().for_each(add),
            Attributes => {
                let attributes = declared.definition::<AttributeSetDef>().attributes;
                attributes.iter().filter_map(|attribute| attribute.row).for_each(add);
            }
            _ => {}
        }
    }
    rows
}

impl MissingRows {
    pub(crate) fn check(tuning: &Tuning, catalog: &Catalog) -> Result<(), Self> {
        Self::among(declared_rows(catalog), tuning)
    }

    /// As [`Self::check`], for the loaded declarations alone.
    #[cfg(feature = "content")]
    pub(crate) fn check_loaded(tuning: &Tuning, catalog: &Catalog) -> Result<(), Self> {
        let registered = declared_rows(&Catalog::default()).len();
        Self::among(declared_rows(catalog).split_off(registered), tuning)
    }

    fn among(rows: Vec<(Row, &'static str)>, tuning: &Tuning) -> Result<(), Self> {
        let mut missing = BTreeMap::new();
        for (row, user) in rows {
            if let Err(error) = tuning.value(row, 1.0) {
                let name = row.name().to_ascii_lowercase();
                let (_, users) = missing.entry(name).or_insert((error, Vec::new()));
                if users.last() != Some(&user) {
                    users.push(user);
                }
            }
        }
        if missing.is_empty() { Ok(()) } else { Err(Self(missing.into_values().collect())) }
    }
}

impl AbilitySystem {
    /// The values that rows have now. A new system has none.
    pub fn tuning(&self) -> &Tuning {
        &self.world.tuning
    }

    /// Replaces the tuning, at once and for all actors.
    ///
    /// Whatever is worked out from now on takes the new values. Effects and cooldowns that are
    /// running keep the numbers that they began with, except for magnitudes marked `live`.
    ///
    /// # Errors
    /// If a declared ability, effect or attribute names a row that `tuning` lacks. The old values
    /// stay in force.
    pub fn set_tuning(&mut self, tuning: Tuning) -> Result<(), MissingRows> {
        MissingRows::check(&tuning, &self.world.catalog)?;
        self.install_tuning(tuning);
        Ok(())
    }

    pub(crate) fn install_tuning(&mut self, tuning: Tuning) {
        if tuning != self.world.tuning {
            self.change_world(|world| {
                world.tuning = tuning;
                for actor in world.actors.ids().collect::<Vec<_>>() {
                    world.follow_attributes(actor);
                }
            });
        }
    }
}
