//! Init features in the system.
use crate::{AbilitySystem, ActorId, target::Game};
pub(crate) mod support {}
impl AbilitySystem {
    pub(crate) fn run_init(&mut self, _actor: ActorId, _game: &dyn Game) {}
}
pub(crate) mod prelude {}
