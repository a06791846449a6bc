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

#[ability(cooldwon = secs(1.0), charges = 2)]
struct Misspelt;

#[ability(manual_commit, manual_commit)]
struct Twice;

#[ability(concurrent = true)]
struct FlagWithValue;

#[ability(cooldown)]
struct NoValue;

#[ability(blocked_by = tags::Status::Stunned)]
struct NotAList;

#[ability(cooldown = 1.5)]
struct NoUnit;

#[ability(range = 30)]
struct WholeNumber;

#[ability(name = "")]
struct Nameless;

#[ability(charges = 3)]
struct ChargesAlone;

#[ability(recharge_rate = Vitals::HEALTH)]
struct RateAlone;

#[ability(concurrent, retrigger)]
struct BothWays;

#[ability(cooldown = Vitals::HEALTH)]
struct WrongType;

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

does_nothing!(
    Misspelt,
    Twice,
    FlagWithValue,
    NoValue,
    NotAList,
    NoUnit,
    WholeNumber,
    Nameless,
    ChargesAlone,
    RateAlone,
    BothWays,
    WrongType
);

fn main() {
    let _ = AbilityRef::of(Misspelt);
    let _ = AbilityRef::of(Twice);
    let _ = AbilityRef::of(FlagWithValue);
    let _ = AbilityRef::of(NoValue);
    let _ = AbilityRef::of(NotAList);
    let _ = AbilityRef::of(NoUnit);
    let _ = AbilityRef::of(WholeNumber);
    let _ = AbilityRef::of(Nameless);
    let _ = AbilityRef::of(ChargesAlone);
    let _ = AbilityRef::of(RateAlone);
    let _ = AbilityRef::of(BothWays);
    let _ = AbilityRef::of(WrongType);
}
