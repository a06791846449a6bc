//! Prints the tags of Unreal tag files, one a line, or writes them all as one `.ini`.

#[path = "files/command.rs"]
mod command;

use std::process::ExitCode;

use self::command::{Arguments, finish};
use prowess_files::TagList;

const USAGE: &str = "usage: tags [--ini] FILE_OR_FOLDER...

Prints the tags of .ini, CSV and JSON tag files, parents included.

  --ini  print tags, comments and redirects as a DefaultGameplayTags.ini";

fn main() -> ExitCode {
    let arguments = Arguments::from_env(USAGE, &["--ini"]);
    finish(TagList::read(&arguments.paths).map(|list| {
        let text = if arguments.flags.iter().any(|flag| flag == "--ini") {
            list.to_ini()
        } else {
            list.tags().iter().flat_map(|tag| [&tag.name, "\n"]).collect()
        };
        (text, list.warnings().to_vec())
    }))
}
