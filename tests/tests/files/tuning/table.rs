use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::prelude::*;
use prowess::tuning::InvalidTuning;

fn values(rows: &[(&str, f32)]) -> Tuning {
    Tuning::from_values(rows.iter().copied()).unwrap()
}

#[test]
fn a_row_is_found_in_any_case() {
    assert_eq!(values(&[("Dash.Range", 6.0)]).value(row("dash.RANGE"), 9.0), Ok(6.0));
}

#[test]
fn a_missing_row_is_given_with_the_nearest_name() {
    let error = values(&[("Dash.Range", 6.0), ("Jump", 1.0)]).value(row("Dash.Rnage"), 1.0);
    let expected = "the tuning has no row `Dash.Rnage`; did you mean `Dash.Range`?";
    assert_eq!(error.unwrap_err().to_string(), expected);
}

#[test]
fn rows_that_have_no_one_meaning_are_refused() {
    let curve = |keys: &[(f32, f32)]| Tuning::from_curves([("A", keys)]).unwrap_err();
    assert!(matches!(curve(&[]), InvalidTuning::NoKeys { .. }));
    assert!(matches!(curve(&[(1.0, f32::NAN)]), InvalidTuning::NotFinite { .. }));
    assert!(matches!(curve(&[(f32::INFINITY, 1.0)]), InvalidTuning::NotFinite { .. }));
    assert!(matches!(curve(&[(0.0, 1.0), (-0.0, 2.0)]), InvalidTuning::RepeatedLevel { .. }));
    let reserved = Tuning::from_values([("#interpolation", 1.0)]);
    assert!(matches!(reserved, Err(InvalidTuning::ReservedName { .. })));
    let twice = Tuning::from_values([("A", 1.0), ("a", 2.0)]);
    assert!(matches!(twice, Err(InvalidTuning::RepeatedRow { .. })));
}

#[test]
fn a_merge_refuses_a_shared_row_and_an_override_replaces_it() {
    let (base, patch) = (values(&[("A", 1.0), ("B", 2.0)]), values(&[("B", 3.0), ("C", 4.0)]));
    assert_eq!(base.merge(&patch).unwrap_err().to_string(), "row `B` is given twice");
    assert_eq!(base.overridden_by(&patch), values(&[("A", 1.0), ("B", 3.0), ("C", 4.0)]));
    assert_eq!(values(&[("A", 1.0)]).merge(&patch).unwrap(), base.overridden_by(&patch));
}

#[test]
fn equal_tuning_has_equal_bytes_and_hash() {
    let [one, other] = [values(&[("A", 0.0), ("B", 2.0)]), values(&[("B", 2.0), ("A", -0.0)])];
    let json = r#"{"A":[[1.0,0.0]],"B":[[1.0,2.0]]}"#;
    assert_eq!(serde_json::to_string(&other).unwrap(), json);
    assert_eq!(serde_json::from_str::<Tuning>(json).unwrap(), one);
    assert_eq!(one.content_hash(), other.content_hash());
    assert_ne!(one.content_hash(), values(&[("A", 2.0), ("B", 0.0)]).content_hash());
    assert_eq!(values(&[]), Tuning::default());
}

#[test]
fn saved_tuning_is_checked_like_any_other() {
    for json in [
        r#"{"A":[]}"#,
        r#"{"A":[[1,1e39]]}"#,
        r#"{"A":[[1,1]],"A":[[1,2]]}"#,
        r##"{"#interpolation":{"A":"Cubic"}}"##,
    ] {
        assert!(serde_json::from_str::<Tuning>(json).is_err(), "{json}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_curve_meets_its_keys_and_never_leaves_their_range(
        keys in vec((prop::num::f32::NORMAL, prop::num::f32::NORMAL), 1..8),
        level in prop::num::f32::ANY,
    ) {
        let tuning = Tuning::from_curves([("A", &*keys)]).unwrap();
        for &(level, value) in &keys {
            prop_assert_eq!(tuning.value(row("A"), level), Ok(value));
        }
        let value = tuning.value(row("A"), level).unwrap();
        prop_assert!(keys.iter().any(|key| key.1 <= value) && keys.iter().any(|key| key.1 >= value));
    }
}
