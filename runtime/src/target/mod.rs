//! Choosing what an ability acts on, and the [`Game`] that is asked about the world.
//!
//! A [`Targeter`] is a configured value. It looks at a [`Scene`] and fills [`TargetData`]; a
//! [`Confirmation`] says when that becomes the ability's result.

mod aiming;
mod claim;
mod data;
mod error;
mod filter;
mod game;
mod geometry;
mod presence;
mod sandbox;
mod scene;
mod spatial;
mod stock;
mod targeter;
mod vector;

pub(crate) use aiming::{Aiming, Answer, Order, Series};
pub use aiming::{MAX_QUEUED, Preview};
pub use claim::{ClaimCheck, MAX_CLAIMED};
pub use data::{Hit, IntoActors, TargetData};
pub use error::{Rejection, SupplyError, TargetError};
pub use filter::Filter;
pub(crate) use game::part;
pub use game::{ActorQuery, Attitude, Game, OverlapQuery, Team, TraceQuery};
pub(crate) use presence::{Path, Presence, Roster, Survey};
pub use sandbox::Sandbox;
pub use scene::Scene;
pub use spatial::SpatialIndex;
pub use stock::{ConeOverlap, Flight, GroundPoint, Hitbox, LineTrace, SphereOverlap, Zone};
pub(crate) use targeter::SeriesKind;
pub use targeter::{Confirmation, Producer, Targeter, Verdict};
