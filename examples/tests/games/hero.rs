//! The `hero` example plays its whole story.

use std::process::Command;

#[test]
fn hero_prints_its_timeline() {
    let output = Command::new(env!("CARGO_BIN_EXE_hero")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let timeline = String::from_utf8(output.stdout).unwrap();
    let expected = include_str!("hero.txt");
    assert_eq!(timeline.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}
