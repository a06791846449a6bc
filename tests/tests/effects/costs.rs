//! What abilities cost, and when they pay.

use prowess::ability::Price;
use prowess::prelude::*;

use crate::rig::*;

#[ability(cost = [spend(Stats::MANA, by_level(&[(0.0, 0.0), (100.0, 100.0)]))], cooldown = secs(1.0))]
struct Bolt;

#[ability(cost = [spend(Stats::MANA, 20.0), spend(Stats::MANA, 20.0)])]
struct Twice;

#[ability(cost = [
    spend(Stats::MANA, 10.0),
    spend_item(Stats::MANA, 5.0),
    spend_tag(tags::Stock::Arrows, 2.0),
    spend_item_tag(tags::Stock::Arrows, 1.0),
    spend_currency(Gold, 7.0),
])]
struct Lavish;

instant!(Bolt, Twice, Lavish);

#[game_data]
#[derive(Default)]
struct Wallet {
    coins: u32,
}

struct Gold;

impl Currency for Gold {
    const NAME: &'static str = "gold";
    type Purse = Wallet;

    fn balance(purse: &Wallet) -> f32 {
        purse.coins as f32
    }

    fn spend(purse: &mut Wallet, amount: f32) {
        purse.coins -= amount as u32;
    }
}

fn shortfall(result: Result<RunId, Refusal>) -> (Price, f32, f32) {
    match result {
        Err(Refusal::CannotAfford { price, needed, available, .. }) => (price, needed, available),
        other => panic!("{other:?}"),
    }
}

#[test]
fn thirty_mana_affords_thirty_and_not_thirty_one() {
    let (mut rig, hero, _) = rig();
    let bolt = rig.grant(hero, Grant::new(Bolt).with_level(31.0)).unwrap();
    assert_eq!(shortfall(rig.cast(bolt)), (Price::Attribute(Stats::MANA), 31.0, 30.0));
    assert!(rig.ability(hero, Bolt).unwrap().cooldown().is_none());
    rig.set_level(bolt, 30.0).unwrap();
    rig.cast(bolt).unwrap();
    assert_eq!(rig.get(Stats::MANA), 0.0);
}

#[test]
fn costs_of_one_kind_are_summed() {
    let (mut rig, hero, _) = rig();
    rig.grant(hero, Twice).unwrap();
    assert_eq!(shortfall(rig.cast(Twice)), (Price::Attribute(Stats::MANA), 40.0, 30.0));
}

#[test]
fn a_lasting_bonus_cannot_be_spent_and_a_lasting_penalty_counts() {
    for (change, available) in [(100.0, 30.0), (-25.0, 5.0)] {
        let (mut rig, hero, _) = rig();
        rig.grant(hero, Twice).unwrap();
        rig.give(with(Lasting, &[add(Stats::MANA, change)]));
        assert_eq!(shortfall(rig.cast(Twice)).2, available);
    }
}

#[test]
fn every_kind_of_cost_is_paid_or_none_is() {
    let (mut rig, hero, item) = rig();
    let purse = |rig: &Rig| {
        let arrows = |actor| rig.tags(actor).unwrap().count(tags::Stock::Arrows);
        let coins = rig.state::<Wallet>(hero).map_or(0, |wallet| wallet.coins);
        (rig.get(Stats::MANA), rig.foe_has(Stats::MANA), arrows(hero), arrows(item), coins)
    };
    rig.grant(hero, Grant::new(Lavish).with_item(item)).unwrap();
    assert_eq!(shortfall(rig.cast(Lavish)).0, Price::Tag(tags::Stock::Arrows));
    rig.add_tag_stacks(hero, tags::Stock::Arrows, 3).unwrap();
    assert_eq!(shortfall(rig.cast(Lavish)).0, Price::ItemTag(tags::Stock::Arrows));
    rig.add_tag(item, tags::Stock::Arrows).unwrap();
    assert_eq!(rig.cast(Lavish).unwrap_err().to_string(), "needs 7 gold but has 0");
    assert_eq!(purse(&rig), (30.0, 30.0, 3, 1, 0));

    rig.state_mut::<Wallet>(hero).unwrap().coins = 10;
    rig.cast(Lavish).unwrap();
    assert_eq!(purse(&rig), (20.0, 25.0, 1, 0, 3));
}

#[test]
fn an_item_that_is_gone_can_pay_nothing() {
    let (mut rig, hero, item) = rig();
    rig.grant(hero, Grant::new(Lavish).with_item(item)).unwrap();
    rig.despawn(item).unwrap();
    assert_eq!(shortfall(rig.cast(Lavish)), (Price::ItemAttribute(Stats::MANA), 5.0, 0.0));
}

#[test]
fn each_commit_checks_and_pays_again_and_a_failed_one_does_not_end_the_run() {
    #[ability(cost = [spend(Stats::MANA, 12.0)], manual_commit)]
    struct Channel;

    #[script]
    impl Ability for Channel {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            for _ in 0..4 {
                cx.wait(secs(1.0)).await;
                let paid = cx.commit().is_ok();
                cx.emit(paid);
            }
            Ok(())
        }
    }

    let (mut rig, ..) = rig();
    rig.start(Channel);
    assert_eq!(rig.get(Stats::MANA), 30.0);
    rig.until(5.0);
    assert_eq!((rig.heard::<bool>(), rig.get(Stats::MANA)), (vec![true, true, false, false], 6.0));
}

#[test]
fn a_commit_without_manual_commit_is_an_error_and_pays_nothing_more() {
    #[ability(cost = [spend(Stats::MANA, 10.0)])]
    struct Eager;

    #[script]
    impl Ability for Eager {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            let refusal = cx.commit().err();
            cx.emit(refusal);
            Ok(())
        }
    }

    let (mut rig, ..) = rig();
    rig.start(Eager);
    assert_eq!(rig.heard::<Option<Refusal>>(), [Some(Refusal::NotManual)]);
    assert_eq!(rig.get(Stats::MANA), 20.0);
}
