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

#[effect(modifiers = [])]
struct NoModifiers;

#[effect(replication = Replication::Everyone)]
struct OnlyHits; // No error: it says who is sent the hits.

#[effect(infinite, period = secs(1.0), resume = Resume::Restart)]
struct NeverInhibited;

#[effect(modifiers = [add(Vitals::HEALTH, of_target(Vitals::HEALTH).live())])]
struct LiveOnce;

#[effect(duration = row("Seconds").live())]
struct LiveDuration;

#[effect(chance = row("Chance").live())]
struct LiveChance;

#[effect(infinite, modifiers = [add(Vitals::HEALTH, by_level(&[(1.0, 2.0)]).live())])]
struct LiveCurve;

#[effect(modifiers = [add(Vitals::HEALTH, row("Heal").times(2.0).base())])]
struct BaseOfRow;

#[effect(chance = of_source(Vitals::HEALTH).base().bonus())]
struct BothParts;

#[effect(modifiers = [divide(Vitals::HEALTH, 0.0)])]
struct ByZero;

#[effect(modifiers = [add(Vitals::HEALTH, 1.0).when(&[])])]
struct NoCondition;

#[effect(modifiers = [add(Vitals::HEALTH, 1.0).when(&[tags::Status::Stunned]).when(&[tags::Status::Burning])])]
struct LostCondition;

#[effect(modifiers = [add(Vitals::HEALTH, 1.0).when_source(&[tags::Status]).unless_source(&[tags::Status])])]
struct NoSuchSource;

#[effect(removes = [EffectQuery::any().tagged(tags::Status::Stunned).tagged(tags::Status::Burning)])]
struct LostTag;

#[effect(infinite, removes = [EffectQuery::of(Self)])]
struct RemovesItself;

#[effect(infinite, stacking = Stacking::by_target(3).keep_duration())]
struct KeepsNoDuration;

#[effect(infinite, stacking = Stacking::by_target(3).expiry(StackExpiry::DropOne))]
struct NeverExpires;

#[effect(infinite, stacking = Stacking::by_target(3).keep_period())]
struct KeepsNoPeriod;

#[effect(infinite, stacking = Stacking::by_target(0).overflow(StackOverflow::Deny))]
struct NeverFull;

#[effect(infinite, stacking = Stacking::by_target(0), on_overflow = [ByZero])]
struct NeverOverflows;

#[effect(duration = secs(1.0), stacking = Stacking::by_target(1).overflow(StackOverflow::Deny).keep_duration())]
struct NeverRestacks;

#[effect(duration = secs(1.0), stacking = Stacking::by_target(1).expiry(StackExpiry::Restart), on_expire = [ByZero])]
struct Restarts;

fn main() {
    let _ = EffectRef::of(NoModifiers);
    let _ = EffectRef::of(OnlyHits);
    let _ = EffectRef::of(NeverInhibited);
    let _ = EffectRef::of(LiveOnce);
    let _ = EffectRef::of(LiveDuration);
    let _ = EffectRef::of(LiveChance);
    let _ = EffectRef::of(LiveCurve);
    let _ = EffectRef::of(BaseOfRow);
    let _ = EffectRef::of(BothParts);
    let _ = EffectRef::of(ByZero);
    let _ = EffectRef::of(NoCondition);
    let _ = EffectRef::of(LostCondition);
    let _ = EffectRef::of(NoSuchSource);
    let _ = EffectRef::of(LostTag);
    let _ = EffectRef::of(RemovesItself);
    let _ = EffectRef::of(KeepsNoDuration);
    let _ = EffectRef::of(NeverExpires);
    let _ = EffectRef::of(KeepsNoPeriod);
    let _ = EffectRef::of(NeverFull);
    let _ = EffectRef::of(NeverOverflows);
    let _ = EffectRef::of(NeverRestacks);
    let _ = EffectRef::of(Restarts);
}
