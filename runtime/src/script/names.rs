//! The names under which the crate's own types count in a script's version.
//!
//! The texts are part of the save format. A type may be renamed or moved, but its text stays.

use std::any::type_name;

use super::cursor::{Ends, ListCursor};
use super::machine::Machine;
use super::state::{Slot, Unreachable};
use super::{wait, waits};
use crate::target;

macro_rules! stable_names {
    ($($name:literal = $kind:ty;)*) => {
        const STABLE: &[(&str, fn() -> &'static str)] = &[$(($name, type_name::<$kind>)),*];
    };
}

stable_names! {
    "ConfirmWhen" = waits::ConfirmWhen<(), ()>;
    "Delay" = waits::Delay;
    "Every" = waits::Every;
    "Playback" = waits::Playback;
    "Race" = wait::Race<(), ()>;
    "WaitAbility" = waits::WaitAbility;
    "WaitApplied" = waits::WaitApplied;
    "WaitBlocked" = waits::WaitBlocked;
    "WaitChange" = waits::WaitChange;
    "WaitConfirm" = waits::WaitConfirm;
    "WaitEnded" = waits::WaitEnded;
    "WaitEvent" = waits::WaitEvent;
    "WaitMarker" = waits::WaitMarker;
    "WaitPress" = waits::WaitPress;
    "WaitRelease" = waits::WaitRelease;
    "WaitStacks" = waits::WaitStacks;
    "WaitTag" = waits::WaitTag;
    "WaitTagCount" = waits::WaitTagCount;
    "WaitTagQuery" = waits::WaitTagQuery;
    "WaitTarget" = waits::WaitTarget<()>;
    "WaitThreshold" = waits::WaitThreshold;
    "Watching" = waits::Watching<()>;

    "ConeOverlap" = target::ConeOverlap;
    "Flight" = target::Flight;
    "GroundPoint" = target::GroundPoint;
    "Hitbox" = target::Hitbox;
    "LineTrace" = target::LineTrace;
    "SphereOverlap" = target::SphereOverlap;
    "Zone" = target::Zone;

    "Either" = wait::Either<(), ()>;
    "Ends" = Ends<(), false>;
    "ListCursor" = ListCursor<()>;
    "Machine" = Machine<(), (), ()>;
    "Slot" = Slot<(), ()>;
    "Unreachable" = Unreachable;
}

/// The stable name of the type at `path`, or else the last segment of the path.
pub(super) fn stable_name(path: &'static str) -> &'static str {
    match STABLE.iter().find(|(_, full)| full().split('<').next() == Some(path)) {
        Some((name, _)) => name,
        None => path.rsplit("::").next().unwrap_or(path),
    }
}
