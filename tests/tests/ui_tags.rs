//! The compile errors of the tag macros.

#[test]
fn mistakes_in_tags_fail_the_check() {
    trybuild::TestCases::new().compile_fail("ui/tags/*.rs");
}
