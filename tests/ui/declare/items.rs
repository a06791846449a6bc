use prowess::prelude::*;

#[ability]
fn dash() {}

#[effect]
enum Burn {
    Mild {
        #[field(default)]
        heat: f32,
    },
}

#[attributes]
struct Pool<T> {
    #[attribute(default = 1.0)]
    size: T,
}

#[attributes]
struct Health(f32);

#[effect]
struct Damage(f32);

#[game_data]
const LIMIT: u32 = 3;

#[game_data(name = "Pair")]
struct Pair<T>(T, T);

#[ability]
struct Scriptless;

fn main() {
    dash();
    let _ = (Burn::Mild { heat: 1.0 }, Pool { size: LIMIT }, Health(1.0), Pair(1, 2));
    let _ = (EffectRef::of(Damage(1.0)), AbilityRef::of(Scriptless));
}
