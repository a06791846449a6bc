//! The effects under test, each declared once for the system and described again for the model.

use prowess::attribute::Operation::{self, *};
use prowess::prelude::*;

#[gameplay_tags]
pub mod tags {
    enum Status {
        Stunned,
        Flying,
        Wet,
        Burning,
    }
    mod Harm {}
    mod Glow {}
}

use tags::Status::{Burning, Flying, Stunned, Wet};

pub const STATUSES: [Tag; 4] = [Stunned, Flying, Wet, Burning];

#[attributes(name = "ModelStats")]
pub struct Stats {
    #[attribute(default = 100.0, min = 0.0, max = Self::MAX_HEALTH)]
    pub health: f32,
    #[attribute(default = 100.0, min = 1.0)]
    pub max_health: f32,
    #[attribute(default = 16.0, min = 0.0, max = 4096.0)]
    pub speed: f32,
    #[attribute(default = 8.0)]
    pub power: f32,
}

pub const ATTRIBUTES: [Attribute; 4] =
    [Stats::HEALTH, Stats::MAX_HEALTH, Stats::SPEED, Stats::POWER];

#[ability(tags = [tags::Glow], cooldown = ticks(9), charges = 2, cost = [spend(Stats::HEALTH, 30.0)], blocked_by = [Stunned])]
pub struct Lunge;

