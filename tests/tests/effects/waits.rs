//! Waits for attributes and effects.

use prowess::prelude::*;
use prowess::wait::{Application, ValueChange};

use crate::rig::*;

/// An ability that emits what a wait gives, again and again.
macro_rules! listener {
    ($name:ident { $($field:ident: $kind:ty),* }, |$this:ident, $cx:ident| $wait:expr) => {
        #[ability]
        struct $name { $($field: $kind),* }

        #[script]
        impl Ability for $name {
            async fn activate(&mut $this, $cx: &mut AbilityContext<'_>) -> Outcome {
                loop {
                    let heard = $wait.await;
                    $cx.emit(heard);
                }
            }
        }
    };
}

#[test]
fn every_change_is_heard_even_within_one_tick() {
    listener!(Flinch {}, |self, cx| cx.wait_change(Stats::HEALTH));

    let (mut rig, ..) = rig();
    rig.start(Flinch {});
    rig.set(Stats::HEALTH, 70.0);
    rig.set(Stats::MANA, 1.0);
    rig.set(Stats::HEALTH, 90.0);
    let heard = rig.heard::<ValueChange>().into_iter().map(|change| (change.old, change.new));
    assert_eq!(heard.collect::<Vec<_>>(), [(100.0, 70.0), (70.0, 90.0)]);
}

#[test]
fn a_change_can_be_filtered_by_value_and_by_source() {
    listener!(Wince {}, |self, cx| cx
        .wait_change(Stats::HEALTH)
        .to(Threshold::Below(85.0))
        .source_tagged(tags::Status::Enraged));

    let (mut rig, hero, foe) = rig();
    rig.add_tag(foe, tags::Status::Enraged).unwrap();
    rig.start(Wince {});
    for source in [foe, hero, foe] {
        rig.give(EffectSpec::new(Hurt { amount: 10.0 }).with_source(source));
    }
    let [change] = rig.heard::<ValueChange>()[..] else { panic!("one change passes") };
    assert_eq!((change.old, change.new, change.source), (80.0, 70.0, Some(foe)));
}

#[test]
fn a_threshold_reports_at_the_start_and_on_each_flip() {
    #[ability]
    struct LastStand;

    #[script]
    impl Ability for LastStand {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            loop {
                let health = cx.wait_value(Stats::HEALTH, Threshold::AtLeast(60.0)).await;
                cx.emit(health);
                let share =
                    cx.wait_ratio(Stats::HEALTH, Stats::MAX_HEALTH, Threshold::AtMost(0.25)).await;
                cx.emit(share);
                cx.wait_change(Stats::HEALTH).await;
            }
        }
    }

    let (mut rig, ..) = rig();
    rig.start(LastStand);
    assert_eq!(rig.heard::<f32>(), [100.0]);
    rig.set(Stats::HEALTH, 50.0);
    assert_eq!(rig.heard::<f32>(), [0.0; 0]);
    rig.set(Stats::MAX_HEALTH, 200.0);
    assert_eq!(rig.heard::<f32>(), [0.25]);
    rig.set(Stats::HEALTH, 60.0);
    assert_eq!(rig.heard::<f32>(), [60.0]);
}

#[test]
fn a_threshold_is_tested_when_its_attribute_arrives() {
    #[ability]
    struct Await;

    #[script]
    impl Ability for Await {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            let mana = cx.wait_value(Stats::MANA, Threshold::Above(5.0)).await;
            cx.emit(mana);
            Ok(())
        }
    }

    let (mut rig, hero, _) = rig();
    rig.remove_attributes::<Stats>(hero).unwrap();
    rig.start(Await);
    rig.add_attributes(hero, Stats::default()).unwrap();
    assert_eq!(rig.heard::<f32>(), [30.0]);
}

#[effect(duration = secs(2.0), period = secs(1.0), tags = [tags::Kind::Harm::Poison], stacking = Stacking::by_target(3))]
struct Rot;

#[test]
fn received_effects_are_heard_by_tag_with_their_hits_if_asked() {
    listener!(Thorns {}, |self, cx| cx
        .wait_effect_received()
        .tagged(tags::Kind::Harm)
        .or_periodic());

    let (mut rig, ..) = rig();
    rig.start(Thorns {});
    for effect in [EffectSpec::new(Lasting), Hurt { amount: 1.0 }.into(), Rot.into()] {
        rig.give(effect);
    }
    rig.until(3.0);
    let names: Vec<_> =
        rig.heard::<Application>().iter().map(|heard| heard.effect.name()).collect();
    assert_eq!(names, ["Hurt", "Rot", "Rot", "Rot"]);
}

#[test]
fn dealt_effects_are_heard_by_kind_and_by_the_targets_tags() {
    listener!(Gloat {}, |self, cx| cx.wait_effect_dealt().of(Rot).involving(tags::Status::Wet));

    let (mut rig, hero, foe) = rig();
    let bystander = rig.spawn();
    rig.add_tag(foe, tags::Status::Wet).unwrap();
    rig.start(Gloat {});
    rig.apply(foe, EffectSpec::new(Lasting).with_source(hero)).unwrap();
    rig.apply(foe, Rot).unwrap();
    rig.apply(bystander, EffectSpec::new(Rot).with_source(hero)).unwrap();
    let id = rig.apply(foe, EffectSpec::new(Rot).with_source(hero)).unwrap();
    rig.until(3.0);
    let [heard] = rig.heard::<Application>()[..] else { panic!("one application passes") };
    assert_eq!((heard.effect, heard.id, heard.source), (Rot.into(), id, Some(hero)));
}

#[test]
fn a_script_follows_the_stacks_and_the_end_of_an_effect_on_another_actor() {
    #[ability]
    struct Tend {
        id: EffectId,
    }

    #[script]
    impl Ability for Tend {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            let stacks = cx.wait_stacks(self.id).await;
            cx.emit(stacks);
            let stacks = cx.wait_effect_removed(self.id).await;
            cx.emit(stacks);
            Ok(())
        }
    }

    for despawned in [false, true] {
        let (mut rig, _, foe) = rig();
        let id = rig.apply(foe, Rot).unwrap();
        rig.start(Tend { id });
        for expected in [&[2][..], &[]] {
            rig.apply(foe, Rot).unwrap();
            assert_eq!(rig.heard::<u32>(), expected);
        }
        if despawned {
            rig.despawn(foe).unwrap()
        } else {
            rig.until(2.0)
        }
        assert_eq!(rig.heard::<u32>(), [0]);
    }
}

#[test]
fn a_script_hears_what_immunity_refused() {
    #[effect(infinite, immune_to = [EffectQuery::of(Rot)])]
    struct Antidote;

    listener!(Parry {}, |self, cx| cx.wait_effect_blocked());

    let (mut rig, hero, _) = rig();
    rig.give(Antidote);
    rig.start(Parry {});
    assert!(rig.apply(hero, Rot).is_err());
    assert_eq!(rig.heard::<EffectRef>(), [Rot.into()]);
}
