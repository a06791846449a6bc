//! Lasting effects that act within an incoming hit or application.

use prowess::effect::{EffectError, MagnitudeError};

use crate::rig::tags::{Kind, Status};
use crate::rig::*;

fn left(fight: &Fight, id: EffectId) -> Option<f32> {
    Some(fight.effect(id)?.spec().fields::<Shield>()?.left)
}

#[test]
fn the_older_shield_is_used_first_even_on_the_tick_that_the_newer_came() {
    let (mut fight, [hero, foe, _]) = fight();
    let older = fight.apply(hero, Shield { left: 30.0 }).unwrap();
    fight.run(1000);
    let newer = fight.apply(hero, Shield { left: 50.0 }).unwrap();
    fight.strike(foe, hero, 60.0);
    fight.run(10);
    assert_eq!(
        (fight.lost(hero), left(&fight, older), left(&fight, newer)),
        (0.0, None, Some(20.0))
    );
    assert_eq!(fight.lines(hero, "Shield took"), ["Shield took 30 off Damage"; 2]);
}

#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, |_, hit| hit.set_amount(hit.amount().min(40.0))).priority(1)])]
struct Cap;

#[test]
fn a_higher_priority_goes_before_an_older_effect() {
    let (mut fight, [hero, foe, _]) = fight();
    let shield = fight.apply(hero, Shield { left: 100.0 }).unwrap();
    fight.apply(hero, Cap).unwrap();
    fight.strike(foe, hero, 300.0);
    assert_eq!((fight.lost(hero), left(&fight, shield)), (0.0, Some(60.0)));
}

#[attributes]
struct Meta {
    #[attribute(after = |cx, change| {
        cx.set(Self::INCOMING, 0.0);
        cx.add(Stats::HEALTH, -change.new / 2.0);
        cx.add(Stats::HEALTH, -change.new / 2.0);
    })]
    incoming: f32,
    #[attribute(default = 50.0, before = |change| (!change.has_tag(Status::Stunned)).then_some(change.new))]
    poise: f32,
}

#[effect(modifiers = [add(Meta::INCOMING, 40.0)])]
struct Indirect;

#[effect(execution)]
struct Leech;

impl Execution for Leech {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let wound = cx.add_to_target(Stats::HEALTH, -40.0);
        cx.add_to_source(Stats::MANA, wound);
    }
}

#[test]
fn a_shield_absorbs_modifiers_periods_executions_and_the_writes_of_hooks() {
    for (spec, lost) in
        [(Poison.into(), 5.0), (Leech.into(), 15.0), (EffectSpec::new(Indirect), 15.0)]
    {
        let (mut fight, [hero, foe, _]) = fight();
        fight.add_attributes(hero, Meta::default()).unwrap();
        let shield = fight.apply(hero, Shield { left: 25.0 }).unwrap();
        let is_leech = spec.effect().is(Leech);
        fight.apply(hero, spec.with_source(foe)).unwrap();
        fight.run(3000);
        assert_eq!((fight.lost(hero), left(&fight, shield)), (lost, None));
        assert_eq!(fight.get(foe, Stats::MANA), if is_leech { 85.0 } else { 100.0 });
    }
}

abilities! {
    Bloodletting(cost = [spend(Stats::HEALTH, 20.0)]) |_cx| {}
}

#[test]
fn costs_the_games_own_writes_and_healing_pass_a_shield_by() {
    let (mut fight, [hero, foe, _]) = fight();
    let shield = fight.apply(hero, Shield { left: 25.0 }).unwrap();
    fight.set_base(hero, Stats::HEALTH, 400.0).unwrap();
    fight.cast(hero, Bloodletting);
    fight.strike(foe, hero, -5.0);
    assert_eq!((fight.lost(hero), left(&fight, shield)), (115.0, Some(25.0)));
}

#[effect(infinite, intercepts = [on_loss(Meta::POISE, |_, hit| hit.use_up())])]
struct Brace;

