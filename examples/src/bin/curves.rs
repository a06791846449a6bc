//! Prints the keys of curve tables, value tables and stat sheets.

#[path = "files/command.rs"]
mod command;

use std::process::ExitCode;

use prowess_files::{Interpolation, TuningRow, TuningTable};

use self::command::{Arguments, finish};

const USAGE: &str = "usage: curves FILE_OR_FOLDER...

Prints CSV and JSON tuning tables as `row,level,value` lines. A plain value shows at level 1.
A curve that is not linear has `constant` or `cubic` as a fourth field.";

fn main() -> ExitCode {
    let Arguments { paths, flags: _none } = Arguments::from_env(USAGE, &[]);
    finish(
        TuningTable::read(paths).map(|table| {
            (table.rows().iter().flat_map(lines).collect(), table.warnings().to_vec())
        }),
    )
}

fn lines(row: &TuningRow) -> impl Iterator<Item = String> {
    let name = if row.name.contains([',', '"']) {
        format!("\"{}\"", row.name.replace('"', "\"\""))
    } else {
        row.name.clone()
    };
    let mode = match row.interpolation {
        Interpolation::Linear => "",
        Interpolation::Constant => ",constant",
        Interpolation::Cubic => ",cubic",
    };
    row.keys.iter().map(move |(level, value)| format!("{name},{level},{value}{mode}\n"))
}
