//! Each case asserts its own result, so one batch of each shows that it still does its work.

use prowess_benches::{Case, ours, shared};

#[test]
fn every_case_gets_the_result_that_it_expects() {
    let fixed: [fn() -> Case; 10] = [
        ours::has_tag,
        ours::has_any,
        ours::add_remove,
        ours::modifier,
        ours::timed_effect,
        ours::activate,
        ours::periodic_sparse,
        ours::periodic_dense,
        shared::instant_hit,
        shared::refresh_stack,
    ];
    let sized: [fn(usize) -> Case; 10] = [
        ours::idle_frame,
        ours::battle,
        ours::effects_on_one,
        ours::grants_on_one,
        ours::live_applied,
        ours::live_held,
        ours::live_on_one,
        ours::burst,
        |_| ours::multipliers(1_000),
        shared::brawl,
    ];
    for mut case in fixed.map(|make| make()).into_iter().chain(sized.map(|make| make(100))) {
        assert!(case.nanoseconds() > 0.0);
    }
}