#[test]
fn a_write_that_is_vetoed_uses_nothing_up() {
    let (mut fight, [hero, ..]) = fight();
    fight.add_attributes(hero, Meta::default()).unwrap();
    fight.add_tag(hero, Status::Stunned).unwrap();
    let brace = fight.apply(hero, Brace).unwrap();
    let blow = EffectSpec::new(Damage { amount: 0.0 }).with_modifier(add(Meta::POISE, -10.0));
    fight.apply(hero, &blow).unwrap();
    assert!(fight.effect(brace).is_some());
    fight.remove_tag(hero, Status::Stunned).unwrap();
    fight.apply(hero, &blow).unwrap();
    assert!(fight.effect(brace).is_none());
}

#[effect(
    infinite,
    period = secs(1.0),
    execution,
    inhibited_by = [Status::Stunned],
    intercepts = [on_loss(Stats::HEALTH, |shield, hit| shield.left -= hit.absorb(shield.left))],
)]
struct Fading {
    left: f32,
}

impl Execution for Fading {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.set_fields(Self { left: self.left / 2.0 });
    }
}

#[test]
fn a_shield_can_decay_and_absorbs_nothing_while_it_is_inhibited() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.apply(hero, Fading { left: 100.0 }).unwrap();
    fight.run(2000);
    fight.add_tag(hero, Status::Stunned).unwrap();
    fight.strike(foe, hero, 10.0);
    fight.remove_tag(hero, Status::Stunned).unwrap();
    fight.strike(foe, hero, 30.0);
    assert_eq!(fight.lost(hero), 15.0);
}

#[effect(
    infinite,
    modifiers = [add(Stats::SPEED, Self::LEFT)],
    intercepts = [on_loss(Stats::HEALTH, |shield, hit| shield.left -= hit.absorb(shield.left))],
)]
struct Shown {
    left: f32,
}

#[test]
fn modifiers_follow_the_fields_that_an_interceptor_changes() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.apply(hero, Shown { left: 100.0 }).unwrap();
    fight.strike(foe, hero, 30.0);
    assert_eq!(fight.get(hero, Stats::SPEED), 470.0);
}

#[effect(infinite, intercepts = [on_effect(EffectQuery::any().ability_tagged(Kind::Spell), |_, spell| {
    spell.block();
    spell.use_up();
})])]
struct SpellShield;

#[ability(tags = [Kind::Spell], concurrent)]
struct Bolt {
    at: ActorId,
}

#[script]
impl Ability for Bolt {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let refusal = cx.try_apply_to(self.at, Damage { amount: 100.0 }).err();
        cx.emit(refusal);
        Ok(())
    }
}

#[test]
fn a_spell_shield_stops_one_of_two_spells_on_one_tick_and_the_script_learns_why() {
    let (mut fight, [hero, foe, _]) = fight();
    let shield = fight.apply(hero, SpellShield).unwrap();
    fight.strike(foe, hero, 1.0);
    fight.cast(foe, Bolt { at: hero });
    fight.cast(foe, Bolt { at: hero });
    assert_eq!((fight.lost(hero), fight.effect(shield).is_none()), (101.0, true));
    let refusals = fight.messages::<Option<EffectError>>();
    assert_eq!(refusals, [Some(EffectError::Blocked(SpellShield.into())), None]);
    assert_eq!(fight.times(hero, "Damage blocked by SpellShield"), [0]);
}

#[test]
fn an_actors_own_spells_pass_its_spell_shield() {
    let (mut fight, [hero, ..]) = fight();
    let shield = fight.apply(hero, SpellShield).unwrap();
    fight.cast(hero, Bolt { at: hero });
    assert_eq!((fight.lost(hero), fight.effect(shield).is_some()), (100.0, true));
}

#[effect(
    duration = secs(10.0),
    stacking = Stacking::by_target(2),
    intercepts = [on_loss(Stats::HEALTH, |_, hit| {
        let health = hit.target_value(Stats::HEALTH);
        if hit.amount() >= health {
            hit.set_amount(health - 1.0);
            hit.use_stacks(1);
            hit.shorten_interceptor(secs(4.0));
        }
    })],
)]
struct NineLives;

#[test]
fn cheating_death_can_take_a_stack_and_some_time() {
    let (mut fight, [hero, foe, _]) = fight();
    let lives = [(); 2].map(|()| fight.apply(hero, NineLives).unwrap())[0];
    fight.strike(foe, hero, 9000.0);
    assert_eq!(
        (fight.lost(hero), fight.stacks(hero, NineLives), fight.secs_left(lives)),
        (499.0, 1, Some(6.0))
    );
    fight.strike(foe, hero, 9000.0);
    assert_eq!(fight.lost(hero), 499.0);
    fight.strike(foe, hero, 9000.0);
    assert_eq!(fight.lost(hero), 500.0);
}

