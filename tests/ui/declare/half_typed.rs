use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
        Burning,
    }
}

#[attributes]
struct Vitals {
    health: f32,
}

#[ability(input = tags::Status::, cooldown = secs(1.0))]
struct InTag;

#[ability(blocked_by = [tags::Status::])]
struct InList;

#[ability(coo)]
struct InKey;

#[effect(modifiers = [add(Vitals::, 1.0)])]
struct InModifier;

#[attributes]
struct Legs {
    #[attribute(max = Self::)]
    speed: f32,
}

#[game_data]
struct Memory {
    #[field(default = Group::)]
    group: Group,
}

#[init_feature(tags::)]
struct Body;

impl Feature for Body {}

#[tagged(tags::)]
enum Ailment {
    Stunned,
    Burning,
}

macro_rules! does_nothing {
    ($($name:ident),*) => {$(
        #[script]
        impl Ability for $name {
            async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
                Ok(())
            }
        }
    )*};
}

does_nothing!(InTag, InList, InKey);

fn main() {
    let _ = AbilityRef::of(InTag);
    let _ = AbilityRef::of(InList);
    let _ = AbilityRef::of(InKey);
    let _ = EffectRef::of(InModifier);
    let _ = (Legs::SPEED, Memory { group: Group::Independent }.clone());
    let _ = (Body, Ailment::Stunned.tag(), Ailment::Burning);
}
