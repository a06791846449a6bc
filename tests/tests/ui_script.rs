//! What `#[script]` says about mistakes.

#[test]
fn each_mistake_gives_one_error_at_its_token() {
    trybuild::TestCases::new().compile_fail("ui/script/*.rs");
}
