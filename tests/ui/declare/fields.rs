use prowess::prelude::*;

struct Texture;

#[game_data]
struct Look {
    texture: Texture,
}

#[game_data]
enum Skin {
    Painted(Vec<Texture>),
}

#[ability]
struct Paint {
    brush: Option<Texture>,
}

#[script]
impl Ability for Paint {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

#[effect]
struct Curse {
    words: String,
}

#[game_data]
struct Score(#[field(renamed_from = ["points"])] u32);

#[game_data]
struct Purse {
    #[field(defualt)]
    gold: u32,
    #[field(renamed_from = [pennies])]
    pence: u32,
}

fn main() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    let _ = system.grant(hero, Paint { brush: None });
    let _ = system.apply(hero, Curse { words: String::new() });
    let _ = (Look { texture: Texture }.clone(), Skin::Painted(Vec::new()).clone());
    let _ = (Score(1).clone(), Purse { gold: 1, pence: 2 }.clone());
}
