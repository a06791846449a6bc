use prowess::prelude::*;

#[init_states]
enum Init {
    Spawned,
    Loaded,
    Ready,
}

#[init_states]
enum Level {
    Streaming,
    Shown,
}

#[init_feature(Level)]
struct Terrain;
impl Feature for Terrain {}

#[init_feature(Init, waits = [Level::Shown.after_all(Level::Streaming)])]
struct Body;
impl Feature for Body {}

#[init_feature(Init, waits = [Init::Ready.after_all(Level::Shown)])]
struct Camera;
impl Feature for Camera {}

#[init_feature(Init, waits = [Init::Ready.after(Terrain, Init::Ready)])]
struct Feet;
impl Feature for Feet {}

fn main() {
    let _ = transition!(Init::Spawned => Level::Shown);
}
