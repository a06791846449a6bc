//! The one event for each hit, and its amounts.

use prowess::prelude::*;
use prowess::{Event, HitChanges};
use prowess_tests::Unread;

#[gameplay_tags]
mod hit_tags {
    mod Untouchable {}
}

#[attributes]
struct Vessel {
    #[attribute(
        default = 100.0,
        min = 0.0,
        max = 100.0,
        before = |change| (!change.has_tag(hit_tags::Untouchable)).then_some(change.new),
    )]
    plating: f32,
    #[attribute(default = 10.0, min = 0.0)]
    screen: f32,
    #[attribute(after = drain)]
    incoming: f32,
    #[attribute(from = [Self::PLATING], derive = |plating| plating / 100.0)]
    soundness: f32,
}

fn drain(cx: &mut HookContext<'_>, change: &Change<'_>) {
    let absorbed = -cx.add(Vessel::SCREEN, -change.new);
    cx.add(Vessel::PLATING, absorbed - change.new);
    cx.set(Vessel::INCOMING, 0.0);
}

#[effect(modifiers = [add(Vessel::PLATING, Self::AMOUNT)])]
struct Dent {
    amount: f32,
}

#[effect(modifiers = [add(Vessel::INCOMING, 25.0)])]
struct Shell;

#[effect(execution, modifiers = [add(Vessel::PLATING, -1.0)], on_apply = [Rust])]
struct Siphon;

impl Execution for Siphon {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let taken = -cx.add_to_target(Vessel::PLATING, -8.0);
        cx.add_to_source(Vessel::PLATING, taken);
    }
}

#[effect(duration = secs(2.0), period = secs(1.0), modifiers = [add(Vessel::PLATING, -2.0)])]
struct Rust;

#[effect(duration = secs(2.0), modifiers = [add(Vessel::SCREEN, 5.0)])]
struct Overcharge;

#[ability]
struct Grapple {
    on: ActorId,
}

#[script]
impl Ability for Grapple {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to(self.on, Siphon);
        Ok(())
    }
}

fn ships() -> (AbilitySystem, ActorId, ActorId) {
    let mut system = AbilitySystem::new(10);
    let [raider, trader] = [(); 2].map(|()| {
        let ship = system.spawn();
        system.add_attributes(ship, Vessel::default()).unwrap();
        ship
    });
    (system, raider, trader)
}

fn hits(system: &mut AbilitySystem) -> Vec<String> {
    let events = system.events().into_iter();
    events.filter(|it| matches!(it, Event::Hit { .. })).map(|it| it.to_string()).collect()
}

fn changes(system: &mut AbilitySystem) -> Vec<HitChanges> {
    let events = system.events().into_iter();
    events
        .filter_map(|it| if let Event::Hit { changes, .. } = it { Some(changes) } else { None })
        .collect()
}

#[test]
fn a_hit_has_its_amount_after_clamping_and_none_of_what_is_derived() {
    let (mut system, _, trader) = ships();
    system.apply(trader, Dent { amount: -130.0 }).unwrap();
    assert_eq!(hits(&mut system), ["hit by Dent: Vessel.plating -100"]);
}

#[test]
fn a_hit_on_a_meta_attribute_has_the_amounts_that_its_hook_wrote() {
    let (mut system, _, trader) = ships();
    system.apply(trader, Shell).unwrap();
    assert_eq!(hits(&mut system), ["hit by Shell: Vessel.screen -10, Vessel.plating -15"]);
}

#[test]
fn a_hit_sums_its_modifiers_and_execution_and_keeps_the_source_apart() {
    let (mut system, raider, trader) = ships();
    system.set_base(raider, Vessel::PLATING, 95.0).unwrap();
    system.apply(trader, EffectSpec::new(Siphon).with_source(raider)).unwrap();
    let [changes] = &changes(&mut system)[..] else { panic!("one hit") };
    assert_eq!(
        (changes.to_target(Vessel::PLATING), changes.to_source(Vessel::PLATING)),
        (-9.0, 5.0)
    );
}

#[test]
fn each_hit_of_a_follow_up_names_the_ability_even_after_its_run() {
    let (mut system, raider, on) = ships();
    system.activate_once(raider, Grapple { on }, &()).unwrap();
    (0..30).for_each(|_| system.step(&()));
    let first = format!("hit by Siphon of Grapple from {raider}: Vessel.plating -9");
    let later = format!("hit by Rust of Grapple from {raider}: Vessel.plating -2");
    assert_eq!(hits(&mut system), [first, later.clone(), later]);
}

#[test]
fn a_vetoed_hit_is_empty_and_a_lasting_modifier_is_no_hit() {
    let (mut system, _, trader) = ships();
    system.add_tag(trader, hit_tags::Untouchable).unwrap();
    system.apply(trader, Dent { amount: -5.0 }).unwrap();
    system.apply(trader, Overcharge).unwrap();
    assert!(matches!(&changes(&mut system)[..], [only] if only.is_empty()));
}

#[test]
fn an_event_that_the_game_keeps_is_not_changed_by_later_hits() {
    let (mut system, _, trader) = ships();
    let kept: Vec<_> = (0..6)
        .flat_map(|_| {
            system.apply(trader, Shell).unwrap();
            changes(&mut system)
        })
        .collect();
    let taken: Vec<_> = kept.iter().map(|it| -it.to_target(Vessel::PLATING)).collect();
    assert_eq!(taken, [15.0, 25.0, 25.0, 25.0, 10.0, 0.0]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn an_event_takes_at_most_56_bytes() {
    assert!(size_of::<Event>() <= 56, "{} bytes", size_of::<Event>());
}
