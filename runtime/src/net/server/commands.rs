//! Performs clients' commands, trusting nothing in them.

use std::sync::Arc;

use super::{ClientId, Server};
use crate::id::ActorId;
use crate::id::data::Data;
use crate::net::packet::{Departure, PacketError, Request};
use crate::replica::rules::{GRACE, in_ticks};
use crate::store::guard;
use crate::system::{AbilitySystem, Command};
use crate::target::{Game, TargetError};

/// How many commands a client may have performed on one tick. The rest wait.
const MAX_PER_TICK: usize = 128;
/// How many different inputs a client may press.
const MAX_INPUTS: usize = 256;
/// A client is disconnected after this many malformed commands.
const MAX_VIOLATIONS: u32 = 64;
/// How many chunks a client may leave unacknowledged.
const MAX_BACKLOG: usize = 32 << 10;

pub(super) type InputCheck = Box<dyn Fn(&[u8]) -> Option<Data> + Send + Sync>;

impl Server {
    /// Performs the commands that are for the coming tick, or late. Call it before the game moves
    /// anything.
    pub fn before_step(&mut self, system: &mut AbilitySystem, game: &dyn Game) {
        self.tick = system.tick();
        while let Some((_, tuning)) = self.planned.pop_front_if(|(tick, _)| *tick <= self.tick + 1)
        {
            if system.set_tuning(tuning.clone()).is_ok() {
                self.tuning = tuning;
            }
        }
        let timeout = in_ticks(self.config.rules.timeout, self.rate);
        for client in self.clients().collect::<Vec<_>>() {
            self.run_commands(system, client, game);
            let peer = &self.peers[&client];
            if peer.violations >= MAX_VIOLATIONS {
                self.drop_peer(system, client, Departure::Misbehaved);
            } else if self.tick.saturating_sub(peer.last_received) > timeout
                || peer.outbox.stream.backlog() > MAX_BACKLOG
            {
                self.drop_peer(system, client, Departure::TimedOut);
            }
        }
    }

    fn run_commands(&mut self, system: &mut AbilitySystem, client: ClientId, game: &dyn Game) {
        let coming = self.tick + 1;
        for _ in 0..MAX_PER_TICK {
            let Some((stamp, request)) =
                self.peers.get_mut(&client).and_then(|peer| peer.inbox.take(coming))
            else {
                return;
            };
            let command = request.and_then(|request| self.validate(request));
            let Some(peer) = self.peers.get_mut(&client) else { return };
            peer.violations += u32::from(command.is_err());
            // An honest client may command an actor that it has only just lost.
            let permitted = command.ok().flatten().filter(|(actor, command)| {
                peer.owned.contains(actor)
                    && match *command {
                        Command::Press(tag) if peer.pressed.len() < MAX_INPUTS => {
                            peer.pressed.insert(tag);
                            true
                        }
                        Command::Press(tag) => peer.pressed.contains(&tag),
                        _ => true,
                    }
            });
            let Some((actor, command)) = permitted else {
                peer.stats.refused_commands += 1;
                continue;
            };
            peer.stats.commands += 1;
            peer.stats.late_commands += u64::from(stamp < coming);
            system.perform_stamped(actor, &command, stamp, in_ticks(GRACE, self.rate), game);
        }
    }

    /// `None` is an input that the game's check turned down.
    fn validate(&self, request: Request) -> Result<Option<(ActorId, Command)>, PacketError> {
        Ok(match request {
            Request::Input(actor, name, bytes) => {
                let check = self.inputs.get(name.as_str());
                let value = check.and_then(|check| guard(|| check(&bytes)).ok()?);
                value.map(|value| (actor, Command::Input(Arc::new(value))))
            }
            Request::Command(actor, Command::Claim(mut claim)) => {
                if !claim.is_sound() {
                    return Err(PacketError::Malformed);
                }
                claim.tick = claim.tick.min(self.tick + 1);
                let earliest =
                    self.tick.saturating_sub(in_ticks(self.config.max_rewind, self.rate));
                claim.seen = claim.seen.clamp(earliest, self.tick);
                // These errors would raise a fault on the server, which a client must not be able
                // to cause.
                if let Err(TargetError::InvalidNumber | TargetError::Unplaced) = claim.result {
                    claim.result = Err(TargetError::NoTarget);
                }
                Some((actor, Command::Claim(claim)))
            }
            Request::Command(actor, command) => Some((actor, command)),
        })
    }
}
