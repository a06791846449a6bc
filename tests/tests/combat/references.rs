//! Effects and abilities as values.

use prowess::FieldError;

use crate::rig::tags::{Key, Kind};
use crate::rig::*;
use crate::talents::Rune;

#[effect(modifiers = [add(Stats::HEALTH, Self::AMOUNT.times(-1.0))])]
struct Sting {
    #[field(default = 7.0)]
    amount: f32,
}

#[effect(execution)]
struct Trap {
    payload: EffectRef,
}

impl Execution for Trap {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.apply(cx.target(), self.payload.to_spec().unwrap());
    }
}

#[test]
fn a_reference_makes_a_spec_from_defaults_and_given_fields() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Trap { payload: EffectRef::find("Sting").unwrap() }).unwrap();
    fight
        .apply(hero, EffectRef::of(Damage).to_spec_with(&[("amount", 20.0.into())]).unwrap())
        .unwrap();
    assert_eq!(fight.lost(hero), 27.0);
}

#[test]
fn a_field_that_is_missing_unknown_or_of_another_type_is_named() {
    let damage = EffectRef::of(Damage);
    assert_eq!(damage.to_spec().err(), Some(FieldError::NoValue(damage, "amount")));
    assert_eq!(
        damage.to_spec_with(&[("amount", true.into())]).err(),
        Some(FieldError::NoValue(damage, "amount"))
    );
    assert_eq!(
        damage.to_spec_with(&[("size", 1.0.into())]).err(),
        Some(FieldError::Unknown(damage, "size".into()))
    );
    assert!(AbilityRef::of(Rune).to_grant().unwrap_err().to_string().contains("`price`"));
}

#[ability(input = Key)]
struct Howl {
    #[field(default = 3)]
    times: u32,
    last: Option<ActorId>,
}

#[script]
impl Ability for Howl {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        self.last = Some(cx.actor());
        cx.wait(secs(60.0)).await;
        Ok(())
    }
}

#[test]
fn a_reference_makes_a_grant() {
    let (mut fight, [hero, ..]) = fight();
    let howl = fight.cast(hero, AbilityRef::find("Howl").unwrap().to_grant().unwrap());
    fight.grant(hero, AbilityRef::of(crate::ranks::Bite).to_grant().unwrap()).unwrap();
    fight.run(10);
    assert_eq!(fight.ability(hero, howl).unwrap().fields::<Howl>().map(|it| it.times), Some(3));
}

#[ability]
struct Steal {
    from: ActorId,
}

#[script]
impl Ability for Steal {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let copy = cx.system().ability(self.from, Howl).and_then(|it| it.to_grant());
        let copy = copy.ok_or(Abort::Failed)?;
        cx.wait(secs(1.0)).await;
        cx.hold_ability(copy)?;
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

#[test]
fn a_script_keeps_a_copy_of_anothers_grant_and_holds_it_until_its_end() {
    let (mut fight, [hero, foe, item]) = fight();
    let original = Grant::new(Howl { times: 9, last: None })
        .with_level(4.0)
        .with_tag(Kind::Fire)
        .with_item(item);
    fight.cast(foe, original);
    fight.cast(hero, Steal { from: foe });
    fight.run(500);
    fight.despawn(foe).unwrap();
    fight.run(500);
    let copy = fight.ability(hero, Howl).unwrap();
    let times = copy.fields::<Howl>().map(|it| it.times);
    assert_eq!(
        (times, copy.level(), copy.is_tagged(Kind::Fire), copy.item(), copy.is_running()),
        (Some(9), 4.0, true, None, false)
    );
    fight.tap(hero);
    fight.run(1000);
    fight.run(2000);
    assert_eq!(
        fight.lines(hero, "Howl"),
        [
            "Howl granted",
            "Howl started",
            "Howl committed",
            "Howl ended with its grant",
            "Howl revoked"
        ]
    );
    assert_eq!(fight.times(hero, "Howl revoked"), [3000]);
}

abilities! {
    Study() |cx| {
        cx.grant_ability(AbilityRef::of(Howl).to_grant()?)?;
        cx.emit(cx.position_of(cx.actor()));
        cx.grant_ability(AbilityRef::of(Rune).to_grant()?)?;
    }
}

#[test]
fn a_script_can_grant_for_good_and_read_a_position_and_its_mistakes_are_faults() {
    let ((mut fight, [hero, ..]), mut game) = (fight(), Sandbox::default());
    game.place(hero, [1.0, 2.0, 3.0]);
    fight.activate_once(hero, Study, &game).unwrap();
    assert!(fight.abilities(hero).map(|it| it.ability()).eq([Howl.into()]));
    assert_eq!(fight.messages::<Option<[f32; 3]>>(), [Some([1.0, 2.0, 3.0])]);
    assert!(fight.faults()[0].to_string().contains("`Rune` cannot be made without values"));
}
