//! Performs clients' commands, trusting nothing in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ClientId, ReplicaServer};
use crate::id::ActorId;
use crate::id::data::{Data, StateMap};
use crate::replica::codec::Codec;
use crate::replica::message::{Malformed, Request};
use crate::replica::rules::{GRACE, in_ticks};
use crate::store::guard;
use crate::system::{AbilitySystem, Command};
use crate::tag::{Tag, TagSet};
use crate::target::{Game, TargetError};

/// How many different inputs a client may press.
const MAX_INPUTS: usize = 256;

pub(super) type InputCheck = Box<dyn Fn(&Codec, &[u8]) -> Option<Data> + Send + Sync>;

/// What became of a request.
pub(crate) enum Verdict {
    Performed,
    /// It was not the client's to make. An honest one may command an actor that it has just lost.
    Refused,
    Malformed,
}

/// What a client has done with its actors.
#[derive(Default)]
pub(super) struct Controls {
    /// How many requests it has made.
    pub(super) performed: u32,
    /// Every input that it has pressed. Each adds to its actors' records, so their number is
    /// limited.
    pressed: TagSet,
    pub(super) held: BTreeMap<ActorId, Held>,
}

impl Controls {
    fn permit(&mut self, command: &Command) -> bool {
        let Command::Press(tag) = *command else { return true };
        if self.pressed.len() < MAX_INPUTS {
            self.pressed.insert(tag);
        }
        self.pressed.contains(&tag)
    }
}

/// A client's present input to one actor, which outlasts a load.
#[derive(Default)]
pub(super) struct Held {
    keys: Vec<Tag>,
    values: StateMap,
}

impl Held {
    /// Releases the keys that only a loaded record has down, and gives it the present values.
    pub(super) fn impose(&self, system: &mut AbilitySystem, actor: ActorId) {
        for key in keys_down(system, actor).into_iter().filter(|key| !self.keys.contains(key)) {
            system.release(actor, key).ok();
        }
        system.change_world(|world| {
            let Ok(record) = world.actors.edit(actor) else { return };
            self.values.values.iter().for_each(|value| record.state.insert(value.clone()));
        });
    }
}

fn keys_down(system: &AbilitySystem, actor: ActorId) -> Vec<Tag> {
    let record = system.world().actors.get(actor);
    record.map(|record| record.input.keys_down().collect()).unwrap_or_default()
}

impl ReplicaServer {
    /// Performs a client's next request, which is for the tick `stamp`.
    pub(crate) fn perform(
        &mut self,
        system: &mut AbilitySystem,
        client: ClientId,
        (stamp, request): (u64, &[u8]),
        game: &dyn Game,
    ) -> Verdict {
        let command = system
            .world()
            .catalog
            .scope(|| self.validate(self.build.decode(request).ok_or(Malformed)?, system.tick()));
        let Some(subscriber) = self.subscribers.get_mut(&client) else { return Verdict::Refused };
        let controls = &mut subscriber.controls;
        controls.performed = controls.performed.wrapping_add(1);
        let Ok(command) = command else { return Verdict::Malformed };
        let permitted = command.filter(|(actor, command)| {
            subscriber.owned.contains(actor)
                && !system.is_unmanned(*actor)
                && controls.permit(command)
        });
        let Some((actor, command)) = permitted else { return Verdict::Refused };
        let (stamp, grace) = (self.timeline.system_tick(stamp), in_ticks(GRACE, self.rate));
        system.perform_stamped(actor, &command, stamp, grace, game);
        let held = controls.held.entry(actor).or_default();
        held.keys = keys_down(system, actor);
        if let Command::Input(value) = command {
            held.values.insert(Arc::unwrap_or_clone(value));
        }
        Verdict::Performed
    }

    /// `None` is an input that the game's check turned down.
    fn validate(
        &self,
        request: Request,
        tick: u64,
    ) -> Result<Option<(ActorId, Command)>, Malformed> {
        Ok(match request {
            Request::Input(actor, name, bytes) => {
                let check = self.inputs.get(name.as_str());
                let value = check.and_then(|check| guard(|| check(&self.build, &bytes)).ok()?);
                value.map(|value| (actor, Command::Input(Arc::new(value))))
            }
            Request::Command(actor, Command::Claim(mut claim)) => {
                if !claim.is_sound() {
                    return Err(Malformed);
                }
                claim.tick = claim.tick.min(tick + 1);
                let earliest = tick.saturating_sub(in_ticks(self.max_rewind, self.rate));
                claim.seen = claim.seen.clamp(earliest, tick);
                // These errors would raise a fault on the server, which a client must not be able
                // to cause.
                if claim.result.as_ref().is_err_and(|error| error.is_fault()) {
                    claim.result = Err(TargetError::NoTarget);
                }
                Some((actor, Command::Claim(claim)))
            }
            Request::Command(actor, command) => Some((actor, command)),
        })
    }
}
