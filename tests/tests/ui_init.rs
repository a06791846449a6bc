//! Mistakes in chains, features, groups and transitions fail `cargo check`.

#[test]
fn each_mistake_gives_one_error_that_names_the_culprit() {
    trybuild::TestCases::new().compile_fail("ui/init/*.rs");
}
