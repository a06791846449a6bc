//! A server of another build than the test that starts it. It reads one handshake, and writes its
//! answer's datagram and then, as an error, why it refused.

#[macro_use]
#[path = "../switched.rs"]
mod switched;

use std::error::Error;
use std::io::{Read, Write};

use prowess::net::{ClientId, Server, ServerConfig, ServerEvent};
use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Wet,
        Frozen,
    }
}

#[effect(duration = secs(1.0))]
struct Same;

#[effect(duration = secs(1.0))]
struct Longer;

#[ability]
struct Edited;

#[script]
impl Ability for Edited {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(1.0)).await;
        Ok(())
    }
}

declare_switched!(true);

fn main() -> Result<(), Box<dyn Error>> {
    let (mut system, client, mut hello) = (AbilitySystem::new(60), ClientId(0), Vec::new());
    std::io::stdin().read_to_end(&mut hello)?;
    let mut server = Server::new(&mut system, ServerConfig::default());
    server.connect(&mut system, client);
    server.receive(client, &hello)?;
    // The server sends on every third tick.
    for _ in 0..3 {
        server.before_step(&mut system, &());
        system.step(&());
        server.after_step(&mut system);
    }
    std::io::stdout().write_all(&server.poll_transmit().ok_or("no answer")?.1)?;
    if let Some(ServerEvent::Refused { mismatch, .. }) = server.poll_event() {
        eprint!("{mismatch}");
    }
    Ok(())
}
