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

#[ability(tags = [])]
struct NoTags;

#[ability(activation = Activation::WhileInputActive, input_buffer = millis(100))]
struct BuffersHeld;

#[ability(activation = Activation::OnSpawn, input_buffer = millis(100))]
struct BuffersPassive;

#[ability(net = NetPolicy::Local, only_server_starts)]
struct LocalStart;

#[ability(net = NetPolicy::Local, only_server_cancels)]
struct LocalCancel;

#[ability(net = NetPolicy::Local, client_starts)]
struct LocalOpen;

#[ability(client_starts, only_server_starts)]
struct OpenAndShut;

#[ability(cost = [spend(Vitals::HEALTH, of_source(Vitals::HEALTH).live())])]
struct LiveCost;

#[ability(cooldown = row("Cooldown").live())]
struct LiveCooldown;

#[ability(renamed_from = ["OwnName"])]
struct OwnName;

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

does_nothing!(NoTags, BuffersHeld, BuffersPassive, LocalStart, LocalCancel, LocalOpen, OpenAndShut, LiveCost, LiveCooldown, OwnName);

fn main() {
    let _ = AbilityRef::of(NoTags);
    let _ = AbilityRef::of(BuffersHeld);
    let _ = AbilityRef::of(BuffersPassive);
    let _ = AbilityRef::of(LocalStart);
    let _ = AbilityRef::of(LocalCancel);
    let _ = AbilityRef::of(LocalOpen);
    let _ = AbilityRef::of(OpenAndShut);
    let _ = AbilityRef::of(LiveCost);
    let _ = AbilityRef::of(LiveCooldown);
    let _ = AbilityRef::of(OwnName);
}
