//! Runs the [duel](crate::duel) under the sync test of `ggrs`, which rolls back on every tick, plays
//! the same ticks again and compares checksums.

use std::error::Error;

use ggrs::{Config, GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};
use prowess::snapshot::{Difference, Snapshot};

use crate::duel::{Buttons, Duel, bot};

/// How many ticks each rollback goes back.
pub const CHECK_DISTANCE: usize = 7;
/// More than `ggrs` ever goes back, so no snapshot is overwritten while it is wanted.
const KEPT: usize = 16;

struct Rollback;

impl Config for Rollback {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    /// `ggrs` clones its states, so it is given only a place in a ring of reused snapshots.
    type State = usize;
    type Address = ();
}

/// How a sync test ended. It stops at the first tick with a mismatch.
#[derive(Debug)]
pub struct Verdict {
    /// How many ticks were played, not counting replays.
    pub ticks: u64,
    /// For how many ticks `ggrs` found that a replay gave another checksum.
    pub mismatches: usize,
    /// The checksum of the last tick.
    pub checksum: u64,
    /// Where a replay first differed.
    pub difference: Option<Difference>,
}

/// Has two bots play `duel` for `ticks`.
///
/// # Errors
/// If the fight or the session fails in any other way than a mismatch.
pub fn sync_test(mut duel: Duel, ticks: u32) -> Result<Verdict, Box<dyn Error>> {
    let builder = SessionBuilder::<Rollback>::new().with_num_players(2)?;
    let mut session = builder.with_check_distance(CHECK_DISTANCE).start_synctest_session()?;
    let mut ring: [(Snapshot, Option<(i32, u64)>); KEPT] = Default::default();
    let mut fresh = Snapshot::default();
    let (mut mismatches, mut difference) = (0, None);

    for tick in 0..ticks {
        (0..2).try_for_each(|player| session.add_local_input(player, bot(player, tick)))?;
        let requests = match session.advance_frame() {
            Err(GgrsError::MismatchedChecksum { mismatched_frames, .. }) => {
                mismatches = mismatched_frames.len();
                break;
            }
            requests => requests?,
        };
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let (place, checksum) = (frame as usize % KEPT, duel.system.checksum());
                    let (kept, label) = &mut ring[place];
                    duel.system.snapshot(&mut fresh);
                    let earlier = label.replace((frame, checksum));
                    if earlier.is_some_and(|earlier| earlier.0 == frame && earlier.1 != checksum) {
                        difference = difference.or_else(|| kept.diff(&fresh));
                    }
                    std::mem::swap(kept, &mut fresh);
                    cell.save(frame, Some(place), Some(checksum.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let place = cell.load().ok_or("a tick was loaded that was never saved")?;
                    duel.system.restore(&ring[place].0)?;
                }
                GgrsRequest::AdvanceFrame { inputs } => duel.advance([inputs[0].0, inputs[1].0])?,
            }
        }
    }
    let (ticks, checksum) = (duel.system.tick(), duel.system.checksum());
    Ok(Verdict { ticks, mismatches, checksum, difference })
}
