//! Plays any datagrams, sealed with a right checksum, to a server or a client.
#![no_main]
#![allow(dead_code)]

#[path = "../../tests/tests/net_hostile/session.rs"]
mod session;
#[path = "../../tests/tests/net_hostile/world.rs"]
mod world;

/// The seeds are recorded anew on each start, since the handshake holds a hash of the build.
fn seed_corpus() -> std::io::Result<()> {
    let corpus = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/packets");
    std::fs::create_dir_all(&corpus)?;
    let mut seeds = session::seeds().into_iter().enumerate();
    seeds.try_for_each(|(index, seed)| std::fs::write(corpus.join(format!("honest-{index}")), seed))
}

libfuzzer_sys::fuzz_target!(
    init: seed_corpus().expect("the corpus folder can be written"),
    |bytes: &[u8]| session::play_bytes(bytes)
);
