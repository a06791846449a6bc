//! What the macros say about mistakes.
//!
//! A binary of its own: it runs Cargo on each case, which the other tests need not wait for.

use std::fs;

/// Many cases also use the broken items, to show that no second error follows.
#[test]
fn each_mistake_gives_one_error_at_its_token_that_names_the_cure() {
    let cases = trybuild::TestCases::new();
    for folder in ["ui/declare", "ui/init", "ui/script", "ui/tags"] {
        // trybuild passes a pattern that matches nothing.
        assert!(fs::read_dir(folder).is_ok_and(|files| files.count() > 0), "{folder} has no cases");
        cases.compile_fail(format!("{folder}/*.rs"));
    }
}
