//! Constant and cubic curves.

use prowess::files::{self, ImportError, Source};
use prowess::net::{LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess::snapshot::Snapshot;

use crate::tuning::system;

const KEYS: [(f32, f32); 4] = [(1.0, 10.0), (3.0, 30.0), (5.0, 26.0), (9.0, 90.0)];

fn curve(interpolation: Interpolation) -> Tuning {
    Tuning::from_curves([("A", KEYS)]).unwrap().with_interpolation(interpolation)
}

fn values<const N: usize>(tuning: &Tuning, levels: [f32; N]) -> [f32; N] {
    levels.map(|level| tuning.value(row("A"), level).unwrap())
}

fn parse(text: &str) -> Result<Tuning, ImportError> {
    files::parse_tuning(&[Source::new("t", text)]).map(|loaded| loaded.value)
}

#[test]
fn a_constant_curve_holds_each_key_until_the_next() {
    let read = values(&curve(Interpolation::Constant), [0.0, 2.99, 3.0, 8.0, 9.0, 50.0]);
    assert_eq!(read, [10.0, 10.0, 30.0, 26.0, 90.0, 90.0]);
}

/// The tangents are 0, 4, 10 and 0. Halfway, a cubic is `mean + width * (leave - arrive) / 8`.
#[test]
fn a_cubic_curve_has_automatic_tangents_and_level_ends() {
    let read = values(&curve(Interpolation::Cubic), [0.0, 1.5, 2.0, 3.0, 4.0, 7.0, 50.0]);
    assert_eq!(read, [10.0, 12.75, 19.0, 30.0, 26.5, 63.0, 90.0]);
}

#[test]
fn a_cubic_curve_that_overshoots_stays_finite() {
    let keys = [(0.0, f32::MIN), (1.0, f32::MAX), (2.0, f32::MAX)];
    let tuning = Tuning::from_curves([("A", keys)]).unwrap();
    assert_eq!(values(&tuning.with_interpolation(Interpolation::Cubic), [1.5]), [f32::MAX]);
}

#[test]
fn a_declared_curve_takes_an_interpolation() {
    #[attributes]
    struct Arc {
        #[attribute(default = 0.0)]
        smooth: f32,
        #[attribute(default = 0.0)]
        stepped: f32,
    }

    #[effect(modifiers = [
        set_to(Arc::SMOOTH, by_level(&[(0.0, 0.0), (4.0, 32.0)]).interpolation(Interpolation::Cubic)),
        set_to(Arc::STEPPED, by_level(&[(0.0, 2.0), (4.0, 32.0)]).interpolation(Interpolation::Constant)),
    ])]
    struct Bend;

    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    system.add_attributes(actor, Arc::default()).unwrap();
    system.apply(actor, Bend).unwrap();
    assert_eq!(
        [Arc::SMOOTH, Arc::STEPPED].map(|part| system.value(actor, part).unwrap()),
        [5.0, 2.0]
    );
}

#[test]
#[should_panic = "only `by_level` takes an interpolation"]
fn no_other_magnitude_takes_one() {
    let _ = prowess::effect::Magnitude::tuned(row("A")).interpolation(Interpolation::Cubic);
}

