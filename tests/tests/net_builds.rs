//! Two real builds shake hands: this one, and `src/bin/other_build.rs`.
//!
//! A binary of its own: the handshake compares all that the binary declares.

#[macro_use]
#[path = "../src/switched.rs"]
mod switched;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use prowess::net::{Client, ClientEvent};
use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Wet,
    }
}

#[effect(duration = secs(1.0))]
struct Same;

#[effect(duration = secs(2.0))]
struct Longer;

#[game_data]
struct Added;

#[ability]
struct Edited;

#[script]
impl Ability for Edited {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

declare_switched!(false);

#[test]
fn another_build_is_refused_at_the_handshake_with_each_declaration_that_differs() {
    let mut client = Client::new(&mut AbilitySystem::new(60), 1);
    let mut server = Command::new(env!("CARGO_BIN_EXE_other_build"));
    let server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = server.spawn().unwrap();
    let hello = client.poll_transmit(Duration::ZERO).unwrap();
    server.stdin.take().unwrap().write_all(&hello).unwrap();
    let answer = server.wait_with_output().unwrap();
    let logged = String::from_utf8_lossy(&answer.stderr);
    assert_eq!(logged, "the builds do not match: their declarations differ");

    client.receive(Duration::ZERO, &answer.stdout).unwrap();
    let Some(ClientEvent::Refused { mismatch, .. }) = client.poll_event() else { panic!() };
    let told: Vec<_> = mismatch.differences().iter().map(ToString::to_string).collect();
    let expected = [
        "the ability `Edited` differs",
        "the ability `HoldsAliasToo` differs",
        "the attribute set `AttributeByCfg` differs",
        "the effect `ArgumentByCfg` differs",
        "the effect `Longer` differs",
        "the effect `ParameterByCfg` differs",
        "only the client has the game data `Added`",
        "the game data `FieldByCfg` differs",
        "the game data `FieldSetting` differs",
        "the game data `HoldsAlias` differs",
        "the game data `HoldsGeneric` differs",
        "the game data `TypeSetting` differs",
        "the game data `VariantSetting` differs",
        "only the server has the tag `Status.Frozen`",
    ];
    assert_eq!(told, expected);
    assert!(!client.is_connected());
}
