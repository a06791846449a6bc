//! A client's commands, kept for replays until a checkpoint includes them.

use std::collections::{BTreeMap, VecDeque};

use super::{ClientEvent, ReplicaClient};
use crate::id::ActorId;
use crate::replica::codec::{Codec, EncodeError};
use crate::replica::message::{MAX_COMMAND, Request};
use crate::system::Command;

pub(super) struct Pending {
    /// The system's tick that it is for.
    pub(super) stamp: u64,
    pub(super) actor: ActorId,
    pub(super) command: Command,
}

/// A request for the transport to deliver.
pub(crate) struct Encoded {
    /// The connection's tick that it is for.
    pub(crate) stamp: u64,
    pub(crate) bytes: Vec<u8>,
    /// The ticks to wait before it is first sent again. A press is resent on every tick.
    pub(crate) gap: u64,
}

#[derive(Default)]
pub(super) struct Commands {
    pub(super) pending: VecDeque<Pending>,
    /// How many came before those.
    forgotten: u32,
    unsent: Vec<Encoded>,
    /// How many more requests the transport can take.
    room: usize,
    /// The latest values of the inputs that have found no room, and the order of their turns.
    deferred: BTreeMap<(ActorId, &'static str), Command>,
    turns: VecDeque<(ActorId, &'static str)>,
}

fn encode(actor: ActorId, command: &Command, codec: &Codec) -> Result<Vec<u8>, EncodeError> {
    if let Command::Claim(claim) = command {
        let mut custom = claim.result.iter().flat_map(|data| &data.custom);
        custom.try_for_each(|data| codec.check_data(data))?;
    }
    let request = match command {
        Command::Input(data) => {
            let name = data.declaration.name;
            codec.check_data(data)?;
            Request::Input(actor, name.to_owned(), codec.encode(data.value(), name)?)
        }
        _ => Request::Command(actor, command.clone()),
    };
    let bytes = codec.encode(&request, "TargetData")?;
    if bytes.len() <= MAX_COMMAND { Ok(bytes) } else { Err(EncodeError::TooLarge) }
}

impl Commands {
    /// The stamp of the oldest command that the server's state lacks, or `u64::MAX` if none.
    pub(super) fn awaited(&self) -> u64 {
        self.pending.front().map_or(u64::MAX, |pending| pending.stamp)
    }

    /// Forgets the commands that the server's state already includes.
    pub(super) fn forget(&mut self, performed: u32) {
        while self.forgotten < performed && self.pending.pop_front().is_some() {
            self.forgotten += 1;
        }
    }
}

impl ReplicaClient {
    /// Keeps a command, and has it sent. An input that must wait gives way to a newer value, so that
    /// a client which sets more than its link can carry does not fall ever further behind.
    pub(super) fn command(&mut self, stamp: u64, actor: ActorId, command: Command) {
        let Commands { room, deferred, turns, .. } = &mut self.commands;
        match &command {
            Command::Input(value) if *room == 0 || !turns.is_empty() => {
                let key = (actor, value.declaration.name);
                turns.extend(deferred.insert(key, command).is_none().then_some(key));
            }
            _ => self.submit(stamp, actor, command),
        }
    }

    pub(super) fn submit_deferred(&mut self, stamp: u64) {
        while self.commands.room > 0
            && let Some(key) = self.commands.turns.pop_front()
        {
            self.commands
                .deferred
                .remove(&key)
                .into_iter()
                .for_each(|it| self.submit(stamp, key.0, it));
        }
    }

    /// Says how many more requests the transport can take.
    pub(crate) fn set_room(&mut self, requests: usize) {
        self.commands.room = requests;
    }

    pub(crate) fn deferred_inputs(&self) -> usize {
        self.commands.turns.len()
    }

    fn submit(&mut self, stamp: u64, actor: ActorId, command: Command) {
        self.commands.room = self.commands.room.saturating_sub(1);
        let bytes = match encode(actor, &command, &self.build) {
            Ok(bytes) => bytes,
            Err(error) => return self.report(ClientEvent::Unsendable { actor, error }),
        };
        let gap = match command {
            Command::Input(_) => 2,
            Command::Claim(_) => 3,
            _ => 0,
        };
        let due = self.prediction.timeline.connection_tick(stamp);
        self.commands.unsent.push(Encoded { stamp: due, bytes, gap });
        self.commands.pending.push_back(Pending { stamp, actor, command });
    }

    pub(crate) fn take_requests(&mut self) -> impl Iterator<Item = Encoded> {
        self.commands.unsent.drain(..)
    }
}
