//! A client's commands, waiting for their turn and their tick.

use std::collections::BTreeMap;

use crate::net::packet::{COMMAND_WINDOW, MAX_COMMAND, PIECE, PacketError, Piece, Request, decode};
use crate::store::guard;

#[derive(Default)]
pub(super) struct Inbox {
    pieces: BTreeMap<u32, Piece>,
    /// How many pieces have been taken.
    pub(super) performed: u32,
}

impl Inbox {
    pub(super) fn accepts(&self, piece: &Piece) -> bool {
        piece.bytes.len() <= PIECE && piece.number < self.performed.saturating_add(COMMAND_WINDOW)
    }

    /// The first copy of a piece counts. No stamp can hold up the queue past `latest`.
    pub(super) fn insert(&mut self, piece: Piece, latest: u64) {
        if piece.number >= self.performed {
            self.pieces
                .entry(piece.number)
                .or_insert(Piece { stamp: piece.stamp.min(latest), ..piece });
        }
    }

    fn unbroken(&self) -> impl Iterator<Item = &Piece> {
        self.pieces
            .values()
            .zip(self.performed..)
            .take_while(|(piece, number)| piece.number == *number)
            .map(|(piece, _)| piece)
    }

    /// How many pieces have come without a gap and not been taken.
    pub(super) fn waiting(&self) -> u32 {
        self.unbroken().count() as u32
    }

    /// The next command and its stamp, if it is whole and is for `tick` or earlier.
    pub(super) fn take(&mut self, tick: u64) -> Option<(u64, Result<Request, PacketError>)> {
        let stamp =
            self.unbroken().next().map(|piece| piece.stamp).filter(|&stamp| stamp <= tick)?;
        let mut pieces = self.unbroken().zip(1..);
        let (_, count) =
            pieces.find(|&(piece, count)| piece.is_last || count == MAX_COMMAND / PIECE)?;
        drop(pieces);
        let taken = (0..count).filter_map(|_| self.pieces.pop_first());
        let bytes: Vec<u8> = taken.flat_map(|(_, piece)| piece.bytes).collect();
        self.performed += count as u32;
        // It may hold a type of the game's, whose `Deserialize` may panic.
        Some((stamp, guard(|| decode(&bytes)).unwrap_or(Err(PacketError::Malformed))))
    }
}
