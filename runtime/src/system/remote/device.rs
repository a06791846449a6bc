//! A client's own view of what its player holds down. Configs and actions stay on this machine, and
//! only the presses and releases that they make are predicted and sent.

use super::Command;
use crate::id::ActorId;
use crate::input::{InputState, Natives, Route};
use crate::system::AbilitySystem;

impl AbilitySystem {
    /// On a client, changes the actor's configs or what is down, and predicts the presses and
    /// releases that result. An actor that it does not own keeps only the configs.
    pub(crate) fn change_device(
        &mut self,
        actor: ActorId,
        change: impl FnOnce(&mut InputState) -> Natives,
    ) -> Natives {
        let (now, is_own) = (self.world.now(actor), self.predicts(actor));
        let Some(client) = self.predicting_mut().filter(|client| !client.replaying) else {
            return Natives::new();
        };
        let device = client.devices.entry(actor).or_default();
        let natives = change(device);
        if !is_own {
            device.clear();
            return Natives::new();
        }
        let edges = device.begin_pass(now, false);
        for input in edges.pressed {
            self.intent_of(actor, input).into_iter().for_each(|intent| self.issue(actor, intent));
            self.issue(actor, Command::Press(input));
        }
        edges.released.into_iter().for_each(|input| self.issue(actor, Command::Release(input)));
        natives
    }

    fn issue(&mut self, actor: ActorId, command: Command) {
        self.perform(actor, &command, &());
        self.journal(actor, command);
    }

    /// Makes the device and the record agree on what is down, once the server's state is in.
    ///
    /// What the server let go of is up, so an action that is still reported presses it again, as it
    /// does offline. What only the record holds is released, since the player never would.
    pub(crate) fn reconcile_device(&mut self, actor: ActorId, has_died: bool) {
        let keeps_natives = self.predicts(actor) && !has_died;
        let client = self.remote.as_mut().and_then(|remote| remote.predicting.as_mut());
        let (Some(client), Ok(record)) = (client, self.world.actors.get(actor)) else { return };
        let mut unused = InputState::default();
        let device = client.devices.get_mut(&actor).unwrap_or(&mut unused);
        let natives = device.retain_holds(|route| match route {
            Route::Ability(input) => record.input.is_held(input),
            Route::Native(_) => keeps_natives,
        });
        let stuck = record.input.held.iter().filter_map(|hold| match hold.route {
            Route::Ability(input) if !device.is_held(input) => Some(Command::Release(input)),
            _ => None,
        });
        stuck.collect::<Vec<_>>().into_iter().for_each(|release| self.issue(actor, release));
        self.announce_natives(actor, natives);
    }
}
