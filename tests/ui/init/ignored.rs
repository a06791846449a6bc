use prowess::prelude::*;

#[init_states]
enum Init {
    Spawned,
    Ready,
}

#[init_feature(Init, waits = [])]
struct Body;

impl Feature for Body {}

#[init_feature(Init, waits = [
    Init::Ready.manual().unless(Role::Authority).unless(Role::Owner).unless(Role::Proxy),
])]
struct Camera;

impl Feature for Camera {}

fn main() {
    let _ = (Body, Camera);
}
