//! Plays a fight of five champions, and prints what happens. With `--check`, it plays random
//! fights with reloads, saved at every tick and through a server, and prints how often they went
//! wrong.

use std::io::Write;

use prowess_examples::Fallible;
use prowess_examples::moba::{check, story};

const SEEDS: std::ops::Range<u64> = 0..3;

fn main() -> Fallible {
    let mut out = std::io::stdout();
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [] => Ok(writeln!(out, "{}", story()?.join("\n"))?),
        [flag] if flag == "--check" => {
            let (mut saved, mut online) = (Vec::new(), Vec::new());
            for seed in SEEDS {
                saved.extend(check::saved(seed, 30)?);
                online.extend(check::online(seed, 8)?);
            }
            saved.iter().chain(&online).try_for_each(|mismatch| writeln!(out, "{mismatch}"))?;
            writeln!(out, "save_mismatches={}\nonline_mismatches={}", saved.len(), online.len())?;
            if saved.len() + online.len() == 0 { Ok(()) } else { Err("the check failed".into()) }
        }
        _ => Err("usage: moba [--check]".into()),
    }
}
