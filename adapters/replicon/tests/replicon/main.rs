//! Several apps, joined by the real bevy_replicon.

mod connections;
mod entities;
mod rig;
mod udp;
mod visibility;
