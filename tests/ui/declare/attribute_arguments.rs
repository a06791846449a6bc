use prowess::prelude::*;

#[attributes]
struct Vitals {
    #[attribute(defualt = 100.0, min = 1.0)]
    misspelt: f32,
    #[attribute(default = 3)]
    lives: u32,
    #[attribute(default = 100, min = -5)]
    whole: f32,
    #[attribute]
    bare: f32,
}

#[attributes]
struct NoInputs {
    #[attribute(derive = || 1.0)]
    speed: f32,
}

#[attributes]
struct NoFormula {
    #[attribute(from = [Vitals::WHOLE])]
    speed: f32,
}

#[attributes]
struct TooFew {
    #[attribute(from = [Vitals::WHOLE, Vitals::BARE], derive = |whole| whole)]
    speed: f32,
}

#[attributes]
struct Unused {
    #[attribute(default = 1.0, from = [Vitals::WHOLE], derive = |whole| whole)]
    speed: f32,
}

#[attributes]
#[derive(Default)]
struct Zeroed {
    #[attribute(default = 1.0)]
    speed: f32,
}

fn main() {
    let _ = (Vitals::default(), Zeroed::default());
    let _ = [Vitals::MISSPELT, Vitals::LIVES, NoInputs::SPEED, NoFormula::SPEED];
    let _ = [TooFew::SPEED, Unused::SPEED];
}
