//! The errors of `#[attributes]`, `#[effect]`, `#[ability]` and `#[game_data]`.
//!
//! Each case also uses the broken items, to show that one mistake gives one error.

#[test]
fn each_mistake_gives_one_error_that_names_the_cure() {
    trybuild::TestCases::new().compile_fail("ui/declare/*.rs");
}
