//! What a script's calls return, and when their results show.

use prowess::script::ListCursor;
use prowess::wait::Timeline;

use super::*;

fn run(ability: impl Ability, count: u32) -> (AbilitySystem, ActorId) {
    let (mut system, [hero]) = cast();
    system.activate_once(hero, ability, &()).unwrap();
    steps(&mut system, count);
    (system, hero)
}

#[ability]
struct Bless {
    party: Vec<ActorId>,
}

#[script]
impl Ability for Bless {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let blessed = cx.apply(&self.party, Might);
        note(cx, blessed as u64);
        Ok(())
    }
}

#[test]
fn apply_counts_the_targets_that_took_the_effect() {
    let (mut system, party @ [hero, fallen, _]) = cast();
    system.despawn(fallen).unwrap();
    system.activate_once(hero, Bless { party: party.to_vec() }, &()).unwrap();
    assert_eq!(notes(&system, hero), [2]);
}

#[ability]
struct Surge;

#[script]
impl Ability for Surge {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let (first, second) = (cx.apply_to_self(Might), cx.apply_to_self(Might));
        let (roll, again) = (cx.emit(()), cx.emit(()));
        note(cx, u64::from(first != second));
        note(cx, u64::from(roll != again));
        Ok(())
    }
}

#[test]
fn each_effect_and_message_of_one_run_has_its_own_id() {
    let (system, hero) = run(Surge, 0);
    assert_eq!(notes(&system, hero), [1, 1]);
    assert_eq!(system.value(hero, Stats::POWER), Ok(12.0));
}

#[effect(infinite, inhibited_by = [tags::Status::Hidden], modifiers = [add(Stats::POWER, 5.0)])]
struct Presence;

#[ability]
struct Peek;

#[script]
impl Ability for Peek {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Presence);
        cx.hold_tag(tags::Status::Hidden);
        note(cx, cx.value(Stats::POWER) as u64);
        cx.release_tag(tags::Status::Hidden);
        note(cx, cx.value(Stats::POWER) as u64);
        Ok(())
    }
}

#[test]
fn releasing_a_tag_ends_an_inhibition_before_the_next_line() {
    let (system, hero) = run(Peek, 0);
    assert_eq!(notes(&system, hero), [10, 15]);
}

#[ability]
struct Hasten;

#[script]
impl Ability for Hasten {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.reduce_cooldown(Spark, secs(f32::NAN));
        cx.next_tick().await;
        note(cx, 1);
        Ok(())
    }
}

#[test]
fn reducing_a_cooldown_by_an_invalid_span_ends_the_run() {
    let (system, hero) = run(Hasten, 2);
    assert_eq!((system.runs(hero).count(), notes(&system, hero)), (0, &[][..]));
}

#[ability]
struct TwoGuns;

#[script]
impl Ability for TwoGuns {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.every(millis(40)).or(cx.every(millis(110))).await;
            note(cx, cx.system().tick());
        }
    }
}

#[test]
fn two_periods_in_a_race_each_keep_their_own_beat() {
    let (system, hero) = run(TwoGuns, 60);
    let ticks_of = |period: u64| (1..=1000 / period).map(move |n| (n * period * 60).div_ceil(1000));
    let mut expected: Vec<_> = ticks_of(40).chain(ticks_of(110)).collect();
    expected.sort_unstable();
    assert_eq!(notes(&system, hero), expected);
}

const SWING: Timeline = Timeline::new(
    tags::Swing,
    ticks(10),
    &[
        (ticks(2), tags::Swing::Step),
        (ticks(5), tags::Swing::Hit),
        (ticks(8), tags::Swing::Recover),
    ],
);

#[ability]
struct Slash;

#[script]
impl Ability for Slash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let mut swing = cx.play(SWING);
        swing.until(tags::Swing::Hit).await?;
        note(cx, cx.system().tick());
        swing.next_marker().await?;
        note(cx, cx.system().tick());
        swing.until(tags::Swing::Step).await?;
        note(cx, cx.system().tick());
        Ok(())
    }
}

#[test]
fn waiting_for_a_marker_passes_over_earlier_ones() {
    let (system, hero) = run(Slash, 12);
    assert_eq!(notes(&system, hero), [5, 8, 10]);
}

#[test]
fn a_list_cursor_copied_over_another_takes_its_place_in_the_list() {
    let mut source: ListCursor<u32> = (1..=4).collect();
    let mut copy: ListCursor<u32> = (7..=8).collect();
    source.next();
    copy.clone_from(&source);
    assert_eq!(copy.collect::<Vec<_>>(), [2, 3, 4]);
}

#[ability]
struct Keepsake {
    #[serde(skip)]
    asset: std::sync::Arc<()>,
}

#[script]
impl Ability for Keepsake {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let kept = 0x0102_0304_u64 + std::sync::Arc::weak_count(&self.asset) as u64;
        cx.wait(ticks(5)).await;
        note(cx, kept);
        Ok(())
    }
}

#[test]
fn what_the_fields_of_an_ability_own_is_released_with_its_grant() {
    let ((mut system, [hero]), asset) = (cast(), std::sync::Arc::new(()));
    let grant = system.grant(hero, Keepsake { asset: asset.clone() }).unwrap();
    system.revoke(grant).unwrap();
    assert_eq!(std::sync::Arc::strong_count(&asset), 1);
}

#[test]
fn a_saved_local_that_no_longer_fits_its_type_cancels_only_its_run() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Keepsake { asset: Default::default() }).unwrap();
    system.activate(hero, Keepsake, &()).unwrap();
    let mut save = system.save().unwrap();
    // The number becomes a string of the same length.
    let at = save.windows(5).position(|it| it == [0x1a, 1, 2, 3, 4]).unwrap();
    save[at..at + 5].copy_from_slice(b"\x64text");
    let save = bytes::seal(&save[bytes::HEADER..]);
    let report = system.load(&save, &Default::default()).unwrap();
    assert!(!report.changes().is_empty() && !system.is_running(hero, Keepsake));
    assert!(system.ability(hero, Keepsake).is_some());
}
