//! Prints nanoseconds an operation, beside a plain-struct floor where there is one.

use prowess_benches::workload::RATE;
use prowess_benches::{Case, Options, floor, ours};

type Row = (&'static str, &'static [fn() -> Case]);

const ROWS: &[Row] = &[
    ("has_tag", &[ours::has_tag, floor::has_tag]),
    ("has_tag_by_id", &[ours::has_tag_by_id, floor::has_tag]),
    ("has_any", &[ours::has_any, floor::has_any]),
    ("matches", &[ours::matches]),
    ("add_remove", &[ours::add_remove, floor::add_remove]),
    ("modifier", &[ours::modifier, floor::modifier]),
    ("timed_effect", &[ours::timed_effect]),
    ("activate", &[ours::activate, floor::activate]),
    ("periodic_sparse", &[ours::periodic_sparse, || floor::periodic(RATE as usize)]),
    ("periodic_dense", &[ours::periodic_dense, || floor::periodic(1)]),
    ("idle_frame/100", &[|| ours::idle_frame(100)]),
    ("idle_frame/100k", &[|| ours::idle_frame(100_000)]),
    ("battle/1k", &[|| ours::battle(1_000)]),
    ("battle/10k", &[|| ours::battle(10_000)]),
    ("battle/100k", &[|| ours::battle(100_000)]),
    (
        "in_turns/1k,10k,100k",
        &[|| ours::long_battle(1_000), || ours::long_battle(10_000), || ours::long_battle(100_000)],
    ),
    ("projectiles/1k", &[|| ours::projectiles(1_000), || floor::projectiles(1_000)]),
    ("projectiles/10k", &[|| ours::projectiles(10_000), || floor::projectiles(10_000)]),
    ("effects_on_one/100", &[|| ours::effects_on_one(100)]),
    ("effects_on_one/1k", &[|| ours::effects_on_one(1_000)]),
    ("effects_on_one/10k", &[|| ours::effects_on_one(10_000)]),
    ("grants_on_one/100", &[|| ours::grants_on_one(100)]),
    ("grants_on_one/1k", &[|| ours::grants_on_one(1_000)]),
    ("grants_on_one/10k", &[|| ours::grants_on_one(10_000)]),
    ("live_applied/1k", &[|| ours::live_applied(1_000)]),
    ("live_applied/16k", &[|| ours::live_applied(16_000)]),
    ("live_held/1k", &[|| ours::live_held(1_000)]),
    ("live_held/16k", &[|| ours::live_held(16_000)]),
    ("live_on_one/1k", &[|| ours::live_on_one(1_000)]),
    ("live_on_one/16k", &[|| ours::live_on_one(16_000)]),
    ("multipliers/1k", &[|| ours::multipliers(1_000)]),
    ("multipliers/16k", &[|| ours::multipliers(16_000)]),
    ("burst/1k", &[|| ours::burst(1_000)]),
    ("burst/16k", &[|| ours::burst(16_000)]),
];

fn main() {
    let options = Options::from_command_line();
    println!("{:<20}{:>12}{:>12}", "case", "ns", "floor");
    for (name, makers) in ROWS.iter().filter(|row| options.wants(row.0)) {
        let mut cases: Vec<_> = makers.iter().map(|make| make()).collect();
        let best = options.measure(&mut cases);
        println!("{name:<20}{}", best.iter().map(|ns| format!("{ns:>12.1}")).collect::<String>());
    }
}
