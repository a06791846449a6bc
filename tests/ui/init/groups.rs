use prowess::prelude::*;

#[init_states]
enum Init {
    Spawned,
    Loaded,
    Ready,
}

#[init_feature(Init, waits = [Init::Loaded.after(Body, Init::Ready)])]
struct Hud;
impl Feature for Hud {}

#[init_feature(Init, waits = [Init::Loaded.after(Camera, Init::Ready)])]
struct Body;
impl Feature for Body {}

#[init_feature(Init, waits = [Init::Ready.after(Body, Init::Loaded)])]
struct Camera;
impl Feature for Camera {}

#[init_feature(Init, waits = [Init::Loaded.after(Vain, Init::Ready)])]
struct Vain;
impl Feature for Vain {}

#[init_group(Hud, Body, Camera)]
struct Cyclic;

#[init_group(Vain)]
struct Alone;

#[init_group(Hud)]
struct Lacking;

#[init_group(Vain, Vain)]
struct Twice;

fn main() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    let _ = system.add_features(hero, Cyclic);
}
