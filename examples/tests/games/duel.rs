//! The `duel` example, as three processes on loopback.

use std::process::Command;

/// What it printed, or else what it complained of.
fn duel(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_duel")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn the_server_and_both_clients_end_a_real_fight_in_agreement() {
    let printed = duel(&[]).unwrap();
    assert!(printed.contains("listening on 127.0.0.1:"), "{printed}");
    let results: Vec<_> =
        printed.lines().filter_map(|line| line.split("result: ").nth(1)).collect();
    assert_eq!(results, [results[0]; 3], "{printed}");
    assert_eq!(results[0].matches(" health").count(), 2, "{printed}");
    assert!(!results[0].contains("300 health"), "a fighter was never hit: {printed}");
    assert!(!printed.contains(": 0 predictions"), "{printed}");
}

#[test]
fn bad_arguments_are_explained() {
    assert!(duel(&["referee"]).unwrap_err().contains("usage:"));
    assert!(duel(&["server", "somewhere"]).unwrap_err().contains("usage:"));
    assert!(duel(&["client", "Cargo.toml"]).unwrap_err().contains("cannot read the token"));
}
