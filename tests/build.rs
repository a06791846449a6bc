//! Turns the README and every page of the manual into doctests.
//!
//! They are built as one program, where the names of different pages clash. So a snippet that looks
//! declarations up by name, or sees the faults of those clashes, needs `standalone_crate`.

#[path = "tutorial/steps.rs"]
mod tutorial;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    println!("cargo::rerun-if-changed=../docs");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    // The crates for Bevy compile their own pages, so that this one need not depend on it.
    let elsewhere = ["avian.md", "bevy.md", "ggrs.md", "inspector.md", "replicon.md"];
    pages.retain(|page| !elsewhere.iter().any(|name| page.ends_with(name)));
    pages.sort();

    let mut modules = String::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase().replace('-', "_");
        if name == "tutorial" {
            for (step, doctest) in (1..).zip(tutorial::doctests(&fs::read_to_string(page)?)?) {
                writeln!(modules, "#[doc = {doctest:?}]\nmod tutorial_step_{step} {{}}")?;
            }
        } else {
            writeln!(modules, "#[doc = include_str!({page:?})]\nmod {name}_page {{}}")?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("pages.rs"), modules)?;
    Ok(())
}
