use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
    }
}

#[attributes]
struct Vitals {
    #[attribute(MinValue = 0.0)]
    health: f32,
}

#[ability(activation_blocked_tags = [tags::Status::Stunned], retrigger_instanced_ability)]
struct Jump;

#[script]
impl Ability for Jump {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

#[effect(DurationPolicy = Infinite, granted_tags = [tags::Status::Stunned])]
struct Stun;

// Only an effect has the counterpart.
#[game_data(granted_tags = [])]
struct Ammo;

fn main() {
    let _ = (Vitals::HEALTH, AbilityRef::of(Jump), EffectRef::of(Stun), Ammo);
}
