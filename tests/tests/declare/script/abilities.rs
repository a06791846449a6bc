//! What only an ability's own script, or only a helper, can do.

use std::task::Poll;

use prowess::Saveable;
use prowess::prelude::*;
use prowess::script::{IntoCursor, ListCursor, Script};

use crate::script::rig::{self, note, pause};

/// The notes of each tick, joined.
fn notes(ability: impl Ability) -> Vec<String> {
    rig::run(ability, 20).iter().map(|tick| tick.join(" ")).collect()
}

#[ability]
#[derive(Debug)]
struct Combo {
    hits: Vec<u32>,
    total: u32,
}

impl Combo {
    const DELAY: u32 = 1;

    fn bump(&mut self) -> u32 {
        self.total += 10;
        Self::DELAY
    }
}

#[script]
impl Ability for Combo {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        self.hits.push(pause(cx, Self::DELAY).await);
        self.total = self.total + pause(cx, self.bump()).await + self.total;
        note(cx, format_args!("{self:?}"));
        Ok(())
    }
}

#[test]
fn a_script_reads_and_writes_its_fields_in_order() {
    let combo = Combo { hits: vec![7], total: 2 };
    assert_eq!(notes(combo), ["", "", "Combo { hits: [7, 1], total: 15 }"]);
}

macro_rules! stop_if {
    ($condition:expr) => {
        if $condition {
            return Ok(());
        }
    };
}

#[ability]
struct Countdown;

#[script]
impl Ability for Countdown {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for left in (0..4).rev() {
            stop_if!(left == 1);
            note(cx, left);
            cx.next_tick().await;
        }
        panic!("the macro has returned by now")
    }
}

#[test]
fn a_macro_can_return_from_a_script() {
    assert_eq!(notes(Countdown), ["3", "2", ""]);
}

#[script]
async fn within<W: Wait>(cx: &mut AbilityContext<'_>, limit: u32, wait: W) -> Option<W::Output> {
    match wait.or(pause(cx, limit)).await {
        Either::First(output) => Some(output),
        Either::Second(_) => None,
    }
}

#[script]
async fn sum<const EXTRA: u32>(
    _: &mut AbilityContext<'_>,
    wait: impl Wait<Output = u32>,
    (a, mut b): (u32, u32),
) -> u32 {
    b += wait.await;
    a + b + EXTRA
}

#[ability]
struct Generic;

#[script]
impl Ability for Generic {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for delay in [1, 3] {
            let wait = pause(cx, delay);
            let total = sum::<100, _>(cx, wait, (10, 20));
            let result = within(cx, 2, total).await;
            note(cx, result);
        }
        Ok(())
    }
}

#[test]
fn helpers_can_be_generic_over_waits() {
    assert_eq!(notes(Generic), ["", "Some(131)", "", "None"]);
}

struct Route(Vec<u32>);

impl IntoIterator for Route {
    type Item = u32;
    type IntoIter = std::vec::IntoIter<u32>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl IntoCursor for Route {
    fn into_cursor(self) -> impl Iterator<Item = u32> + Saveable {
        ListCursor::<_, 2>::from_iter(self)
    }
}

#[ability]
struct Patrol;

#[script]
impl Ability for Patrol {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for stop in Route(vec![4, 5, 6]) {
            cx.next_tick().await;
            note(cx, stop);
        }
        Ok(())
    }
}

#[test]
fn a_game_can_make_its_own_type_loopable() {
    assert_eq!(notes(Patrol), ["", "4", "5", "6"]);
}

#[ability]
struct Located;

const FIRST_AWAIT: u32 = line!() + 4;
#[script]
impl Ability for Located {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.next_tick().await;
        cx.next_tick().await;
        Ok(())
    }
}

#[test]
fn a_run_knows_the_line_that_it_waits_at() {
    let (mut system, actor) = rig::start(Located);
    for line in [FIRST_AWAIT, FIRST_AWAIT + 1] {
        assert_eq!(system.runs(actor).next().unwrap().waiting_at(), Some((file!(), line)));
        system.step(&Sandbox::default());
    }
}

#[ability]
struct ByHand;

#[game_data]
struct Ticking(u32);

impl Script<ByHand> for Ticking {
    fn resume(&mut self, _: &mut ByHand, cx: &mut AbilityContext<'_>) -> Poll<Outcome> {
        self.0 += 1;
        note(cx, self.0);
        if self.0 == 3 { Poll::Ready(Ok(())) } else { cx.next_tick().poll(cx).map(Ok) }
    }

    fn fingerprint(&self) -> u64 {
        1
    }
}

impl Ability for ByHand {
    fn script() -> impl Script<Self> {
        Ticking(0)
    }
}

#[test]
fn a_script_can_be_written_by_hand() {
    assert_eq!(notes(ByHand), ["1", "2", "3"]);
}

/// Nothing that the expansion needs comes from the scope around it, and no lint objects to it.
#[no_implicit_prelude]
#[deny(clippy::pedantic, rust_2018_idioms, unused_qualifications, unused_results)]
mod bare {
    use ::prowess as renamed;

    #[renamed::ability(crate = renamed)]
    pub(super) struct Bare;

    #[renamed::script(crate = renamed)]
    impl renamed::Ability for Bare {
        async fn activate(&mut self, cx: &mut renamed::AbilityContext<'_>) -> renamed::Outcome {
            let total = 1 + count(cx, 2).await;
            crate::script::rig::note(cx, total);
            ::core::result::Result::Ok(())
        }
    }

    #[renamed::script(crate = renamed)]
    async fn count(cx: &mut renamed::AbilityContext<'_>, up_to: u32) -> u32 {
        let mut total = 0;
        for step in 1..=up_to {
            cx.next_tick().await;
            total += step;
        }
        total
    }
}

#[test]
fn scripts_need_no_prelude_and_follow_a_renamed_crate() {
    assert_eq!(notes(bare::Bare), ["", "", "4"]);
}
