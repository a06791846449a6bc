//! What the `tags` and `curves` commands share.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{self, ExitCode};

use prowess_files::{FileError, Warning};

pub(crate) struct Arguments {
    pub(crate) paths: Vec<OsString>,
    pub(crate) flags: Vec<OsString>,
}

impl Arguments {
    /// Exits with `usage` if help is asked for or needed.
    pub(crate) fn from_env(usage: &str, known_flags: &[&str]) -> Self {
        let (flags, paths): (Vec<_>, Vec<_>) = std::env::args_os()
            .skip(1)
            .partition(|argument| argument.as_encoded_bytes().starts_with(b"-"));
        if flags.iter().any(|flag| flag == "--help" || flag == "-h") {
            println!("{usage}");
            process::exit(0);
        }
        let unknown = flags.iter().find(|flag| !known_flags.iter().any(|known| flag == known));
        if let Some(flag) = unknown {
            eprintln!("error: unknown option {}", flag.display());
        }
        if unknown.is_some() || paths.is_empty() {
            eprintln!("{usage}");
            process::exit(2);
        }
        Self { paths, flags }
    }
}

/// Prints the text on standard output, and the warnings or the error on standard error.
pub(crate) fn finish(outcome: Result<(String, Vec<Warning>), FileError>) -> ExitCode {
    let failure = match outcome {
        Ok((text, warnings)) => {
            for warning in warnings {
                eprintln!("warning: {warning}");
            }
            match io::stdout().write_all(text.as_bytes()) {
                // A pipe into `head` closes early.
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => error.to_string(),
                _ => return ExitCode::SUCCESS,
            }
        }
        Err(error) => error.to_string(),
    };
    eprintln!("error: {failure}");
    ExitCode::FAILURE
}
