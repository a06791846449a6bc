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

#[effect]
struct Damage {
    amount: f32,
}

#[ability(requires = [tags::Status::Stunned], blocked_by = [tags::Status::Stunned])]
struct BlocksItself;

#[ability(requires = [tags::Status::Stunned], blocked_by = [tags::Status], manual_commit)]
struct BlockedByParent;

#[ability(source_requires = [tags::Status::Stunned], source_blocked_by = [tags::Status::Stunned])]
struct NoSuchSource;

#[ability(target_requires = [tags::Status::Stunned], target_blocked_by = [tags::Status::Stunned])]
struct NoSuchTarget;

#[ability(cost = [spend(Vitals::HEALTH, -5.0)])]
struct Refund;

#[ability(cooldown = secs(-1.0))]
struct Backwards;

#[ability(cooldown = secs(1.0), charges = 0)]
struct NoCharges;

#[ability(input_buffer = turns(1))]
struct BuffersTurns;

#[ability(group = Group::ExclusiveReplaceable, uncancellable)]
struct Stubborn;

#[ability(range = f32::INFINITY)]
struct Endless;

#[ability(range = Damage::AMOUNT)]
struct Borrows;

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
    BlocksItself,
    BlockedByParent,
    NoSuchSource,
    NoSuchTarget,
    Refund,
    Backwards,
    NoCharges,
    BuffersTurns,
    Stubborn,
    Endless,
    Borrows
);

fn main() {
    let _ = AbilityRef::of(BlocksItself);
    let _ = AbilityRef::of(BlockedByParent);
    let _ = AbilityRef::of(NoSuchSource);
    let _ = AbilityRef::of(NoSuchTarget);
    let _ = AbilityRef::of(Refund);
    let _ = AbilityRef::of(Backwards);
    let _ = AbilityRef::of(NoCharges);
    let _ = AbilityRef::of(BuffersTurns);
    let _ = AbilityRef::of(Stubborn);
    let _ = AbilityRef::of(Endless);
    let _ = AbilityRef::of(Borrows);
}
