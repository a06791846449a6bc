use prowess::prelude::*;
use prowess::{Declared, GameData, Saveable};
use serde_json::{from_value, json, to_value};

#[game_data(name = "Bag", renamed_from = ["Sack"])]
#[derive(Debug, Default, PartialEq)]
struct Inventory {
    #[field(renamed_from = ["things"])]
    items: Vec<u32>,
    #[field(default)]
    gold: u32,
    #[field(default = Self::SLOTS)]
    slots: u8,
    #[cfg(false)]
    #[field(default = absent())]
    absent: Absent,
}

impl Inventory {
    const SLOTS: u8 = 12;
}

#[game_data]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stance {
    Standing,
    Aiming {
        #[field(default = 2.0)]
        zoom: f32,
    },
}

#[game_data]
#[derive(Debug, PartialEq)]
struct Pair<T>(T, #[field(default = 7)] u8);

#[game_data]
#[derive(Debug, PartialEq)]
struct Tree {
    branches: Vec<Self>,
}

fn round_trip<T: Saveable>(value: &T) -> T {
    from_value(to_value(value.clone()).unwrap()).unwrap()
}

fn name_of<T: GameData>() -> &'static str {
    T::NAME
}

#[test]
fn a_type_is_named_after_itself_unless_given_a_name() {
    assert_eq!(name_of::<Stance>(), "Stance");
    assert_eq!(Inventory::NAME, "Bag");
}

#[test]
fn enums_generic_types_and_recursive_types_survive_a_round_trip() {
    let pair = Pair(Stance::Standing, 1);
    assert_eq!(round_trip(&pair), pair);
    let tree = Tree { branches: vec![Tree { branches: vec![] }] };
    assert_eq!(round_trip(&tree), tree);
}

#[test]
fn an_older_save_loads_through_defaults_and_former_names() {
    let inventory: Inventory = from_value(json!({ "things": [3] })).unwrap();
    assert_eq!(inventory, Inventory { items: vec![3], gold: 0, slots: 12 });
    assert_eq!(
        from_value::<Stance>(json!({ "Aiming": {} })).unwrap(),
        Stance::Aiming { zoom: 2.0 }
    );
    assert_eq!(from_value::<Pair<bool>>(json!([true])).unwrap(), Pair(true, 7));
}

#[test]
fn a_field_with_no_default_must_be_in_the_save() {
    let error = from_value::<Inventory>(json!({})).unwrap_err();
    assert_eq!(error.to_string(), "missing field `items`");
}

#[test]
fn cloning_into_a_struct_reuses_its_buffers() {
    let source = Inventory { items: vec![1, 2], gold: 5, slots: 1 };
    let mut snapshot = Inventory { items: Vec::with_capacity(64), ..Inventory::default() };
    snapshot.clone_from(&source);
    assert_eq!(snapshot, source);
    assert!(snapshot.items.capacity() >= 64);
}

#[game_data]
#[derive(Debug, PartialEq)]
enum Route {
    Nowhere,
    Through(Vec<Stance>),
    Towards { stance: Option<Stance> },
}

macro_rules! wrapper {
    ($name:ident) => {
        #[game_data(crate = $crate::engine)]
        #[derive(Debug, PartialEq)]
        struct $name($crate::engine::ActorId, Stance);
    };
}

wrapper!(Posed);

#[test]
fn cloning_into_an_enum_reuses_its_buffers_or_changes_its_variant() {
    let mut snapshot = Route::Through(Vec::with_capacity(64));
    snapshot.clone_from(&Route::Through(vec![Stance::Standing]));
    assert!(matches!(&snapshot, Route::Through(path) if path.len() == 1 && path.capacity() >= 64));
    snapshot.clone_from(&Route::Nowhere);
    assert_eq!(snapshot, Route::Nowhere);
}

#[test]
fn an_option_that_a_save_lacks_is_none() {
    let route: Route = from_value(json!({ "Towards": {} })).unwrap();
    assert_eq!(route, Route::Towards { stance: None });
}

#[test]
fn game_data_can_be_declared_through_a_macro_that_names_its_own_crate() {
    let posed = Posed(ActorId::from_bits(1 << 32).unwrap(), Stance::Standing);
    assert_eq!(round_trip(&posed), posed);
}
