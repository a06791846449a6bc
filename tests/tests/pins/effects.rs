//! The kit's tags, attributes and effects.

use prowess::prelude::*;

use crate::abilities::{Borrowed, Kept};

#[gameplay_tags]
pub mod tags {
    mod Act {
        enum Attack {
            Melee,
            Spell,
        }
        mod Move {}
        mod Rest {}
    }
    enum Mood {
        Busy,
        Hot,
        Numb,
        Safe,
        Stunned,
        Wet,
    }
    mod Sort {
        enum Bane {
            Fire,
            Toxin,
        }
        mod Boon {}
    }
    mod News {
        enum Struck {
            Hard,
        }
        mod Fell {}
        mod Ping {}
    }
    enum Pad {
        A,
        B,
        C,
        D,
        E,
    }
    enum Show {
        Flash,
        Halo,
        Smoke,
    }
    enum Misc {
        Bar,
        Config,
        Fact,
        Global,
        Key,
        Marker,
        Stick,
        Token,
    }
}

use tags::{Misc, Mood, News, Show, Sort};

#[attributes]
pub struct Flesh {
    #[attribute(default = 80.0, min = 0.0, max = Self::MAX_LIFE, before = spare, after = mourn)]
    pub life: f32,
    #[attribute(from = [Self::GRIT], derive = |grit| 50.0 + 5.0 * grit)]
    pub max_life: f32,
    #[attribute(default = 10.0, min = 1.0)]
    pub grit: f32,
    #[attribute(after = drain)]
    pub wound: f32,
    #[attribute(default = 6.0, min = 0.0, max = 20.0, worst_penalty_only)]
    pub pace: f32,
    #[attribute(default = 3.0, replication = Replication::Owner)]
    pub power: f32,
    #[attribute(default = 1.0, min = 0.0)]
    pub haste: f32,
}

fn spare(change: &Change<'_>) -> Option<f32> {
    (change.new >= change.old || !change.has_tag(Mood::Safe)).then_some(change.new)
}

fn mourn(cx: &mut HookContext<'_>, change: &Change<'_>) {
    if change.new == 0.0 {
        let event = GameplayEvent::new(News::Fell).with_instigator(change.source());
        cx.send_event(change.actor, event);
    }
}

fn drain(cx: &mut HookContext<'_>, change: &Change<'_>) {
    cx.add(Flesh::LIFE, -change.new);
    cx.set(Flesh::WOUND, 0.0);
}

/// Has no hooks or formulas.
#[attributes]
pub struct Pools {
    #[attribute(default = 40.0, min = 0.0, max = Self::MAX_SAP)]
    pub sap: f32,
    #[attribute(default = 45.0)]
    pub max_sap: f32,
    #[attribute(default = 60.0, min = 0.0, max = 100.0)]
    pub mana: f32,
    #[attribute(default = 10.0, min = -5.0, max = 40.0)]
    pub poise: f32,
}

/// An item's, and a set's.
#[attributes]
pub struct Quiver {
    #[attribute(default = 12.0, min = 0.0)]
    pub arrows: f32,
    #[attribute(default = 2.0)]
    pub edge: f32,
}

/// Declares effects without fields, and a list of them.
macro_rules! effects {
    ($list:ident: $($name:ident($($argument:tt)*))*) => {
        $(
            #[effect($($argument)*)]
            pub struct $name;
        )*

        fn $list() -> Vec<EffectSpec> {
            vec![$($name.into()),*]
        }
    };
}

effects! { fixed_plain:
    Seep(infinite, period = ticks(1), modifiers = [add(Pools::SAP, -0.3)])
    Wilt(duration = ticks(7), period = secs(0.04), modifiers = [add(Pools::SAP, -0.1)])
    Trickle(duration = ticks(9), period = secs(0.01), modifiers = [add(Pools::MANA, 0.25)])
    Bloom(duration = ticks(3), modifiers = [add(Pools::SAP, 3.0)])
    Knit(
        duration = ticks(6),
        period = ticks(2),
        stacking = Stacking::by_target(3),
        inhibited_by = [Mood::Numb],
        modifiers = [add(Pools::SAP, 2.0)],
    )
    Steam(
        duration = ticks(4),
        period = ticks(2),
        grants = [Mood::Hot],
        modifiers = [add(Pools::MANA, 1.0)],
        cues = [Show::Smoke],
    )
}

