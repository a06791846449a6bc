//! Prints nanoseconds an operation, for `benches/versus` to set beside the first release's.

use prowess_benches::shared::{self, Brawl};
use prowess_benches::workload::RATE;
use prowess_benches::{Case, Options};

type Row = (&'static str, fn() -> Case);

const ROWS: &[Row] = &[
    ("brawl/200", || shared::brawl(200)),
    ("brawl/2k", || shared::brawl(2_000)),
    ("checksum", shared::checksum),
    ("instant_hit", shared::instant_hit),
    ("refresh_stack", shared::refresh_stack),
];

fn main() {
    let options = Options::from_command_line();
    for (name, make) in ROWS.iter().filter(|row| options.wants(row.0)) {
        println!("{name}\t{:.1}", options.measure(&mut [make()])[0]);
    }
    if options.wants("score") {
        // It shows that two builds do the same work.
        eprintln!("200 heroes for 10 s: {:?}", Brawl::new(200).play(10 * RATE));
    }
}