#[effect(infinite, intercepts = [on_gain(Stats::HEALTH, |_, heal| heal.set_amount(heal.amount() * 0.6))])]
struct Festering;

#[test]
fn healing_can_be_intercepted() {
    let (mut fight, [hero, foe, ally]) = fight();
    fight.apply(hero, Festering).unwrap();
    fight.strike(foe, hero, 100.0);
    fight.strike(ally, hero, -50.0);
    assert_eq!(fight.lost(hero), 70.0);
}

#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, Self::share)])]
struct Guarded {
    by: ActorId,
    share: f32,
}

impl Guarded {
    fn share(&mut self, hit: &mut IncomingHit<'_>) {
        let amount = hit.absorb(hit.amount() * self.share);
        hit.pass_on(self.by, Damage { amount });
    }
}

#[test]
fn a_guardian_takes_a_share_through_its_own_shield_and_the_attacker_keeps_the_credit() {
    let (mut fight, [hero, foe, ally]) = fight();
    fight.apply(hero, Guarded { by: ally, share: 0.5 }).unwrap();
    fight.apply(ally, Shield { left: 10.0 }).unwrap();
    fight.cast(foe, Bolt { at: hero });
    assert_eq!([fight.lost(hero), fight.lost(ally)], [50.0, 40.0]);
    assert_eq!(
        fight.lines(ally, "hit by"),
        [format!("hit by Damage of Bolt from {foe}: Stats.health -40")]
    );
}

#[test]
fn guardians_of_each_other_are_cut_with_a_fault() {
    let (mut fight, [hero, foe, ally]) = fight();
    fight.apply(hero, Guarded { by: ally, share: 1.0 }).unwrap();
    fight.apply(ally, Guarded { by: hero, share: 1.0 }).unwrap();
    fight.strike(foe, hero, 100.0);
    assert_eq!(fight.faults(), [Fault::RunawayEffects]);
    fight.run(10);
}

#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, Self::prick)])]
struct Thorns;

impl Thorns {
    fn prick(&mut self, hit: &mut IncomingHit<'_>) {
        if let Some(attacker) = hit.source().filter(|_| !hit.spec().counts_as(Kind::Returned)) {
            let amount = hit.amount() / 4.0;
            hit.apply(attacker, EffectSpec::new(Damage { amount }).with_tag(Kind::Returned));
        }
    }
}

#[test]
fn thorns_are_credited_to_their_wearer_and_return_nothing_themselves() {
    let (mut fight, [hero, foe, ally]) = fight();
    fight.apply(hero, EffectSpec::new(Thorns).with_source(ally)).unwrap();
    fight.apply(foe, Thorns).unwrap();
    fight.strike(foe, hero, 100.0);
    assert_eq!([fight.lost(hero), fight.lost(foe)], [100.0, 25.0]);
    assert_eq!(
        fight.lines(foe, "hit by"),
        [format!("hit by Damage from {hero}: Stats.health -25")]
    );
    assert_eq!(fight.faults(), []);
}

#[effect(infinite, intercepts = [on_effect(EffectQuery::of(Chains), |own, chains| chains.redirect(own.to))])]
struct Mirror {
    to: ActorId,
}

#[effect(infinite, grants = [Status::Stunned])]
struct Chains;

#[ability]
struct Bind {
    at: ActorId,
}

#[script]
impl Ability for Bind {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_on(self.at, Chains);
        cx.wait(secs(1.0)).await;
        Ok(())
    }
}

#[test]
fn a_held_effect_that_is_redirected_still_ends_with_its_run() {
    let (mut fight, [hero, foe, ally]) = fight();
    fight.apply(hero, Mirror { to: ally }).unwrap();
    fight.cast(foe, Bind { at: hero });
    assert_eq!([hero, ally].map(|it| fight.has_tag(it, Status::Stunned)), [false, true]);
    fight.run(1000);
    assert!(!fight.has_tag(ally, Status::Stunned));
}