#[test]
fn a_file_states_the_interpolation_of_each_curve() {
    let keys = |mode: &str| {
        let keys =
            KEYS.map(|(time, value)| format!(r#"{{{mode} "Time": {time}, "Value": {value}}}"#));
        keys.join(",")
    };
    for (word, mode) in [("Cubic", Interpolation::Cubic), ("Constant", Interpolation::Constant)] {
        let stated = format!(r#""InterpMode": "RCIM_{word}","#);
        for text in [
            format!("---,Interpolation,1,3,5,9\nA,{word},10,30,26,90"),
            format!(r#"[{{"Name": "A", {stated} "1": 10, "3": 30, "5": 26, "9": 90}}]"#),
            format!(r#"{{"Rows": {{"A": {{{stated} "Keys": [{}]}}}}}}"#, keys("")),
            format!(r#"{{"A": {{"EditorCurveData": {{"Keys": [{}]}}}}}}"#, keys(&stated)),
        ] {
            assert_eq!(parse(&text), Ok(curve(mode)), "{text}");
        }
    }
    let mixed = parse("---,1,2,Interp\nA,1,2,\nB,1,2,step").unwrap();
    let modes = ["A", "B"].map(|name| mixed.interpolation(name).unwrap());
    assert_eq!(modes, [Interpolation::Linear, Interpolation::Constant]);
}

#[test]
fn a_curve_in_a_cell_has_the_defaults_that_unreal_leaves_out() {
    let cell = "(EditorCurveData=(Keys=((),(Time=2.000000),(Time=4.000000,Value=8.000000))))";
    let tuning = parse(&format!("---,Falloff\nGun,\"{cell}\"")).unwrap();
    assert_eq!(tuning.keys("Gun.Falloff"), Some(&[(0.0, 0.0), (2.0, 0.0), (4.0, 8.0)][..]));
}

#[test]
fn a_curve_that_would_be_read_otherwise_than_it_was_drawn_is_refused() {
    for (text, cause) in [
        ("---,1,2,Interpolation\nA,1,2,Cubik", "not an interpolation"),
        (
            r#"{"A": {"Keys": [{"Time": 1}, {"Time": 2, "InterpMode": "RCIM_Cubic"}, {"Time": 3}]}}"#,
            "differ",
        ),
        (
            r#"{"A": {"Keys": [{"Time": 1, "InterpMode": "Cubic", "TangentMode": "RCTM_User"}]}}"#,
            "RCTM_Auto",
        ),
        (r#"{"A": {"Keys": [{"Time": 1}], "PostInfinityExtrap": "RCCE_Cycle"}}"#, "RCCE_Constant"),
    ] {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_hash_tells_interpolations_apart_and_pins_the_linear_one() {
    let [linear, constant, cubic] =
        [Interpolation::Linear, Interpolation::Constant, Interpolation::Cubic]
            .map(|mode| curve(mode).content_hash());
    assert_eq!(linear, 0x8f51_7eb8_bed2_d827);
    assert!(linear != constant && linear != cubic && constant != cubic);

    let plain = Tuning::from_values([("A", 1.0)]).unwrap();
    assert_eq!(plain.with_interpolation(Interpolation::Cubic), plain);
}

#[test]
fn an_interpolation_survives_merges_serde_saves_and_snapshots() {
    let other = Tuning::from_curves([("B", KEYS)]).unwrap();
    let tuning = curve(Interpolation::Cubic).merge(&other).unwrap().overridden_by(&other);
    assert_eq!(tuning.interpolation("a"), Some(Interpolation::Cubic));
    let json = serde_json::to_string(&tuning).unwrap();
    assert_eq!(serde_json::from_str::<Tuning>(&json).unwrap(), tuning);

    let mut system = AbilitySystem::new(60);
    let tuning = tuning.merge(&system::parse(system::TABLE)).unwrap();
    system.set_tuning(tuning.clone()).unwrap();
    let (mut snapshot, checksum) = (Snapshot::default(), system.checksum());
    system.snapshot(&mut snapshot);
    let mut loaded = AbilitySystem::new(60);
    loaded.load(&system.save().unwrap(), &LoadOptions::default()).unwrap();
    assert_eq!(loaded.tuning(), &tuning);

    system.set_tuning(tuning.with_interpolation(Interpolation::Linear)).unwrap();
    assert_ne!(system.checksum(), checksum);
    system.restore(&snapshot).unwrap();
    assert_eq!((system.tuning(), system.checksum()), (&tuning, checksum));
}

#[test]
fn a_client_is_sent_the_interpolation() {
    let mut system = AbilitySystem::new(60);
    let tuning = curve(Interpolation::Cubic).merge(&system::parse(system::TABLE)).unwrap();
    system.set_tuning(tuning.clone()).unwrap();
    let mut rig = Rig::new(system, Sandbox::default(), ServerConfig::default(), 7);
    let client = rig.join(Sandbox::default(), LinkConditions::default()).unwrap();
    (0..60).for_each(|_| rig.step());
    assert_eq!(rig.seat(client).system.tuning(), &tuning);
}
