use prowess::prelude::*;

#[attributes]
struct Vitals {
    health: f32,
}

#[effect(modifiers = [add(Vitals::HEALTH, -5)])]
struct Whole;

#[effect(modifiers = [add(Vitals::HEALTH, -Self::AMOUNT)])]
struct Negated {
    amount: f32,
}

#[effect(modifiers = [add(Vitals::HEALTH, row("Heal").times(3.0) + 2.0)])]
struct Doubled;

#[effect(duration = secs(row("Slow.Seconds")))]
struct Wrapped;

#[effect(duration = "Slow.Seconds")]
struct Quoted;

// A plain constant has its operators.
#[effect(modifiers = [add(Vitals::HEALTH, -Self::SIZE * 2.0)])]
struct Sound;

impl Sound {
    const SIZE: f32 = 3.0;
}

#[ability(cost = [add(Vitals::HEALTH, -20.0)])]
struct Costly;

#[script]
impl Ability for Costly {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Sound);
        Ok(())
    }
}

fn main() {
    let _: [EffectSpec; 5] =
        [Whole.into(), Negated { amount: 1.0 }.into(), Doubled.into(), Wrapped.into(), Quoted.into()];
}
