// The `main` of each step's doctest. It runs itself again as the game, in a folder with the
// tutorial's files, and compares what that prints with the page.
fn main() -> std::io::Result<()> {
    if std::env::args().any(|argument| argument == "--play") {
        game::MAIN();
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    for (name, text) in FILES {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap())?;
        std::fs::write(path, text)?;
    }
    let mut command = std::process::Command::new(std::env::current_exe()?);
    let output = command.arg("--play").current_dir(&folder).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    assert!(printed == PRINTS, "the game printed:\n{printed}but the page says:\n{PRINTS}");
    Ok(())
}
