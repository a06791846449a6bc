//! Checks packs, prints their schema and tries their effects, with the examples' declarations.

use prowess_examples as _;

fn main() -> std::process::ExitCode {
    prowess::content::command::main()
}
