//! Requirements, inhibition, immunity, removal, follow-ups and granted abilities.

use prowess::Event;
use prowess::effect::EffectError;
use prowess::prelude::*;

use crate::rig::tags::{Kind, Status};
use crate::rig::*;

#[test]
fn requirements_test_the_target_the_source_and_the_games_own_condition() {
    #[effect(
        requires = [Status::Wet],
        blocked_by = [Status::Flying],
        source_requires = [Status::Enraged],
        condition = |cx| cx.target_value(Stats::HEALTH) < 50.0,
    )]
    struct Picky;

    for spoilt in 0..5 {
        let (mut rig, hero, foe) = rig();
        let wanted = [
            (hero, Status::Wet, 0 != spoilt),
            (hero, Status::Flying, 1 == spoilt),
            (foe, Status::Enraged, 2 != spoilt),
        ];
        for (actor, tag, present) in wanted {
            rig.add_tag_stacks(actor, tag, present.into()).unwrap();
        }
        rig.set(Stats::HEALTH, if spoilt == 3 { 50.0 } else { 49.0 });
        let error = rig.apply(hero, EffectSpec::new(Picky).with_source(foe)).err();
        assert_eq!(error, (spoilt < 4).then_some(EffectError::Unmet));
    }
}

#[test]
fn a_chance_comes_up_about_as_often_as_it_says() {
    #[effect(chance = 0.25)]
    struct Fluke;

    let (mut rig, hero, _) = rig();
    let misses = (0..2000).filter(|_| rig.apply(hero, Fluke) == Err(EffectError::Unlucky)).count();
    assert!((1420..1580).contains(&misses), "{misses}");
}

#[ability(tags = [Kind::Spell], concurrent)]
struct Chant;

#[script]
impl Ability for Chant {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

#[effect(
    duration = secs(5.0),
    inhibited_by = [Status::Silenced],
    modifiers = [add(Stats::SPEED, 10.0)],
    grants = [Status::Flying],
    cues = [tags::Fx::Bubbles],
    abilities = [Chant],
    immune_to = [EffectQuery::any().tagged(Kind::Harm)],
)]
struct Blessing;

#[test]
fn an_inhibited_effect_holds_nothing_while_its_duration_runs_on() {
    let (mut rig, hero, _) = rig();
    let held = |rig: &mut Rig| {
        [
            rig.get(Stats::SPEED) == 110.0,
            rig.has_tag(hero, Status::Flying),
            rig.active_cues(hero).count() == 1,
            rig.ability(hero, Chant).is_some(),
            rig.apply(hero, Hurt { amount: 1.0 }).is_err(),
        ]
    };
    let id = rig.give(Blessing);
    assert_eq!(held(&mut rig), [true; 5]);
    rig.add_tag(hero, Status::Silenced).unwrap();
    assert_eq!(held(&mut rig), [false; 5]);
    assert!(rig.effect(id).unwrap().is_inhibited());
    rig.until(4.0);
    rig.remove_tag(hero, Status::Silenced).unwrap();
    assert_eq!(held(&mut rig), [true; 5]);
    rig.until(5.0);
    assert_eq!(held(&mut rig), [false; 5]);
}

#[test]
fn inhibiting_an_effect_ends_every_run_of_its_ability() {
    let (mut rig, hero, _) = rig();
    rig.give(Blessing);
    for _ in 0..3 {
        rig.cast(Chant).unwrap();
    }
    rig.add_tag(hero, Status::Silenced).unwrap();
    let ends = rig.events().into_iter().filter(|event| matches!(event, Event::AbilityEnded { .. }));
    assert_eq!((ends.count(), rig.runs(hero).count()), (3, 0));
}

#[effect(infinite, abilities = [Chant])]
struct Loan;

#[effect(infinite, abilities = [Chant], revoke = Revoke::WhenEnded)]
struct Lease;

#[effect(infinite, abilities = [Chant], revoke = Revoke::Never, inhibited_by = [Status::Silenced])]
struct Lesson;

#[test]
fn a_granted_ability_goes_at_once_when_it_ends_or_never() {
    let after_removal = |effect: EffectSpec| {
        let (mut rig, hero, _) = rig();
        let id = rig.give(effect);
        rig.cast(Chant).unwrap();
        rig.remove_effect(id).unwrap();
        let running = rig.is_running(hero, Chant);
        rig.until(2.0);
        (running, rig.abilities(hero).count())
    };
    assert_eq!(after_removal(Loan.into()), (false, 0));
    assert_eq!(after_removal(Lease.into()), (true, 0));
    assert_eq!(after_removal(Lesson.into()), (true, 1));
}

#[test]
fn an_ability_that_stays_is_not_granted_again_when_its_effect_resumes() {
    let (mut rig, hero, _) = rig();
    rig.give(Lesson);
    rig.add_tag(hero, Status::Silenced).unwrap();
    rig.remove_tag(hero, Status::Silenced).unwrap();
    assert_eq!(rig.abilities(hero).count(), 1);
}

