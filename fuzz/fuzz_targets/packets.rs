//! Plays any datagrams, commands, messages or states to a server or a client.
#![no_main]
#![allow(dead_code)]

#[path = "../../tests/tests/net_hostile/forged_server.rs"]
mod forged_server;
#[path = "../../tests/tests/net_hostile/fuzzing.rs"]
mod fuzzing;
mod seeding;
#[path = "../../tests/tests/net_hostile/session.rs"]
mod session;
#[path = "../../tests/tests/net_hostile/wire.rs"]
mod wire;
#[path = "../../tests/tests/net_hostile/world.rs"]
mod world;

libfuzzer_sys::fuzz_target!(
    init: seeding::sow("packets", fuzzing::seeds()),
    |input: &[u8]| fuzzing::play(input)
);
