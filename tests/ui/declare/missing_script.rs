use prowess::prelude::*;

#[ability]
struct Jump;

impl Ability for Jump {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

fn main() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    let _ = system.grant(hero, Jump);
}