#[script]
impl Ability for Lunge {
    async fn activate(&mut self, _cx: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lasts {
    Instant,
    Ticks(u64),
    Turns(u64),
    Forever,
}

#[derive(Clone, Copy)]
pub enum Amount {
    Fixed(f32),
    Field,
    FieldPlus(f32),
    SourcePower,
}

#[derive(Clone, Copy)]
pub struct Stack {
    pub limit: u32,
    pub by_source: bool,
    pub keeps_timers: bool,
    pub drops_one: bool,
    pub denies: bool,
    pub keeps_longer: bool,
    /// The most ticks that a refresh carries over.
    pub carries: u64,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Intercepts {
    /// Halves a loss for a stack. It goes first.
    Halves,
    /// Takes up to its field off losses.
    Absorbs,
}

#[derive(Clone, Copy)]
pub struct Kind {
    pub make: fn(f32) -> EffectSpec,
    pub lasts: Lasts,
    /// On the same clock as `lasts`.
    pub period: Option<u64>,
    pub modifiers: &'static [(Attribute, Operation, Amount)],
    /// The modifiers count only with this tag.
    pub when: Option<Tag>,
    pub stack: Option<Stack>,
    pub grants: Option<Tag>,
    /// A tag, and whether the effect needs it present or absent.
    pub needs: Option<(Tag, bool)>,
    pub removed_by: Option<Tag>,
    pub harms: bool,
    pub wards: bool,
    pub glows: bool,
    /// Of the effects with one number, only that whose first modifier is largest counts.
    pub rivals: Option<u8>,
    pub intercepts: Option<Intercepts>,
    pub time_scale: Option<u64>,
    /// For what glows, it halves costs, adds a charge, and adds its field to power.
    pub is_talent: bool,
}

const STACK: Stack = Stack {
    limit: 3,
    by_source: false,
    keeps_timers: false,
    drops_one: false,
    denies: false,
    keeps_longer: false,
    carries: 0,
};

const PLAIN: Kind = Kind {
    make: |_| unreachable!(),
    lasts: Lasts::Forever,
    period: None,
    modifiers: &[],
    when: None,
    stack: None,
    grants: None,
    needs: None,
    removed_by: None,
    harms: false,
    wards: false,
    glows: false,
    rivals: None,
    intercepts: None,
    time_scale: None,
    is_talent: false,
};

macro_rules! catalogue {
    ($($name:ident($($declared:tt)*) { $($described:tt)* })*) => {
        $(
            #[effect($($declared)*)]
            struct $name {
                amount: f32,
            }
        )*

        pub const KINDS: &[Kind] = &[$(Kind { make: |amount| $name { amount }.into(), $($described)* ..PLAIN }),*];
    };
}

catalogue! {
    Shift(tags = [tags::Harm], modifiers = [add(Stats::HEALTH, Self::AMOUNT), multiply(Stats::HEALTH, 0.5)]) {
        lasts: Lasts::Instant,
        harms: true,
        modifiers: &[(Stats::HEALTH, Add, Amount::Field), (Stats::HEALTH, Multiply, Amount::Fixed(0.5))],
    }
    Stun(duration = ticks(5), grants = [Stunned], modifiers = [set_to(Stats::SPEED, Self::AMOUNT)]) {
        lasts: Lasts::Ticks(5),
        grants: Some(Stunned),
        modifiers: &[(Stats::SPEED, SetTo, Amount::Field)],
    }
    Wings(
        duration = ticks(30),
        inhibited_by = [Stunned],
        grants = [Flying],
        cues = [tags::Glow],
        modifiers = [add_percent(Stats::SPEED, 50.0), add(Stats::POWER, Self::AMOUNT)],
    ) {
        lasts: Lasts::Ticks(30),
        needs: Some((Stunned, false)),
        grants: Some(Flying),
        glows: true,
        modifiers: &[(Stats::SPEED, AddPercent, Amount::Fixed(50.0)), (Stats::POWER, Add, Amount::Field)],
    }
    Cloud(infinite, period = ticks(4), active_while = [Flying], grants = [Wet], modifiers = [add(Stats::HEALTH, 7.0)]) {
        period: Some(4),
        needs: Some((Flying, true)),
        grants: Some(Wet),
        modifiers: &[(Stats::HEALTH, Add, Amount::Fixed(7.0))],
    }
    Burn(
        duration = ticks(12),
        period = ticks(3),
        stacking = Stacking::by_source(3),
        tags = [tags::Harm],
        grants = [Burning],
        removed_by = [Wet],
        cues = [tags::Glow],
        modifiers = [add(Stats::HEALTH, Self::AMOUNT)],
    ) {
        lasts: Lasts::Ticks(12),
        period: Some(3),
        stack: Some(Stack { by_source: true, ..STACK }),
        harms: true,
        grants: Some(Burning),
        removed_by: Some(Wet),
        glows: true,
        modifiers: &[(Stats::HEALTH, Add, Amount::Field)],
    }
    Toxin(
        duration = turns(2),
        period = turns(1),
        stacking = Stacking::by_target(3).keep_duration().keep_period().expiry(StackExpiry::DropOne),
        tags = [tags::Harm],
        modifiers = [add(Stats::HEALTH, -4.0)],
    ) {
        lasts: Lasts::Turns(2),
        period: Some(1),
        stack: Some(Stack { keeps_timers: true, drops_one: true, ..STACK }),
        harms: true,
        modifiers: &[(Stats::HEALTH, Add, Amount::Fixed(-4.0))],
    }
    Vigour(
        duration = ticks(8),
        stacking = Stacking::by_target(3).expiry(StackExpiry::DropOne),
        modifiers = [add(Stats::MAX_HEALTH, 20.0), add(Stats::HEALTH, 5.0)],
    ) {
        lasts: Lasts::Ticks(8),
        stack: Some(Stack { drops_one: true, ..STACK }),
        modifiers: &[(Stats::MAX_HEALTH, Add, Amount::Fixed(20.0)), (Stats::HEALTH, Add, Amount::Fixed(5.0))],
    }
    Rime(
        duration = ticks(20),
        stacking = Stacking::by_target(2).overflow(StackOverflow::Deny),
        modifiers = [multiply(Stats::SPEED, 0.5), add_final(Stats::SPEED, Self::AMOUNT)],
    ) {
        lasts: Lasts::Ticks(20),
        stack: Some(Stack { limit: 2, denies: true, ..STACK }),
        modifiers: &[(Stats::SPEED, Multiply, Amount::Fixed(0.5)), (Stats::SPEED, AddFinal, Amount::Field)],
    }
    Gills(infinite, modifiers = [divide(Stats::POWER, 2.0).when(&[Wet])]) {
        when: Some(Wet),
        modifiers: &[(Stats::POWER, Divide, Amount::Fixed(2.0))],
    }
    Leash(duration = ticks(40), modifiers = [add(Stats::SPEED, of_source(Stats::POWER).live())]) {
        lasts: Lasts::Ticks(40),
        modifiers: &[(Stats::SPEED, Add, Amount::SourcePower)],
    }
    Ward(duration = turns(1), inhibited_by = [Burning], immune_to = [EffectQuery::any().tagged(tags::Harm)]) {
        lasts: Lasts::Turns(1),
        needs: Some((Burning, false)),
        wards: true,
    }
    Giant(duration = ticks(15), only_strongest, modifiers = [add(Stats::MAX_HEALTH, Self::AMOUNT.plus(20.0))]) {
        lasts: Lasts::Ticks(15),
        rivals: Some(0),
        modifiers: &[(Stats::MAX_HEALTH, Add, Amount::FieldPlus(20.0))],
    }
    Bog(
        duration = ticks(18),
        only_strongest_of = tags::Harm,
        inhibited_by = [Flying],
        cues = [tags::Glow],
        modifiers = [add_final(Stats::SPEED, Self::AMOUNT)],
    ) {
        lasts: Lasts::Ticks(18),
        rivals: Some(1),
        needs: Some((Flying, false)),
        glows: true,
        modifiers: &[(Stats::SPEED, AddFinal, Amount::Field)],
    }
    Sleet(
        duration = ticks(10),
        only_strongest_of = tags::Harm,
        stacking = Stacking::by_target(3).carry_over(0.3),
        modifiers = [add(Stats::SPEED, -5.0)],
    ) {
        lasts: Lasts::Ticks(10),
        rivals: Some(1),
        stack: Some(Stack { carries: 3, ..STACK }),
        modifiers: &[(Stats::SPEED, Add, Amount::Fixed(-5.0))],
    }
    Barrier(duration = ticks(25), intercepts = [on_loss(Stats::HEALTH, |own, hit| {
        own.amount -= hit.absorb(own.amount);
        if own.amount <= 0.0 {
            hit.use_up();
        }
    })]) {
        lasts: Lasts::Ticks(25),
        intercepts: Some(Intercepts::Absorbs),
    }
    Riposte(
        duration = ticks(14),
        stacking = Stacking::by_target(3).keep_longer(),
        inhibited_by = [Stunned],
        intercepts = [on_loss(Stats::HEALTH, |_, hit| {
            hit.set_amount(hit.amount() / 2.0);
            hit.use_stacks(1);
        }).priority(1)],
    ) {
        lasts: Lasts::Ticks(14),
        stack: Some(Stack { keeps_longer: true, ..STACK }),
        needs: Some((Stunned, false)),
        intercepts: Some(Intercepts::Halves),
    }
    Hurry(duration = ticks(7), stacking = Stacking::by_target(1), modifiers = [multiply(Stat::TimeScale, 2.0)]) {
        lasts: Lasts::Ticks(7),
        stack: Some(Stack { limit: 1, ..STACK }),
        time_scale: Some(2),
    }
    Halt(duration = ticks(3), inhibited_by = [Burning], modifiers = [multiply(Stat::TimeScale, 0.0)]) {
        lasts: Lasts::Ticks(3),
        needs: Some((Burning, false)),
        time_scale: Some(0),
    }
    Knack(duration = ticks(16), modifiers = [
        multiply(Stat::Cost, 0.5).for_tags(&[tags::Glow]),
        add(Stat::Charges, 1.0).for_tags(&[tags::Glow]),
        add(Stat::Charges, 9.0).for_tags(&[tags::Harm]),
        add_final(Stats::POWER, Self::AMOUNT).for_tags(&[tags::Glow]),
    ]) {
        lasts: Lasts::Ticks(16),
        is_talent: true,
    }
}
