//! Targeting on one machine.

mod claims;
mod confirmation;
mod data;
mod endings;
mod filters;
mod own_targeters;
mod rig;
mod shapes;
mod spatial;
mod supplied;
