use prowess::prelude::*;

#[attributes]
struct Overfull {
    #[attribute(default = 150.0, max = Self::MAX_HEALTH)]
    health: f32,
    #[attribute(default = 100.0)]
    max_health: f32,
}

#[attributes]
struct Upturned {
    #[attribute(min = 1.0, max = -1.0)]
    lean: f32,
}

#[attributes]
struct Endless {
    #[attribute(default = f32::INFINITY)]
    ammo: f32,
}

#[attributes]
struct RangeCycle {
    #[attribute(max = Self::SHIELD)]
    health: f32,
    #[attribute(max = Self::HEALTH)]
    shield: f32,
}

#[attributes]
struct FormulaCycle {
    #[attribute(from = [Self::POWER], derive = |power| power + 1.0)]
    power: f32,
}

fn main() {
    let _ = [Overfull::HEALTH, Upturned::LEAN, Endless::AMMO, RangeCycle::HEALTH];
    let _ = FormulaCycle::default();
}
