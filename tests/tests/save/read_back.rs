//! What `save` accepts, `load` gives back.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::net::Ipv4Addr;

use proptest::collection::{btree_map, hash_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::GameData;
use prowess::prelude::*;
use prowess::save::{LoadOptions, SaveError};
use serde::{Deserialize, Serialize};

use crate::bytes::{edited, spliced, spots};

fn holding<T: GameData + Default>(value: &T) -> (AbilitySystem, ActorId) {
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    *system.state_mut::<T>(actor).unwrap() = value.clone();
    (system, actor)
}

fn loaded(bytes: &[u8]) -> AbilitySystem {
    let mut system = AbilitySystem::new(60);
    assert_eq!(system.load(bytes, &LoadOptions::new()).unwrap().changes(), []);
    system
}

fn comes_back<T: GameData + Default + PartialEq + Debug>(value: &T) {
    let (system, actor) = holding(value);
    assert_eq!(loaded(&system.save().unwrap()).state(actor), Some(value));
}

fn refusal<T: GameData + Default>(value: &T) -> String {
    let (system, holder) = holding(value);
    let error = system.save().unwrap_err();
    assert!(matches!(error, SaveError::Unsaveable { actor, .. } if actor == Some(holder)));
    assert_eq!(system.save_actor(holder).unwrap_err(), error);
    error.to_string()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Nothing;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Any {
    #[default]
    Empty,
    Unit(Nothing),
    Whole(i64),
    Wide(u128),
    Real(f32),
    Text(String),
    Address(Ipv4Addr),
    #[serde(rename = "$some")]
    Odd(char),
    Maybe(Option<Option<Box<Any>>>),
    List(Vec<Any>),
    ByText(HashMap<String, Any>),
    ByPair(BTreeMap<(u8, Option<bool>), Any>),
    Tagged(Box<Tagged>),
    Untagged(Box<Untagged>),
    Flat(Box<Flat>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Boxed { inner: Any },
    Actor(ActorId),
    Tags { first: Tag, last: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Small(u8),
    Large(u64),
    Other { inner: Any },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    rest: HashMap<String, Any>,
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Chest(Any);

fn tagged(inner: Any) -> Any {
    Any::Tagged(Tagged::Boxed { inner }.into())
}

fn untagged(inner: Any) -> Any {
    Any::Untagged(Untagged::Other { inner }.into())
}

fn values() -> impl Strategy<Value = Any> {
    let text = || {
        prop::sample::select(&["", "a", "$", "$some", "$$x", "$actor"][..]).prop_map(String::from)
    };
    let leaf = prop_oneof![
        Just(Any::Empty),
        Just(Any::Unit(Nothing)),
        Just(Any::Maybe(None)),
        Just(Any::Maybe(Some(None))),
        any::<i64>().prop_map(Any::Whole),
        prop_oneof![0..3_u128, any::<u128>()].prop_map(Any::Wide),
        (prop::num::f32::NORMAL | prop::num::f32::INFINITE).prop_map(Any::Real),
        text().prop_map(Any::Text),
        any::<u32>().prop_map(|bits| Any::Address(bits.into())),
        any::<char>().prop_map(Any::Odd),
        (254..258_u64).prop_map(|it| Any::Untagged(Untagged::Large(it).into())),
        (254..=255_u8).prop_map(|it| Any::Untagged(Untagged::Small(it).into())),
    ];
    leaf.prop_recursive(4, 24, 3, move |inner| {
        prop_oneof![
            inner.clone().prop_map(|it| Any::Maybe(Some(Some(it.into())))),
            vec(inner.clone(), 0..3).prop_map(Any::List),
            hash_map(text(), inner.clone(), 0..4).prop_map(Any::ByText),
            btree_map(any::<(u8, Option<bool>)>(), inner.clone(), 0..3).prop_map(Any::ByPair),
            hash_map(text(), inner.clone(), 0..3).prop_map(|rest| Any::Flat(Flat { rest }.into())),
            inner.clone().prop_map(tagged),
            inner.prop_map(untagged),
        ]
    })
}

impl Any {
    /// Whether serde has a way to read it.
    fn is_readable(&self, is_buffered: bool) -> bool {
        let is_readable = |part: &Self| part.is_readable(is_buffered);
        match self {
            Self::Wide(_) => !is_buffered,
            Self::Maybe(inner) => inner.iter().flatten().all(|part| is_readable(part)),
            Self::List(parts) => parts.iter().all(is_readable),
            Self::ByText(parts) => parts.values().all(is_readable),
            Self::ByPair(parts) => parts.values().all(is_readable),
            Self::Flat(flat) => flat.rest.values().all(|part| part.is_readable(true)),
            Self::Tagged(tagged) => {
                matches!(&**tagged, Tagged::Boxed { inner } if inner.is_readable(true))
            }
            Self::Untagged(untagged) => match &**untagged {
                Untagged::Small(_) => true,
                Untagged::Large(number) => *number > 255,
                Untagged::Other { inner } => inner.is_readable(true),
            },
            _ => true,
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_value_comes_back_if_serde_can_read_it_and_is_refused_by_name_if_not(value in values()) {
        if value.is_readable(false) {
            comes_back(&Chest(value));
        } else {
            prop_assert!(refusal(&Chest(value)).starts_with("cannot save `state"));
        }
    }

    #[test]
    fn checksums_and_diffs_agree_with_equality(a in values(), b in values()) {
        // Read anew, its hash maps have another order.
        let twin = a.is_readable(false).then(|| loaded(&holding(&Chest(a.clone())).0.save().unwrap()));
        let is_equal = a == b;
        let [ours, theirs] = [a, b].map(|value| holding(&Chest(value)).0);
        prop_assert_eq!(ours.checksum() == theirs.checksum(), is_equal);
        prop_assert_eq!(ours.diff(&theirs).is_none(), is_equal);
        prop_assert!(twin.is_none_or(|twin| twin.checksum() == ours.checksum()));
    }
}

#[test]
fn an_address_and_a_unit_struct_come_back_from_a_tagged_or_untagged_enum() {
    for wrap in [tagged, untagged] {
        comes_back(&Chest(wrap(Any::Address(Ipv4Addr::LOCALHOST))));
        comes_back(&Chest(wrap(Any::Unit(Nothing))));
    }
}

#[test]
fn a_value_that_would_not_load_or_would_load_as_another_is_named() {
    assert_eq!(
        refusal(&Chest(tagged(Any::Wide(1)))),
        "cannot save `state.Chest.Tagged` of actor 0v1: it would not load: u128 is not supported"
    );
    assert_eq!(
        refusal(&Chest(Any::Untagged(Untagged::Large(1).into()))),
        "cannot save `state[0].Chest.Untagged` of actor 0v1: it is u64(1), and would load as u8(1)"
    );
    let deep = (0..200).fold(Any::Empty, |inner, _| Any::List(vec![inner]));
    let error = refusal(&Chest(deep));
    assert!(error.contains("`state.Chest.List.List") && error.contains("128 deep"), "{error}");
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Lopsided {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<u8>,
}

#[ability]
struct Remember;

#[script]
impl Ability for Remember {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let local = Lopsided::default();
        cx.next_tick().await;
        *cx.state_mut() = local;
        Ok(())
    }
}

#[test]
fn a_local_that_would_not_load_is_refused_and_does_not_cancel_its_run() {
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    system.activate_once(actor, Remember, &Sandbox::default()).unwrap();
    let error = system.save().unwrap_err().to_string();
    assert!(error.contains("Remember.script") && error.contains("`items` is missing"), "{error}");
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Foreign {
    seen: HashSet<u32>,
    #[serde(deserialize_with = "borrowed")]
    name: String,
}

fn borrowed<'de, D: serde::Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    <&str>::deserialize(input).map(Into::into)
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Wrapper(Foreign);

#[test]
fn another_crates_type_may_hold_a_hash_set_or_borrow_its_text() {
    comes_back(&Wrapper(Foreign { seen: (0..50).collect(), name: "Ada".into() }));
}

#[test]
fn nan_comes_back() {
    let (system, actor) = holding(&Chest(tagged(Any::Real(f32::NAN))));
    let back = loaded(&system.save().unwrap());
    assert_eq!(
        format!("{:?}", back.state::<Chest>(actor)),
        format!("{:?}", system.state::<Chest>(actor))
    );
}

#[test]
fn a_save_over_the_size_that_a_load_takes_is_refused() {
    let system = holding(&Chest(Any::Empty)).0;
    let size = system.save().unwrap().len() as u64;
    let bytes = system.save_with_size_limit(size).unwrap();
    AbilitySystem::new(60).load(&bytes, &LoadOptions::new().with_size_limit(size)).unwrap();
    let error = system.save_with_size_limit(size - 1).unwrap_err();
    assert!(matches!(error, SaveError::TooLarge { size: found, .. } if found == size));
}

#[test]
fn a_save_with_compact_addresses_and_unit_structs_as_maps_still_loads() {
    let value = Chest(Any::List(vec![Any::Address(Ipv4Addr::LOCALHOST), Any::Unit(Nothing)]));
    let (system, actor) = holding(&value);
    let mut save = edited(&system.save().unwrap(), ".Address", [127_u8, 0, 0, 1]);
    save = edited(&save, ".Unit", BTreeMap::<u8, u8>::new());
    let flag = spots(&save).into_iter().find(|spot| spot.path == ".human_readable").unwrap().bytes;
    save = spliced(&save, flag.start - 1 - "human_readable".len()..flag.end, &[]);
    assert_eq!(loaded(&save).state(actor), Some(&value));
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Grown {
    #[field(default = 3)]
    size: u8,
}

#[test]
fn a_unit_struct_may_gain_fields() {
    let (system, actor) = holding(&Grown { size: 9 });
    let save = edited(&system.save().unwrap(), ".Grown", None::<u8>);
    assert_eq!(loaded(&save).state(actor), Some(&Grown { size: 3 }));
}

#[test]
fn an_id_beside_an_enums_tag_follows_its_actor() {
    let pointing = |actor| Chest(Any::Tagged(Tagged::Actor(actor).into()));
    let (mut system, actor) = holding(&Chest::default());
    *system.state_mut(actor).unwrap() = pointing(actor);
    let bytes = system.save_actor(actor).unwrap();
    let (copy, _) = system.load_actor(&bytes, &LoadOptions::new()).unwrap();
    assert_eq!(system.state(copy), Some(&pointing(copy)));
}

#[test]
fn a_removed_name_in_a_tagged_enum_is_dropped() {
    let first = prowess_examples::duel::kit::tags::Duel::Status::Warded;
    let entry = Any::Tagged(Tagged::Tags { first, last: "text".into() }.into());
    let (mut system, actor) = holding(&Chest(Any::List(vec![entry, Any::Empty])));
    let save = edited(&system.save().unwrap(), ".first", "Gone");
    system.load(&save, &LoadOptions::new().removed(["Gone"])).unwrap();
    assert_eq!(system.state(actor), Some(&Chest(Any::List(vec![Any::Empty]))));
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum TagOrNumber {
    Tag(Tag),
    Number(u128),
}

#[game_data]
#[derive(Default)]
struct Prize(Option<TagOrNumber>);

#[test]
fn a_value_that_is_read_back_as_an_unknown_tag_is_refused() {
    let error = refusal(&Prize(Some(TagOrNumber::Number(u128::MAX))));
    assert!(error.contains("would not load"), "{error}");
}