#[effect(modifiers = [add(Pools::MANA, Self::AMOUNT)])]
pub struct Sip {
    pub amount: f32,
}

#[effect(duration = ticks(9), modifiers = [add(Pools::MANA, Self::AMOUNT)])]
struct Reservoir {
    amount: f32,
}

#[effect(duration = ticks(7), modifiers = [add(Pools::POISE, Self::AMOUNT)])]
struct Stance {
    amount: f32,
}

#[effect(duration = ticks(5), modifiers = [multiply(Pools::POISE, Self::AMOUNT)])]
struct Sway {
    amount: f32,
}

#[effect(duration = ticks(6), period = ticks(2), modifiers = [add(Pools::MANA, Self::AMOUNT)])]
struct Dribble {
    amount: f32,
}

/// Effects with one modifier and little else, as most of a game's are.
pub fn plain(amount: f32) -> Vec<EffectSpec> {
    let mut all = fixed_plain();
    all.extend::<[EffectSpec; 5]>([
        Sip { amount }.into(),
        Reservoir { amount }.into(),
        Stance { amount }.into(),
        Sway { amount }.into(),
        Dribble { amount }.into(),
    ]);
    all
}

#[effect(execution, tags = [Sort::Bane], cues = [Show::Flash])]
pub struct Maul {
    pub amount: f32,
}

impl Execution for Maul {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let mut amount = self.amount + cx.source_value(Flesh::POWER) + cx.item_value(Quiver::EDGE);
        let is_hard = cx.chance(0.3);
        if is_hard {
            amount *= 1.0 + cx.random();
            cx.apply(cx.target(), Daze);
        }
        let dealt = -cx.add_to_target(Flesh::LIFE, -amount);
        cx.add_to_source(Flesh::LIFE, dealt / 4.0);
        cx.set_cue_magnitude(dealt);
        let event = GameplayEvent::new(if is_hard { News::Struck::Hard } else { News::Struck });
        let event = event.with_instigator(cx.source()).with_target(cx.target());
        cx.send_event(cx.target(), event.with_magnitude(dealt));
    }
}

