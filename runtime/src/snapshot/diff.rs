//! Finds where two states first differ.

use std::fmt;

use serde::Serialize;

use super::Snapshot;
use super::checksum::Compared;
use super::hasher::checksum_of;
use crate::id::ActorId;
use crate::store::outline::{Mismatch, Outline};
use crate::system::AbilitySystem;

/// The first place where two states differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The actor, or `None` for the tick, the tick rate, the seed, the tuning, the content or the
    /// game features.
    pub actor: Option<ActorId>,
    /// The way to the field, such as `body.attributes.Vitals.health.base`.
    pub field: String,
    /// The first state's value, or `None` if only the second has the field.
    pub ours: Option<String>,
    /// The second state's value, or `None` if only the first has the field.
    pub theirs: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, theirs] =
            [&self.ours, &self.theirs].map(|value| value.as_deref().unwrap_or("absent"));
        match self.actor {
            Some(actor) => write!(f, "{actor}: ")?,
            None => f.write_str("the system: ")?,
        }
        write!(f, "`{}` is {ours} here and {theirs} there", self.field)
    }
}

fn compare<T: Serialize>(actor: Option<ActorId>, ours: &T, theirs: &T) -> Option<Difference> {
    if checksum_of(ours) == checksum_of(theirs) {
        return None;
    }
    let Mismatch { path, values: [ours, theirs] } =
        Outline::of(ours).mismatch(&Outline::of(theirs), Outline::eq)?;
    Some(Difference { actor, field: path, ours, theirs })
}

impl Snapshot {
    /// The first actor and field in which `other` differs, or `None` if their checksums agree.
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        let (mut ours, mut theirs) = (self.compared().peekable(), other.compared().peekable());
        let mut found = compare(None, &self.header(), &other.header());
        while found.is_none() {
            let next = ours.peek().into_iter().chain(theirs.peek());
            let index = next.map(|slot| slot.0.index()).min()?;
            let unused = || Compared(ActorId::new(index as u32, std::num::NonZeroU32::MIN), None);
            let ours = ours.next_if(|slot| slot.0.index() == index).unwrap_or_else(unused);
            let theirs = theirs.next_if(|slot| slot.0.index() == index).unwrap_or_else(unused);
            let actor = if ours.1.is_some() { ours.0 } else { theirs.0 };
            found = compare(Some(actor), &ours, &theirs);
        }
        found
    }
}

impl AbilitySystem {
    /// The first actor and field in which `other` differs, or `None` if their checksums agree.
    /// It copies both systems: it is for hunting a desync, not for every tick.
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        let (mut ours, mut theirs) = Default::default();
        self.snapshot(&mut ours);
        other.snapshot(&mut theirs);
        ours.diff(&theirs)
    }
}
