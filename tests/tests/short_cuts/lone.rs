//! Costs, writes and modifiers of any amount, on one actor.

use proptest::prelude::proptest;
use prowess::prelude::*;
use prowess_tests::Unread;

use crate::{describe, seeded};

macro_rules! kit {
    (
        $kit:ident,
        [$stats:tt $hurt:tt $well:tt $boots:tt $haste:tt $drip:tt $zap:tt],
        [$($hook:tt)*],
        $cost:expr,
        $cooldown:expr
    ) => {
        mod $kit {
            use super::*;

            #[attributes(name = $stats)]
            pub struct Stats {
                #[attribute(default = 80.0, min = 0.0, max = 100.0, $($hook)*)]
                pub mana: f32,
                #[attribute(default = 10.0, min = -5.0, max = 40.0, $($hook)*)]
                pub speed: f32,
            }

            pub const ATTRIBUTES: [Attribute; 2] = [Stats::MANA, Stats::SPEED];

            #[effect(name = $hurt, modifiers = [add(Stats::MANA, Self::AMOUNT)])]
            struct Hurt {
                amount: f32,
            }

            #[effect(name = $well, duration = ticks(9), modifiers = [add(Stats::MANA, Self::AMOUNT)])]
            struct Well {
                amount: f32,
            }

            #[effect(name = $boots, duration = ticks(7), modifiers = [add(Stats::SPEED, Self::AMOUNT)])]
            struct Boots {
                amount: f32,
            }

            #[effect(name = $haste, duration = ticks(5), modifiers = [multiply(Stats::SPEED, Self::AMOUNT)])]
            struct Haste {
                amount: f32,
            }

            #[effect(name = $drip, duration = ticks(6), period = ticks(2), modifiers = [add(Stats::MANA, Self::AMOUNT)])]
            struct Drip {
                amount: f32,
            }

            #[ability(name = $zap, cost = [spend(Stats::MANA, $cost)], cooldown = $cooldown)]
            pub struct Zap;

            #[script]
            impl Ability for Zap {
                async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
                    Ok(())
                }
            }

            pub fn play(moves: &[(u8, f32)]) -> Vec<String> {
                let mut system = AbilitySystem::new(60);
                let actor = system.spawn();
                system.add_attributes(actor, Stats::default()).unwrap();
                system.grant(actor, Zap).unwrap();
                let (mut snapshot, mut log) = (Default::default(), Vec::new());
                system.snapshot(&mut snapshot);
                for &(kind, amount) in moves {
                    match kind {
                        0 => _ = system.apply(actor, Hurt { amount }).unwrap(),
                        1 => _ = system.apply(actor, Well { amount }).unwrap(),
                        2 => _ = system.apply(actor, Boots { amount }).unwrap(),
                        3 => _ = system.apply(actor, Haste { amount }).unwrap(),
                        4 => _ = system.apply(actor, Drip { amount }).unwrap(),
                        5 | 6 => log.push(system.activate(actor, Zap, &()).is_ok().to_string()),
                        7 => system.snapshot(&mut snapshot),
                        8 => system.restore(&snapshot).unwrap(),
                        _ => system.step(&()),
                    }
                    log.extend(system.events().iter().map(describe));
                    for attribute in ATTRIBUTES {
                        let whole = system.breakdown(actor, attribute).unwrap();
                        assert!(!whole.parts.is_empty() || whole.base == whole.current);
                        log.push(format!("{:?} {:?}", whole.base, whole.current));
                    }
                }
                log
            }
        }
    };
}

kit!(short, ["a" "b" "c" "d" "e" "f" "g"], [], 12.5, secs(0.05));
kit!(
    long,
    ["A" "B" "C" "D" "E" "F" "G"],
    [before = |change| Some(change.new)],
    computed(|_| 12.5),
    computed(|_| 0.05)
);

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn short_cuts_give_the_same_events_and_bits_as_the_long_way(
        moves in proptest::collection::vec((0..13_u8, -30.0..30.0_f32), 1..80),
    ) {
        assert_eq!(short::play(&moves), long::play(&moves));
    }
}
