use prowess::prelude::*;

#[effect]
struct Nothing;

impl Execution for NeverHits {
    fn execute(&self, _: &mut ExecutionContext<'_>) {}
}

#[effect(durration = secs(3.0), period = secs(1.0))]
struct Misspelt;

#[effect(duration = secs(1.0), infinite)]
struct BothLengths;

#[effect(infinite, duration_scale = 2.0)]
struct ScalesForever;

#[effect(infinite, on_expire = [Nothing])]
struct NeverExpires;

#[effect(duration = secs(1.0), hit_on_apply)]
struct HitsOnce;

#[effect(duration = secs(1.0), resume = Resume::Restart)]
struct Resumes;

#[effect(duration = secs(1.0), execution)]
struct NeverHits;

#[effect(duration = secs(1.0), on_overflow = [Nothing])]
struct Overflows;

#[effect(duration = secs(1.0), revoke = Revoke::Never)]
struct Revokes;

#[effect(duration = 3)]
struct NoUnit;

#[effect(execution)]
struct NoCode;

#[effect(on_apply = ["Nothing"])]
struct FollowedByText;

fn main() {
    let _ = EffectRef::of(Misspelt);
    let _ = EffectRef::of(BothLengths);
    let _ = EffectRef::of(ScalesForever);
    let _ = EffectRef::of(NeverExpires);
    let _ = EffectRef::of(HitsOnce);
    let _ = EffectRef::of(Resumes);
    let _ = EffectRef::of(NeverHits);
    let _ = EffectRef::of(Overflows);
    let _ = EffectRef::of(Revokes);
    let _ = EffectRef::of(NoUnit);
    let _ = EffectRef::of(NoCode);
    let _ = EffectRef::of(FollowedByText);
}
