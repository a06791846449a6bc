//! Reports, the event log and diagrams.

mod diagrams;
mod log;
mod reports;

use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
        Hasted,
        Casting,
    }
    enum Has {
        Controller,
    }
}

#[init_states]
enum Init {
    Spawned,
    Loaded,
    Ready,
}

#[init_feature(Init, waits = [
    Init::Loaded.needs(tags::Has::Controller).unless(Role::Proxy),
    Init::Ready.after_all(Init::Loaded),
])]
struct Pawn;
impl Feature for Pawn {}

#[init_feature(Init, waits = [
    Init::Loaded.after(Pawn, Init::Loaded),
    Init::Ready.manual().only_for(Controller::LocalPlayer).only_for(Controller::Bot),
])]
struct Camera;
impl Feature for Camera {}

#[init_group(Pawn, Camera)]
struct Player;
