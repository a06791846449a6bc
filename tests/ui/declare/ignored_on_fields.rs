use prowess::prelude::*;

#[attributes]
struct Build {
    #[attribute(crate = ::prowess)]
    stamina: f32,
    #[attribute(renamed_from = ["stamina"])]
    muscle: f32,
}

#[attributes]
struct Derived {
    #[attribute(from = [Build::STAMINA], derive = |stamina| stamina, after = |_, _| {})]
    health: f32,
}

#[game_data]
struct Purse {
    #[field(crate = ::prowess)]
    gold: u32,
    #[field(renamed_from = ["gold"])]
    pence: u32,
    #[field(renamed_from = [])]
    gems: u32,
}

#[game_data]
struct Score(#[field(default = 1)] u32);

fn main() {
    let _ = (Build::default(), Derived::default());
    let _ = (Purse { gold: 1, pence: 2, gems: 3 }.clone(), Score(1).clone());
}
