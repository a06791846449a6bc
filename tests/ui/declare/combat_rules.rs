use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    mod Fire {}
    mod Radius {}
}

#[attributes]
struct Vitals {
    health: f32,
}

#[effect(intercepts = [on_loss(Vitals::HEALTH, |_, hit| hit.use_up())])]
struct InstantShield;

#[effect(infinite, intercepts = [on_loss(Vitals::HEALTH, |_, hit| hit.use_up()).priority(1).priority(2)])]
struct TwoPriorities;

#[effect(modifiers = [multiply(Stat::Cost, 0.8)])]
struct InstantTalent;

#[effect(infinite, period = secs(1.0), modifiers = [add(Vitals::HEALTH, 5.0).for_tags(&[tags::Fire])])]
struct PeriodicScope;

#[effect(infinite, modifiers = [multiply(Stat::Cost, 0.8).for_tags(&[])])]
struct NoTags;

#[effect(infinite, modifiers = [multiply(Stat::TimeScale, 2.0).for_tags(&[tags::Fire])])]
struct ScopedTime;

#[effect(infinite, modifiers = [multiply(Stat::TimeScale, -1.0)])]
struct Backwards;

#[effect(infinite, modifiers = [multiply(Stat::Cooldown, 2.0)], replication = Replication::Server)]
struct HiddenTalent;

#[effect(infinite, only_strongest)]
struct NoMeasure;

#[effect(infinite, strength = 5.0)]
struct NoRivals;

#[effect(infinite, only_strongest, strength = of_source(Vitals::HEALTH))]
struct MovingMeasure;

#[effect(infinite, only_strongest, strength = 1.0, stacking = Stacking::by_target(3))]
struct OneStack;

#[effect(infinite, only_strongest, only_strongest_of = tags::Fire, strength = 1.0)]
struct Both;

#[effect(infinite, stacking = Stacking::by_target(1).keep_longer())]
struct NoDuration;

#[effect(duration = secs(1.0), stacking = Stacking::by_target(1).carry_over(0.0))]
struct NoShare;

#[effect(duration = secs(1.0), stacking = Stacking::by_target(1).keep_longer().carry_over(0.3))]
struct TwoRefreshes;

#[effect(duration = Rune::SECONDS)]
struct AbilitysField;

#[ability(cooldown = Self::SECONDS)]
struct Rune {
    seconds: f32,
}

#[ability(cooldown_at_end)]
struct NoCooldown;

#[ability(cooldown = secs(1.0), cooldown_at_end, concurrent)]
struct Unlimited;

#[ability(cooldown = secs(1.0), cooldown_at_end, retrigger)]
struct NeverAgain;

#[effect(duration = secs(1.0), stacking = Stacking::by_target(1).carry_over(30.0))]
struct Percent;

#[effect(infinite, modifiers = [add(Vitals::HEALTH, 5.0).for_tags(&[tags::Fire])], replication = Replication::Server)]
struct HiddenWard;

#[ability(numbers = [number(tags::Radius, 1.0), number(tags::Radius, 2.0)])]
struct TwoRadii;

macro_rules! scripts {
    ($($name:ident),*) => {$(
        #[script]
        impl Ability for $name {
            async fn activate(&mut self, _cx: &mut AbilityContext<'_>) -> Outcome {
                Ok(())
            }
        }
    )*};
}

scripts!(Rune, NoCooldown, Unlimited, NeverAgain, TwoRadii);

fn main() {
    let _ = (EffectSpec::new(InstantShield), EffectSpec::new(Both), Grant::new(NoCooldown));
}
