use prowess::Declared;
use prowess::prelude::*;

fn product(a: f32, b: f32) -> f32 {
    a * b
}

#[attributes(name = "Body", renamed_from = ["Physique"])]
struct Stats {
    #[cfg(false)]
    #[attribute(default = absent())]
    absent: f32,
    #[cfg(true)]
    #[attribute(default = 2.0)]
    width: f32,
    #[attribute(default = Self::TALL, renamed_from = ["tallness"])]
    #[attribute(min = 1.0)]
    height: f32,
    #[attribute(from = [Self::WIDTH, Self::HEIGHT], derive = product)]
    area: f32,
    #[attribute(from = [Self::HEIGHT, Self::WIDTH], derive = |height, width| height - width)]
    slimness: f32,
    r#type: f32,
}

impl Stats {
    const TALL: f32 = 7.0;
}

#[effect(modifiers = [
    add(Stats::WIDTH, Self::FLOAT),
    add(Stats::HEIGHT, Self::SIGNED),
    add(Stats::TYPE, Self::UNSIGNED),
])]
#[derive(Debug, PartialEq)]
struct Grow {
    #[cfg(false)]
    absent: f32,
    flag: bool,
    float: f32,
    signed: i32,
    who: Option<ActorId>,
    unsigned: u32,
}

#[effect(duration = ticks(1), modifiers = [add(Stats::TYPE, 1.0)], on_expire = [Tock])]
struct Tick;

#[effect(duration = ticks(1), modifiers = [add(Stats::TYPE, 2.0)], on_expire = [Tick])]
#[derive(Clone, Copy)]
struct Tock;

macro_rules! potion {
    ($name:ident, $field:ident: $kind:ty, $attribute:expr, $amount:expr) => {
        #[effect(crate = $crate::engine, modifiers = [add($attribute, $amount)])]
        struct $name {
            $field: $kind,
        }
    };
}

potion!(Potion, dose: f32, Stats::TYPE, Self::DOSE);

fn with_stats() -> (AbilitySystem, ActorId) {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    system.add_attributes(hero, Stats::default()).unwrap();
    (system, hero)
}

#[test]
fn an_attribute_starts_at_its_default_or_at_zero() {
    let Stats { width, height, r#type, .. } = Stats::default();
    assert_eq!([width, height, r#type], [2.0, 7.0, 0.0]);
}

#[test]
fn a_formula_takes_its_inputs_in_the_order_listed() {
    let (system, hero) = with_stats();
    assert_eq!(system.value(hero, Stats::AREA), Ok(14.0));
    assert_eq!(system.value(hero, Stats::SLIMNESS), Ok(5.0));
}

#[test]
fn an_attribute_is_found_by_its_name_and_by_its_former_names() {
    assert_eq!(Stats::NAME, "Body");
    assert_eq!(Stats::TYPE.to_string(), "Body.type");
    assert_eq!(Attribute::find("Body.height").unwrap(), Stats::HEIGHT);
    assert_eq!(Attribute::find("Physique.tallness").unwrap(), Stats::HEIGHT);
}

#[test]
fn each_number_of_an_effect_is_a_magnitude() {
    let (mut system, hero) = with_stats();
    let grow = Grow { flag: true, float: 0.5, signed: -3, who: None, unsigned: 9 };
    system.apply(hero, grow).unwrap();
    let values = [Stats::WIDTH, Stats::HEIGHT, Stats::TYPE].map(|each| system.value(hero, each));
    assert_eq!(values, [Ok(2.5), Ok(4.0), Ok(9.0)]);
}

#[test]
fn a_struct_with_fields_can_be_named_without_them() {
    assert_eq!(EffectRef::of(Grow), EffectRef::find("Grow").unwrap());
    assert_ne!(EffectRef::of(Grow), EffectRef::of(Potion));
}

#[test]
fn effects_can_name_each_other() {
    let (mut system, hero) = with_stats();
    system.apply(hero, Tick).unwrap();
    for expected in [2.0, 1.0, 2.0] {
        system.step(&Sandbox::default());
        assert_eq!(system.value(hero, Stats::TYPE), Ok(expected));
    }
}

#[test]
fn a_game_can_declare_through_a_macro_of_its_own() {
    let (mut system, hero) = with_stats();
    system.apply(hero, Potion { dose: 4.0 }).unwrap();
    assert_eq!(system.value(hero, Stats::TYPE), Ok(4.0));
}

#[test]
fn a_list_that_macro_rules_left_empty_is_accepted() {
    macro_rules! boon {
        ($name:ident, [$($tag:expr),*], $list:tt, $when:expr, $key:ident) => {
            #[effect(
                duration = ticks(5),
                modifiers = [
                    add(Stats::TYPE, 1.0).when(&[$($tag),*]),
                    add(Stats::TYPE, 2.0).unless($when),
                ],
                on_expire = $list,
                $key = [],
            )]
            struct $name {
                #[field(renamed_from = $list)]
                unread: u32,
            }
        };
    }
    boon!(Boon, [], [], &[], abilities);

    let (mut system, hero) = with_stats();
    let _ = system.apply(hero, Boon { unread: 0 }).unwrap();
    assert_eq!(system.value(hero, Stats::TYPE), Ok(3.0));
}
