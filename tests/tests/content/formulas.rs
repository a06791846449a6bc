//! Formulas.

use prowess::effect::{EffectError, MagnitudeError};
use prowess::prelude::*;

use crate::kit::*;

fn lasting(formula: &str, extra: &str) -> String {
    let modifier = format!(r#"{{ set_to = "Out.value", amount = "{formula}" {extra} }}"#);
    format!("attributes.Out.value = 0\n[effect.Probe]\ninfinite = true\nmodifiers = [{modifier}]\n")
}

fn probe(text: &str, tuning: Tuning) -> Stage {
    let mut stage = Stage::new("");
    stage.system.set_tuning(tuning).unwrap();
    stage.reload(text);
    let set = stage.system.content().attribute_set("Out").unwrap();
    stage.system.grant_set(stage.hero, &set).unwrap();
    stage
}

fn at_level_three(formula: &str) -> Result<f32, EffectError> {
    let mut stage = probe(&lasting(formula, ""), Tuning::default());
    stage.system.apply(stage.hero, stage.spec("Probe").with_level(3.0))?;
    Ok(stage.value("Out.value"))
}

#[test]
fn arithmetic_binds_as_on_paper() {
    for (formula, value) in [
        ("1 + 2 * level", 7.0),
        ("(1 + 2) * level", 9.0),
        ("12 / level / 2", 2.0),
        ("10 - level - 1", 6.0),
        ("-level ^ 2", -9.0),
        ("2 ^ level ^ 2", 512.0),
        ("1.5e+1 - -level", 18.0),
        ("min(level, 9, 2) + max(level, 1)", 5.0),
        ("clamp(level * 10, 0, 25) + clamp(level, 4, 1)", 29.0),
        ("floor(level / 2) + ceil(level / 2) + round(level / 2) + abs(-level)", 8.0),
        ("sqrt(pow(level, 2))", 3.0),
        ("source.Body.power + target.Vitals.mana + item.Body.power", 130.0),
    ] {
        assert_eq!(at_level_three(formula), Ok(value), "{formula}");
    }
}

#[test]
fn a_step_that_is_not_finite_is_refused_even_if_min_would_hide_it() {
    let refused = at_level_three("min(5, 1 / (level - 3))");
    assert_eq!(refused, Err(MagnitudeError::NotFinite.into()));
}

#[test]
fn a_formula_is_frozen_unless_it_is_live() {
    for (extra, value) in [("", 61.0), (", live = true", 81.0)] {
        let mut stage = probe(&lasting("1 + 2 * source.Body.power", extra), Tuning::default());
        stage.apply("Probe");
        let power = stage.system.content().attribute("Body.power").unwrap();
        stage.system.set_base(stage.hero, power, 40.0).unwrap();
        assert_eq!(stage.value("Out.value"), value);
    }
}

#[test]
fn a_live_formula_that_reads_what_it_changes_is_refused() {
    let mut stage =
        probe(&lasting("1 + level * target.Out.value", ", live = true"), Tuning::default());
    assert!(matches!(
        stage.system.apply(stage.hero, stage.spec("Probe")),
        Err(EffectError::Cycle(_))
    ));
}

#[test]
fn a_formula_reads_rows_and_the_system_must_have_them() {
    let text = lasting("row(Probe.Size) * 2 + row('probe.size')", "");
    let refused = Stage::new("").system.set_content(&load(&text)).unwrap_err().to_string();
    assert!(refused.contains("Probe.Size"), "{refused}");

    let tuning = Tuning::from_values([("Probe.Size", 4.0)]).unwrap();
    let mut stage = probe(&text, tuning);
    stage.apply("Probe");
    assert_eq!(stage.value("Out.value"), 12.0);
    assert!(stage.system.set_tuning(Tuning::default()).is_err());
}

#[test]
fn a_duration_may_be_a_formula_a_curve_or_turns() {
    for (duration, seconds) in
        [(r#""1 + level""#, 3.0), ("{ by_level = [1, 5, 9] }", 5.0), (r#""0.5 min""#, 30.0)]
    {
        let mut stage = Stage::new(&format!("effect.Timed.duration = {duration}"));
        let id = stage.system.apply(stage.hero, stage.spec("Timed").with_level(2.0)).unwrap();
        assert_eq!(stage.system.effect(id).unwrap().progress().unwrap().left.secs(), seconds);
    }
    let mut stage = Stage::new(r#"effect.Timed.duration = { turns = "2 * level" }"#);
    stage.apply("Timed");
    for left in [1, 0] {
        stage.system.end_turn(stage.hero).unwrap();
        assert_eq!(stage.effects().len(), left);
    }
}
