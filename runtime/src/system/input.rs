//! Input in the system.
use crate::{AbilitySystem, ActorId, target::Game};
impl AbilitySystem {
    pub(crate) fn input_pass(&mut self, _actor: ActorId, _game: &dyn Game) {}
    pub(crate) fn clear_input(&mut self, _actor: ActorId) {}
}