effects! { fixed_rich:
    Balm(modifiers = [add(Flesh::LIFE, row("Balm")), multiply(Flesh::LIFE, 1.1)], cues = [Show::Halo])
    Gash(modifiers = [add(Flesh::WOUND, by_level(&[(1.0, 9.0), (3.0, 60.0)]))], tags = [Sort::Bane])
    Gamble(chance = 0.5, modifiers = [add(Flesh::POWER, 0.5)], on_apply = [Shackle, Sip { amount: 9.0 }])
    Finisher(
        condition = |cx| cx.target_value(Flesh::LIFE) < 50.0,
        source_blocked_by = [Mood::Wet],
        modifiers = [set_to(Flesh::LIFE, 0.0)],
    )
    Shock(
        requires = [Mood::Wet],
        blocked_by = [Mood::Safe],
        modifiers = [add(Flesh::LIFE, of_target(Flesh::MAX_LIFE).times(-0.1))],
    )
    Cleanse(removes = [EffectQuery::any().tagged(Sort::Bane)], cues = [Show::Halo])
    Daze(duration = ticks(3), grants = [Mood::Stunned], blocks = [tags::Act::Move], tags = [Sort::Bane])
    Soak(duration = secs(0.3), grants = [Mood::Wet], replication = Replication::Everyone)
    Blaze(
        duration = ticks(12),
        period = ticks(3),
        hit_on_apply,
        stacking = Stacking::by_target(2),
        tags = [Sort::Bane::Fire],
        grants = [Mood::Hot],
        removed_by = [Mood::Wet],
        modifiers = [add(Flesh::LIFE, of_source(Flesh::POWER).times(-1.0).live())],
        cues = [Show::Smoke],
        on_overflow = [Maul { amount: 2.0 }],
        on_expire = [Shackle],
        on_early_removal = [Steam],
    )
    Toxin(
        duration = ticks(8),
        period = millis(70),
        stacking = Stacking::by_source(3).keep_period().expiry(StackExpiry::DropOne),
        tags = [Sort::Bane::Toxin],
        inhibited_by = [Mood::Numb],
        resume = Resume::Restart,
        modifiers = [add(Flesh::LIFE, -1.0), add(Flesh::LIFE, -0.5).when(&[Mood::Hot])],
    )
    Fester(
        duration = ticks(14),
        period = ticks(4),
        stacking = Stacking::by_target(0).keep_duration(),
        execution,
        active_while = [Mood::Hot],
        resume = Resume::HitAndRestart,
        cues = [Show::Flash],
    )
    Frost(
        duration = ticks(25),
        stacking = Stacking::by_target(2).overflow(StackOverflow::Clear),
        modifiers = [add_percent(Flesh::PACE, -20.0)],
        on_overflow = [Daze],
    )
    Zeal(
        duration = ticks(10),
        stacking = Stacking::by_target(2).overflow(StackOverflow::Deny).expiry(StackExpiry::Restart),
        tags = [Sort::Boon],
        removed_by = [Mood::Stunned],
        modifiers = [multiply(Flesh::HASTE, 1.5), add_final(Flesh::PACE, 1.0)],
    )
    Shackle(
        duration = ticks(6),
        duration_scale = by_level(&[(1.0, 1.0), (3.0, 2.0)]),
        stacking = Stacking::by_target(1),
        modifiers = [divide(Flesh::PACE, 2.0), add(Flesh::GRIT, -4.0)],
    )
    Freeze(duration = ticks(5), modifiers = [set_to(Flesh::HASTE, 0.0), set_to(Flesh::PACE, 0.0)])
    Bond(
        duration = ticks(30),
        tags = [Sort::Boon],
        modifiers = [
            add(Flesh::POWER, of_source(Flesh::GRIT).times(0.5).live()),
            add(Flesh::PACE, computed(|cx| cx.target_value(Flesh::LIFE) / 40.0).live()),
            add(Pools::MAX_SAP, -20.0).unless(&[Mood::Wet]),
        ],
    )
    Mimic(duration = ticks(15), modifiers = [add(Flesh::GRIT, of_source(Flesh::POWER).live())])
    Aegis(
        duration = ticks(12),
        immune_to = [EffectQuery::any().tagged(Sort::Bane)],
        inhibited_by = [Mood::Hot],
        grants = [Mood::Safe],
        cues = [Show::Halo],
    )
    Vigour(infinite, tags = [Sort::Boon], inhibited_by = [Mood::Numb], modifiers = [add(Flesh::GRIT, 3.0)])
    Lend(duration = ticks(9), inhibited_by = [Mood::Wet], abilities = [Borrowed])
    Entrust(duration = ticks(4), abilities = [Kept], revoke = Revoke::WhenEnded)
    Curse(duration = turns(3), period = turns(1), grants = [Misc::Token], modifiers = [add(Flesh::LIFE, -4.0)])
    Regrow(duration = ticks(20), period = of_target(Flesh::PACE).times(0.02).plus(0.05).live(), modifiers = [add(Flesh::LIFE, 3.0)])
}

impl Execution for Fester {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let stacks = cx.take_stacks();
        cx.add_to_target(Flesh::WOUND, (stacks * stacks) as f32);
        if stacks == 1 {
            cx.suppress_cues();
        }
    }
}

/// Effects that use every other rule between them.
pub fn rich(amount: f32) -> Vec<EffectSpec> {
    let mut all = fixed_rich();
    all.push(Maul { amount }.into());
    all
}