#[test]
fn an_effect_blocks_abilities_while_it_lasts() {
    #[effect(duration = secs(1.0), blocks = [Kind::Spell])]
    struct Gag;

    let (mut rig, hero, _) = rig();
    rig.grant(hero, Chant).unwrap();
    rig.give(Gag);
    assert_eq!(rig.cast(Chant), Err(Refusal::AbilityBlocked(Kind::Spell)));
    rig.until(1.0);
    assert!(rig.cast(Chant).is_ok());
}

#[effect(
    duration = secs(3.0),
    tags = [Kind::Harm::Fire],
    grants = [Status::Burning],
    removed_by = [Status::Wet],
    on_apply = [Hurt { amount: 1.0 }],
    on_expire = [Hurt { amount: 10.0 }],
    on_early_removal = [Hurt { amount: 20.0 }],
)]
struct Ablaze;

#[test]
fn a_removal_tag_removes_an_effect_and_then_refuses_it() {
    let (mut rig, hero, _) = rig();
    rig.give(Ablaze);
    rig.add_tag(hero, Status::Wet).unwrap();
    assert!(!rig.has_tag(hero, Status::Burning));
    assert_eq!(rig.apply(hero, Ablaze), Err(EffectError::Unmet));
}

#[test]
fn follow_ups_tell_expiry_from_early_removal_and_keep_the_source() {
    let (mut rig, _, foe) = rig();
    let id = rig.give(EffectSpec::new(Ablaze).with_source(foe));
    assert_eq!(rig.get(Stats::HEALTH), 99.0);
    rig.remove_effect(id).unwrap();
    assert_eq!(rig.get(Stats::HEALTH), 79.0);
    rig.give(EffectSpec::new(Ablaze).with_source(foe));
    rig.until(3.0);
    assert_eq!(rig.get(Stats::HEALTH), 68.0);
    let by_foe = |event: &Event| matches!(*event, Event::AttributeChanged { source, .. } if source == Some(foe));
    assert_eq!(rig.events().into_iter().filter(by_foe).count(), 4);
}

#[test]
fn immunity_refuses_new_effects_before_their_requirements_and_spares_old_ones() {
    let (mut rig, hero, _) = rig();
    let old = rig.give(Ablaze);
    rig.give(Blessing);
    assert!(rig.effect(old).is_some());
    rig.add_tag(hero, Status::Wet).unwrap();
    rig.events();
    assert_eq!(rig.apply(hero, Ablaze), Err(EffectError::Immune(Blessing.into())));
    assert!(
        matches!(rig.events()[..], [Event::EffectBlocked { effect, .. }] if effect == Ablaze.into())
    );
}

#[test]
fn an_effect_removes_others_and_spares_its_own_kind() {
    #[effect(infinite, tags = [Kind::Harm::Poison], removes = [EffectQuery::any().tagged(Kind::Harm)])]
    struct Blight;

    let (mut rig, hero, _) = rig();
    rig.give(Ablaze);
    rig.give(Blight);
    rig.give(Blight);
    assert_eq!((rig.stacks(hero, Ablaze), rig.stacks(hero, Blight)), (0, 2));
}

#[test]
fn a_query_needs_every_part_that_is_set() {
    let (mut rig, hero, foe) = rig();
    rig.add_tag(foe, Status::Cursed).unwrap();
    rig.give(EffectSpec::new(Ablaze).with_source(foe).with_level(5.0));
    rig.give(with(Lasting, &[add(Stats::MANA, 1.0)]).with_tag(Kind::Harm::Poison).with_item(foe));
    let any = EffectQuery::any();
    for (query, expected) in [
        (any, 2),
        (any.tagged(Kind::Harm), 2),
        (any.tagged(Status::Burning), 0),
        (any.tagged_or_granting(Status::Burning), 1),
        (any.source_tagged(Status::Cursed), 1),
        (any.modifying(Stats::MANA), 1),
        (any.from_source(foe), 1),
        (any.from_item(foe), 1),
        (any.matching(|spec| spec.level() > 2.0), 1),
        (EffectQuery::of(Ablaze).tagged(Kind::Harm), 1),
        (EffectQuery::of(Ablaze).modifying(Stats::MANA), 0),
    ] {
        assert_eq!(rig.clone().remove_effects(hero, query), expected, "{query:?}");
    }
}

#[test]
fn a_chain_of_inhibitions_settles_within_the_call() {
    #[effect(infinite, active_while = [Status::Wet], grants = [Status::Silenced])]
    struct Gargle;

    let (mut rig, hero, _) = rig();
    rig.give(Blessing);
    rig.give(Gargle);
    assert!(rig.has_tag(hero, Status::Flying));
    rig.add_tag(hero, Status::Wet).unwrap();
    assert!(!rig.has_tag(hero, Status::Flying));
}
