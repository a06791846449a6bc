//! Follows the tutorial as a reader does, and makes a doctest of the game after each step.

/// A `rust` block is added to the game, unless it is a `run`, which replaces the last one. A `toml`
/// block is the file that its first line names. A `text` block is what the game then prints.
pub fn doctests(page: &str) -> Result<Vec<String>, String> {
    let (mut items, mut run, mut files) = (String::new(), "", Vec::new());
    let (mut doctests, mut is_tested) = (Vec::new(), true);
    let page = page.replace("\r\n", "\n");
    for block in page.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').ok_or("a block has only one line")?;
        match language {
            "rust" if text.starts_with("fn run(") => run = text,
            "rust" => items += text,
            "toml" => {
                let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
                files.push((name.ok_or("a `toml` block must start with `# its/path`")?, text));
            }
            "text" => doctests.push(format!(
                "```standalone_crate\n\
                 #![deny(warnings, unused)]\n\
                 mod game {{\n{items}{run}pub const MAIN: fn() = main;\n}}\n\
                 const FILES: &[(&str, &str)] = &{files:?};\n\
                 const PRINTS: &str = {text:?};\n\
                 {}```",
                include_str!("check.rs"),
            )),
            other => return Err(format!("nothing would test the tutorial's `{other}` block")),
        }
        is_tested = language == "text";
    }
    if is_tested { Ok(doctests) } else { Err("the tutorial must end with what it prints".into()) }
}