#[test]
fn mirrors_that_face_each_other_are_cut_with_a_fault() {
    let (mut fight, [hero, foe, ally]) = fight();
    fight.apply(hero, Mirror { to: ally }).unwrap();
    fight.apply(ally, Mirror { to: hero }).unwrap();
    fight.cast(foe, Bind { at: hero });
    assert_eq!(fight.faults(), [Fault::Effect(Chains.into(), EffectError::RedirectLoop)]);
    assert_eq!([hero, ally].map(|it| fight.has_tag(it, Status::Stunned)), [false; 2]);
}

#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, |own, hit| {
    hit.use_up();
    hit.set_amount(own.amount / own.divisor);
    own.amount /= own.divisor - 1.0;
})])]
struct Unsound {
    amount: f32,
    divisor: f32,
}

#[test]
fn an_interceptor_that_fails_does_nothing_but_report_it() {
    for divisor in [0.0, 1.0] {
        let (mut fight, [hero, foe, _]) = fight();
        let unsound = fight.apply(hero, Unsound { amount: 5.0, divisor }).unwrap();
        fight.strike(foe, hero, 100.0);
        assert_eq!((fight.lost(hero), fight.effect(unsound).is_some()), (100.0, true));
        let not_finite = Fault::Effect(Unsound.into(), MagnitudeError::NotFinite.into());
        let faults = fight.faults();
        assert!(
            matches!(&faults[..], [Fault::Panicked { culprit: "Unsound", .. }])
                || faults == [not_finite]
        );
    }
}

#[game_data]
#[derive(Default)]
struct Scars(f32);

#[effect(execution)]
struct Detonate;

impl Execution for Detonate {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let seconds: f32 =
            cx.target_effects().filter_map(|it| Some(it.progress()?.left.secs())).sum();
        let scars = cx.target_state::<Scars>().map_or(0.0, |it| it.0);
        let doses = cx.target_stacks(Poison) as f32;
        cx.remove_stacks_of(cx.target(), Poison, 1);
        cx.add_to_target(Stats::HEALTH, -(100.0 * doses + seconds + scars));
    }
}

#[test]
fn an_execution_reads_and_consumes_the_targets_effects_and_reads_its_state() {
    let (mut fight, [hero, ..]) = fight();
    fight.state_mut::<Scars>(hero).unwrap().0 = 0.5;
    (0..2).for_each(|_| _ = fight.apply(hero, Poison).unwrap());
    fight.apply(hero, Detonate).unwrap();
    assert_eq!((fight.lost(hero), fight.stacks(hero, Poison)), (206.5, 0));
}

#[effect(modifiers = [add(Stats::MANA, Self::AMOUNT.times(-1.0))])]
struct Sap {
    amount: f32,
}

#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, |_, hit| {
    let amount = hit.absorb(hit.target_value(Stats::MANA));
    hit.apply(hit.target(), Sap { amount });
})])]
struct ManaShield;

#[effect(modifiers = [add(Stats::HEALTH, -10.0), add(Stats::HEALTH, -10.0)])]
struct TwoCuts;

#[test]
fn a_mana_shield_spends_its_mana_once_however_the_hits_come() {
    let blows: [&[EffectSpec]; 2] = [&[Poison.into(), Poison.into()], &[TwoCuts.into()]];
    for specs in blows {
        let (mut fight, [hero, ..]) = fight();
        fight.set_base(hero, Stats::MANA, 10.0).unwrap();
        fight.apply(hero, ManaShield).unwrap();
        specs.iter().for_each(|spec| _ = fight.apply(hero, spec).unwrap());
        fight.run(1000);
        assert_eq!((fight.lost(hero), fight.get(hero, Stats::MANA)), (10.0, 0.0));
    }
}

#[effect(infinite, on_early_removal = [Damage { amount: -300.0 }], intercepts = [on_loss(Stats::HEALTH, |_, hit| {
    hit.absorb(hit.amount());
    hit.use_up();
})])]
struct Rebirth;

#[test]
fn the_heal_of_a_cheated_death_comes_before_the_next_hit() {
    let (mut fight, [hero, ..]) = fight();
    fight.set_base(hero, Stats::HEALTH, 5.0).unwrap();
    for spec in [EffectSpec::new(Rebirth), Poison.into(), Poison.into()] {
        fight.apply(hero, spec).unwrap();
    }
    fight.run(1000);
    assert_eq!(fight.get(hero, Stats::HEALTH), 295.0);
}
