//! What a tool may offer by name.

use crate::id::declaration::Declaration;
use crate::id::{AbilityRef, DeclarationKind, EffectRef, registry};
use crate::system::AbilitySystem;

impl AbilitySystem {
    /// Every effect that the game declares or this system's packs define, sorted by name.
    pub fn known_effects(&self) -> Vec<EffectRef> {
        self.known(DeclarationKind::Effect).map(EffectRef).collect()
    }

    /// Every ability that the game declares or this system's packs define, sorted by name.
    pub fn known_abilities(&self) -> Vec<AbilityRef> {
        self.known(DeclarationKind::Ability).map(AbilityRef).collect()
    }

    fn known(&self, kind: DeclarationKind) -> impl Iterator<Item = &'static Declaration> {
        let mut all = registry::all(kind);
        all.extend(self.world().catalog.declarations().iter().filter(|it| it.kind == kind));
        all.sort_by_key(|it| it.name);
        all.into_iter()
    }
}
