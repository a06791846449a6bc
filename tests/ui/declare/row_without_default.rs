use prowess::prelude::*;

#[attributes]
struct Vitals {
    #[attribute(row = row("Hero.Health"))]
    health: f32,
    mana: f32,
}

#[attributes]
struct Legs {
    #[attribute(row = row("Hero.Speed"), default = 6.0)]
    speed: f32,
    #[cfg(false)]
    #[attribute(row = row("Hero.Jump"))]
    jump: f32,
}

#[derive(Default)]
struct Hero {
    vitals: Vitals,
}

fn main() {
    let _ = Vitals::default();
    let _ = Vitals { mana: 1.0, ..Default::default() };
    let _ = Vitals::tuned(&Tuning::default(), 1.0);
    let _ = (Legs::default(), Hero::default().vitals);
}
