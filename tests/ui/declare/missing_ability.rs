use prowess::prelude::*;

struct Jump;

#[script]
impl Ability for Jump {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.next_tick().await;
        Ok(())
    }
}

fn main() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    let _ = system.grant(hero, Jump);
}
