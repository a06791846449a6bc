//! The names under which the crate's own types count in a script's version.
//!
//! The texts are part of the save format. A type may be renamed or moved, but its text stays.

use std::any::type_name;

use super::cursor::{Ends, ListCursor};
use super::machine::Machine;
use super::state::{Slot, Unreachable};
use crate::{target, wait};

macro_rules! stable_names {
    ($($name:literal = $kind:ty;)*) => {
        const STABLE: &[(&str, fn() -> &'static str)] = &[$(($name, type_name::<$kind>)),*];
    };
}

stable_names! {
    "ConfirmWhen" = wait::ConfirmWhen<(), ()>;
    "Delay" = wait::Delay;
    "Every" = wait::Every;
    "Playback" = wait::Playback;
    "Race" = wait::Race<(), ()>;
    "WaitAbility" = wait::WaitAbility;
    "WaitApplied" = wait::WaitApplied;
    "WaitBlocked" = wait::WaitBlocked;
    "WaitChange" = wait::WaitChange;
    "WaitConfirm" = wait::WaitConfirm;
    "WaitEnded" = wait::WaitEnded;
    "WaitEvent" = wait::WaitEvent;
    "WaitMarker" = wait::WaitMarker;
    "WaitPress" = wait::WaitPress;
    "WaitRelease" = wait::WaitRelease;
    "WaitStacks" = wait::WaitStacks;
    "WaitTag" = wait::WaitTag;
    "WaitTagCount" = wait::WaitTagCount;
    "WaitTagQuery" = wait::WaitTagQuery;
    "WaitTarget" = wait::WaitTarget<()>;
    "WaitThreshold" = wait::WaitThreshold;
    "Watching" = wait::Watching<()>;

    "ConeOverlap" = target::ConeOverlap;
    "GroundPoint" = target::GroundPoint;
    "Hitbox" = target::Hitbox;
    "LineTrace" = target::LineTrace;
    "SphereOverlap" = target::SphereOverlap;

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
