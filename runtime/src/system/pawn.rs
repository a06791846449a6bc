//! Gives an actor its pawn data.

use super::AbilitySystem;
use crate::ability::grant::GrantError;
use crate::ability::pawn::{PawnData, PawnError};
use crate::ability::set::SetId;
use crate::id::ActorId;

impl AbilitySystem {
    /// Gives the actor the init features, tag relationships, input configs and sets of `pawn`, and
    /// returns the id of each set.
    ///
    /// # Errors
    /// As for [`add_features`](Self::add_features) and [`grant_set`](Self::grant_set). Nothing is
    /// given.
    pub fn grant_pawn_data(
        &mut self,
        actor: ActorId,
        pawn: &PawnData,
    ) -> Result<Vec<SetId>, PawnError> {
        let newer = pawn.loaded.map_or(Ok(None), |it| self.world.catalog.newer(it));
        let pawn = newer.map_err(GrantError::from)?.map_or(pawn, |newer| newer.definition());
        self.world.actors.get(actor)?;
        pawn.sets.iter().try_for_each(|set| self.world.admit_set(set).map(drop))?;
        if !pawn.init_features.is_empty() {
            self.world.actors.edit(actor)?.init.edit().add(&pawn.init_features)?;
            self.wake_init(actor);
        }
        // Nothing reacts in between, so nothing can take the actor or an item away.
        self.batch(|system| {
            if let Some(mapping) = &pawn.tag_relationships {
                system.set_tag_relationships(actor, mapping.clone())?;
            }
            for config in &pawn.input_configs {
                system.add_input_config(actor, config.clone())?;
            }
            pawn.sets.iter().map(|set| Ok(system.grant_set(actor, set)?)).collect()
        })
    }
}
