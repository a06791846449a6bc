//! A command-line tool for designers, which a game builds with its own declarations:
//!
//! ```no_run
//! // use my_game as _;
//!
//! fn main() -> std::process::ExitCode {
//!     prowess::content::command::main()
//! }
//! ```

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::Content;
use super::trial::Trial;
use crate::files::load_tuning;
use crate::system::MissingRows;
use crate::tuning::Tuning;

const USAGE: &str = "\
usage: content check PACK...         list every mistake
       content schema [PACK...]      print a JSON Schema, with the game's names and the packs'
       content try PACK... EFFECT    apply an effect from one new actor to another

Each pack is a folder, and they load in the order given.

  --tuning PATH   tuning tables, for formulas that name rows
  --level N       the effect's level (1)
  --seconds S     how long to watch (10, and at most 3600)";

/// The command line is wrong.
#[derive(Debug, thiserror::Error)]
#[error("{0}\n\n{USAGE}")]
struct Misuse(String);

/// Runs the process's command line. The code is 1 for a mistake in a pack, and 2 for one in the
/// command line.
pub fn main() -> ExitCode {
    run(std::env::args_os().skip(1), &mut io::stdout().lock(), &mut io::stderr().lock()).into()
}

/// As [`main`], with these arguments and outputs.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    out: &mut dyn Write,
    errors: &mut dyn Write,
) -> u8 {
    let Err(error) =
        Line::parse(arguments.into_iter().map(Into::into)).and_then(|line| line.run(out, errors))
    else {
        return 0;
    };
    // A reader such as `head` has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    writeln!(errors, "{error}").ok();
    1 + u8::from(error.is::<Misuse>())
}

#[derive(Default)]
struct Line {
    /// The command, and then what it works on.
    words: Vec<PathBuf>,
    tuning: Vec<PathBuf>,
    level: Option<f32>,
    seconds: Option<f32>,
}

impl Line {
    fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Self, Box<dyn Error>> {
        let mut line = Self::default();
        while let Some(argument) = arguments.next() {
            let Some(flag) = argument.to_str().filter(|it| it.starts_with('-')) else {
                line.words.push(argument.into());
                continue;
            };
            let (flag, attached) =
                flag.split_once('=').map_or((flag, None), |it| (it.0, Some(it.1.into())));
            let value = || {
                attached
                    .or_else(|| arguments.next())
                    .ok_or(Misuse(format!("`{flag}` needs a value")))
            };
            let number = |text: OsString, is_sound: fn(&f32) -> bool| {
                let number = text.to_str().and_then(|it| it.parse().ok()).filter(is_sound);
                number.map(Some).ok_or(Misuse(format!("`{flag}` cannot be `{}`", text.display())))
            };
            match flag {
                "--help" | "-h" => line.words = vec!["help".into()],
                "--tuning" => line.tuning.push(value()?.into()),
                "--level" => line.level = number(value()?, |it| it.is_finite())?,
                "--seconds" => line.seconds = number(value()?, |it| (0.0..=3600.0).contains(it))?,
                _ => return Err(Misuse(format!("there is no option `{flag}`")).into()),
            }
        }
        Ok(line)
    }

    fn run(&self, out: &mut dyn Write, errors: &mut dyn Write) -> Result<(), Box<dyn Error>> {
        let mut load = |packs: &[PathBuf]| -> Result<(Content, Tuning), Box<dyn Error>> {
            let (content, tuning) = (Content::load(packs)?, load_tuning(&self.tuning)?);
            for warning in content.warnings.iter().chain(&tuning.warnings) {
                writeln!(errors, "warning: {warning}")?;
            }
            Ok((content.value, tuning.value))
        };
        let (command, rest) = self.words.split_first().ok_or(Misuse("name a command".into()))?;
        match (command.to_str(), rest) {
            (Some("help"), _) => writeln!(out, "{USAGE}")?,
            (Some("check" | "schema"), _) if self.level.or(self.seconds).is_some() => {
                return Err(Misuse("only `try` takes a level and seconds".into()).into());
            }
            (Some("check"), [_, ..]) => {
                let (content, tuning) = load(rest)?;
                match MissingRows::check_loaded(&tuning, &content.0) {
                    Err(rows) if self.tuning.is_empty() => {
                        writeln!(
                            out,
                            "{} rows of tuning were not checked; give `--tuning`",
                            rows.iter().len()
                        )?;
                    }
                    result => result?,
                }
                writeln!(out, "{} definitions, and no mistakes", content.0.declarations().len())?;
            }
            (Some("schema"), _) => writeln!(out, "{}", load(rest)?.0.schema())?,
            (Some("try"), [packs @ .., effect]) if !packs.is_empty() => {
                let (level, seconds) = (self.level.unwrap_or(1.0), self.seconds.unwrap_or(10.0));
                let (content, tuning) = load(packs)?;
                Trial { effect: &effect.to_string_lossy(), level, seconds }
                    .run(&content, tuning, out)?;
            }
            (Some("check"), _) => return Err(Misuse("name a pack".into()).into()),
            (Some("try"), _) => return Err(Misuse("name a pack and an effect".into()).into()),
            _ => return Err(Misuse(format!("there is no command `{}`", command.display())).into()),
        }
        Ok(())
    }
}
