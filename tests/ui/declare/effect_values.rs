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

#[effect(duration = secs(1.0), period = secs(0.0), hit_on_apply)]
struct ZeroPeriod;

#[effect(duration = secs(-1.0))]
struct Backwards;

#[effect(modifiers = [add(Vitals::HEALTH, f32::NAN)])]
struct NotANumber;

#[effect(chance = 25.0)]
struct Percent;

#[effect(chance = by_level(&[]))]
struct EmptyCurve;

#[effect(chance = by_level(&[(5.0, 1.0), (1.0, 0.5)]))]
struct Unsorted;

#[effect(requires = [tags::Status::Stunned], blocked_by = [tags::Status])]
struct NeverApplies;

#[effect(infinite, active_while = [tags::Status::Stunned], inhibited_by = [tags::Status::Stunned])]
struct NeverActive;

#[effect(infinite, grants = [tags::Status::Burning], removed_by = [tags::Status])]
struct RemovesItself;

#[effect(infinite, grants = [tags::Status::Burning], inhibited_by = [tags::Status])]
struct InhibitsItself;

fn main() {
    let _ = EffectRef::of(ZeroPeriod);
    let _ = EffectRef::of(Backwards);
    let _ = EffectRef::of(NotANumber);
    let _ = EffectRef::of(Percent);
    let _ = EffectRef::of(EmptyCurve);
    let _ = EffectRef::of(Unsorted);
    let _ = EffectRef::of(NeverApplies);
    let _ = EffectRef::of(NeverActive);
    let _ = EffectRef::of(RemovesItself);
    let _ = EffectRef::of(InhibitsItself);
}
